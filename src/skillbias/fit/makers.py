"""Who made each move, game by game. The work grows with the moves made, not with the rows."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.fit.blocks import in_parallel, slices, stacked

ENTRIES = 300_000  # moves made, in a block of average moves


class Makers:
    """A few moves, as a list of *entries*: one for each time that a row made one of them."""

    def __init__(self, made: sparse.csc_array, game: np.ndarray) -> None:
        made.sort_indices()
        self.row, self.starts = made.indices.astype(np.intp), made.indptr
        self.move = np.repeat(np.arange(made.shape[1]), np.diff(made.indptr))
        self.shape = made.shape[1], game[-1] + 1
        self.game = game[self.row]
        opens = np.ones(len(self.row), bool)  # whether it is its move's first entry in its game
        opens[1:] = (self.game[1:] != self.game[:-1]) | (self.move[1:] != self.move[:-1])
        self.first = np.flatnonzero(opens)
        self.makers = np.diff(self.first, append=len(opens))  # for each of `first`
        self.company = np.repeat(self.makers, self.makers)  # the same, for each entry

    def total(self, numbers: np.ndarray, entries: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For each move, the sum of a number given for each of these entries."""
        return np.bincount(self.move[entries], numbers, self.shape[0])

    def total_by(self, label: np.ndarray, numbers: np.ndarray, labels: int) -> np.ndarray:
        """Moves x labels: the same, by the rows' labels."""
        layout = numbers, label[self.row], self.starts
        return sparse.csr_array(layout, (self.shape[0], labels), dtype=float).toarray()

    def times(self, by_game: sparse.csr_array) -> np.ndarray:
        """Moves x labels: the makers in each game, times a table of games x labels."""
        product = self._in_game @ by_game
        return product.toarray() if sparse.issparse(product) else product

    @cached_property
    def _in_game(self) -> sparse.csr_array | np.ndarray:
        layout = self.makers, self.game[self.first], np.searchsorted(self.first, self.starts)
        counts = sparse.csr_array(layout, self.shape, dtype=float)
        return counts.toarray(order="F") if counts.nnz > 0.1 * np.prod(self.shape) else counts


def by_makers(
    work: Callable[[Makers], dict[str, np.ndarray]],
    made: sparse.csc_array,
    game: np.ndarray,
    label: str,
) -> pd.DataFrame:
    """Run `work` on a few moves at a time. `game` is each row's. The result has a row a move."""
    width = int(np.clip(ENTRIES * made.shape[1] // max(made.nnz, 1), 1, 32))
    jobs = slices(made.shape[1], width)
    return stacked(
        in_parallel(lambda few: work(Makers(made[:, few], game)), jobs, len(game), label)
    )
