"""The cards, with their ages and types. data/README.md says where the list comes from."""

from functools import cache
from pathlib import Path

import pandas as pd

AGES = ["A", "I", "II", "III"]
UNITS = {"infantry", "cavalry", "artillery", "air force"}


@cache
def all_cards() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("cards.csv"), keep_default_na=False)


def key_cards(edition: int = 2015) -> pd.DataFrame:
    """The 88 leaders, wonders, governments and technologies; in 2006, that edition's others too."""
    cards = all_cards()
    chosen = cards["set"] == "2015" if edition == 2015 else cards["set"] != "starting"
    return cards.loc[chosen, ["card", "age", "type"]].reset_index(drop=True)


@cache
def card_numbers(edition: int) -> dict[str, int]:
    return {card: n for n, card in enumerate(key_cards(edition)["card"])}


@cache
def _spellings() -> dict[str, tuple[str, str]]:
    return {
        _letters(spelling): (card.card, card.type)
        for card in all_cards().itertuples()
        for spelling in f"{card.card}|{card.spellings}".strip("|").split("|")
    }


def _letters(name: str) -> str:
    """The site's spellings vary in case, and it garbles some accented letters."""
    return "".join(letter for letter in name.lower() if letter.isascii() and letter.isalpha())


@cache
def identify(name: str) -> tuple[str, str] | None:
    """The card's usual name and its type, if the whole of `name` is a known card."""
    return _spellings().get(_letters(name))


def is_unit(name: str) -> bool:
    card = identify(name)
    return card is not None and card[1] in UNITS
