"""Latent semantic analysis, by randomised subspace iteration (Halko, Martinsson and Tropp, 2011)."""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats
from boxwood.numeric.sparse import product


def lsa(matrix: csr_array, size: int, rng: np.random.Generator, rounds: int = 3) -> tuple[Floats, Floats]:
    """At most `size` right singular vectors (terms × dimensions), and their values, largest first."""
    transposed = matrix.T.tocsr()
    basis: Floats = rng.standard_normal((matrix.shape[1], size + size // 3), dtype=np.float32)
    for _ in range(rounds):
        basis = product(transposed, product(matrix, basis))
        axes, lengths = _principal_axes(basis)
        basis = basis @ (axes / lengths)
    axes, values = _principal_axes(product(matrix, basis))
    return basis @ axes[:, :size], values[:size]


def _principal_axes(columns: Floats) -> tuple[Floats, Floats]:
    """The rotation that makes the columns orthogonal, and their lengths then. Null directions are left out."""
    columns = columns.astype(np.float64)
    squares, axes = np.linalg.eigh(columns.T @ columns)
    kept = np.flatnonzero(squares > 1e-10 * squares[-1])[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)
