"""What is allowed for with no flag. Each log has a flaw that misleads the plain fit."""

import numpy as np
import pandas as pd
import pytest
from grid import flaws
from grid.worlds import WORLDS
from helpers import ROOT, gaps, league, least_squares, pairs_of, read, run

import skillbias as sb
from skillbias.tool.questions import seats

pytestmark = pytest.mark.filterwarnings("ignore::skillbias.errors.SkillBiasWarning")


def signed_errors(table):
    """Each value, whose truth is 0, in standard errors as its interval implies them."""
    return table["value"] / ((table["high"] - table["low"]) / 4)


def errors(table):
    return signed_errors(table).abs()


def played(log, seed=0):
    return log.play(np.random.default_rng(seed), np.zeros(6)).drop(
        columns=["number", "strength", "bid"]
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "log",
    [
        flaws.Log(flaws.by_colour),
        flaws.Log(flaws.their_main, comfort=1),
        flaws.Log(flaws.a_gambit_when_weaker, spread=1.6, games=6000),
        flaws.Log(flaws.a_starter_faction, rawness=2.5, turnover=0.04),
        flaws.Log(recorded=flaws.losers_often_blank),
        flaws.Log(flaws.by_colour, flaws.a_starting_player, first_seat=0.5),
        flaws.Log(flaws.by_colour, flaws.in_german, first_seat=0.5),
        flaws.Log(recorded=flaws.eliminated_as(""), seats=4, games=1000),
    ],
    ids=["colour", "main", "gambit", "newcomers", "blanks", "starter", "German", "eliminated"],
)
def test_a_worthless_faction_misleads_only_the_plain_fit(log):
    runs = [log(seed, False).games for seed in range(3)]
    default, plain = (
        (sum(signed_errors(sb.move_values(games, controls)) for games in runs) / 3**0.5).abs().max()
        for controls in (None, "none")
    )
    assert default < 3 < plain


@pytest.mark.slow
@pytest.mark.parametrize("world", ["uneven sides with names", "uneven sides without"])
def test_uneven_sides(world):
    games = WORLDS[world].make(0, False).games
    assert errors(sb.move_values(games)).max() < 3 < errors(sb.move_values(games, "none")).max()


def test_a_main_is_not_judged_by_games_that_its_luck_chose():
    games = flaws.Log(flaws.what_last_won, players=300)(0, False).games
    table = sb.move_values(games)
    assert "comfort" in table.attrs["allowed_for"] and errors(table).max() < 3


def test_where_factions_are_dealt_nobody_has_a_main():
    games = flaws.Log(flaws.as_dealt)(0, True).games
    assert "comfort" not in sb.move_values(games).attrs["allowed_for"]


def test_a_bid_has_the_slope_of_the_joint_fit():
    log = flaws.Log(seats=4, draft=True, auction=True, players=8, games=30)
    frame = log.play(np.random.default_rng(0), 2 * flaws.WORTH)[
        ["game", "player", "faction", "bid", "score"]
    ]
    y, bid = pairs_of(frame)[2], gaps(frame, frame["bid"])
    factions, skills = (gaps(frame, pd.get_dummies(frame[c])) for c in ("faction", "player"))
    rest = y - bid * least_squares(y, bid, factions, skills)
    games = read(frame, "faction", order="none")
    expected = [least_squares(rest, faction, skills)[0] for faction in factions.T]
    np.testing.assert_allclose(sb.move_values(games, "bid")["value"], expected, atol=1e-5)
    assert "at the prices paid in 'bid'" in " ".join(
        repr(sb.summary(sb.move_values(games))).split()
    )


def test_a_move_of_one_seat_keeps_its_worth_beside_a_faction():
    frame = played(flaws.Log(first_seat=1))
    frame["axe"] = (frame["seat"] == 1) & (frame["game"] % 3 > 0)
    frame["score"] += frame["axe"]
    alone, beside = (
        sb.move_values(read(frame, m), only="axe") for m in ("axe", ["axe", "faction"])
    )
    assert beside["value"][0] == pytest.approx(alone["value"][0], abs=0.005) and alone["low"][0] > 0


def test_each_title_has_its_own_values_skills_and_matchups():
    games = flaws.two_titles(0, True).games
    table = sb.move_values(games).set_index(["group", "move"])
    assert table["low"]["faction in Root", "F0"] > 0 > table["high"]["faction in Dune", "F0"]
    root = sb.move_values(read(games.to_frame(), "faction", where="title=Root"))
    np.testing.assert_allclose(table["value"]["faction in Root"], root["value"], atol=0.005)
    assert table["share"]["faction in Root"].sum() == pytest.approx(1)
    chart = sb.matchup_values(games).set_index(["move", "against"])["value"]
    assert (
        len(chart) == 60
        and chart["F0 in Root", "F1 in Root"] > 0 < chart["F1 in Dune", "F0 in Dune"]
    )


DUELS = played(flaws.Log(players=12, games=300, first_seat=1))
FIRST = DUELS["seat"] == 1
WON = DUELS["score"] == DUELS.groupby("game")["score"].transform("max")
STARTER = DUELS["player"].where(FIRST).groupby(DUELS["game"]).transform("first")


@pytest.mark.parametrize(
    ("column", "found"),
    [
        ({"Turn order": DUELS["seat"]}, ["Turn order"]),
        ({"went first": FIRST}, ["went first"]),
        ({"Farbe": np.where(FIRST, "weiß", "schwarz")}, ["Farbe"]),
        ({"First player": STARTER}, ["is First player"]),
        ({"longest road": FIRST}, []),
        ({"first blood": FIRST}, []),
        ({"seat": 2 - WON}, []),
        ({"medal": np.where(WON ^ (DUELS["game"] % 8 == 0), "gold", "silver")}, []),
        ({"colour": "green"}, []),
    ],
    ids=lambda value: " ".join(value),
)
def test_which_columns_are_seats(column, found):
    assert seats.find(read(DUELS.drop(columns="seat").assign(**column), "faction")).names == found


def test_a_log_of_opponents_allows_for_its_players_colour():
    rng = np.random.default_rng(0)
    is_white = rng.random(600) < 0.5
    log = pd.DataFrame(
        {"opponent": rng.choice([*"ABCD"], 600), "colour": np.where(is_white, "W", "B")}
    )
    log["deck"] = np.where(rng.random(600) < 0.2 + 0.6 * is_white, "Fox", "Owl")
    log["result"] = np.where(rng.random(600) < 0.3 + 0.4 * is_white, "win", "loss")
    games = read(log, "deck")
    assert errors(sb.move_values(games)).max() < 3 < errors(sb.move_values(games, "none")).max()


def test_players_are_not_rated_for_their_seats():
    frame = played(flaws.Log(players=6, games=1500, spread=0, first_seat=1.5))
    frame = frame[
        ~frame["game"].isin(frame["game"][(frame["player"] == "P0") & (frame["seat"] == 2)])
        | (frame["game"] % 9 == 0)
    ]
    own = sb.player_skills(read(frame, [])).set_index("player").loc["P0"]
    assert own["win_rate"] > 0.7 and abs(own["chance"] - 0.5) < 0.07 and abs(own["skill"]) < 0.07


def test_a_seat_that_restates_the_result_gets_no_number():
    table = sb.move_values(read(DUELS.assign(seat=2 - WON), "seat"))
    assert table["value"].isna().all() and table["note"].str.contains("restates the result").all()


def test_a_choice_that_is_its_seat_gets_their_joint_worth_and_no_verdict():
    games = read(DUELS.assign(faction=np.where(FIRST, "Corp", "Runner")), "faction")
    corp = sb.move_values(games).iloc[0]
    assert (
        corp.low > 0.1 and corp.verdict == "unclear" and "always has the same 'seat'" in corp.note
    )


def test_eq_18_is_withheld_only_where_the_seat_would_mislead_it():
    by_colour = sb.move_values(flaws.Log(flaws.by_colour, first_seat=1)(0, False).games)
    assert by_colour["paper"].isna().all() and sb.move_values(read(league()))["paper"].notna().all()


def test_choices_known_only_for_winners_are_refused():
    games = read(DUELS.assign(faction=DUELS["faction"].where(WON, "")), "faction")
    with pytest.raises(sb.InputError, match="'faction' is filled in almost only for winners"):
        sb.move_values(games)


@pytest.mark.parametrize("unknown", ["?", ""])
def test_an_unknown_yes_or_no_is_no_no(unknown):
    rush = pd.Series(np.where(np.random.default_rng(0).random(600) < 0.5, "yes", "no"))
    games = read(DUELS.assign(rush=rush.mask(~WON & (DUELS["game"] % 2 == 0), unknown)), "rush")
    assert errors(sb.move_values(games))[0] < 3 < errors(sb.move_values(games, "none"))[0]
    again = sb.move_values(read(games.to_frame(), "rush"))
    pd.testing.assert_frame_equal(again, sb.move_values(games))


RACES = played(flaws.Log(players=12, games=300, seats=4))
PLACE = RACES.groupby("game")["score"].rank(ascending=False).astype(int)
IS_OUT = (PLACE == 4) & (RACES["faction"] == "F2")


@pytest.mark.parametrize(
    "result",
    [
        {"score": RACES["score"].astype(object).mask(IS_OUT, "DNF")},
        {"score": RACES["score"].mask(IS_OUT), "status": np.where(IS_OUT, "Eliminated", "")},
        {"place": PLACE.mask(IS_OUT, 0)},
        {"place": PLACE.astype(object).mask(IS_OUT, "out")},
        {"place": PLACE - 1},
    ],
    ids=["DNF", "status", "place 0", "out", "places from 0"],
)
def test_whoever_did_not_finish_comes_last(result):
    games = read(RACES.drop(columns="score").assign(**result), "faction")
    pd.testing.assert_frame_equal(sb.move_values(games), sb.move_values(read(RACES, "faction")))


def test_by_margin_the_eliminated_still_count():
    frame = RACES.assign(score=RACES["score"].astype(object).mask(IS_OUT, "DNF"))
    games = read(frame, "faction")
    assert errors(sb.move_values(games, outcome="margin")).max() < 3
    assert games.rows[games.points].isna().sum() == IS_OUT.sum()  # no score is invented


def test_a_finding_must_hold_whatever_a_blank_result_means(tmp_path, capsys):
    is_lost = (RACES["faction"] == "F2") & (RACES["game"] % 2 == 0)  # whatever the result was
    RACES.assign(score=RACES["score"].mask(is_lost)).to_csv(tmp_path / "a.csv", index=False)
    table = sb.move_values(read(tmp_path / "a.csv", "faction"))
    assert table["value"][2] < -0.15 and table["high"][2] > 0 and table["verdict"][2] == "unclear"
    run(capsys, "read", tmp_path / "a.csv", "--moves", "faction", "--out", tmp_path / "b.csv")
    pd.testing.assert_frame_equal(sb.move_values(read(tmp_path / "b.csv", "faction")), table)


DAY = pd.Timestamp("2001-01-01") + pd.to_timedelta(20 * (300 - DUELS["game"]), "D")


@pytest.mark.parametrize(
    ("columns", "order"),
    [
        ({"Gespielt": DAY.dt.strftime("%d.%m.%Y")}, "Gespielt"),
        ({"x": DAY.dt.strftime("%a %d %B %Y"), "y": DAY.dt.year}, "x"),
        ({"Jahr": DAY.dt.year}, "Jahr"),
        ({"date": DAY.dt.strftime("%d%m%Y")}, "date"),
        ({"date": DAY.dt.strftime("%Y-%m-%d").mask(DUELS["game"] % 10 == 5, "spring?")}, "date"),
        ({"mean elo": 2000 - DUELS["game"] // 2, "minutes": 400 - DUELS["game"]}, "game"),
        ({"game": "G" + DUELS["game"].astype(str)}, "game"),
    ],
    ids=["dates", "the most exact", "years", "digits", "bad dates", "no dates", "prefix"],
)
def test_the_order_of_play_is_found(columns, order):
    games = read(DUELS.assign(**columns), "faction")
    first = int(str(games.rows["game"][0]).lstrip("G"))
    assert (games.layout.order, len(games), games.ordered) == (order, 300, True)
    assert first == 0 if order == "game" else first > 280


def test_ids_that_do_not_count_up_give_no_order():
    ids = np.random.default_rng(0).choice(10**9, 300)[DUELS["game"]]
    assert (
        not read(DUELS.assign(game=ids), []).ordered and not read(DUELS, [], order="none").ordered
    )


@pytest.mark.slow
def test_the_chess_openings_need_no_flag(capsys):
    flags = ["--moves", "opening", "--top", "0"]
    lines = run(capsys, "values", ROOT / "data/chess.csv.gz", *flags)[1].splitlines()
    row = {line.split("  ")[0]: line for line in lines}
    assert all(abs(float(row[move].split()[1])) < 1.5 for move in ("1.e4", "1.d4"))
    assert "helps" not in row["1.g4"] and "'colour'" in " ".join(lines[-4:])


def test_a_move_that_suits_those_who_like_another_is_no_combo():
    frame, rng = played(flaws.Log(games=6000)), np.random.default_rng(0)
    likes_bow = frame["player"].str[1:].astype(int) % 2
    frame["axe"] = rng.random(len(frame)) < 0.5
    frame["bow"] = rng.random(len(frame)) < 0.1 + 0.8 * likes_bow
    frame["score"] += frame["axe"] * likes_bow
    games = read(frame, ["axe", "bow"])
    assert [sb.combo_values(games, c)["verdict"][0] for c in (None, "none")] == [
        "unclear",
        "synergy",
    ]


@pytest.mark.parametrize("share", [0.4, 0.6])
def test_who_went_first_may_name_one_of_two_seats_in_other_words(share):
    rng = np.random.default_rng(0)
    log = pd.DataFrame({"Your name": rng.choice([*"AB"], 200), "Opponent's name": "C"})
    log["Who went first?"] = np.where(rng.random(200) < share, "Me", "Opponent")
    log["Winner"] = log["Your name"].where(rng.random(200) < 0.5, "C")
    games = read(log, None, player=["Your name", "Opponent's name"])
    starts = seats.find(games).worked_out["is Who went first?"]
    assert (starts.groupby(games.game).sum() == 1).all()
    assert starts[games.rows["player"] == "C"].sum() == (log["Who went first?"] != "Me").sum()
