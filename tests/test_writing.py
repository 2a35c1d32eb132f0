"""A failed write loses nothing, and every way of stopping ends in one line."""

import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest
from helpers import league, run

import skillbias as sb
from skillbias.tool.fit import batches
from skillbias.tool.writing import check_place, write_whole

pytestmark = pytest.mark.slow

resource = pytest.importorskip("resource")


@pytest.fixture
def file(tmp_path):
    league().to_csv(tmp_path / "games.csv", index=False)
    return tmp_path / "games.csv"


def command(*arguments, room=None, environment=(), **options):
    """With `room`, no file can grow past that many bytes, as on a full disk."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return subprocess.run(
        [sys.executable, "-B", "-m", "skillbias", *arguments],
        preexec_fn=limit if room else None,
        env=os.environ | dict(environment),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
    )


@pytest.mark.parametrize(
    ("verb", "flag", "name"), [("values", "--plot", "a.png"), ("report", "--out", "a.html")]
)
def test_a_full_disk_leaves_the_old_file_whole(file, tmp_path, verb, flag, name):
    (tmp_path / name).write_text("good")
    done = command(verb, file, "--moves", "rush", flag, tmp_path / name, room=2000)
    assert done.returncode == 2 and "Any old file is as it was" in done.stderr
    assert (tmp_path / name).read_text() == "good" and len(list(tmp_path.iterdir())) == 2


def test_the_place_is_checked_before_the_work(capsys, tmp_path):
    code, _, err = run(capsys, "report", "no such games.csv", "--out", tmp_path / "none/a.html")
    assert code == 2 and "Name another file or folder" in err


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_process_that_is_ended_in_mid_write_leaves_the_old_file_whole(tmp_path, ending):
    (tmp_path / "a.html").write_text("old")
    code = f"""if True:
        import os, pathlib, signal
        from skillbias.tool.writing import write_whole
        signal.signal(signal.SIGHUP, signal.SIG_DFL)  # whatever the tests were started under
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.fsync = lambda _: signal.raise_signal({int(ending)})
        write_whole(pathlib.Path({str(tmp_path / "a.html")!r}), b"new")
    """
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == -ending
    assert (tmp_path / "a.html").read_text() == "old"
    write_whole(tmp_path / "a.html", b"next")  # which clears up after it
    assert [file.read_text() for file in tmp_path.iterdir()] == ["next"]


def test_the_longest_name_is_written_and_a_longer_one_is_refused_in_words(capsys, tmp_path):
    longest = tmp_path / ("a" * (os.pathconf(tmp_path, "PC_NAME_MAX") - 5) + ".html")
    write_whole(check_place(longest, [".html"]), b"page")
    assert longest.read_text() == "page"
    code, _, err = run(capsys, "report", "games.csv", "--out", longest.with_stem(longest.name))
    assert code == 2 and "too long. Name another file" in err and "Errno" not in err


def test_a_short_write_to_standard_output_is_a_failure(file, tmp_path):
    with (tmp_path / "out.csv").open("w") as out:
        asked = "values", file, "--moves", "cards", "--format", "csv"
        done = command(*asked, room=300, stdout=out, environment={"PYTHONUNBUFFERED": "1"})
    assert done.returncode == 2 and "Traceback" not in done.stderr


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_closed_pipe_does_not_cost_the_plot(file, tmp_path, stream):
    reading, writing = os.pipe()
    os.close(reading)
    asked = "values", file, "--moves", "rush", "--plot", tmp_path / "a.png"
    done = command(*asked, **{stream: writing})
    os.close(writing)
    assert done.returncode == 0 and (tmp_path / "a.png").stat().st_size > 5_000


@pytest.mark.parametrize(("error", "expected"), [(MemoryError, 1), (KeyboardInterrupt, 130)])
def test_stopping_takes_one_line(capsys, monkeypatch, file, error, expected):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(sb, "read_games", fail, raising=False)
    code, out, err = run(capsys, "values", file, "--moves", "rush")
    assert (code, out, err.count("\n")) == (expected, "", 1)


@pytest.mark.parametrize("failing", [0, 1])
def test_after_a_failure_no_more_work_starts(failing):
    started = []

    def work(job):
        started.append(job)
        if job == failing:
            raise MemoryError
        time.sleep(0.01)

    with pytest.raises(MemoryError):
        batches.in_parallel(work, range(5_000), batches.SMALL, "")
    assert len(started) < 5_000


def test_control_and_direction_characters_reach_neither_screen_nor_figure(capsys, tmp_path):
    frame = league().replace({"Moses": "a\x1b[31mb\x07", "Homer": "c\u202ed", "P1": "\x1b]0;x"})
    frame.rename(columns={"leader": "le\x1bader"}).to_csv(tmp_path / "g.csv", index=False)
    moves, plot = ("--moves", "le\x1bader"), ("--plot", tmp_path / "a.svg")
    for asked in (
        ["values"],
        ["values", *moves, "rush", *plot],
        ["matchups", *moves, *plot],
        ["players", *plot],
    ):
        shown = "".join(run(capsys, asked[0], tmp_path / "g.csv", *asked[1:])[1:])
        if len(asked) > 1:
            shown += ElementTree.tostring(ElementTree.parse(plot[1]).getroot(), "unicode")
        assert "\\x1b" in shown and not set("\x1b\x07\u202e") & set(shown)


def test_names_that_the_console_cannot_show_stay_distinct(tmp_path):
    league().replace({"Moses": "鼹鼠", "Homer": "狐狸"}).to_csv(tmp_path / "g.csv", index=False)
    done = command(
        "values",
        tmp_path / "g.csv",
        "--moves",
        "leader",
        environment={"PYTHONIOENCODING": "cp1252"},
    )
    assert "\\u9f39\\u9f20" in done.stdout and "\\u72d0\\u72f8" in done.stdout
