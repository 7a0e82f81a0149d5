"""Choosing each topic's parent so that the parents explain the words nearly as well as the children do."""

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.boxtm.hierarchy import Hierarchy
from boxwood.boxtm.settings import Settings


def group_levels(counts: Floats, settings: Settings) -> Hierarchy:
    """The levels above some leaves, given a row of term counts for each."""
    hierarchy = Hierarchy(len(counts))
    for size in settings.sizes_above(len(counts)):
        if size < len(counts):
            clusters = refined(counts, merged(counts, size), fewest=2 if settings.levels else 1)
            hierarchy = hierarchy.topped(clusters, size)
            counts = hierarchy.links[-1].T @ counts
    return hierarchy


def _surprise(counts: Floats) -> Floats:
    """The negative log likelihood of each row of term counts, under its own best distribution."""
    counts = np.maximum(counts, 1e-12)
    totals = counts.sum(axis=-1)
    return totals * np.log(totals) - np.einsum("...i,...i", counts, np.log(counts))


def merged(counts: Floats, count: int) -> Ints:
    """Clusters of the rows, from joining again and again the two whose union loses the least likelihood."""
    counts, own, clusters = counts.copy(), _surprise(counts), np.arange(len(counts))
    cost = np.full((len(counts), len(counts)), np.inf, np.float32)
    for i in range(1, len(counts)):
        cost[i, :i] = cost[:i, i] = _surprise(counts[i] + counts[:i]) - own[i] - own[:i]
    for _ in range(len(counts) - count):
        i, j = divmod(int(cost.argmin()), len(cost))
        counts[i] += counts[j]
        own[i], clusters[clusters == j] = _surprise(counts[i]), i
        cost[j] = cost[:, j] = np.inf
        others = np.flatnonzero(np.isfinite(cost[i]))
        cost[i, others] = cost[others, i] = _surprise(counts[i] + counts[others]) - own[i] - own[others]
    return np.unique(clusters, return_inverse=True)[1]


def refined(counts: Floats, clusters: Ints, fewest: int = 1) -> Ints:
    """The clusters after each row has moved to where it is likeliest, with at least `fewest` rows in each."""
    clusters, sizes = clusters.copy(), np.bincount(clusters)
    totals = np.eye(len(sizes), dtype=counts.dtype)[clusters].T @ counts

    def move(row: int, target: int) -> None:
        for cluster, sign in (clusters[row], -1), (target, 1):
            totals[cluster] += sign * counts[row]
            sizes[cluster] += sign
        clusters[row] = target

    while sizes.min() < fewest < sizes.max():
        needy, homes = int(sizes.argmin()), totals[clusters]
        cost = _surprise(totals[needy] + counts) + _surprise(homes - counts) - _surprise(homes)
        move(int(np.where(sizes[clusters] > fewest, cost, np.inf).argmin()), needy)
    for row in np.tile(np.arange(len(counts)), 2):
        if sizes[clusters[row]] > fewest:
            without = totals.copy()
            without[clusters[row]] -= counts[row]
            move(row, int((_surprise(without + counts[row]) - _surprise(without)).argmin()))
    return clusters
