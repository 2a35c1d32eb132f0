"""Sparse linear systems with many right-hand sides, and the blocks in which they are solved."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from skillbias.arrays import dots, ratio
from skillbias.progress import bar

Operator = Callable[[np.ndarray], np.ndarray]

MAX_STEPS = 5_000
THIN = 150  # the mean bandwidth up to which factorising is cheaper than iterating
THREADS = min(2, os.cpu_count() or 1)  # each holds its own block, so more would need more memory


def conjugate_gradients(
    apply: Operator, precondition: Operator, target: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Solve apply(x) = target for every column, and say which columns converged.

    scipy's `cg` takes one column at a time; here they share each pass over the matrix.
    The system may be singular, as a Laplacian is, so long as it has a solution.
    """
    solution = np.zeros_like(target)
    residual = target.copy()
    direction = precondition(residual)
    error = dots(residual, direction)
    enough = np.maximum(tolerance**2 * error, 1e-22)
    for _ in range(MAX_STEPS):
        active = error > enough
        if not active.any():
            break
        change = apply(direction)
        step = active * ratio(error, dots(direction, change), 0)
        solution += step * direction
        residual -= step * change
        smoothed = precondition(residual)
        previous, error = error, dots(residual, smoothed)
        direction = smoothed + active * ratio(error, previous, 0) * direction
    return solution, error <= enough


def preconditioner(matrix: sparse.csr_array, players: int) -> Operator:
    """A cheap approximate inverse, for a matrix whose first rows are a schedule's Laplacian.

    Where players mix well the diagonal serves. On a chain-like schedule it would need as many
    steps as there are links, but such a matrix is thin, and so cheap to factorise.
    """
    diagonal = np.where(matrix.diagonal() > 1e-12, matrix.diagonal(), 1)
    if (
        players
        and _bandwidth(matrix[:players, :players]) <= THIN
        and len(diagonal) < players + THIN
    ):
        definite = (matrix + sparse.diags_array(1e-10 * diagonal)).tocsc()
        return splu(definite, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0).solve
    inverse = 1 / diagonal[:, None]
    return lambda residual: inverse * residual


def _bandwidth(laplacian: sparse.csr_array) -> float:
    """How far a row reaches to the left of the diagonal, on average, in a good order."""
    place = np.argsort(reverse_cuthill_mckee(laplacian, symmetric_mode=True))
    leftmost = np.minimum.reduceat(place[laplacian.indices], laplacian.indptr[:-1])
    return float(np.mean(place - leftmost))


def by_blocks(
    work: Callable[[np.ndarray], dict[str, np.ndarray]], made: sparse.csc_array, label: str
) -> pd.DataFrame:
    """Run `work` on a few dense columns of `made` at a time. The result has a row for each."""
    rows, moves = made.shape
    width = int(np.clip(32_000_000 // rows, 2, 8))  # wider is no faster, and takes more memory
    starts = range(0, max(moves, 1), width)

    def block(start: int) -> pd.DataFrame:
        return pd.DataFrame(work(np.ascontiguousarray(made[:, start : start + width].toarray())))

    with ThreadPoolExecutor(THREADS) as pool:
        return pd.concat(bar(pool.map(block, starts), label, len(starts)), ignore_index=True)
