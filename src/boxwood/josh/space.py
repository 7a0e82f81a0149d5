"""Documents as terms and as vectors, and the linear scores that the classifiers give them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, unit
from boxwood.numeric.sparse import product, transposed_product
from boxwood.parallel import each

BLOCK = 4096


@dataclass(frozen=True)
class Linear:
    """The parts of a `Scorer` that training adds up."""

    weights: Floats
    vector_weights: Floats
    bias: Floats

    def __add__(self, other: "Linear") -> "Linear":
        return Linear(
            self.weights + other.weights, self.vector_weights + other.vector_weights, self.bias + other.bias
        )


@dataclass(frozen=True)
class Space:
    weighted: csr_array
    """TF-IDF."""
    vectors: Floats
    """Unit vectors, on the sphere or from an encoder."""

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def mean(self) -> Floats:
        return self.vectors.mean(axis=0)

    @cached_property
    def second_moment(self) -> Floats:
        return self.sums(self.vectors) / len(self)

    @cached_property
    def mass(self) -> Floats:
        """Each term's total weight."""
        return np.asarray(self.weighted.sum(axis=0), np.float32)

    @cached_property
    def company(self) -> Floats:
        """For each term, how the documents that hold it differ from the rest. It is short for a vague term."""
        sums = transposed_product(self.weighted, self.vectors) - np.outer(self.mass, self.mean)
        return sums / (self.mass[:, None] + 1)

    def sums(self, shares: Floats) -> Floats:
        """For each column of shares, the sum of the vectors that it weighs."""
        return np.sum(each(lambda rows: shares[rows].T @ self.vectors[rows], len(self), BLOCK), axis=0)

    def project(self, directions: Floats) -> Floats:
        """`vectors @ directions`."""
        return np.concatenate(each(lambda rows: self.vectors[rows] @ directions, len(self), BLOCK))

    def scores(self, linear: Linear) -> Floats:
        scores = product(self.weighted, linear.weights)
        scores += self.project(linear.vector_weights.astype(np.float32))
        scores += linear.bias
        return scores


def on_sphere(weighted: csr_array, words: Floats) -> tuple[Space, Floats]:
    """The documents among these word vectors, and the projection that puts them there.

    The `d` that maximises `Σ u·d − u'·d` lies along the sum of its words, each less the mean word.
    """
    mass = weighted.sum(axis=0)
    projection = (words - mass @ words / max(mass.sum(), 1e-9)).astype(np.float32)
    return Space(weighted, unit(product(weighted, projection))), projection
