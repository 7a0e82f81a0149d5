"""The one clustering: communities in the graph of nearest neighbours, merged until few enough are left."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints
from boxwood.numeric.communities import communities, contracted
from boxwood.numeric.neighbours import graph, neighbours, reduced
from boxwood.numeric.sparse import one_hot, transposed_product

NEIGHBOURS = 30
"""For each vector, unless that is more than a third of a mean cluster."""
RESOLUTION = 0.09
"""Modularity's resolution is 1, and this much for each cluster. That gives a few more communities than clusters."""


@dataclass(frozen=True)
class Clustering:
    labels: Ints
    links: csr_array
    """The graph of neighbours."""


def cluster(vectors: Floats, count: int, rng: np.random.Generator, spare: int = 0) -> Clustering:
    """So many clusters of two or more vectors, less up to `spare` that are linked to others more than by chance."""
    vectors, count = reduced(vectors), min(count, len(vectors))
    links = graph(neighbours(vectors, int(np.clip(len(vectors) / count / 3, 1, NEIGHBOURS)), rng))
    resolution = 1 + RESOLUTION * (count - spare)
    while (labels := communities(links, resolution, rng)).max() + 1 < count - spare:
        resolution *= 1.3
    return Clustering(_merged(labels, vectors, links, count, spare), links)


def _merged(labels: Ints, vectors: Floats, links: csr_array, count: int, spare: int) -> Ints:
    """Join the cheapest two clusters again and again.

    The cost is Ward's, the rise in the sum of squares, over `1 + links between them / those expected by chance`.
    """
    sizes, shares = np.bincount(labels), contracted(links, labels).toarray() / links.sum()
    sums = transposed_product(one_hot(labels, len(sizes)), vectors)
    volumes, everyone = shares.sum(axis=1), np.arange(len(sizes))
    owners = everyone.copy()

    def costs_of(one: int) -> Floats:
        squares = ((sums / sizes[:, None] - sums[one] / sizes[one]) ** 2).sum(axis=1)
        cost = squares / (1 / sizes + 1 / sizes[one]) / (1 + shares[one] / volumes / volumes[one])
        return np.where((owners == everyone) & (everyone != one), cost, np.inf)

    costs = np.stack([costs_of(one) for one in range(len(sizes))])
    for left in range(len(sizes), count - spare, -1):
        kept, gone = divmod(int(costs.argmin()), len(sizes))
        if left <= count and shares[kept, gone] < volumes[kept] * volumes[gone]:
            break
        for totals in (sizes, sums, volumes, shares, shares.T):
            totals[kept] += totals[gone]
        owners[owners == gone] = kept
        costs[kept] = costs[:, kept] = costs_of(kept)
        costs[gone] = costs[:, gone] = np.inf
    return np.unique(owners, return_inverse=True)[1][labels]
