"""The one error and the one warning that users see, and the wording that they share."""

import difflib
import unicodedata
import warnings
from collections.abc import Iterable

CHECK = "Check this first: "  # starts a note that may overturn the whole result
# Full-width letters and curly apostrophes, which some keyboards type unasked.
PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord("’"): ord("'")}


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy."""


class SkillBiasWarning(UserWarning):
    """Something was set aside or merged, or a result should be doubted."""


def warn(messages: Iterable[str]) -> None:
    """Warn the caller of a public function."""
    for message in messages:
        warnings.warn(message, SkillBiasWarning, stacklevel=3)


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


def find(name: str, choices: Iterable[str], kind: str = "column", remedy: str = "") -> str:
    """The choice that `name` means, or an error with the nearest one and the whole list.

    A `remedy` means that the name was ours and not the user's, so that a near one is less likely.
    """
    folded = {fold(choice): choice for choice in choices}
    if fold(name) in folded:
        return folded[fold(name)]
    nearest = difflib.get_close_matches(fold(name), folded, n=1, cutoff=0.6 if not remedy else 0.8)
    guess = f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""
    listed = some(folded.values(), 40) or "none"
    raise InputError(f"There is no {kind} {name!r}.{guess} The {kind}s are: {listed}.{remedy}")
