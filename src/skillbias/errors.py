"""The one error and the one warning that users see."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from skillbias.support.words import fold, some

CHECK = "Check this first: "


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy."""


class Refusal(InputError):
    """Input that other options may well read. Once they have been run, they are `suggestions`."""

    def __init__(self, problem: str, **options: Any) -> None:
        super().__init__(problem)
        self.options = options
        self.suggestions: list[tuple[str, dict[str, Any]]] = []  # in words, and as keywords

    @property
    def problem(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        parts = [self.problem]
        for words, options in self.suggestions:
            given = ", ".join(f"{name}={value!r}" for name, value in options.items())
            parts += [words, f"Try: read_games(..., {given})"]
        return " ".join(parts)


class SkillBiasWarning(UserWarning):
    """Something was set aside or merged, or a result should be doubted."""


class SeriousNote(str):
    """A note that may overturn the whole result. Its text starts with CHECK."""


class Objection(SeriousNote):
    """A serious note which says that the reading of a table makes no sense of its games."""

    about: tuple[str, ...]  # "result" or "players": it binds us, unless the user stated those


def warn(messages: Iterable[str], depth: int = 1) -> None:
    """Warn the caller of a public function, which is so many calls above this one."""
    for message in messages:
        warnings.warn(message, SkillBiasWarning, stacklevel=2 + depth)


@contextmanager
def naming(place: str | None) -> Iterator[None]:
    """An `InputError` from within says where it is about: a file, or a version."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error.args[0]}",) if place else error.args
        raise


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
