"""A reading must make sense of the games. Headers that need not be known are random."""

import json
import random
import re
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest
from helpers import run
from readers import by_command, command_after, played, read, said, saved
from test_read_guesses import PEOPLE, in_order, random_games, seated, winners

import skillbias as sb
from skillbias.tool.questions import titles
from skillbias.tool.read import gate, readings, sheet
from skillbias.tool.read.build import games_from
from skillbias.tool.read.sentences import first_games

pytestmark = pytest.mark.slow


@pytest.fixture
def word(request):
    """Gives a new header that means nothing."""
    rng = random.Random(request.node.name)
    return lambda: "".join(rng.choices(ascii_lowercase, k=7))


def objections(table, **options):
    """What speaks against exactly this reading."""
    return gate.objections_to(games_from(readings.raw_table(table), options))


def games_of(sides, size=1):
    return random_games(random.Random(sides), sides, size)


def rows_of(games, *columns):
    return pd.DataFrame([seat for game in games for seat in game])[list(columns)]


def truth(games):
    return sorted(sorted(seat["player"] for seat in game if seat["rank"] == 1) for game in games)


def suggestions(source, **options):
    with pytest.raises(sb.InputError) as refusal:
        read(source, **options)
    return [keywords for _, keywords in getattr(refusal.value, "suggestions", [])]


def test_places_overrule_a_score_that_nearly_agrees_but_seats_do_not(word):
    games, came, started = games_of(4), word(), word()
    table = rows_of(games, "game", "player", "change", "rank")
    table["change"] += np.random.default_rng(0).normal(0, 4, len(table))
    table.insert(2, started, table.index % 4 + 1)
    table = table.rename(columns={"change": "score", "rank": came})
    assert winners(read(table, score="score")) != truth(games) == winners(read(table))
    assert f"Took the result from {came!r}" in said(read(table))
    assert f"use --rank {came}" in said(read(table, score="score"))
    assert not read(table.drop(columns=came)).notes
    assert f"{started!r} may not be the result" in objections(table, rank=started)[0]


def test_a_tidy_table_keeps_the_result_that_was_asked_for(word, tmp_path, capsys):
    table = rows_of(games_of(4), "game", "player", "score", "rank").rename(columns={"rank": word()})
    table.loc[0, "score"] = 999 * (-1) ** (table.iloc[0, 3] == 1)
    table.to_csv(file := tmp_path / "games.csv", index=False)
    run(capsys, "read", file, "--score", "score", "--out", tmp_path / "tidy.csv")
    assert (
        played(read(tmp_path / "tidy.csv"))
        == played(read(file, score="score"))
        != played(read(file))
    )


@pytest.mark.parametrize("form", ["AL {} Score", "{} Score"])
def test_helper_columns_are_no_players(form, word):
    helper, rng = word(), np.random.default_rng(0)
    table = pd.DataFrame(
        {"AL Firm": "a", "BK. Firm": "b", "AL Score": rng.integers(70, 120, 40) + 0.5}
    )
    table["BK Score"] = rng.integers(70, 120, 40)
    gap = table["AL Score"] - table["BK Score"]
    table[form.format(helper)] = gap.cumsum()
    table[form.format(helper).replace("Score", "Wins")] = np.sign(gap).cumsum()
    games = read(table, moves="Firm")
    assert winners(games) == sorted([["AL"] if lead > 0 else ["BK"] for lead in gap])
    assert set(games.rows["player"]) == {"AL", "BK"}


def test_a_running_total_under_a_usual_header_is_doubted(word):
    gained = word()
    table = rows_of(games_of(3), "game", "player", "total", "score")
    table.columns = ["game", "player", "points", gained]
    assert suggestions(table) == [{"score": gained}]
    assert "like a running total" in said(read(table, score="points"))


def test_the_winning_team_and_a_file_of_draws(word, tmp_path):
    games, team, won = games_of(2, 3), word(), word()
    records = [
        {"id": 7 * n, "players": [{"name": s["player"], team: s["team"]} for s in game]}
        | {won: in_order(game)[0]["team"]}
        for n, game in enumerate(games)
    ]
    file = saved(tmp_path, json.dumps(records))
    [options] = suggestions(file)
    assert options == {"team": team, "won": won} and winners(read(file, **options)) == truth(games)
    with pytest.raises(sb.InputError, match="Every game is a tie"):
        read(file, score="record")


def test_without_a_header_roles_are_no_games(tmp_path, capsys):
    rng, rows = random.Random(0), []
    for n, game in enumerate(games := games_of(2, 3)):
        roles = rng.sample(["Wolf", "Seer", "Baker", "Judge", "Thief", "Miller", "Guard"], 6)
        rows += [[f"{n}|Moon", s["player"], r, s["won"]] for s, r in zip(game, roles, strict=True)]
    pd.DataFrame(rows).to_csv(file := tmp_path / "games.csv", index=False, header=False)
    words = command_after("Try:", run(capsys, "read", file)[2])
    assert " ".join(words[2:]) == "--no-header --game 1 --player 2 --won 4"
    assert winners(by_command(*words)) == truth(games)


def test_two_pairs_of_scores_are_both_named(word, tmp_path, capsys):
    table = pd.DataFrame(seated(game, "player", "score") for game in games_of(2))
    table[["b1", "b2"]] = table[["score1", "score2"]] // 10
    table.columns = headers = [word() for _ in table]
    table.to_csv(file := tmp_path / "games.csv", index=False)
    err = run(capsys, "read", file)[2]
    assert re.findall("Try: .*--score (.*)", err) == [" ".join(headers[2:4]), " ".join(headers[4:])]
    assert "2 readings fit, and disagree" in err and err.count("\nGame 1: ") == 2
    assert [each.options["score"] for each in readings.search(file, {})] == [
        headers[2:4],
        headers[4:],
    ]


@pytest.mark.parametrize("result", ["score", "rank"])
def test_a_column_for_each_person(result, word):
    games = games_of(4)
    table = pd.DataFrame({seat["player"]: seat[result] for seat in game} for game in games)
    table = table.assign(**{word(): table.sum(axis=1), word(): range(len(table))})
    assert winners(read(table)) == truth(games) and set(read(table).layout.names) == set(PEOPLE)


@pytest.mark.parametrize("form", ["{}", "{} Score"])
def test_one_odd_cell_does_not_cost_a_person_their_column(form):
    table = pd.DataFrame({seat["player"]: seat["score"] for seat in game} for game in games_of(4))
    table = table.astype(object)
    table.loc[0, "Ada"] = "left"
    table = table.rename(columns=form.format)
    decks = {f"{name} Deck": None for name in PEOPLE if form != "{}"}
    assert set(read(table.assign(**decks)).rows["player"]) == set(PEOPLE)


def test_names_under_places():
    table = pd.DataFrame([["Ada", "Bo", "Cy"], ["Bo", "Ada", None], ["Cy", "Ada", "Bo"]])
    table.columns = ["1st", "2nd", "3rd"]
    told = ["Game 1: Ada beat Bo and Cy.", "Game 2: Bo beat Ada.", "Game 3: Cy beat Ada and Bo."]
    assert first_games(read(table)) == told
    assert [place for _, _, place, _ in played(read(table))[2]] == [2, 1, 3]
    table.loc[3] = ["Bo", "('Ada', 'Cy')", None]
    assert len(read(table)) == 3 and "\"('Ada', 'Cy')\" names several players" in said(read(table))


@pytest.mark.parametrize("label", [-1, 0, "free"])
def test_a_team_whose_members_differ_is_none(label):
    pairs, alone = (rows_of(games_of(2, n), "game", "player", "team", "won") for n in (2, 1))
    games = read(pd.concat([pairs.head(16), alone.assign(team=label, game=alone["game"] + 99)]))
    assert np.bincount(np.bincount(games.side)).tolist() == [0, len(alone), 8]
    assert f"'{label}' in 'team' as no team" in said(games)


@pytest.mark.parametrize("each_day", [1, 2])
def test_titles_in_the_game_column(each_day):
    table = rows_of(games := games_of(3), "game", "player", "score")
    table["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(table["game"] // each_day, "D")
    table["game"] = np.where(table["game"] % 2, "Root", "Go")
    assert winners(read(table)) == truth(games)
    assert set(titles.of_rows(read(table))) == {"Root", "Go"}
    assert winners(read(table, where="game=Root")) == truth(games[::2])


def test_the_ids_may_have_any_header(word):
    table = rows_of(games := games_of(3), "game", "player", "score").rename(
        columns={"game": word()}
    )
    assert winners(read(table)) == truth(games) and f"--game {table.columns[0]}" in said(
        read(table)
    )


def test_a_column_that_could_be_choices_is_not_taken_for_the_players_unasked(word):
    table = rows_of(games_of(3), "game", "player", "score").rename(columns={"player": word()})
    assert suggestions(table) == [{"player": table.columns[1]}]


def test_an_id_in_full_width_digits():
    assert len(read(pd.DataFrame({"game": ["1", "１"], "player": [*"ab"], "score": [1, 2]}))) == 1


def test_the_choice_belongs_to_the_side_that_another_column_names(word):
    toss, decision, rng = word(), word(), np.random.default_rng(0)
    table = pd.DataFrame(seated(game, "player", "score") for game in games_of(2))
    table[toss] = table["player1"].where(rng.random(len(table)) < 0.5, table["player2"])
    table[decision] = rng.choice(["bat", "field"], len(table))
    rows = read(table, moves=decision, chooser=toss).to_frame().query(f"{decision} != ''")
    assert (
        rows[["player", decision]].to_numpy().tolist()
        == table[[toss, decision]].to_numpy().tolist()
    )
    assert "with --chooser" in said(read(table, moves=toss))
    rows = read(table, moves=toss, chooser=toss).to_frame().query(f"{toss} == '{toss}'")
    assert list(rows["player"]) == list(table[toss])
    assert f"{toss!r} may not be the result" in said(read(table, won=toss))
    table.loc[0, toss] = "Nobody"
    assert "'Nobody' is none of" in said(read(table, moves=decision, chooser=toss))
    with pytest.raises(sb.InputError, match="--chooser needs"):
        read(table, chooser=toss)


def test_typed_flags_are_checked_too(word):
    table = pd.DataFrame(seated(game, "player", "score") for game in games_of(2))
    table = table.assign(low=table.index % 3, first=table.index + 100, second=table.index + 500)
    assert not objections(table)
    assert "'1' never wins" in said(read(table, score=["low", "score2"]))
    assert (
        "nobody plays twice"
        in objections(table, player=["first", "second"], score=["score1", "score2"])[0]
    )
    table["score1"] = table["score2"].where(table.index > 1, 0)
    assert "nearly every game is a draw" in objections(table)[0]


def test_a_large_file_listed_seat_by_seat_is_checked_on_whole_games():
    game, seat = np.tile(np.arange(1_500), 10), np.repeat(np.arange(10), 1_500)
    table = pd.DataFrame({"game": game, "player": (game + 7 * seat) % 97, "team": seat // 5})
    assert sb.read_games(table.assign(won=(game + seat // 5) % 2)).notes == ()


def test_numbered_seats_are_no_players():
    table = pd.DataFrame(seated(game, "player", "score") for game in games_of(2))
    table = table.assign(deck1="Owls", deck2="Foxes").drop(columns="player1")
    with pytest.raises(sb.InputError, match="were taken for the players"):
        read(table)


def test_one_column_named_for_two_things():
    table = pd.DataFrame(seated(game, "player", "score") for game in games_of(2))
    with pytest.raises(sb.InputError, match="named for two things"):
        read(table, game="score1")


def test_a_suggestion_that_would_fail_is_not_shown(word):
    table = rows_of(games_of(3), "game", "player", "score").rename(columns={"score": word()})
    assert suggestions(table) and not suggestions(table.assign(deck=""), moves="deck")


def test_a_large_table_is_judged_on_whole_games_and_read_in_full(word, monkeypatch):
    monkeypatch.setattr(sheet, "SAMPLE", 60)
    table = rows_of(games := games_of(3), "game", "player", "won").sort_values("player")
    games_read = read(table.rename(columns={"won": word()}))
    assert winners(games_read) == truth(games) and not gate.objections_to(games_read)


def test_games_as_sentences(tmp_path, capsys):
    text = "game,player,team,deck,score\n1,Ada,,Owls,3\n1,Bo,,,9\n1,Cy,,a|b,5\n"
    text += "2,Ada,,,1\n2,Bo,,,1\n3,Ada,x,,1\n3,Bo,x,,1\n3,Cy,y,,2\n4,Ada,,,2\n4,Bo,,,2\n4,Cy,,,1\n"
    told = first_games(read(file := saved(tmp_path, text), moves="deck"), 9)
    assert first_games(read(file), 1, with_scores=True)[0].endswith(" Scores: 9, 5 and 3.")
    assert first_games(read(file, rank="score"), 1, True)[0].endswith(" Lowest wins: 3, 5 and 9.")
    assert told[0] == "Game 1: Bo beat Cy (a and b) and Ada (Owls)."
    forms = ["2: X drew with X", "3: Cy beat X & X", "4: X and X tied, ahead of Cy"]
    assert [re.sub("Ada|Bo", "X", line) for line in told[1:]] == [f"Game {f}." for f in forms]
    assert "\n".join(told[:3]) in run(capsys, "read", file, "--moves", "deck")[1]


# A guess never refuses a file, and games that were not played do not count in silence.


def test_dates_that_cannot_be_read_are_not_used():
    table = rows_of(games := games_of(3), "game", "player", "score").assign(
        date="01/03 19:00 (EDT)"
    )
    assert winners(read(table)) == truth(games)
    assert "'date' were not used" in said(read(table)) and read(table).layout.order == "game"


def test_two_of_a_hundred_choices_may_share_a_first_word():
    names = ["Urza, Lord", "Urza, Chief", *(f"Hero {n}, the {n}th" for n in range(98))]
    table = pd.DataFrame({"game": np.arange(400) // 2, "player": [*"ab"] * 200, "deck": names * 4})
    games = read(table.assign(score=table.index % 3), moves="deck")
    assert set(games.moves["move"]) == set(names)


def test_a_row_of_nan(tmp_path):
    text = "P1_Name,P1_Score,P2_Name,P2_Score\nNaN,NaN,NaN,NaN\nNA,11,Bo,7\nBo,11,NA,9\n"
    games = read(saved(tmp_path, text))
    assert games.notes == ("Set aside 1 row with no players (from row 2).",)
    assert winners(games) == [["Bo"], ["NA"]]


def test_games_that_were_not_played(word):
    table, status = pd.DataFrame(seated(game, "player", "score") for game in games_of(2)), word()
    table.loc[:5, ["score1", "score2"]] = 0
    table[status] = np.where(table.index < 6, "Verschoben", "Gespielt")
    assert played(read(table)) == played(read(table[6:]))
    assert (
        len(
            read(
                table.replace({0: 1, "Verschoben": "Postponed"}).rename(columns={status: "status"})
            )
        )
        == len(table) - 6
    )
    goals = table[6:].assign(score1=table["score1"] % 3, score2=table["score2"] % 3)
    assert len(read(pd.concat([table[:6], goals]))) == len(table)  # goalless draws
    assert len(read(pd.concat([table[:6], goals, table[6:7], table[:6]]))) == len(table) + 1


def test_a_log_of_evenings_that_names_only_the_opponents_deck():
    rng = np.random.default_rng(0)
    log = pd.DataFrame({"Date": pd.date_range("2024-01-01", periods=20).repeat(9)})
    log[["My Deck", "Opponent Deck"]] = rng.choice(["Aggro", "Ramp", "Control"], (180, 2))
    log["Result"] = rng.choice(["W", "L"], 180)
    mine = read(log, moves="My Deck").to_frame().query("player == 'Me'")
    assert len(mine) == 180 and mine["score"].sum() == (log["Result"] == "W").sum()


def test_a_pairing_apps_byes_and_its_games_won_lost_and_drawn():
    log = pd.DataFrame({"P1": [*"ABCA"], "P2": [*"BCA", "*** BYE ***"]})
    games = read(log.assign(Result=["2-1-0", "0-2-1", "1-1-1", "2-0-0"]))
    wins = pd.Series(games.wins).groupby(games.rows["player"].astype(str)).sum()
    assert wins.to_dict() == {"A": 1.5, "B": 0, "C": 1.5}


def test_games_under_other_headers_are_not_taken_for_rows_without_players():
    log = pd.DataFrame({"White": [*"ABC"] * 20, "Black": [*"BCA"] * 20, "Outcome": "1-0"})
    few = pd.DataFrame({"game": [1, 1, 2, 2], "player": [*"ABAB"], "score": [1, 2, 2, 1]})
    both = pd.concat([log.set_axis(["x", "y", "z"], axis=1), few])
    with pytest.raises(sb.InputError, match="loses 60 of 64 rows"):
        read(both)
