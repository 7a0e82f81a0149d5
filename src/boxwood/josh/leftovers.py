"""What "Other" is to take: the clusters of documents that no name accounts for."""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, unit
from boxwood.josh.categories import Categories
from boxwood.josh.space import Space
from boxwood.numeric.kmeans import kmeans
from boxwood.numeric.sparse import one_hot

SMALLEST = 10
"""Clusters have at least this many documents, on average."""
NAMING, NEAR = 0.2, 0.85
"""A leaf accounts for a cluster that uses its name, or lies near it, this share as much as its best one."""
AT_LARGE = 0.3
"""The cosine that a cluster is taken to have with the root."""
LEEWAY = 0.25
"""A cluster goes to no "Other" whose parent is this much further from it than another parent."""


def leftovers(
    space: Space, categories: Categories, mentions: csr_array, directions: Floats, rng: np.random.Generator
) -> csr_array:
    """Documents × categories: 1 for each that a catch-all starts with. `directions` are the categories'."""
    others = np.flatnonzero(categories.is_catch_all)
    named = categories.is_leaf & ~categories.is_catch_all
    count = max(min(10 + 5 * named.sum() // 2, len(space) // SMALLEST), 2)
    labels, _ = kmeans(space.vectors, count, rng)
    members = one_hot(labels, count)
    uses = (members.T @ mentions).toarray() / members.sum(axis=0).clip(1)[:, None] - mentions.mean(axis=0)
    cosines = unit(space.centres(members)) @ unit(directions).T
    unnamed = (uses < NAMING * uses.max(axis=0).clip(1e-9)) & (
        cosines < NEAR * cosines.max(axis=0).clip(1e-9)
    )

    to_parents = np.column_stack([cosines, np.full(count, AT_LARGE)])[:, categories.parents]
    nearest = others[to_parents[:, others].argmax(axis=1)]
    within_reach = to_parents[np.arange(count), nearest] > to_parents.max(axis=1) - LEEWAY
    return one_hot(
        np.where(unnamed[:, named].all(axis=1) & within_reach, nearest, -1)[labels], len(categories)
    )
