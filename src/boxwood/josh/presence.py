"""Finding the categories that the corpus does not talk about.

Self-training gives texts to any category whose name occurs at all. Where the subject is not there, those
texts seldom use the name, are few, and fit another category nearly as well.
"""

from dataclasses import replace

import numpy as np

from boxwood.arrays import Bools, Floats, Ints
from boxwood.josh.categories import Categories
from boxwood.josh.space import BARRED, Linear, Space

LEAST_SUPPORT = 0.04
"""The product of those three signs, each against the median leaf's, below which a category is absent."""
NAMING, FEWEST_NAMING = 0.2, 4
"""A category is there, however small, if this share of its texts use its name, and this many."""


def absent(
    space: Space, categories: Categories, linear: Linear, live: Bools, vouched: Bools, credit: float
) -> Bools:
    """`credit` is the share of each category's texts that count as using its name, whatever their words."""
    gone, tried = np.zeros(len(live), bool), vouched.copy()
    # A parent that has lost all its children would take their texts, so then it is tried in its turn.
    while True:
        leaves = live & ~gone & (categories.below[:-1] @ (live & ~gone) == 1) & ~categories.is_catch_all
        if leaves.sum() < 2 or not (leaves & ~tried).any():
            return gone
        gone |= _unsupported(space, categories, linear, leaves, credit) & ~tried
        tried |= leaves


def _unsupported(space: Space, categories: Categories, linear: Linear, leaves: Bools, credit: float) -> Bools:
    def winners(_: slice, scores: Floats) -> tuple[Ints, Floats]:
        scores -= BARRED * ~leaves
        second, first = np.partition(scores, -2, axis=1)[:, -2:].T
        return scores.argmax(axis=1), first - second

    # Without the names' own weights, which would give each category the texts that use its name.
    unprompted = replace(linear, weights=linear.weights * 0)
    best, leads = map(np.concatenate, zip(*space.scored(unprompted, winners), strict=True))
    naming = (space.weighted.sign() @ categories.words.T)[np.arange(len(best)), best]
    sizes = np.bincount(best, minlength=len(leaves)) + 1e-9
    rates, leads = (np.bincount(best, values, len(leaves)) / sizes for values in (naming, leads))
    # Among a few leaves the median one may be absent too, so a better one sets the standard.
    usual = np.clip(4 / leaves.sum(), 0.5, 0.85)
    signs = np.array([rates + credit, leads, sizes])
    support = (signs / (np.quantile(signs[:, leaves], usual, axis=1, keepdims=True) + 1e-9)).prod(axis=0)
    return leaves & (support < LEAST_SUPPORT) & ((rates < NAMING) | (rates * sizes < FEWEST_NAMING))
