"""The report and the book."""

import subprocess
import sys

import make_book
import make_report
import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, league

import skillbias as sb
from skillbias import report


def make(*variables):
    return subprocess.run(
        ["make", "-s", "report", "READY=", f"BIN={sys.prefix}/bin", *variables],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_the_example_report_leads_with_the_planted_findings(tmp_path):
    done = make("GAMES=data/simulated-club.csv", "MOVES=faction", f"OUT={tmp_path}/r.html")
    assert done.returncode == 0, done.stderr
    html = page(tmp_path / "r.html")
    lead = html.ul.get_text()
    assert (
        "Merchants looks" in lead
        and "better than it is, because stronger players choose it" in lead
    )
    assert "Nomads really helps" in lead and "Pirates really hurts" in lead
    assert "simulated" in html.h1.text and not html.select("pre, link, script[src]")
    assert [image["src"][:11] for image in html("img")] == ["data:image/"] * 2
    assert str(ROOT) not in str(html) and "made because one is ahead" in html.get_text()


def test_names_and_flags_reach_the_report_as_text(tmp_path):
    names = {"Moses": "<script>alert(1)</script>", "Homer": r"$a_1\oops$", "Caesar": "**=1+1**"}
    frame = (
        league(games=40)
        .replace(names | {"P1": "<img src=x>"})
        .rename(columns={"leader": "007", "score": "Ann's $points"})
    )
    frame.to_csv(tmp_path / "my games.csv", index=False)
    done = make(
        f"GAMES={tmp_path}/my games.csv",
        "MOVES=007,rush",
        "SCORE=Ann's $points",
        "CONTROL=seat",
        f"OUT={tmp_path}/r.html",
    )
    assert done.returncode == 0, done.stderr
    html = page(tmp_path / "r.html")
    assert {*names.values(), "<img src=x>"} <= {cell.text for cell in html("td")}
    assert (
        len(html("script")) == 1 and len(html("img")) == 2 and "allows for: seat" in html.get_text()
    )


def test_a_doubt_that_overturns_the_report_comes_first(tmp_path, capsys):
    league().rename(columns={"score": "Place"}).to_csv(tmp_path / "g.csv", index=False)
    written = make_report.report(
        [f"GAMES={tmp_path}/g.csv", "MOVES=rush", "SCORE=Place", f"OUT={tmp_path}/r.html"]
    )
    assert "upside down" in page(written).select_one("blockquote, ul").text
    assert "upside down" in capsys.readouterr().err


def test_a_report_with_too_few_games_for_any_number(tmp_path):
    league(games=3, players=5).to_csv(tmp_path / "few.csv", index=False)
    written = make_report.report(
        [f"GAMES={tmp_path}/few.csv", "MOVES=leader", f"OUT={tmp_path}/r.html"]
    )
    assert "No move can be given a number yet" in page(written).get_text()


@pytest.mark.parametrize(
    ("variable", "message"),
    [("MOVES=factoin", "Did you mean 'faction'"), ("MOVE=faction", "Did you mean 'MOVES'")],
)
def test_a_bad_request_gets_one_message_and_no_page(tmp_path, variable, message):
    done = make("GAMES=data/simulated-club.csv", variable, f"OUT={tmp_path}/r.html")
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "r.html").exists()


def test_findings_escape_names():
    frame = league(games=400).rename(columns={"rush": "<i>"})
    assert "<b>&lt;i&gt;</b> really helps" in " ".join(
        report.findings(sb.move_values(sb.read_games(frame, moves="<i>")))
    )


def test_the_book_needs_no_network_and_its_links_work(tmp_path):
    make_book.build(tmp_path)
    pages = {path: page(path) for path in tmp_path.rglob("*.html")}
    assert len(pages) >= 19
    for path, html in pages.items():
        assert all(
            image["src"].startswith("data:") or (path.parent / image["src"]).exists()
            for image in html("img")
        )
        assert not html.select("link, script[src]")
        assert not [
            p for p in html.select("p, li") if "$" in "".join(p(string=True, recursive=False))
        ]
        for link in (a["href"] for a in html("a") if not a["href"].startswith("https:")):
            name, _, anchor = link.partition("#")
            target = (path.parent / name).resolve() if name else path
            assert target.exists() and (not anchor or pages[target].find(id=anchor)), (path, link)
