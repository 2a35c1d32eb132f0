"""What the report says. tests/test_browser.py checks how it looks."""

import subprocess
import sys

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, league, read, run
from test_teams import team_league

import skillbias as sb
from skillbias import simulate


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


def test_the_example_report_leads_with_the_planted_findings(tmp_path):
    done = make("GAMES=data/simulated-club.csv", "MOVES=faction", f"OUT={tmp_path}/r.html")
    assert done.returncode == 0, done.stderr
    html = page(tmp_path / "r.html")
    best, worst, flattered, _, strongest, enough = (item.text for item in html.ul("li"))
    assert "Nomads really helps" in best and "Pirates really hurts" in worst
    assert "Merchants looks better than it is, because stronger players choose it" in flattered
    assert strongest.startswith("Strongest player: Fay") and enough.startswith("Enough games?")
    assert all("simulated" in part.text for part in html.select("h1, figcaption"))
    assert not html.select("link, img, script[src]") and str(ROOT) not in str(html)
    assert sections(html) == {"moves", "matchups", "seats", "statisticians"}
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
    assert {*names.values(), "<img src=x>", "<i>"} <= {cell.text for cell in html("td")}
    assert {f"{name} (<i>)" for name in names.values()} <= {label.text for label in html("text")}
    assert len(html("script")) == 1 and not html("img") and "allows for: seat" in html.text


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
    assert not sections(html) and "Guest" not in html.ul.text + html.table.text
    assert "under 10 games: Guest (4)" in " ".join(html.text.split())


def test_teams_and_combos_appear_where_the_games_allow(report):
    html = report(team_league(0, players=6, sides=(2,), members=(2,)), "--moves", "hero")
    assert sections(html) == {"moves", "teams", "combos", "statisticians"}
    assert "P0, P1" in {cell.text for cell in html("td")}


def test_real_counters_and_combos_are_listed(tmp_path):
    games = read(
        simulate.duels(counter=0.6, combo=0.5).games.to_frame(), ["character", "card"], order="game"
    )
    html = page(sb.write_report(games, tmp_path / "r.html"))
    counters, combos = (html.find(id=name).find_next("tbody") for name in ("matchups", "combos"))
    assert ["character 0", "character 1"] in [
        [c.text for c in row("td")[:2]] for row in counters("tr")
    ]
    assert [cell.text for cell in combos.tr("td")[:2]] == ["card 0", "card 1"]


@pytest.mark.parametrize(
    ("variable", "message"),
    [("MOVES=factoin", "Did you mean 'faction'"), ("MOVE=faction", "Did you mean 'MOVES'")],
)
def test_a_bad_request_gets_one_message_and_no_page(tmp_path, variable, message):
    done = make("GAMES=data/simulated-club.csv", variable, f"OUT={tmp_path}/r.html")
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "r.html").exists()
