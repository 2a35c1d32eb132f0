"""Small operations on arrays of labels and columns of numbers."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
from scipy import sparse

PIECE = 8192  # a long sum loses digits in single precision, so it is taken in pieces


def dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product of each column of `a` with the same column of `b`."""
    total = np.einsum("i...,i...->...", a[:PIECE], b[:PIECE]).astype(float)
    for n in range(PIECE, len(a), PIECE):
        total += np.einsum("i...,i...->...", a[n : n + PIECE], b[n : n + PIECE])
    return total


def ratio(top: np.ndarray | float, bottom: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    """`top / bottom` where `bottom` is positive."""
    top, bottom = np.asarray(top), np.asarray(bottom)
    out = np.full(np.broadcast(top, bottom).shape, otherwise, float)
    return np.divide(top, bottom, out=out, where=bottom > 0)


def positions(labels: np.ndarray) -> np.ndarray:
    """For each entry, how many earlier entries have the same label."""
    if len(labels) and (labels[1:] >= labels[:-1]).all():
        sizes = np.bincount(labels)
        return np.arange(len(labels)) - (np.cumsum(sizes) - sizes)[labels]
    return pd.Series(labels).groupby(labels, sort=False).cumcount().to_numpy()


def order_within(labels: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The order by label, then by value. This beats `lexsort` where labels are nearly in order."""
    return np.argsort(labels + 1j * values, kind="stable")  # by the real part, then the imaginary


def ranks_within(labels: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each entry, how many with its label have a lower value, and how many the same value."""
    order = order_within(labels, values)
    labels, values = labels[order], values[order]
    opens_tie = np.append(True, (labels[1:] != labels[:-1]) | (values[1:] != values[:-1]))
    tie = np.empty_like(order)
    tie[order] = np.cumsum(opens_tie) - 1
    return positions(labels)[opens_tie][tie], np.bincount(tie)[tie]


def indicator(labels: np.ndarray, width: int | None = None) -> sparse.csr_array:
    """Entries x labels, with a 1 at each entry's label. Its transpose sums by label."""
    starts = np.arange(len(labels) + 1, dtype=np.int32)
    shape = None if width is None else (len(labels), width)
    return sparse.csr_array((np.ones(len(labels)), labels.astype(np.int32), starts), shape)


def cross_table(first: np.ndarray, second: np.ndarray, numbers: np.ndarray) -> sparse.csr_array:
    """First labels x second labels: the total of the entries' numbers."""
    return sparse.csr_array((numbers, (first.astype(np.int32), second.astype(np.int32))))


def pair_labels(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the distinct pairs of two labels from 0, in order of the first, then the second."""
    cell = np.ravel_multi_index((first, second), (first.max() + 1, second.max() + 1))
    return pd.factorize(cell, sort=True)[0]


def pairs_within(
    labels: np.ndarray, reach: np.ndarray | float = np.inf
) -> tuple[np.ndarray, np.ndarray]:
    """Every two entries that share a label and are at most `reach` apart. Labels are sorted."""
    earlier = np.minimum(positions(labels), reach).astype(np.int32)
    second = np.repeat(np.arange(len(labels), dtype=np.int32), earlier)
    return (second - earlier[second] + positions(second)).astype(np.int32), second


def kish(weights: np.ndarray) -> np.ndarray:
    """For each column, how many equal weights would say as much: Kish's effective sample size."""
    return ratio(dots(weights, np.ones(len(weights), weights.dtype)) ** 2, dots(weights, weights))


def in_precision(matrix: sparse.sparray, dtype: DTypeLike) -> sparse.sparray:
    """A CSR or CSC matrix with entries of this type. `astype` would copy and sort it too."""
    if matrix.dtype == dtype:
        return matrix
    return type(matrix)((matrix.data.astype(dtype), matrix.indices, matrix.indptr), matrix.shape)


def column_totals(weights: np.ndarray, matrix: sparse.csc_array) -> np.ndarray:
    """`weights @ matrix`, without the copy in floats that scipy would make of a large matrix."""
    ends = pairwise(matrix.indptr)
    return np.array([(weights[matrix.indices[a:b]] * matrix.data[a:b]).sum() for a, b in ends])


def times(matrix: sparse.sparray, columns: np.ndarray) -> np.ndarray:
    """`matrix @ columns`, in the precision of `columns`."""
    return in_precision(matrix, columns.dtype) @ columns
