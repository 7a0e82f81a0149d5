"""Labels as a sparse matrix, and the product of a sparse and a dense one, vectorised and threaded."""

from functools import reduce
from operator import iadd

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints
from boxwood.numeric.jit import kernel
from boxwood.parallel import each

BLOCK_WORK = 8_000_000
"""Multiplications in a block: enough to be worth handing to a thread."""


def one_hot(labels: Ints, count: int) -> csr_array:
    """A row for each label, with a 1 in that column. A negative label gives a row of zeros."""
    given = labels >= 0
    starts = np.cumsum(np.append(False, given), dtype=np.int32)
    ones = np.ones(starts[-1], np.float32)
    return csr_array((ones, labels[given].astype(np.int32), starts), (len(labels), count))


def product(sparse: csr_array, dense: Floats) -> Floats:
    """`sparse @ dense`, in single precision."""
    dense, values = np.ascontiguousarray(dense, np.float32), sparse.data.astype(np.float32, copy=False)
    starts, columns = (index.astype(np.int32, copy=False) for index in (sparse.indptr, sparse.indices))
    result = np.zeros((sparse.shape[0], dense.shape[1]), np.float32)

    def fill(rows: slice) -> None:
        _accumulate(starts[rows.start : rows.stop + 1], columns, values, dense, result[rows])

    n_blocks = 1 + min(sparse.nnz * dense.shape[1] // BLOCK_WORK, 15)
    each(fill, len(result), 1 + len(result) // n_blocks)
    return result


@kernel
def _accumulate(starts: Ints, columns: Ints, values: Floats, dense: Floats, result: Floats) -> None:
    for row in range(len(result)):
        out, at, stop = result[row], starts[row], starts[row + 1]
        # Four terms at a time, so that the output row is loaded and stored a quarter as often.
        while at + 4 <= stop:
            a, b, c, d = (
                dense[columns[at]],
                dense[columns[at + 1]],
                dense[columns[at + 2]],
                dense[columns[at + 3]],
            )
            p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
            for k in range(len(out)):
                out[k] += p * a[k] + q * b[k] + r * c[k] + s * d[k]
            at += 4
        for rest in range(at, stop):
            a, p = dense[columns[rest]], values[rest]
            for k in range(len(out)):
                out[k] += p * a[k]


def transposed_product(sparse: csr_array, dense: Floats) -> Floats:
    """`sparse.T @ dense`, without the cost of transposing. Each half of the rows has its own sum."""
    dense, values = np.ascontiguousarray(dense, np.float32), sparse.data.astype(np.float32, copy=False)
    starts, columns = (index.astype(np.int32, copy=False) for index in (sparse.indptr, sparse.indices))

    def partial_sum(rows: slice) -> Floats:
        result = np.zeros((sparse.shape[1], dense.shape[1]), np.float32)
        _scatter(starts[rows.start : rows.stop + 1], columns, values, dense[rows], result)
        return result

    n_blocks = 2 if sparse.nnz * dense.shape[1] > BLOCK_WORK else 1
    return reduce(iadd, each(partial_sum, len(dense), 1 + len(dense) // n_blocks))


@kernel
def _scatter(starts: Ints, columns: Ints, values: Floats, dense: Floats, result: Floats) -> None:
    for row in range(len(dense)):
        source = dense[row]
        for at in range(starts[row], starts[row + 1]):
            out, value = result[columns[at]], values[at]
            for k in range(len(out)):
                out[k] += value * source[k]
