"""Work on a few columns at a time, which is a *batch*, on every core that memory allows."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import current_thread
from typing import TypeVar

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from skillbias.support.progress import bar

Job = TypeVar("Job")
Done = TypeVar("Done")
Other = TypeVar("Other")

CORES = joblib.cpu_count()
IN_FLIGHT = 36_000_000  # array elements in all the batches at work; each is copied a few times
SMALL = 50_000  # with fewer in a job, threads spend their time waiting for Python's lock
SIDE_JOB = "side job"  # the name of its thread

_libraries = cache(ThreadpoolController)  # finding them takes a moment


def in_parallel(
    work: Callable[[Job], Done], jobs: Sequence[Job], numbers: int, label: str
) -> list[Done]:
    """`work` on each job, in order. One job holds about `numbers` array elements at a time."""
    threads = int(np.clip(IN_FLIGHT // max(numbers, 1), 1, CORES))
    if len(jobs) == 1 or current_thread().name.startswith(SIDE_JOB):  # which has one core
        return [*map(work, jobs)]
    if threads == 1 or numbers < SMALL:
        return [work(job) for job in bar(jobs, label, len(jobs))]
    # The linear algebra's own threads would only fight ours for the cores.
    with _libraries().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        # After Ctrl-C or an error, `map` cancels the jobs that have not started.
        return list(bar(pool.map(work, jobs), label, len(jobs)))


def side_by_side(
    short: Callable[[], Done], long: Callable[[], Other], rows: int
) -> tuple[Done, Other]:
    """Two jobs at once, each on so many rows. The long one stays where Ctrl-C can stop it."""
    if CORES == 1 or rows < SMALL:
        return short(), long()
    with _libraries().limit(limits=1), ThreadPoolExecutor(1, SIDE_JOB) as pool:
        started = pool.submit(short)
        result = long()
        return started.result(), result


def slices(columns: int, width: int) -> list[slice]:
    return [slice(start, start + width) for start in range(0, max(columns, 1), width)]


def dense_width(rows: int, most: int = 8) -> int:
    """How many dense columns to take at once, so that two cores can each hold a batch."""
    return int(np.clip(IN_FLIGHT // 2 // rows, 1, most))


def by_batches(
    work: Callable[[slice], dict[str, np.ndarray]], columns: int, rows: int, label: str
) -> pd.DataFrame:
    """Run `work` on slices of some columns of length `rows`. The result has a row for each."""
    # Wide batches are quicker, but there should be a few, to share between the cores.
    width = dense_width(rows, most=int(np.clip(columns / 8, 8, 32)))
    return stacked(in_parallel(work, slices(columns, width), rows * width, label))


def stacked(parts: list[dict[str, np.ndarray]]) -> pd.DataFrame:
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
