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
NAMING = 0.2
"""A category is there, however small, if this share of its texts use its name."""


def absent(space: Space, categories: Categories, linear: Linear, live: Bools, credit: float) -> Bools:
    """`credit` is the share of each category's texts that count as using its name, whatever their words."""
    leaves = live & categories.is_leaf & ~categories.is_catch_all
    if leaves.sum() < 3:
        return np.zeros(len(live), bool)

    def winners(_: slice, scores: Floats) -> tuple[Ints, Floats]:
        scores -= BARRED * ~leaves
        second, first = np.partition(scores, -2, axis=1)[:, -2:].T
        return scores.argmax(axis=1), first - second

    # Without the names' own weights, which would give each category the texts that use its name.
    unprompted = replace(linear, weights=linear.weights * 0)
    best, leads = map(np.concatenate, zip(*space.scored(unprompted, winners), strict=True))
    naming = (space.weighted.sign() @ categories.words.T)[np.arange(len(best)), best]
    sizes = np.bincount(best, minlength=len(live)) + 1e-9
    rates, leads = (np.bincount(best, values, len(live)) / sizes for values in (naming, leads))
    support = np.prod([sign / (np.median(sign[leaves]) + 1e-9) for sign in (rates + credit, leads, sizes)], 0)
    return leaves & (support < LEAST_SUPPORT) & (rates < NAMING)
