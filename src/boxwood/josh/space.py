"""Documents as terms and as vectors, and the linear scores that a classifier gives them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, unit
from boxwood.numeric.sparse import product, transposed_product
from boxwood.parallel import each

T = TypeVar("T")
BLOCK = 2048
BARRED = 1e4
"""Taken from a score, it rules the category out."""


@dataclass(frozen=True)
class Linear:
    """The parts of a `Scorer` that are trained. Each has a column for every category."""

    weights: Floats | csr_array
    """They are sparse while only the names' terms count."""
    vector_weights: Floats
    bias: Floats


@dataclass
class Space:
    weighted: csr_array
    """TF-IDF."""
    vectors: Floats
    """Unit vectors, on the sphere or from an encoder."""
    _blocks: list[csr_array] = field(init=False)

    def __post_init__(self) -> None:
        self._blocks = each(lambda rows: self.weighted[rows], len(self), BLOCK)

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def mean(self) -> Floats:
        return self.vectors.mean(axis=0, dtype=float).astype(np.float32)

    @cached_property
    def covariance(self) -> Floats:
        products = each(lambda rows: self.vectors[rows].T @ self.vectors[rows], len(self), BLOCK)
        return np.sum(products, axis=0, dtype=float) / len(self) - np.outer(self.mean, self.mean)

    @cached_property
    def background(self) -> Floats:
        """Each term's share of all the weight."""
        mass = self.weighted.sum(axis=0) + 1e-6
        return np.asarray(mass / mass.sum(), np.float32)

    def centres(self, shares: csr_array) -> Floats:
        """For each column of shares, the mean of the vectors that it weighs, less the mean of all."""
        totals = shares.sum(axis=0)[:, None]
        return (transposed_product(shares, self.vectors) - totals * self.mean) / (totals + 1e-9)

    def scored(self, linear: Linear, use: Callable[[slice, Floats], T]) -> list[T]:
        """What `use` makes of each block of rows and their scores. A wide tree's would not all fit at once."""
        weights, slopes = linear.weights, linear.vector_weights.astype(np.float32)

        def score(rows: slice) -> T:
            block = self._blocks[rows.start // BLOCK]
            scores = (
                (block @ weights).toarray() if isinstance(weights, csr_array) else product(block, weights)
            )
            scores += self.vectors[rows] @ slopes
            scores += linear.bias
            return use(rows, scores)

        return each(score, len(self), BLOCK)


def projection(weighted: csr_array, words: Floats) -> Floats:
    """What places a text: the `d` that maximises `Σ u·d − u'·d` lies along its words less the mean word."""
    mass = weighted.sum(axis=0)
    return (words - mass @ words / max(mass.sum(), 1e-9)).astype(np.float32)


def placed(weighted: csr_array, words: Floats) -> Floats:
    """The documents' unit vectors among these words."""
    return unit(product(weighted, projection(weighted, words)))
