"""Parsing journals on several cores, from a plain script, and being stopped."""

import os
import signal
import subprocess
import sys

import pytest
from journals import invented_game, write

from skillbias.tta import folder, read_journals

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


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_ctrl_c_or_a_killed_worker_leaves_no_process(error, journals, monkeypatch):
    workers = []

    def start(*arguments, **options):
        workers.append(subprocess.Popen(*arguments, **options))
        if error is OSError and len(workers) == 1:
            workers[0].kill()
        return workers[-1]

    monkeypatch.setattr(folder, "BATCH", 1)
    monkeypatch.setattr(folder, "Popen", start)
    if error is KeyboardInterrupt:
        interrupt = lambda _: signal.default_int_handler(signal.SIGINT, None)  # noqa: E731
        monkeypatch.setattr(folder.pickle, "load", interrupt)
    with pytest.raises(error) as stop:
        read_journals(journals)
    assert workers and "\n" not in str(stop.value)
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker.pid, 0)
