"""`Records`: many games of Through the Ages, real or simulated, in one shape."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skillbias.assembly import assemble
from skillbias.games import Games, listed
from skillbias.tta.cards import AGES
from skillbias.tta.journal import ASPECTS

NO_LEADER = "No leader"


@dataclass(frozen=True, eq=False, repr=False)
class Records:
    """Everything has one row for each player in each game, in the same order."""

    players: pd.DataFrame  # game, date, player, colour, score, resigned (and then score is lowest)
    cards: pd.DataFrame  # card, age, type
    played: np.ndarray  # rows x cards: the round in which the card was played, or 0
    aspects: np.ndarray  # rows x rounds x the six aspects; NaN after a player's last turn
    culture: np.ndarray | None = None  # rows x rounds: the running score, at the end of each turn

    def __repr__(self) -> str:
        games, players = self.players[["game", "player"]].nunique()
        return f"Records({games:,} games, {players:,} players, {len(self.cards)} cards)"

    def plays(self) -> pd.DataFrame:
        """One row for each card played: game, player, card, age, type and round."""
        row, card = np.nonzero(self.played)
        who = self.players[["game", "player"]].iloc[row].reset_index(drop=True)
        return who.join(self.cards.iloc[card].reset_index(drop=True)).assign(
            round=self.played[row, card]
        )

    def events(self, *, aspects: bool = False) -> pd.DataFrame:
        """The table that `timed_values` reads: cards played, and each round's change in culture.

        With `aspects` it has each round's six aspects too, and is about four times as long.
        """
        gains = {} if self.culture is None else {"culture": np.diff(self.culture, prepend=0)}
        for n, name in enumerate(ASPECTS if aspects else []):
            gains[f"{name} {'used' if 'actions' in name else 'produced'}"] = self.aspects[:, :, n]
        row, card = np.nonzero(self.played)
        parts = [(row, self.played[row, card], card, np.ones(len(row)))]
        for kind, gain in enumerate(gains.values(), len(self.cards)):
            row, turn = np.nonzero(np.nan_to_num(gain))
            parts.append((row, turn + 1, np.full(len(row), kind), gain[row, turn]))
        row, time, kinds, amount = map(np.concatenate, zip(*parts, strict=True))
        event = pd.Categorical.from_codes(kinds, [*self.cards["card"], *gains])
        table = self.players[["game", "player"]].iloc[row]
        table = table.assign(time=time, event=event, amount=amount.astype(int))
        return table.iloc[np.lexsort((time, row))].reset_index(drop=True)

    def games(self) -> Games:
        """Every card as a move, in groups such as "Age II leader". "No leader" is one too."""
        kind = self.cards["type"].where(self.cards["type"].isin(["leader", "wonder"]), "technology")
        group = "Age " + self.cards["age"] + " " + kind
        without = pd.DataFrame({"group": [f"Age {age} leader" for age in AGES], "move": NO_LEADER})
        moves = pd.concat([pd.DataFrame({"group": group, "move": self.cards["card"]}), without])
        none = [~self.played[:, self._leaders(age)].any(axis=1) for age in AGES]
        time = pd.to_datetime(self.players["date"], errors="coerce", format="ISO8601").rank()
        made = np.column_stack([self.played > 0, *none])
        return assemble(self.players, moves, made, time=time.to_numpy() if time.count() else None)

    def table(self) -> pd.DataFrame:
        """The table that `skillbias values` reads."""
        table = self.players.assign(cards=listed(self.played > 0, self.cards["card"]))
        for age in AGES:
            leaders = self._leaders(age)
            names = listed(self.played[:, leaders] > 0, self.cards["card"][leaders])
            table[f"leader_{age}"] = [name or NO_LEADER for name in names]
        return table

    def _leaders(self, age: str) -> np.ndarray:
        return ((self.cards["type"] == "leader") & (self.cards["age"] == age)).to_numpy()
