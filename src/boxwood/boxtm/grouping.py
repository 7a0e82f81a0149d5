"""Choosing each topic's parent, by average linkage."""

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.boxtm.hierarchy import Hierarchy
from boxwood.boxtm.settings import Settings


def group_levels(likeness: Floats, settings: Settings) -> Hierarchy:
    """The levels above some leaves, given how alike each two are."""
    hierarchy = Hierarchy(len(likeness))
    for size in settings.sizes_above(len(likeness)):
        members = hierarchy.ancestry[-1]
        leaves = members.sum(axis=0)
        if size < len(leaves):
            means = members.T @ likeness @ members / np.outer(leaves, leaves)
            clusters = _merged(means, leaves, size)
            hierarchy = hierarchy.topped(_paired(means, clusters) if settings.levels else clusters, size)
    return hierarchy


def _merged(likeness: Floats, weights: Floats, count: int) -> Ints:
    """Clusters of the rows, from joining again and again the two whose members are most alike on average."""
    likeness, weights, clusters = likeness.copy(), weights.copy(), np.arange(len(weights))
    np.fill_diagonal(likeness, -np.inf)
    for _ in range(len(weights) - count):
        i, j = pair = list(divmod(int(likeness.argmax()), len(likeness)))
        likeness[i] = likeness[:, i] = np.average(likeness[pair], 0, weights[pair])
        likeness[j] = likeness[:, j] = -np.inf
        weights[i], clusters[clusters == j] = weights[pair].sum(), i
    return np.unique(clusters, return_inverse=True)[1]


def _paired(likeness: Floats, clusters: Ints) -> Ints:
    """The clusters after each lone row has been joined by the most like it of those that can be spared."""
    clusters = clusters.copy()
    while (sizes := np.bincount(clusters)[clusters]).min() < 2 < sizes.max():
        lone = sizes.argmin()
        clusters[np.where(sizes > 2, likeness[lone], -np.inf).argmax()] = clusters[lone]
    return clusters
