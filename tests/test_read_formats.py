"""Where a format, a library or a system does otherwise than one might assume."""

import io
import sqlite3
import sys
import zipfile
from contextlib import closing

import openpyxl
import pandas as pd
import pytest
from helpers import league, run
from readers import by_command, command_after, content, played, read, said, saved
from test_read_mistakes import pgn

import skillbias as sb
from skillbias.support import words
from skillbias.tool import commands
from skillbias.tool.cells.conditions import dates_of
from skillbias.tool.read.events import read_events
from skillbias.tool.read.readings import raw_table

pytestmark = pytest.mark.slow

CLEAN = league(games=60)
DAYS = pd.to_datetime(CLEAN["date"])


def zipped(**parts):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_sqlite(journal, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "pod.db")) as database:
        database.execute(f"PRAGMA journal_mode = {journal}")
        CLEAN[["player"]].to_sql("people", database, index=False)
        CLEAN.to_sql('our "games"', database, index=False)
    assert content(file) == content(CLEAN) and raw_table(file).sheets == ("people", 'our "games"')
    assert list(raw_table(file, sheet="People").frame) == ["player"]
    with pytest.raises(sb.InputError, match="not readable SQLite"):
        read(saved(tmp_path, file.read_bytes()[:500]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            "Cy Hares 109\nEli Newts 105\n\nDi Hares 104\nCy Newts 94\n",
            "single column.*a row for each",
        ),
        (CLEAN.to_json(), 'objects under .game.*orient="records"'),
        (zipped(**{"xl/workbook.bin": ""}), "not a readable workbook.*Save it as"),
    ],
    ids=["blocks", "to_json", "xlsb"],
)
def test_what_is_not_read_is_named(data, message, tmp_path):
    with pytest.raises(sb.InputError, match=message):
        read(saved(tmp_path, data))


@pytest.mark.parametrize("keys", [["game", "player"], ["player"]])
def test_choices_in_a_second_file(keys, tmp_path):
    CLEAN[["game", "player", "score"]].to_csv(tmp_path / "games.csv", index=False)
    CLEAN[[*keys, "leader"]].to_csv(tmp_path / "leaders.csv", index=False)
    with pytest.raises(sb.InputError, match="'leader' is in .*leaders.csv', but not in"):
        read(tmp_path, moves="leader")


@pytest.mark.parametrize("form", ["%a %d/%m/%Y", "%A, %m/%d/%y", "%H:%M %d.%m.%Y"])
def test_one_column_has_one_order_of_day_and_month(form):
    table = CLEAN.assign(date=DAYS.dt.strftime(form))
    assert content(table, where="date=2024-03") == content(CLEAN[DAYS.dt.month == 3])


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%d %b %Y", "%d%m%Y", "%Y-%m-%dT00:00Z"])
def test_the_frame_has_real_dates_and_reads_back(form):
    games = read(CLEAN.assign(date=DAYS.dt.strftime(form).mask(CLEAN["game"] == 5, "")))
    frame = games.to_frame()
    assert set(frame["date"].dropna().dt.date) == set(DAYS[CLEAN["game"] != 5].dt.date)
    assert played(read(frame)) == played(games)


def test_the_names_of_zones():
    zones = (DAYS.dt.month > 3).map({True: " 19:00 BST", False: " 19:00 GMT"})
    games = read(CLEAN.assign(date=CLEAN["date"] + zones))
    assert played(games) == played(read(CLEAN)) and set(dates_of(games).dt.hour) == {19}


def test_a_formula_whose_result_is_empty(tmp_path):
    CLEAN.assign(cards=CLEAN["cards"].replace("", '=IF(A1,"","")')).to_excel(
        packed := io.BytesIO(), index=False
    )
    book = openpyxl.load_workbook(packed)
    book.active["J1"], book.active["J2"] = "unused", "=A1"
    book.save(packed := io.BytesIO())
    with zipfile.ZipFile(packed) as old:
        parts = {
            name: old.read(name).replace(b"><f>IF", b' t="str"><f>IF') for name in old.namelist()
        }
    assert content(saved(tmp_path, zipped(**parts))) == content(CLEAN)


def test_merged_cells_in_ods_are_noted(tmp_path):
    rows = [["game", "player", "score", "map"], [1, "Ada", 2, "Hill"], [1, "Bo", 1]]
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    body = body.replace("><text:p>Hill", ' table:number-rows-spanned="2"><text:p>Hill')
    xml = (
        f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": xml}
    file = saved(tmp_path, zipped(**parts, **{"META-INF/manifest.xml": "<manifest/>"}))
    assert "a merged cell fills only its first row" in said(read(file))


def test_chess_exports_that_overlap_newest_first(tmp_path):
    games = [pgn(White=f"P{n % 3}", UTCDate="2024.01.01", UTCTime=f"10:0{n}:00") for n in range(9)]
    files = [saved(tmp_path, "".join(games[n::-1]), f"{n}.pgn") for n in (5, 8)]
    assert played(read(files)) == played(read(files[::-1])) == played(read(files[1]))


def test_a_fen_of_the_usual_start_and_foreign_pieces(tmp_path):
    start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
    text = pgn(FEN=start) + pgn("1. d4 d5", FEN=start.replace("RNB", "R1B"))
    games = read(saved(tmp_path, text + pgn("1.Sf3 d5") + pgn("1. ♘f3 d5")), moves="opening")
    assert list(games.moves["move"]) == ["1.e4", "1.e4 c5"] and len(games) == 4
    assert "moves of 3 games are unknown" in said(games)


def test_one_page_of_a_longer_log(tmp_path):
    seats = '<players><player name="A" win="1"/><player name="B"/></players>'
    page = f'<plays total="743"><play id="1"><item name="Go"/>{seats}</play></plays>'
    assert "The log has 743 plays" in said(read(saved(tmp_path, page)))
    assert "The log has" not in said(read(saved(tmp_path, page.replace("743", "1"))))


def event_times(**columns):
    games = read(pd.DataFrame({"game": 1, "player": ["a", "b"], "score": [1, 2]}))
    events = pd.DataFrame({"game": "1.0", "player": "a", "event": "x", **columns})
    return list(read_events(events, games).table["time"])


def test_events_as_programs_write_them():
    assert event_times(time=["2.5E+00", "1E+01"]) == [2.5, 10]
    assert event_times(time=["-1:30", "2:15", "23:00"]) == [-1.5, 2.25, 23]
    assert event_times(round=[1, 1, 2], turn=[1, 2, 3]) == [1, 2, 3]


def test_events_whose_order_is_in_doubt():
    with pytest.raises(sb.InputError, match="'turn' starts again in each 'round'"):
        event_times(round=[1, 1, 2], turn=[1, 2, 1])
    with pytest.raises(sb.InputError, match="pass midnight"):
        event_times(time=["23:40:00", "23:55:00", "00:10:00"])


def test_a_pattern_that_the_shell_left_alone(tmp_path, capsys):
    for n, part in CLEAN.groupby(CLEAN["game"] > 30):
        part.to_csv(tmp_path / f"{n}.csv", index=False)
    assert len(by_command("read", tmp_path / "*.csv", "--player", "player")) == 60
    assert (
        "is being read"
        in run(capsys, "read", tmp_path / "*.csv", "--out", tmp_path / "True.csv")[2]
    )


def test_quotes_for_cmd(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert commands.quoted(["--where", "elo>9", "my games.csv"]) == '--where elo^>9 "my games.csv"'


def test_the_tidy_table_keeps_no_merge(tmp_path, capsys):
    file = saved(tmp_path, "game,player,score\n1,Bo,1\n1,BO,2\n")
    out = run(capsys, "read", file, "--no-merge", "--out", tmp_path / "tidy.csv")[1]
    assert by_command(*command_after("To read that:", out)).n_players == 2


def test_the_width_of_text():
    assert [*map(words.width, ["Zoe\u0308", "雪", "👩\u200d🔬"])] == [3, 2, 2]
