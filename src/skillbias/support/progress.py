"""Progress bars on standard error, which appear only when the work is slow."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

DELAY = 3.0  # seconds


def bar(steps: Iterable[Any] | None, label: str, total: int, at_once: bool = False) -> Any:
    return tqdm(steps, label, total, leave=False, delay=0 if at_once else DELAY, mininterval=0.5)
