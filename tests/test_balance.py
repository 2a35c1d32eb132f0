"""Versions, plans and counts of games. benchmarks/balance.py repeats them over many clubs."""

import io
import re

import balance
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from grid.playtests import CUT, playtests
from helpers import ROOT, read, run
from planted import race

import skillbias as sb

pytestmark = pytest.mark.filterwarnings("ignore::skillbias.errors.SkillBiasWarning")
CLUB = ROOT / "data/simulated-club.csv"


@pytest.fixture(scope="module")
def study():
    return playtests(0, games=900)


def screen(capsys, tmp_path, rows, *flags):
    rows.to_csv(tmp_path / "g.csv", index=False)
    code, out, err = run(capsys, "values", tmp_path / "g.csv", "--moves", "faction", *flags)
    assert code == 0, err
    return " ".join(out.split())


@pytest.mark.parametrize("header", ["version", "Patch"])
def test_the_latest_version_is_valued_unasked(study, header):
    rows, truth = study
    games = read(rows.rename(columns={"version": header}), "faction")
    for version, table in (3, sb.move_values(games)), (1, sb.move_values(games, version="1")):
        errors = (table["value"] - table["move"].map(truth[version])) / table["se"]
        assert errors.abs().max() < 3 and table["games"].max() <= 300
    assert sb.move_values(games, version="all")["games"].min() > 600


def test_versions_go_by_the_order_of_play_and_need_be_written_only_once(study):
    rows = study[0].replace({"version": {1: "spring", 2: "summer", 3: "autumn"}})
    rows["version"] = rows["version"].mask(rows["version"].duplicated())
    table = sb.move_values(read(rows, "faction"))
    assert set(table["of_version"]) == {"autumn"}
    np.testing.assert_allclose(table["value"], sb.move_values(read(study[0], "faction"))["value"])


def test_versions_in_words_are_not_taken_in_alphabetical_order(study):
    numbered = read(study[0], "faction", order="none")
    assert set(sb.move_values(numbered)["of_version"]) == {"3"}
    rows = study[0].replace({"version": {1: "oldest", 2: "old", 3: "new"}})
    games = read(rows, "faction", order="none")
    for ask in sb.move_values, sb.fit_model, lambda games: sb.plan_games(games, "faction", more=5):
        with pytest.raises(sb.InputError, match="Nothing shows which of the versions"):
            ask(games)
    named = sb.move_values(games, version="new")
    np.testing.assert_allclose(named["value"], sb.move_values(numbered)["value"])


def test_the_halves_are_compared_in_the_latest_version(study):
    games = read(study[0], "faction")
    table = sb.compare_halves(games)
    assert set(table["of_version"]) == {"3"}
    np.testing.assert_allclose(table["all"], sb.move_values(games)["value"])
    assert "of_version" not in sb.compare_halves(games, version="all")


def test_a_log_may_list_its_newest_game_first(study):
    rows = study[0].assign(date=pd.Timestamp(2024, 1, 1) + pd.to_timedelta(study[0]["game"], "D"))
    rows = rows[::-1].copy()
    rows["version"] = rows["version"].mask(rows["version"].duplicated())
    assert sb.move_values(read(rows, "faction"))["games"].max() in range(200, 301)
    duels = as_duels(study[0]).assign(patch=np.repeat(["14.8", "14.9", "14.10"], 300))
    assert set(sb.move_values(read(duels[::-1], "faction"))["of_version"]) == {"14.10"}


def test_a_version_is_one_with_or_without_its_v(study):
    rows = study[0].astype({"version": str})
    rows["version"] = rows["version"].mask(rows["game"] % 2 == 0, "v" + rows["version"])
    assert sb.move_values(read(rows, "faction"))["games"].max() in range(200, 301)


@pytest.mark.parametrize("labels", [[0.8, 0.9, 0.1], ["0.9", "0.10", "0.1"]])
def test_a_spreadsheet_may_have_cut_the_zero_off_a_version(study, labels):
    duels = as_duels(study[0]).assign(version=np.repeat(labels, 300))
    table = sb.move_values(read(duels, "faction"))
    assert set(table["of_version"]) == {"0.10"}
    assert (table["games"].max() > 200) == ("0.10" in labels)


def test_labels_such_as_v2_are_versions_under_any_header_if_they_follow_one_another(study):
    rows = study[0].assign(Build=lambda t: "v" + t.pop("version").astype(str))
    assert set(sb.move_values(read(rows, "faction"))["of_version"]) == {"v3"}
    rows["Build"] = "v" + (rows["game"] % 3).astype(str)  # as three venues might be
    assert "of_version" not in sb.move_values(read(rows, "faction"))


@pytest.mark.parametrize("by", ["seat", "skill", "practice"])
def test_a_split_is_made_within_the_latest_version(by):
    games = read(playtests(0, CUT * [[2], [2], [0]], games=900)[0], "faction")
    latest = sb.values_by(games, by, only="Horde")
    pooled = sb.values_by(games, by, only="Horde", version="all")
    assert "helps" in {*pooled["finding"]} and "helps" not in {*latest["finding"]}
    assert "of_version" not in sb.values_by(games, "version")


def test_practice_carries_over_from_earlier_versions(study):
    table = sb.values_by(read(study[0], "faction"), "practice", only="Horde")
    is_new = study[0].groupby(["player", "faction"]).cumcount() < 5
    new = study[0][is_new].query("version == 3 and faction == 'Horde'")
    assert table.set_index("level")["games"]["new"] == len(new) < 14


@pytest.mark.slow
def test_a_seat_is_valued_in_the_latest_version(study, capsys, tmp_path):
    rows = study[0].assign(score=lambda t: t["score"] + 9 * t.eval("seat == 1 and version < 3"))
    rows.to_csv(tmp_path / "g.csv", index=False)
    assert "seat 1 helps" in run(capsys, "seats", tmp_path / "g.csv", "--version", "all")[1]
    out = run(capsys, "seats", tmp_path / "g.csv")[1]
    assert out.startswith("In version 3 (300 games)") and "seat 1 helps" not in out


def test_an_event_is_valued_in_the_latest_version():
    (old, before), (new, after) = race(600, bonus=3), race(600, bonus=0)
    new, after = (table.assign(game=table["game"] + 1_000) for table in (new, after))
    games = read(pd.concat([old.assign(version=1), new.assign(version=2)]), None)
    latest, pooled = (
        sb.timed_values(games, pd.concat([before, after]), version=v) for v in (None, "all")
    )
    alone = sb.timed_values(read(new, None), after)
    np.testing.assert_allclose(latest["value"], alone["value"], atol=0.02)
    assert (pooled["value"] - alone["value"]).abs().max() > 0.05


@pytest.mark.parametrize("share", [0, 0.3])  # of players with each of two further moves
def test_a_cut_to_one_faction_is_no_rise_in_the_others(share):
    rows = playtests(0, CUT * [[2], [2], [1]] * [1, 0, 0, 0, 0], games=1_500)[0]
    rng = np.random.default_rng(0)
    extra = rng.choice(["|Axe", "|Bow", ""], len(rows), p=[share, share, 1 - 2 * share])
    games = read(rows.assign(faction=rows["faction"] + extra), "faction")
    table = sb.values_by(games, "change", outcome="margin").dropna(subset="change")
    assert table["move"][table["differs"]].tolist() == ["Horde"]
    assert table["change"][~table["differs"]].abs().max() < 2


@pytest.mark.parametrize("labels", [["1.1", "1.1b", "1.2"], ["1.05", "1.1", "1.15"]])
@pytest.mark.parametrize("has_dates", [True, False])
def test_games_of_an_old_version_may_be_entered_last(study, labels, has_dates):
    rows = study[0].assign(version=np.repeat(labels, 1_200))
    if "1.1b" in labels:  # a plan that was filled in late
        rows["game"] += 1_000 * (rows["version"] == "1.1b")
    if has_dates:
        day = pd.Timestamp(2020, 1, 1) + pd.to_timedelta(rows["game"], "D")
        rows["date"] = day.where(rows["game"] < 1_000)
    assert set(sb.move_values(read(rows, "faction"))["of_version"]) == {labels[-1]}


def test_a_forecast_forgets_a_seats_edge_that_the_latest_version_removed(study):
    rows = study[0].assign(score=lambda t: t["score"] + 9 * t.eval("seat == 1 and version < 3"))
    sides = pd.DataFrame({"game": 1, "player": ["T1", "T2"], "seat": [1, 2]})
    now, then = (sb.fit_model(read(t, "faction")).predict(sides) for t in (rows, rows[:2_400]))
    assert abs(now["from_seat"][0]) < 0.06 and then["from_seat"][0] > 0.2


def test_a_move_of_another_version_is_refused_with_the_version(study, capsys, tmp_path):
    study[0].query("version < 3 or faction != 'Horde'").to_csv(tmp_path / "g.csv", index=False)
    err = run(capsys, "values", tmp_path / "g.csv", "--moves", "faction", "--only", "Horde")[2]
    assert "In version 3: There is no move 'Horde'" in err


def test_a_faction_that_has_left_the_game_is_neither_picked_nor_planned(study):
    rows = (
        study[0]
        .mask(study[0].eq("Horde") & study[0][["version"]].ge(2).to_numpy(), "Trolls")
        .query("game <= 601")
    )
    games, left = read(rows, "faction"), {*rows["faction"]} - {"Horde"}
    picks = sb.fit_model(games).picks(rows["player"][0], rows["player"][1])
    assert {*picks["move"]} == left  # though the latest version's one game lacks one of them
    assert repr(sb.summary(picks)).startswith("Version 3 has few games")
    assert "best pick" not in repr(sb.summary(picks))
    assert {*sb.plan_games(games, "faction", more=10)["faction"]} == left


def test_a_plan_for_a_new_version_knows_nothing_of_its_choices(study):
    games = read(study[0], "faction")
    same, new = (sb.plan_games(games, "faction", more=20, version=v) for v in (None, "4"))
    assert {*same["version"]} == {"3"} and {*new["version"]} == {"4"}
    rows = pd.concat([study[0], new.assign(score=np.random.default_rng(0).normal(size=80))])
    came = sb.move_values(read(rows.astype({"version": str}), "faction"))
    promised = float(re.search(r"about ±([\d.]+)", repr(sb.summary(new)))[1])
    assert promised == pytest.approx(50 * (came["high"] - came["low"]).mean(), rel=0.15)


@pytest.mark.slow
def test_a_handicap_that_is_given_alone_makes_its_faction_fair(study, capsys, tmp_path):
    rows = study[0].query("version == 1")
    words = screen(capsys, tmp_path, rows, "--outcome", "margin")
    alone = float(re.search(r"To make Horde fair, take .* make that (\d+\.\d)", words)[1])
    rows = rows.assign(score=rows["score"] - alone * (rows["faction"] == "Horde"))
    after = sb.move_values(read(rows, "faction"), outcome="margin").set_index("move")
    assert abs(after["value"]["Horde"]) < 0.1 * alone


@pytest.mark.slow
def test_the_screen_leads_with_the_latest_version_and_its_change(study, capsys, tmp_path):
    words = screen(capsys, tmp_path, study[0])
    assert words.startswith("In version 3 (300 games): Witches helps")
    assert "Horde clearly fell from version 2 to 3" in words and "To make Horde" not in words


@pytest.mark.slow
def test_a_version_of_few_games_gets_the_earlier_answer_and_no_advice(study, capsys, tmp_path):
    words = screen(capsys, tmp_path, study[0].query("game <= 604"), "--outcome", "margin")
    assert words.startswith("Version 3 has too few games to judge. This is the earlier answer")
    assert "Horde leads" in words and "To make" not in words


@pytest.mark.slow
@pytest.mark.parametrize("outcome", ["win", "margin"])
def test_nothing_in_the_report_comes_from_rules_that_no_longer_hold(tmp_path, outcome):
    rows, _ = playtests(0, CUT * [[1], [1], [0]] - [[0], [0], [4]] * np.eye(5)[0], games=600)
    path = sb.write_report(read(rows, "faction"), tmp_path / "r.html", outcome=outcome)
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    findings = [row.text for row in page("tr") if row.td and row.td.text == "Horde"]
    assert any("fell" in row for row in findings) and not any("helps" in row for row in findings)
    assert "To make Horde fair, add" in page.main.text and "fair, take" not in page.main.text


def test_a_plan_shares_out_the_games_and_nobody_keeps_a_faction():
    present = ["Ada", "ben", "Cleo", "Dev", "Newcomer"]
    plan = sb.plan_games(read(CLUB, "faction"), "faction", more=11, present=present, seats=4)
    assert plan["game"].min() == 301 and plan["score"].isna().all()
    assert (plan.groupby("game")[["seat", "player", "faction"]].nunique() == 4).all(axis=None)
    assert np.ptp(plan["player"].value_counts()) == 1 and "Ben" in set(plan["player"])
    assert (plan["faction"] != plan.groupby("player")["faction"].shift()).all()


def test_a_plan_turns_to_the_choice_that_is_least_known():
    choices = ["Nomads", "Pirates", "Farmers", "Scholars", "Untried"]
    plan = sb.plan_games(read(CLUB, "faction"), "faction", more=10, seats=2, choices=choices)
    assert (plan["faction"] == "Untried").sum() == 10


@pytest.mark.slow
def test_a_plan_beats_dealing_at_random_and_keeps_its_promise():
    promised, came, dealt = np.mean([balance.one_plan(seed, dealt=12) for seed in range(6)], axis=0)
    assert came < dealt and promised == pytest.approx(came, rel=0.15)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"present": ["A", "B"], "seats": 4}, "4 seats, but only 2 people"),
        ({"present": [*"ABCD"], "seats": 4, "choices": [*"xy"]}, "only 2 choices"),
        ({"present": ["A", "a", "B"]}, "named twice"),
        ({"present": None}, "name who is --present"),
        ({"more": 0}, "from 1 to"),
    ],
)
def test_an_impossible_plan_is_refused(asked, message):
    with pytest.raises(sb.InputError, match=message):
        sb.plan_games(
            None, "deck", **{"more": 3, "present": [*"ABC"], "choices": [*"wxyz"]} | asked
        )


def as_duels(rows):
    home, away = (rows[rows["seat"] == n].reset_index() for n in (1, 2))
    names = {"player": "{}", "faction": "{} faction", "score": "{} score"}
    seats = {"Home": home, "Away": away}
    return pd.DataFrame({h.format(s): t[n] for s, t in seats.items() for n, h in names.items()})


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape",
    [
        lambda rows: rows,
        lambda rows: rows.drop(columns=["seat", "version"]).assign(date="2024-03-01"),
        lambda rows: rows.rename(columns={"game": "Match", "player": "Name", "score": "Points"}),
        as_duels,
    ],
)
def test_a_saved_plan_is_fixtures_and_once_filled_in_is_part_of_the_log(shape, capsys, tmp_path):
    shape(playtests(0)[0]).to_csv(log := tmp_path / "log.csv", index=False)
    asked = log, "--moves", "faction"
    assert run(capsys, "plan", *asked, "--more", 6, "--out", file := tmp_path / "plan.csv")[0] == 0
    code, out, err = run(capsys, "predict", *asked, "--fixtures", file, "--format", "csv")
    assert code == 0 and pd.read_csv(io.StringIO(out))["chance"].sum() == pytest.approx(6), err

    plan = pd.read_csv(file)
    for empty in plan.columns[plan.isna().all()]:
        plan[empty] = np.random.default_rng(len(empty) + ord(empty[0])).integers(40, 80, len(plan))
    plan.to_csv(file, index=False)
    assert len(read([log, file], "faction")) == 86
    assert run(capsys, "plan", *asked, "--more", 6, "--out", file)[0] == 2  # it holds results now


def planned(capsys, tmp_path, log, *flags):
    """The log's file, and the plan as it is saved and as it is shown."""
    log.to_csv(file := tmp_path / "log.csv", index=False)
    asked = "--moves", "faction", "--more", 6, "--out", tmp_path / "plan.csv"
    code, out, err = run(capsys, "plan", file, *asked, *flags)
    assert code == 0, err
    return file, pd.read_csv(tmp_path / "plan.csv"), out


@pytest.mark.slow
def test_a_saved_plan_has_the_seats_that_were_shown(capsys, tmp_path):
    log, plan, shown = planned(capsys, tmp_path, as_duels(playtests(0)[0]))
    assert re.findall(r"home +(T\d+)", shown) == plan["Home"].astype(str).tolist()
    out = run(capsys, "predict", log, "--moves", "faction", "--fixtures", tmp_path / "plan.csv")[1]
    assert len(re.findall(r"% to ", out)) == 12


@pytest.mark.slow
@pytest.mark.parametrize("by_table", [False, True])
def test_a_plan_for_one_title_is_read_with_it(by_table, capsys, tmp_path):
    log = playtests(0)[0].drop(columns="version")
    log["title"] = np.where(log["game"] > 78, "Scythe", "Root")
    flags = {"where": "title=Root"}
    if by_table:
        log = log.assign(day=log["game"] // 4, table=log.pop("game") % 4)
        flags["game"] = "day,table"
    words = [f"--{flag}={value}" for flag, value in flags.items()]
    file, plan, _ = planned(capsys, tmp_path, log, *words)
    assert by_table or plan["game"].min() > log["game"].max()
    plan.assign(score=plan.index % 7).to_csv(tmp_path / "plan.csv", index=False)
    before = len(read(file, "faction", **flags))
    assert len(read([file, tmp_path / "plan.csv"], "faction", **flags)) == before + 6


@pytest.mark.slow
def test_a_plan_for_names_in_order_is_read_with_their_tidy_table(capsys, tmp_path):
    log = as_duels(playtests(0)[0]).filter(regex="^(Home|Away)( faction)?$")
    flags = "--player", "Home", "Away", "--rank", "Home", "Away"
    file, plan, _ = planned(capsys, tmp_path, log, *flags)
    run(capsys, "read", file, "--moves", "faction", *flags, "--out", tidy := tmp_path / "tidy.csv")
    plan.assign(rank=[1, 2] * 6).to_csv(tmp_path / "plan.csv", index=False)
    assert len(read([tidy, tmp_path / "plan.csv"], "faction")) == 86


def dated(rows):
    return rows.assign(date=pd.Timestamp(2024, 1, 1) + pd.to_timedelta(rows["game"] // 3, "D"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape",
    [
        lambda rows: dated(rows).assign(game=1_000 - rows["game"])[::-1],
        lambda rows: dated(rows).assign(game=rows["game"] % 3 + 1),
        lambda rows: dated(rows[160:]).assign(date=lambda t: t["date"].dt.strftime("%d%m%Y")),
    ],
    ids=["newest first", "numbered anew each evening", "dates as digits"],
)
def test_a_filled_plan_comes_after_the_log(shape, capsys, tmp_path):
    log, plan, _ = planned(capsys, tmp_path, shape(playtests(0)[0]), "--version", "4")
    plan.assign(score=60 + plan.index % 7).to_csv(tmp_path / "plan.csv", index=False)
    before, both = read(log, "faction"), read([log, tmp_path / "plan.csv"], "faction")
    assert len(both) == len(before) + 6 and (both.rows["version"][-24:] == 4).all()
    assert both.layout.order == "date"


@pytest.mark.parametrize(
    "shape", [as_duels, lambda rows: dated(rows).rename(columns={"player": "Name", "score": "VP"})]
)
def test_in_python_a_filled_plan_joins_the_games_of_a_log_of_any_shape(shape):
    games = read(shape(playtests(0)[0]), "faction")
    plan = sb.plan_games(games, "faction", more=6)
    both = pd.concat([games.to_frame(), plan.assign(score=plan.index % 7)])
    assert len(read(both, "faction")) == 86 and plan.isna().all().sum() == 1


def test_one_persons_log_cannot_be_planned():
    log = pd.DataFrame({"opponent": range(40), "won": [1, 0] * 20})
    log[["deck", "opponent deck"]] = np.random.default_rng(0).choice([*"abc"], (40, 2))
    with pytest.raises(sb.InputError, match="one person's log"):
        sb.plan_games(read(log, "deck"), "deck", more=3)


def test_a_choice_of_the_whole_game_cannot_be_planned():
    rows = playtests(0)[0]
    rows["faction"] = rows["faction"].where(rows["seat"] == 1)
    with pytest.raises(sb.InputError, match="one choice for each player"):
        sb.plan_games(read(rows, "faction"), "faction", more=3)


def test_the_games_that_settle_a_question_are_as_many_in_all_whenever_it_is_asked():
    club = balance.Club(0, spread=0)
    rows = club.played(club.seating(1_200))
    few, many = (sb.move_values(read(part, "faction")) for part in (rows[:1_200], rows))
    assert (few["to_settle"].notna() == (few["finding"] == "too early to tell")).all()
    # All are worthless, so each is settled once its range is well within 3 points.
    assert (300 + few["to_settle"].median()) / (
        1_200 + many["to_settle"].median()
    ) == pytest.approx(1, abs=0.4)
