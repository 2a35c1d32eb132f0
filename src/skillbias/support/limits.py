"""Sizes past which input is refused. Whatever is within them can be read and valued in 8 GB.

A fit takes about 500 bytes a row and 15 for each move made: 4 GB at the limits.
"""

from skillbias.errors import InputError

LIMITS = {
    "rows": 5_000_000,
    "columns": 10_000,
    "cells": 50_000_000,
    "characters in one cell": 1_000_000,
    "different moves": 20_000,
    "moves made": 100_000_000,
    "players in one game": 200,
    "pairs of opponents": 100_000_000,
    "bytes unpacked": 1_000_000_000,
    # These take many times their size to parse.
    "bytes in an unpacked workbook": 300_000_000,
    "bytes of JSON, XML or text that is not UTF-8": 100_000_000,
}
SMALLER = "Use fewer games, or save only the columns that you need as Parquet or UTF-8 CSV."


def check(what: str, found: int, remedy: str = SMALLER) -> None:
    if found > LIMITS[what]:
        raise InputError(f"The input has more than the limit of {LIMITS[what]:,} {what}. {remedy}")


def check_table(rows: int, columns: int) -> None:
    check("rows", rows)
    check("columns", columns)
    check("cells", rows * columns)
