"""Names and counts as text: how they are compared, and how messages spell them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

# Full-width letters and curly apostrophes, which some keyboards type unasked.
PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord("’"): ord("'")}


def count(number: int, noun: str) -> str:
    """'1 game', '2,000 games'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few names, quoted, and how many more there are."""
    quoted = [repr(str(name)) for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def as_list(names: Iterable[str] | str | None) -> list[str]:
    """Wherever several names are taken, one or none will do."""
    return [names] if isinstance(names, str) else list(() if names is None else names)


def fold(name: object) -> str:
    """The form in which names are compared: no case, no stray spaces, accents composed."""
    return " ".join(unicodedata.normalize("NFC", str(name)).translate(PLAIN).casefold().split())


def natural_order(name: Any) -> Any:
    """A key for sorting, under which patch 9 comes before patch 10."""
    if not isinstance(name, str):
        return name
    return re.sub(r"\d+", lambda digits: digits[0].zfill(30), fold(name))
