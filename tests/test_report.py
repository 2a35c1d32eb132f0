"""What the report says. tests/test_browser.py checks how it looks."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, league, read, run
from test_teams import team_league

import skillbias as sb
from skillbias import simulate, text
from skillbias.questions.tiers import tiers
from skillbias.report import layout

pytestmark = pytest.mark.slow


def make(*variables):
    command = ["make", "-s", "report", "READY=", f"BIN={sys.prefix}/bin", *variables]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture
def report(capsys, tmp_path):
    def written(frame, *flags):
        frame.to_csv(tmp_path / "g.csv", index=False)
        code, _, err = run(
            capsys, "report", tmp_path / "g.csv", "--out", tmp_path / "r.html", *flags
        )
        assert code == 0, err
        return page(tmp_path / "r.html")

    return written


def sections(html):
    assert [link["href"] for link in html.nav("a")] == [f"#{h['id']}" for h in html("h2")]
    return {h["id"] for h in html("h2")} - {"players", "doubts"}


def table(html, section):
    """A section's first table, by the names of its rows."""
    found = html.find(id=section).find_next("table", class_="rows")
    headings, *rows = ([cell.text for cell in row(["th", "td"])] for row in found("tr"))
    return pd.DataFrame(rows, columns=headings).set_index(headings[0])


def assert_shows(html, section, expected, names):
    shown = table(html, section)
    expected = text.readable(expected, best_guess=True).set_axis(list(names))
    shared = shown.columns.intersection(expected.columns)
    assert len(shared) >= 5 and sorted(shown.index) == sorted(expected.index)
    assert shown[shared].to_dict() == expected[shared].fillna("").to_dict()


def duels(seed, games, players, edge, shares=(0.25,) * 4):
    """Each player takes a deck at random. `edge` is what the first's adds to their margin."""
    rng = np.random.default_rng(seed)
    who = np.array([rng.choice(players, 2, replace=False) for _ in range(games)])
    deck = rng.choice(len(shares), (games, 2), p=shares)
    score = rng.normal(size=players)[who] / 2 + rng.normal(size=(games, 2))
    score[:, 0] += edge(*deck.T)
    columns = {"player": who, "deck": deck, "score": (50 + 10 * score).round(1)}
    frame = pd.DataFrame({name: numbers.ravel() for name, numbers in columns.items()})
    frame = frame.assign(game=frame.index // 2, seat=frame.index % 2 + 1)
    return frame.assign(
        player="P" + frame["player"].astype(str), deck="D" + frame["deck"].astype(str)
    )


def test_the_example_report_leads_with_the_planted_findings(tmp_path):
    done = make("GAMES=data/simulated-club.csv", "MOVES=faction", f"OUT={tmp_path}/r.html")
    assert done.returncode == 0, done.stderr
    html = page(tmp_path / "r.html")
    best, worst, flattered, *_, strongest, enough = (item.text for item in html.ul("li"))
    assert "Nomads really helps" in best and "Pirates really hurts" in worst
    assert "Merchants looks better than it is, because stronger players choose it" in flattered
    assert strongest.startswith("Strongest player: Fay") and enough.startswith("Enough games?")
    assert all("simulated" in part.text for part in html.select("h1, figcaption"))
    assert not html.select("link, img, script[src]") and str(ROOT) not in str(html)
    assert sections(html) == {
        *["tiers", "moves", "margins", "whom", "matchups", "seats", "statisticians"]
    }
    assert html.p.text.startswith("Read as: ")
    assert f"skillbias {sb.__version__}." in html.text
    for_players, _, rest = html.main.text.rpartition("For statisticians")
    assert "paper" not in for_players.lower() and "ignore 'paper' only" in rest


def test_names_and_flags_reach_the_report_as_text(tmp_path):
    names = {"Moses": "<script>alert(1)</script>", "Homer": r"$a_1\oops$", "Caesar": "{{ 忍者 }}"}
    frame = league(games=60).replace(names | {"P1": "<img src=x>"})
    frame = frame.rename(columns={"leader": "<i>", "score": "Ann's $points"})
    frame.to_csv(tmp_path / "my games.csv", index=False)
    variables = "MOVES=<i>,rush", "SCORE=Ann's $points", "CONTROL=seat", "FIXED_SKILL=1"
    done = make(f"GAMES={tmp_path}/my games.csv", *variables, f"OUT={tmp_path}/r.html")
    assert done.returncode == 0, done.stderr
    html = page(tmp_path / "r.html")
    assert {f"{name} (<i>)" for name in names.values()} <= {*table(html, "moves").index}
    assert {*names.values()} == {name.text for name in html.select(".tier li b")}
    assert "<img src=x>" in table(html, "players").index
    assert len(html("script")) == 2 and not html("img") and "allows for: seat" in html.text


def test_a_doubt_that_overturns_the_report_comes_first(report):
    html = report(
        league().rename(columns={"score": "Place"}), "--moves", "rush", "--score", "Place"
    )
    assert "upside down" in html.select_one("blockquote, ul").text


def test_too_few_games_for_any_number(report):
    lead = report(league(games=3, players=5), "--moves", "leader").ul.text
    assert "No move can be given a number yet" in lead and "Nobody has the 10 games" in lead


def test_without_moves_it_ranks_the_players_and_a_lucky_guest_is_listed_apart(report):
    frame = league().drop(columns="seat")
    guest = frame[frame["game"] <= 4].drop_duplicates("game").assign(player="Guest", score=99)
    html = report(pd.concat([frame, guest]))
    assert not sections(html) and "Strongest player: P" in html.ul.text
    assert table(html, "players").loc["Guest", ["rank", "games"]].tolist() == ["", "4"]


def test_teams_are_ranked_by_their_members_skill(report):
    frame = team_league(0, players=6, sides=(2,), members=(2,))
    html = report(frame, "--moves", "hero")
    assert "to an average team's chance" in html.ul.text
    teams, players = (
        table(html, name)["chance"].str[:-1].astype(int) for name in ("teams", "players")
    )
    assert len(teams) == 15 and teams.is_monotonic_decreasing
    assert teams.index[0] == " + ".join(sorted(players.index[:2]))
    assert table(html, "teams")["its range"].str.contains("% to ").all()


def test_with_ten_choices_the_report_says_what_the_commands_say(report, capsys, tmp_path):
    def rarest_counter(a, b):
        return 3.0 * (a - b) * (np.minimum(a, b) == 8)

    frame = duels(0, 6_000, 40, rarest_counter, [0.11] * 8 + [0.06] * 2)
    frame["boots"] = np.random.default_rng(1).integers(2, size=len(frame))
    html = report(frame, "--moves", "deck", "boots")

    def command(name, *flags):
        return pd.DataFrame(
            json.loads(run(capsys, name, tmp_path / "g.csv", *flags, "--format", "json")[1])
        )

    pairs = command("matchups", "--moves", "deck")
    assert_shows(html, "matchups", pairs, pairs["move"] + " against " + pairs["against"])
    assert table(html, "matchups")["verdict"].head(1).to_dict() == {"D9 against D8": "counters"}
    grid = html.select_one(".grid")
    framed = grid.select(".counters")
    assert f"show {len(framed)} real counter" in html.text and len(grid.tr("th")) == 10
    cell = next(td for td in framed if td.parent.th.text == "D9")
    assert grid.tr("th")[cell.parent("td").index(cell)].text == "D8" and int(cell.text) > 20

    both = "--moves", "deck", "boots"
    for section, flags in [("moves", []), ("margins", ["--outcome", "margin"])]:
        values = command("values", *both, *flags)
        assert_shows(
            html, section, values, values["move"].replace(r"(D\d)", r"\1 (deck)", regex=True)
        )
    combos, players = command("combos", *both), command("players")
    assert_shows(html, "combos", combos, combos["move"] + " + " + combos["partner"])
    assert_shows(html, "players", players, players["player"])


@pytest.mark.parametrize(("edge", "verdicts"), [(1, ["good", "bad"]), (-1, ["bad", "good"])])
def test_the_better_seat_is_the_good_one(report, edge, verdicts):
    html = report(duels(0, 300, 8, lambda *_: edge))
    seats = table(html, "seats")
    assert seats.index.name == "seat" and seats["verdict"][["1", "2"]].tolist() == verdicts
    assert "None clearly matters" not in html.text


def test_a_handicap_undoes_a_planted_head_start(report):
    html = report(
        duels(0, 2_000, 8, lambda a, b: 0.8 * (a == 0) - 0.8 * (b == 0)), "--moves", "deck"
    )
    handicap = table(html, "margins")["handicap"].astype(float)
    assert handicap["D1"] - handicap["D0"] == pytest.approx(8, abs=1.5)
    assert "D0 would be fair if it gave up" in html.ul.text


def test_a_bias_that_placebos_show_is_named_at_the_top_and_mended(report):
    frame = duels(0, 6_000, 800, lambda *_: 0)  # short careers, in which a loss says most
    html = report(frame, "--moves", "deck", "--order", "game")
    before, after = re.search(r"showed (\S+) points.*now show (\S+)\.", html.ul.text).groups()
    assert float(before) > 1 > abs(float(after))
    values = sb.move_values(read(frame, "deck", order="game"), "form", quiet=True)
    assert_shows(html, "moves", values, values["move"])


def test_without_names_no_player_is_anywhere_in_the_file(report, tmp_path):
    frame = team_league(0, players=6, sides=(2,), members=(2,))
    frame["player"] = "Xylo" + frame["player"]
    frame.loc[0, "player"] = frame["player"][0].upper()  # a note says that this was merged
    named = str(report(frame, "--moves", "hero"))
    assert frame["player"][0] in named
    html = report(frame, "--moves", "hero", "--no-names")
    assert "xylo" not in str(html).lower() and "leaves out 1 note" in html.text
    with pytest.warns(sb.SkillBiasWarning):
        path = sb.write_report(
            read(frame, "hero"), tmp_path / "r.html", name="xylop1_log", no_names=True
        )
    assert "xylo" not in path.read_text("utf-8").lower()


def test_a_table_that_is_cut_keeps_its_ends_and_says_what_is_missing(report, monkeypatch, capsys):
    frame = league(games=400, players=40)
    whole = table(report(frame), "players")
    monkeypatch.setattr(layout, "MOST_ROWS", 25)
    monkeypatch.setattr(layout, "LOOK_UP_BYTES", 500)
    html = report(frame)
    cut = table(html, "players")
    assert len(cut) == 25 and cut[:10].equals(whole[:10]) and cut[-10:].equals(whole[-10:])
    rows, look_up = html.select(".missing")
    assert "The 15 rows" in rows.text and rows.code.text == "skillbias players FILE --format csv"
    held = json.loads(html.select_one("#look-up script").text)["people"]
    assert f"the {len(held)} most active of 40" in look_up.text
    assert whole["games"].astype(int).idxmax() in [name for name, *_ in held]


def test_events_get_their_section(report, tmp_path):
    played = simulate.league(600, 30)
    events = played.records.events()
    events = events[events["event"].isin(["Hollywood", "Pyramids", "culture"])]
    events.to_csv(tmp_path / "e.csv", index=False)
    html = report(played.games.rows[["game", "player", "score"]], "--events", tmp_path / "e.csv")
    expected = sb.timed_values(read(tmp_path / "g.csv", ()), events)
    assert_shows(html, "timing", expected, expected["move"])
    shown = table(html, "timing")["skill removed"][expected["move"]]
    assert shown.tolist() == expected["skill_removed"].map(text.points).tolist()


def test_one_persons_log_is_about_their_own_moves(report):
    frame = duels(0, 2_000, 2, lambda a, b: 1.0 * (a == 0) - 2.0 * (b == 1))
    frame["player"] = np.where(frame["seat"] == 1, "Me", "Guest " + frame["game"].astype(str))
    assert "(Note: no verdict: only one player ever" in report(frame, "--moves", "deck").li.text
    html = report(frame, "--moves", "deck", "--order", "game")
    assert html.li.text.startswith("Best: D0 ") and "one person's log" in html.ul.text
    assert "opponent's D" not in html.ul.text and "Strongest" not in html.ul.text


@pytest.mark.parametrize("seed", range(24))
def test_no_headline_misleads_on_a_small_log(report, seed):
    rng = np.random.default_rng(seed)
    worth = rng.normal(size=rng.integers(2, 8)) * rng.choice([0, 0.5, 5])
    shares = rng.dirichlet(np.full(len(worth), 3))
    size = rng.choice([12, 20, 60, 150]), rng.integers(2, 9)
    frame = duels(seed, *size, lambda a, b: worth[a] - worth[b], shares)
    frame.loc[frame["player"] == "P0", "score"] += rng.choice([0, 100])  # one who always wins
    html = report(frame, "--moves", "deck", *["--order", "game"] * (seed % 2))
    lead, moves = html.ul.text, table(html, "moves")
    for item in html.ul("li"):
        if "Best:" in item.text or "likeliest" in item.text:
            named = moves.loc[[name.text for name in item("b")], ["best guess", "value"]]
            assert (named.astype(float) >= 0).all(axis=None)
    for guess, low, high in re.findall(r"is (\S+) points, likely between (\S+) and (\S+),", lead):
        assert float(low) <= float(guess) <= float(high)
    assert not re.search(r"\b(0|100)%", lead + table(html, "players")["chance"].to_string())
    assert not re.search(r"\bnan\b|\binf\b|±\d+ points", html.main.text)
    assert all(abs(float(naive or 0)) <= 50 for naive in moves.get("naive", []))


def test_rank_ranges_hold_the_true_ranks():
    held = []
    for seed in range(40):
        worth = np.random.default_rng(seed).normal(size=8) * 0.2
        frame = duels(seed, 400, 10, lambda a, b, worth=worth: worth[a] - worth[b], [1 / 8] * 8)
        found = tiers(sb.move_values(read(frame, "deck"), quiet=True))
        truth = (8 - worth.argsort().argsort())[found["move"].str[1].astype(int)]
        held += list((found["best_rank"] <= truth) & (truth <= found["worst_rank"]))
    assert np.mean(held) >= 0.92


@pytest.mark.parametrize(
    ("variable", "message"),
    [("MOVES=factoin", "Did you mean 'faction'"), ("MOVE=faction", "Did you mean 'MOVES'")],
)
def test_a_bad_request_gets_one_message_and_no_page(tmp_path, variable, message):
    done = make("GAMES=data/simulated-club.csv", variable, f"OUT={tmp_path}/r.html")
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "r.html").exists()


def test_for_whom_and_by_a_column_are_the_commands_tables(report, monkeypatch):
    frame = league(games=300, players=14).assign(map=lambda rows: rows["game"] % 2)
    html, games = report(frame, "--moves", "leader", "--by", "map"), read(frame, "leader")
    for section, by in ("whom", "skill"), ("by", "map"):
        expected = sb.values_by(games, by)
        assert_shows(
            html, section, expected, expected["move"] + ", " + expected["level"].astype(str)
        )
    assert "A leader that is new to its player is worth" in html.text
    assert "most played moves are split" not in html.text
    monkeypatch.setattr("skillbias.report.sections.MOST_PLAYED", 2)
    assert "Only the 2 most played moves are split" in report(frame, "--moves", "leader").text
