"""Who made each move, game by game. The work grows with the moves made, not with the rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.fit.blocks import in_parallel, slices, stacked

ENTRIES = 500_000  # moves made, in a block of average moves


@dataclass(frozen=True)
class Makers:
    """A few moves, each a row."""

    made: sparse.csr_array  # moves x rows
    in_game: sparse.csr_array  # moves x games: how many made it there
    company: np.ndarray  # for each entry of `made`, that count in its own game

    def weighted(self, weights: np.ndarray) -> sparse.csr_array:
        """`made`, with these weights as its entries."""
        return sparse.csr_array((weights, self.made.indices, self.made.indptr), self.made.shape)

    def count(self, holds: np.ndarray) -> np.ndarray:
        """For each move, the sum of a number given for each entry of `in_game`."""
        return np.diff(np.append(0, np.cumsum(holds))[self.in_game.indptr])


def by_makers(
    work: Callable[[Makers], dict[str, np.ndarray]],
    made: sparse.csc_array,
    game: np.ndarray,
    label: str,
) -> pd.DataFrame:
    """Run `work` on a few moves at a time. `game` is each row's. The result has a row a move."""

    def block(chosen: slice) -> dict[str, np.ndarray]:
        moves = made[:, chosen].T
        moves.sort_indices()
        games = game[moves.indices]
        is_first = np.diff(games, prepend=-1) != 0
        is_first[moves.indptr[moves.indptr < len(games)]] = True
        first = np.flatnonzero(is_first)
        makers = np.diff(first, append=len(games))
        layout = makers.astype(float), games[first], np.searchsorted(first, moves.indptr)
        in_game = sparse.csr_array(layout, (moves.shape[0], game[-1] + 1))
        return work(Makers(moves, in_game, np.repeat(in_game.data, makers)))

    width = int(np.clip(ENTRIES * made.shape[1] // max(made.nnz, 1), 1, 256))
    return stacked(in_parallel(block, slices(made.shape[1], width), 4 * ENTRIES, label))
