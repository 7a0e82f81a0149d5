"""Communities of a graph by the Louvain method (Blondel et al., 2008), refined at each level on the way back.

It maximises the modularity `Σ_c (links inside c) / V - resolution · (volume of c / V)²`, where a volume is a sum of
degrees and `V` is the whole graph's.
"""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints
from boxwood.numeric.jit import kernel
from boxwood.numeric.sparse import one_hot

SWEEPS = 10


def communities(links: csr_array, resolution: float, rng: np.random.Generator) -> Ints:
    """Each node's community, given symmetric positive links. A higher resolution gives smaller ones."""
    degrees = links.sum(axis=1).astype(float)

    def improved(labels: Ints) -> Ints:
        starts, columns = (index.astype(np.int32, copy=False) for index in (links.indptr, links.indices))
        order = rng.permutation(len(labels))
        _move(starts, columns, links.data, degrees, resolution / degrees.sum(), order, labels)
        return np.unique(labels, return_inverse=True)[1]

    labels = improved(np.arange(len(degrees)))
    if labels.max() + 1 == len(labels):
        return labels
    return improved(communities(contracted(links, labels), resolution, rng)[labels])


def contracted(links: csr_array, labels: Ints) -> csr_array:
    """The graph with one node for each label."""
    members = one_hot(labels, labels.max() + 1)
    return csr_array(members.T) @ links @ members


@kernel
def _move(
    starts: Ints, columns: Ints, weights: Floats, degrees: Floats, price: float, order: Ints, labels: Ints
) -> None:
    """Move each node to the community where modularity gains most, and again after any neighbour has moved."""
    size = len(labels)
    volumes, pull = np.zeros(size), np.zeros(size)
    is_due, met = np.ones(size, np.bool_), np.empty(size, np.int64)
    for node in range(size):
        volumes[labels[node]] += degrees[node]
    for _ in range(SWEEPS):
        for node in order:
            if not is_due[node]:
                continue
            own, count = labels[node], 0
            volumes[own] -= degrees[node]
            for at in range(starts[node], starts[node + 1]):
                if columns[at] != node:
                    met[count] = label = labels[columns[at]]
                    count += pull[label] == 0
                    pull[label] += weights[at]
            best, most = own, pull[own] - price * degrees[node] * volumes[own] + 1e-6
            for label in met[:count]:
                gain = pull[label] - price * degrees[node] * volumes[label]
                if gain > most:
                    best, most = label, gain
                pull[label] = 0
            labels[node], is_due[node] = best, False
            volumes[best] += degrees[node]
            if best != own:
                for other in columns[starts[node] : starts[node + 1]]:
                    is_due[other] |= labels[other] != best
