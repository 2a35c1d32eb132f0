"""`skillbias open`, by clicks in Chromium. Each file is simulated, with a planted effect."""

import json
import os
import shlex
import socket
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
import pytest
import websocket
from browsers import chromium
from helpers import ROOT, run
from page import PATIENCE, choose, drop, served, settle
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

pytestmark = pytest.mark.slow
expect.set_options(timeout=1000 * PATIENCE)

CLUB = ROOT / "data/simulated-club.csv"
PEOPLE = ["Ada", "Bo", "Cy", "Di", "Eli", "Fay", "Gus", "Hal"]
# The command, except that any attempt to call out is written down and stopped.
WATCHED = """
import sys
from skillbias.tool import cli

def watch(event, arguments):
    is_look_up = event in ("socket.getaddrinfo", "socket.gethostbyname")
    if event in ("socket.connect", "socket.sendto") or is_look_up and arguments[0] != "127.0.0.1":
        print(event, arguments, flush=True)
        raise OSError("No calls out")

sys.addaudithook(watch)
cli.main()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, calls = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("log") / "calls.txt"
    places = {"HOME": str(home), "TMPDIR": str(home), "MPLCONFIGDIR": str(calls.parent)}
    program = [sys.executable, "-c", WATCHED]
    with (
        calls.open("w") as log,
        served(program=program, env=os.environ | places, cwd=home, stdout=log) as address,
        chromium() as browser,
    ):
        window = browser.new_context(
            viewport={"width": 1280, "height": 1400}, reduced_motion="reduce"
        )
        window.set_default_timeout(1000 * PATIENCE)
        yield SimpleNamespace(address=address, home=home, calls=calls, window=window)


@pytest.fixture
def tab(server):
    """Whatever a test does, nothing is asked of another host, and no file is left."""
    asked = []
    with server.window.new_page() as tab:
        tab.on("request", lambda request: asked.append(request.url))
        tab.on("websocket", lambda connection: asked.append(connection.url))
        tab.goto(server.address)
        yield tab
        settle(tab)
        expect(tab.get_by_test_id("stException")).to_have_count(0)
    hosts = {urlsplit(url.removeprefix("blob:")).netloc for url in asked} - {""}
    assert hosts == {urlsplit(server.address).netloc}
    assert "socket." not in server.calls.read_text()
    assert not list(server.home.iterdir())


def see(tab, words):
    expect(tab.get_by_text(words).first).to_be_visible()
    settle(tab)


def press(tab, name):
    settle(tab)
    tab.get_by_role("button", name=name).click()


def saved(tab, button):
    button.wait_for()
    settle(tab)
    with tab.expect_download() as download:
        button.press("Enter")  # a click may miss, for the page scrolls to a new report
    return download.value.path().read_bytes()


@pytest.fixture
def report(tab, tmp_path, monkeypatch, capsys):
    """Makes and saves the report, holds it to the command that is shown, and gives its words."""
    monkeypatch.chdir(tmp_path)

    def make():
        press(tab, "Make the report")
        ours = saved(tab, tab.get_by_role("button", name="Save the report"))
        command = shlex.split(tab.locator("code").inner_text())
        assert run(capsys, *command[1:])[0] == 0
        assert ours == (tmp_path / "report.html").read_bytes()
        main = tab.frame_locator("iframe").locator("main")
        expect(main).to_contain_text("games")
        return main.inner_text()

    return make


def duels(games=150):
    """Two people, and whether the first won, which they do four times in five."""
    rng = np.random.default_rng(0)
    for day in pd.date_range("2024-01-01", periods=games).strftime("%Y-%m-%d"):
        yield day, *rng.choice(PEOPLE, 2, replace=False), rng.random() < 0.8, rng.random() < 0.5


def test_the_club_as_a_workbook(tab, report, tmp_path, capsys):
    with pd.ExcelWriter(tmp_path / "club.xlsx") as book:
        pd.read_csv(CLUB).head(70).to_excel(book, sheet_name="Trial", index=False)
        pd.read_csv(CLUB).to_excel(book, sheet_name="League", index=False)
    drop(tab, tmp_path / "club.xlsx")
    choose(tab, "Which sheet?", "League")
    see(tab, "300 games, 12 players")
    choose(tab, "What did they choose?", "faction")
    see(tab, "Game 1: Ivo (Merchants) beat Ada (Scholars) and Hana (Pirates).")
    tab.get_by_text("Heading, things to allow for").click()
    tab.get_by_text("A file of what happened").hover()  # which waits until all has unfolded
    choose(tab, "Allow for", "seat")
    words = report()
    assert "Nomads helps and Pirates hurts" in words and "as it changes, 'seat'" in words

    tidy = saved(tab, tab.get_by_role("button", name="Save the tidy table"))
    run(capsys, "read", "club.xlsx", "--sheet", "League", "--moves", "faction", "--out", "tidy.csv")
    assert tidy == (tmp_path / "tidy.csv").read_bytes()
    inside = tab.frame_locator("iframe")
    inside.get_by_role("link", name="The choices").click()  # which must not leave the report
    picture = saved(tab, inside.get_by_role("button", name="Save as a picture").first)
    assert picture.startswith(b"\x89PNG") and len(picture) > 10_000

    choose(tab, "How do we tell", "The lowest")
    see(tab, "Game 1: Hana (Pirates) beat Ada")
    expect(tab.locator("iframe")).to_have_count(0)  # neither stale nor made again


def test_of_two_pairs_of_scores_one_is_picked(tab, report, tmp_path):
    rng, rows = np.random.default_rng(1), []
    for day, one, other, won, swap in duels():
        seats = [(one, 14 if won else 6, "Owls"), (other, 6 if won else 14, "Hares")]
        (p1, sp1, army), (p2, sp2, foe) = seats[::-1] if swap else seats
        bp = np.array([sp1, sp2]) * 5 + rng.integers(0, 70, 2)
        rows.append([day, p1, p2, *bp, sp1, sp2, army, foe])
    headers = ["date", "p1", "p2", "bp1", "bp2", "sp1", "sp2", "army", "foe"]
    pd.DataFrame(rows, columns=headers).to_csv(tmp_path / "pairs.csv", index=False)
    drop(tab, tmp_path / "pairs.csv")
    see(tab, "Several readings fit")
    reading = tab.get_by_test_id("stVerticalBlock").filter(has_text="'sp1' and 'sp2' wins").last
    reading.get_by_role("button").click()
    choose(tab, "What did they choose?", "army", "foe")
    see(tab, "150 games, 8 players, 2 moves")
    see(tab, "The higher of 'sp1' and 'sp2' wins.")
    assert "Owls helps" in report()


def villages(games=120):
    """Each game's people, roles and teams, and who won. The Seer's team usually does."""
    rng = np.random.default_rng(0)
    for _ in range(games):
        roles = rng.permutation(["Seer", "Baker", "Miller", "Guard", "Thief", "Judge"])
        teams = ["Light"] * 3 + ["Dark"] * 3
        winner = "Light" if ("Seer" in roles[:3]) == (rng.random() < 0.9) else "Dark"
        yield list(zip(rng.permutation(PEOPLE)[:6], roles, teams, strict=True)), winner


def test_roles_with_no_header(tab, report, tmp_path):
    lines = [
        f"{1700000000 + 900 * n}|{winner}|Moon,{team},{name},{role},"
        + ("Win" if team == winner else "Loss")
        for n, (seats, winner) in enumerate(villages())
        for name, role, team in seats
    ]
    (tmp_path / "roles.csv").write_text("\n".join(lines))
    drop(tab, tmp_path / "roles.csv")
    press(tab, "Take reading 1")
    choose(tab, "Who played?", "3")
    choose(tab, "What did they choose?", "4")
    see(tab, "120 games, 8 players, 6 moves")
    assert "Seer helps" in report()


def test_records_that_name_the_winning_team(tab, report, tmp_path):
    records = [
        {
            "game_id": n,
            "players": [{"name": name, "role": role, "team": team} for name, role, team in seats],
            "winning_team": winner,
        }
        for n, (seats, winner) in enumerate(villages(), 1)
    ]
    (tmp_path / "early.json").write_text(json.dumps(records[:60]))
    (tmp_path / "late.json").write_text(json.dumps(records[60:]))
    drop(tab, tmp_path / "early.json", tmp_path / "late.json")
    see(tab, "120 games")
    choose(tab, "What did they choose?", "role")
    see(tab, "120 games, 8 players, 6 moves")
    assert "Seer helps" in report()


def test_the_toss_goes_to_whoever_won_it(tab, report, tmp_path):
    rng, rows = np.random.default_rng(1), []
    for day, one, other, as_planted, bats in duels():
        winner = one if bats == as_planted else other
        rows.append([day, *rng.permutation([one, other]), one, "bat" if bats else "field", winner])
    headers = ["date", "team1", "team2", "toss_winner", "toss_decision", "winner"]
    pd.DataFrame(rows, columns=headers).to_csv(tmp_path / "toss.csv", index_label="id")
    drop(tab, tmp_path / "toss.csv")
    choose(tab, "What did they choose?", "toss_decision")
    choose(tab, "If one side made that choice", "toss_winner")
    see(tab, "The side named in 'toss_winner' makes the choice.")
    assert "bat helps and field hurts" in report()


def test_cells_stay_text_and_a_bad_file_loses_no_answer(tab, tmp_path):
    name, deck = "![a](/a.png) **Ivo** :smile:", "<b>$x$</b> :red[deck]"
    club = pd.read_csv(CLUB).replace("Ivo", name).rename(columns={"faction": deck})
    club.to_csv(tmp_path / "club.csv", index=False)
    drop(tab, tmp_path / "club.csv")
    choose(tab, "What did they choose?", deck)
    see(tab, sentence := f"Game 1: {name} (Merchants) beat Ada")
    for file, content, message in [
        ("**scan**.csv", "<html>A page", "'**scan**.csv': The file is a web page or a PDF."),
        ("wide.csv", ("a," * 10_001 + "\n") * 2, "more than the limit of 10,000 columns"),
    ]:
        (tmp_path / file).write_text(content)
        drop(tab, tmp_path / file)
        see(tab, message)
        press(tab, f"Remove {file}")
        see(tab, sentence)


def unfold(tab, name):
    settle(tab)
    tab.get_by_text(name).last.click()
    tab.wait_for_timeout(600)  # it slides open


def test_answers_stay_with_their_file_and_names_stay_out(tab, tmp_path):
    club = pd.read_csv(CLUB)
    with pd.ExcelWriter(tmp_path / "club.xlsx") as book:
        club[club["game"] <= 100].to_excel(book, sheet_name="Golf", index=False)
        club[club["game"] > 100].to_excel(book, sheet_name="Darts", index=False)
    club.to_csv(tmp_path / "next.csv", index=False)
    drop(tab, tmp_path / "club.xlsx")
    see(tab, "300 games")
    choose(tab, "Which sheet?", "Golf")
    see(tab, "100 games")
    (private := tab.get_by_text("Leave the players' names out")).click()
    choose(tab, "How do we tell", "The lowest")
    see(tab, "The lowest 'score' wins")
    unfold(tab, "Heading, things to allow for")
    (heading := tab.get_by_label("Heading", exact=True)).fill("Golf night")
    heading.press("Enter")
    choose(tab, "Which sheet?", "Darts")
    for games in "200 games", "300 games":
        see(tab, games)
        see(tab, "The highest 'score' wins")
        expect(heading).to_have_value("")
        expect(tab.get_by_role("checkbox", name=private.inner_text())).to_be_checked()
        if games == "200 games":
            press(tab, "Remove club.xlsx")
            drop(tab, tmp_path / "next.csv")


def test_each_flag_that_a_note_names_has_a_control(tab, tmp_path):
    club = pd.read_csv(CLUB).replace("Ivo", "Żaneta")
    club.loc[club["player"].eq("Ada").idxmax(), "player"] = "ADA"
    club.to_csv(tmp_path / "club.csv", index=False, encoding="cp1250")
    drop(tab, tmp_path / "club.csv")
    see(tab, "looks wrong, use “How is the text encoded?”")
    see(tab, "To keep them apart, use “Keep different spellings apart”")
    expect(tab.get_by_text("--")).to_have_count(0)
    choose(tab, "How is the text encoded?", "Western European")
    see(tab, "Game 1: ¯aneta beat")
    unfold(tab, "Teams, dates and more")
    tab.get_by_text("Keep different spellings apart", exact=True).click()
    see(tab, "300 games, 13 players")
    tab.get_by_label("Keep only the games where").fill("game<=50")
    tab.keyboard.press("Enter")
    see(tab, "50 games")


def test_an_answer_can_be_taken_back(tab, tmp_path):
    (tmp_path / "scan.csv").write_text("<html>A page")
    drop(tab, tmp_path / "scan.csv")
    see(tab, "That did not work.")
    drop(tab, CLUB)
    see(tab, sentence := "beat Ada (Scholars) and Hana (Pirates). Scores: 71, 67 and 36.")
    see(tab, "Left out 'scan.csv'")
    choose(tab, "What is one row?", "A game: names from first to last")
    see(tab, "Answer the questions")
    choose(tab, "What is one row?", "One player in a game")
    see(tab, sentence)
    see(tab, order := "put in order by 'date'")
    unfold(tab, "Teams, dates and more")
    dates = tab.get_by_test_id("stSelectbox").filter(has_text="When was it played?")
    dates.get_by_role("button", name="Clear").click()
    expect(tab.get_by_text(order)).to_have_count(0)
    see(tab, sentence)


def test_a_backup_opens_on_its_most_played_title_and_the_report_comes_into_sight(tab, tmp_path):
    plays = [
        {"uuid": n, "gameRefId": int(n > 9)}
        | {"playerScores": [{"playerRefId": one, "winner": True}, {"playerRefId": other}]}
        for n, (_, one, other, *_) in enumerate(duels(40))
    ]
    games = [{"id": 0, "name": "Go"}, {"id": 1, "name": "Root"}]
    export = {"games": games, "players": [{"id": n, "name": n} for n in PEOPLE], "plays": plays}
    (tmp_path / "backup.json").write_text(json.dumps(export))
    tab.set_viewport_size({"width": 1280, "height": 700})
    drop(tab, tmp_path / "backup.json")
    see(tab, "30 games")
    choose(tab, "Which title?", "Go")
    see(tab, "10 games")
    press(tab, "Make the report")
    expect(tab.frame_locator("iframe").get_by_role("heading", level=1)).to_be_in_viewport()
    assert tab.locator("iframe").bounding_box()["y"] < tab.locator("code").bounding_box()["y"]


def test_no_report_is_offered_on_a_cooperative_game(tab, tmp_path):
    rng = np.random.default_rng(0)
    rows = [[*rng.permutation(PEOPLE)[:4], ["Win", "Loss"][n % 2]] for n in range(40)]
    table = pd.DataFrame(rows, columns=["P1", "P2", "P3", "P4", "Result"])
    table.to_csv(tmp_path / "pandemic.csv", index=False)
    drop(tab, tmp_path / "pandemic.csv")
    see(tab, "This looks cooperative")
    expect(tab.get_by_role("button", name="Make the report")).to_have_count(0)


def test_by_keyboard_on_a_phone(tab):
    def tab_to(control):
        control.wait_for(state="attached")
        settle(tab)
        for _ in range(60):
            tab.keyboard.press("Tab")
            if control.evaluate("control => control == document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {control}")

    tab.set_viewport_size({"width": 390, "height": 800})
    tab_to(tab.get_by_role("switch"))
    tab.keyboard.press("Space")
    see(tab, "Game 1: Ivo (Merchants) beat")
    tab_to(tab.get_by_role("combobox", name="How do we tell"))
    tab.keyboard.type("lowest")
    expect(tab.get_by_role("option")).to_have_count(1)
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    see(tab, "Game 1: Hana (Pirates) beat")
    tab_to(tab.get_by_role("button", name="Make the report"))
    tab.keyboard.press("Enter")
    inside = tab.frame_locator("iframe")
    expect(inside.get_by_role("heading", level=1)).to_contain_text("(simulated)")
    tab_to(tab.get_by_role("button", name="Save the report"))
    for part in tab.get_by_test_id("stMain"), inside.locator("html"):
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")


@pytest.mark.parametrize(
    ("headers", "row", "sentence"),
    [
        ("date,winner,loser", "{day},{0},{1}", "{0} beat {1}."),
        ("date,1st,2nd,3rd", "{day},{0},{1},{2}", "{0} beat {1} and {2}."),
        ("Ada Deck,Bo Deck,Ada Score,Bo Score", "Owls,Moles,{high},{low}", "Ada beat Bo."),
        ("date,Player,Opponent,Result", "{day},{0},{1},{result}", "{0} beat {1}."),
        ("red a,red b,blue a,blue b,red goals,blue goals", "{0},{1},{2},{3},{high},{low}", " & "),
        ("game,player,score", "{day},{0},0\n{day},{1},0", "same"),  # no reading passes: say why
    ],
)
def test_the_drop_downs_begin_at_the_guess(headers, row, sentence, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    people = [rng.permutation(PEOPLE) for _ in range(40)]
    lines = [headers]
    for n, day in enumerate(pd.date_range("2024-01-01", periods=40).date):
        high, low = (rng.integers(6, 11), rng.integers(0, 6))[:: -1 if n % 2 else 1]
        lines.append(row.format(*people[n], day=day, high=high, low=low, result="WL"[n % 2]))
    (tmp_path / "games.csv").write_text("\n".join(lines))
    monkeypatch.setattr(sys, "argv", ["app.py", str(tmp_path / "games.csv")])
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit replaces it
    app = AppTest.from_file(ROOT / "src/skillbias/tool/page/app.py", default_timeout=PATIENCE).run()
    for button in [button for button in app.button if button.label == "Take reading 1"]:
        button.click().run()
    assert sentence.format(*people[0]) in app.text[0].value.splitlines()[0]


def test_only_this_machine_is_served(server):
    port = urlsplit(server.address).port
    ours = [each for child in psutil.Process().children() for each in child.net_connections()]
    listening = [each.laddr for each in ours if each.status == "LISTEN"]
    assert [ip for ip, own in listening if own == port] == ["127.0.0.1"]
    stream = f"ws://127.0.0.1:{port}/_stcore/stream"
    websocket.create_connection(stream, origin=server.address).close()
    for other in (
        {"origin": "http://other.test"},
        {"host": "other.test", "origin": "http://other.test"},
    ):
        with pytest.raises(websocket.WebSocketBadStatusException):
            websocket.create_connection(stream, **other)
    assert "socket." not in server.calls.read_text()


def test_what_stops_the_command_is_named(capsys, tmp_path):
    assert "is not a file" in run(capsys, "open", tmp_path / "none.csv")[2]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is not free" in run(capsys, "open", "--port", taken.getsockname()[1])[2]


def test_the_example_is_the_club_of_the_readme():
    assert (ROOT / "src/skillbias/tool/page/simulated-club.csv").read_bytes() == CLUB.read_bytes()
