"""Parsing journals on several cores, from a plain script, and being stopped."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from journals import invented_game, write

from skillbias.tta import folder, read_journals

pytestmark = pytest.mark.slow

SCRIPT = """
import multiprocessing, sys
from skillbias.tta import folder
multiprocessing.set_start_method("spawn")
folder.BATCH = 1
print(len(folder.read_journals(sys.argv[1]).games()))
"""


@pytest.fixture
def journals(tmp_path):
    for number in range(4):
        write(tmp_path / f"{number}.csv", invented_game(number))
    return tmp_path


def test_a_script_needs_no_main_guard(journals):
    (journals / "script.py").write_text(SCRIPT)
    command = [sys.executable, journals / "script.py", journals]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "4\n"


def test_a_killed_worker_gives_a_message(journals, monkeypatch):
    monkeypatch.setattr(folder, "BATCH", 1)
    monkeypatch.setattr(folder.joblib, "cpu_count", lambda: 2)
    monkeypatch.setattr(folder, "_parse_one", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    with pytest.raises(OSError, match="A worker was stopped"):
        read_journals(journals)


def test_a_cache_that_cannot_be_written_or_is_damaged_changes_nothing(journals, monkeypatch):
    expected = read_journals(journals).table()
    [kept] = Path(os.environ["SKILLBIAS_CACHE"]).rglob("output.pkl")
    kept.write_bytes(b"cut short")
    assert read_journals(journals).table().equals(expected)
    monkeypatch.setenv("SKILLBIAS_CACHE", str(journals / "0.csv"))
    assert read_journals(journals).table().equals(expected)
