"""Texts whose category is given: by the user's examples, or by the model whose tree the user edited."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints
from boxwood.josh import kernels
from boxwood.josh.categories import Categories
from boxwood.josh.space import BARRED, Linear, Space
from boxwood.numeric.sparse import one_hot
from boxwood.parallel import blocks

HANDICAP = 3.0
"""By how much a new category must beat a text's earlier one, to take it."""
LEAVING = 0.05
"""The most that new categories may take from a branch that was left alone, as a share of its texts."""
PASSES = 4


@dataclass(frozen=True)
class Guidance:
    categories: Categories
    places: Ints
    """For each document its given category, or -1."""
    by_user: Bools
    """For each document, whether that is an example's. Those of the earlier model may give way."""
    newcomers: Bools
    """The categories that the earlier model did not have as they are."""
    branches: Ints
    """For each category the top of the branch that was left alone around it, or -1."""

    @cached_property
    def within(self) -> Bools:
        """Categories × categories: where a document given the first may be filed.

        That is the category itself, and also any below it, if those have names to go by and were given no text.
        """
        below = self.categories.below[:-1].astype(bool).toarray()
        own = np.eye(len(below), dtype=bool)
        refined = (below & ~own)[:, np.unique(self.places[self.places >= 0])].any(axis=1)
        nameless = ~(below & ~own & self.categories.is_named).any(axis=1)
        return np.where((refined | nameless)[:, None], own, below)

    @cached_property
    def examples(self) -> csr_array:
        """Documents × categories: 1 where the document is given exactly that category."""
        exact = self.within.sum(axis=1) == 1
        return one_hot(np.where(exact[self.places], self.places, -1), len(self.categories))

    @cached_property
    def vouched(self) -> Bools:
        """The categories that are known to have texts."""
        return self.examples.sum(axis=0) > 0

    def restrict(self, rows: slice, scores: Floats) -> None:
        """Lower these rows' scores for the categories that they were not given."""
        held = np.flatnonzero(self.places[rows] >= 0)
        elsewhere = np.where(self.newcomers & ~self.by_user[rows][held, None], HANDICAP, BARRED)
        scores[held] -= elsewhere * ~self.within[self.places[rows][held]]

    def outcomes(self, space: Space, linear: Linear) -> Ints:
        """Where each document with a given category is to be filed, and -1 for the others."""
        if not (self.places >= 0).any():
            return self.places

        def choices(rows: slice, scores: Floats) -> tuple[Ints, Ints, Floats]:
            self.restrict(rows, scores)
            staying = scores - BARRED * ~self.within[self.places[rows]]
            return scores.argmax(axis=1), staying.argmax(axis=1), scores.max(axis=1) - staying.max(axis=1)

        best, staying, gains = map(np.concatenate, zip(*space.scored(linear, choices), strict=True))
        branches = np.where(self.places >= 0, self.branches[self.places], -1)
        for branch in np.unique(branches[branches >= 0]):
            members = np.flatnonzero(branches == branch)
            stayers = members[np.argsort(-gains[members], kind="stable")[int(LEAVING * len(members)) :]]
            best[stayers] = staying[stayers]
        return np.where(self.places >= 0, best, -1)


def enforced(space: Space, linear: Linear, outcomes: Ints, live: Bools) -> Linear:
    """The classifier, with its term weights corrected until it files documents at their outcomes."""
    held, weighted = np.flatnonzero((outcomes >= 0) & live[outcomes]), space.weighted
    if not len(held):
        return linear
    weights = np.array(linear.weights, np.float32, order="C")
    for _ in range(PASSES):
        for rows in (held[block] for block in blocks(len(held), 2048)):
            rest = (space.vectors[rows] @ linear.vector_weights + linear.bias).astype(np.float32)
            kernels.insist(
                weighted.indptr, weighted.indices, weighted.data, rows, outcomes[rows], rest, weights
            )
    return replace(linear, weights=weights)
