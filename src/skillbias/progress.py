"""Progress bars on standard error, which appear only when the work is slow."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def bar(steps: Iterable[Any] | None, label: str, total: int, delay: float = 3) -> Any:
    # A notebook stores what it prints, and a bar would differ from run to run.
    stored = "ipykernel" in sys.modules
    return tqdm(steps, label, total, leave=False, delay=delay, mininterval=0.5, disable=stored)
