"""Write data/simulated-club.csv: an invented club, whose factions' effects are known."""

from pathlib import Path

import numpy as np
import pandas as pd

PLAYERS = ["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kit", "Lena"]
# What each faction adds to the log-odds of beating an opponent, and how the strong like it.
FACTIONS = {
    "Merchants": (0, 1),
    "Nomads": (0.5, -0.4),
    "Scholars": (0, 0),
    "Pirates": (-0.5, 0),
    "Farmers": (0, -0.7),
}


def club(games: int = 300, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    skill = rng.permutation(np.linspace(-1.5, 1.5, len(PLAYERS)))
    rows = []
    for game in range(games):
        date = (pd.Timestamp("2023-01-05") + pd.Timedelta(weeks=game // 3)).date()
        left = dict(FACTIONS)
        for seat, player in enumerate(
            rng.choice(len(PLAYERS), rng.integers(3, 5), replace=False), 1
        ):
            faction = max(left, key=lambda name: left[name][1] * skill[player] + rng.gumbel())
            strength = 0.8 * skill[player] + left.pop(faction)[0] + rng.gumbel()
            rows.append((game + 1, date, PLAYERS[player], seat, faction, round(60 + 10 * strength)))
    return pd.DataFrame(rows, columns=["game", "date", "player", "seat", "faction", "score"])


if __name__ == "__main__":
    club().to_csv(Path(__file__).parents[1] / "data/simulated-club.csv", index=False)
