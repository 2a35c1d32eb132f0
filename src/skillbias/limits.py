"""Sizes past which input is refused. Each is far above real use; docs/input.md lists them."""

from skillbias.errors import InputError

LIMITS = {
    "rows": 20_000_000,
    "different moves": 20_000,
    "players in one game": 200,
    "pairs of opponents": 100_000_000,
    "bytes unpacked": 4_000_000_000,
}


def check(what: str, found: int, remedy: str) -> None:
    if found > LIMITS[what]:
        raise InputError(f"The input has more than the limit of {LIMITS[what]:,} {what}. {remedy}")
