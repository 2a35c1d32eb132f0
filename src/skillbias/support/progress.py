"""Progress bars on standard error, which appear only when slow work is being watched."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

DELAY = 3.0  # seconds


def bar(steps: Iterable[Any] | None, label: str, total: int, at_once: bool = False) -> Any:
    delay = 0 if at_once else DELAY
    # `disable=None` writes nothing unless standard error is a terminal.
    return tqdm(steps, label, total, leave=False, delay=delay, mininterval=0.5, disable=None)
