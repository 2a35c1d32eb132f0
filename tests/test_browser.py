"""The report and the book, as headless Chromium shows them with no network."""

import io
import re
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, league, run
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

PHONE = {"width": 390, "height": 844}
LONG = "Sardakk N'orr of the Great Eastern Galactic Rim"


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        pytest.skip("Install Chromium to check the pages in a browser.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Open a file. Any request that is not for a file fails the test, and is never sent."""
    context, requests = browser.new_context(viewport=PHONE, offline=True), []
    context.on("request", lambda request: requests.append(request.url))

    def opened(path, ending=""):
        page = context.new_page()
        page.goto(path.as_uri() + ending)
        return page

    yield opened
    context.close()
    assert all(url.startswith(("file:", "data:")) for url in requests)


@pytest.fixture
def report(capsys, tmp_path, visit):
    def opened(*arguments):
        assert run(capsys, "report", *arguments, "--out", tmp_path / "r.html")[0] == 0
        return visit(tmp_path / "r.html")

    return opened


@pytest.fixture
def long_names(report, tmp_path):
    names = {"Moses": f"{LONG} (base)", "Homer": f"{LONG} (codex)", "Caesar": "忍者" * 15}
    league(games=200).replace(names).to_csv(tmp_path / "g.csv", index=False)
    return report(tmp_path / "g.csv", "--moves", "leader", "cards", "rush")


def printed(page):
    pdf = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    assert round(pdf.pages[0].mediabox.height) == 842  # A4
    return [" ".join(sheet.extract_text().split()) for sheet in pdf.pages]


def test_a_phones_first_screen_has_the_answers(report):
    box = (
        report(ROOT / "data/simulated-club.csv", "--moves", "faction").locator("nav").bounding_box()
    )
    assert box["y"] + box["height"] < PHONE["height"]


def test_on_a_phone_labels_are_legible_and_names_stay_in_view(long_names):
    page = long_names
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    boxes = page.locator("svg text").evaluate_all(
        "all => all.map(t => t.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 10
    assert all(b["left"] >= 0 and b["right"] <= PHONE["width"] and b["height"] >= 12 for b in boxes)
    labels = page.locator("svg .name").all_text_contents()
    assert {f"{LONG} (base) (leader)", f"{LONG} (codex) (leader)"} <= set(labels)
    table = page.locator(".scroll").first
    before = table.locator("td").first.bounding_box()["x"]
    assert table.evaluate("t => { t.scrollLeft = 999; return t.scrollLeft }") > 100
    assert table.locator("td").first.bounding_box()["x"] == pytest.approx(before, abs=1)


def test_a_heading_sorts_its_table(long_names):
    table = long_names.locator("table").first
    table.get_by_role("button", name="games").click()
    column = table.locator("th").all_text_contents().index("games") + 1
    games = [int(cell) for cell in table.locator(f"td:nth-child({column})").all_text_contents()]
    assert games == sorted(games, reverse=True)


def test_every_column_fits_on_a4(long_names):
    long_names.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
    long_names.emulate_media(media="print")
    edges = long_names.locator("table").evaluate_all(
        "all => all.map(t => t.getBoundingClientRect().right)"
    )
    assert len(edges) >= 4 and max(edges) <= 688
    assert "best guess verdict value 95% interval naive games" in " ".join(printed(long_names))


def test_the_chess_report_names_the_sicilian_and_prints_briefly(report):
    page = report(
        ROOT / "data/chess.csv.gz",
        *["--moves", "opening", "--control", "colour", "--order", "year"],
    )
    lead, sheets = page.inner_text("#answers"), printed(page)
    assert "1.e4 c5 looks better than it is" in lead and "1.g4" not in lead
    assert len(sheets) < 8
    with_rows = [sheet for sheet in sheets if re.search(r"unclear [+-][\d.]+ [+-][\d.]+ to", sheet)]
    assert len(with_rows) > 1 and all("verdict value 95% interval" in sheet for sheet in with_rows)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    site = tmp_path_factory.mktemp("book") / "site"
    code = (
        f"import make_book, pathlib; raise SystemExit(make_book.build(pathlib.Path({str(site)!r})))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT / "tools", check=True)
    return site


def test_the_book(book, visit):
    front = visit(book / "index.html")
    for reader in "a player", "a statistician", "a programmer":
        assert front.get_by_text(reader, exact=True).bounding_box()["y"] < PHONE["height"]
    search = visit(book / "search.html", "?q=Pyramids")
    search.wait_for_selector("#search-results a[href*='04-through-the-ages']", state="attached")

    paper = BeautifulSoup((book / "docs/paper.html").read_text("utf-8"), "html.parser")
    links = {link.text: link["href"] for link in paper.select("article td a")}
    page, _, anchor = links["Figure 3"].partition("#")
    target = visit((book / "docs" / page).resolve(), f"#{anchor}").locator(f"#{anchor}")
    figure = target.page.get_by_alt_text("The leaders of Age II")
    assert 0 < figure.bounding_box()["y"] - target.bounding_box()["y"] < PHONE["height"]
    visit(book / "notebooks/01-toy-model.html").wait_for_selector(".cell_output mjx-container")

    pages = {
        path: BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in book.glob("[dn]*/*.html")
    }
    for path, html in pages.items():
        for link in (a["href"] for a in html.select("article a[href]") if ":" not in a["href"]):
            name, _, anchor = link.partition("#")
            other = (path.parent / name).resolve() if name else path
            assert other.exists() and (
                not anchor or other not in pages or pages[other].find(id=anchor)
            ), (path, link)
    alts = [image["alt"] for html in pages.values() for image in html.select(".cell_output img")]
    assert len(set(alts)) == len(alts) > 30 and all(" " in alt for alt in alts)
