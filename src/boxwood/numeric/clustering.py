"""The one clustering: a consensus of k-means runs in the diffusion map of the graph of nearest neighbours.

The map (Coifman and Lafon, 2006) draws together what many short paths join, and the consensus (Fred and Jain, 2005)
takes out k-means' luck. So another seed gives much the same clusters.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array, diags_array, eye_array

from boxwood.arrays import Floats, Ints, unit
from boxwood.numeric.kmeans import kmeans, refined
from boxwood.numeric.lsa import lsa
from boxwood.numeric.neighbours import graph, neighbours
from boxwood.numeric.sparse import one_hot, product, transposed_product
from boxwood.parallel import imap

DIMENSIONS = 80
"""Neighbours are sought along this many principal axes, or one for each cluster if that is more."""
NEIGHBOURS = 30
"""For each vector, unless that is more than a quarter of a mean cluster."""
DECAY = 0.2
"""Diffusion lasts until the first axis beyond the number of clusters has shrunk to this share of its length."""
ISLANDS = 0.98
"""If a step leaves that axis this long, the graph has more islands than there are clusters. It cannot say which
belong together, so the vectors themselves are clustered."""
CELLS, RUNS = 600, 30
"""The map is cut into about so many cells, which k-means clusters so many times."""


@dataclass(frozen=True)
class Clustering:
    labels: Ints
    walk: csr_array
    """Vectors × vectors: multiplying by it averages each one's neighbours."""


def cluster(vectors: Floats, count: int, rng: np.random.Generator) -> Clustering:
    """At most `count` clusters, none empty, of two or more vectors."""
    if vectors.shape[1] > 2 * (size := max(DIMENSIONS, count)):
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -size:]
    links = graph(neighbours(unit(vectors), int(np.clip(len(vectors) / count / 4, 1, NEIGHBOURS)), rng))
    links += 2 * eye_array(len(vectors), dtype=np.float32)
    scale = diags_array(links.sum(axis=1) ** -0.5)
    axes, values = lsa(csr_array(scale @ links @ scale), min(count + count // 3 + 1, 256), rng, rounds=6)
    walk, beyond = csr_array(scale @ scale @ links), values[: count + 1][-1]
    if beyond < ISLANDS:
        places = unit(axes * values ** np.float32(np.log(DECAY) / np.log(beyond)))
    else:
        places = unit(product(walk, unit(vectors)))
    labels, _ = refined(places, _consensus(places, count, rng), rounds=4)
    return Clustering(np.unique(labels, return_inverse=True)[1], walk)


def _consensus(places: Floats, count: int, rng: np.random.Generator) -> Floats:
    """The centres of the groups of cells that k-means most often keeps together, on bootstrap samples."""
    cells, centres = refined(places, places[rng.permutation(len(places))[: max(CELLS, 4 * count)]], rounds=3)
    sizes = np.bincount(cells, minlength=len(centres))
    centres, sizes = centres[sizes > 0], sizes[sizes > 0]

    def run(rng: np.random.Generator) -> Ints:
        return kmeans(centres, count, rng, rounds=4, weights=rng.gamma(sizes).astype(np.float32))[0]

    apart = sum(labels[:, None] != labels for labels in imap(run, rng.spawn(RUNS)))
    groups = average_linkage(np.asarray(apart), count)
    return unit(transposed_product(one_hot(groups, groups.max() + 1), centres * sizes[:, None]))


def average_linkage(distances: Floats, count: int) -> Ints:
    """Each row's cluster, from joining the two that are nearest on average until `count` are left."""
    size = len(distances)
    labels = np.arange(size)
    if size > count:
        merges = linkage(distances[np.triu_indices(size, 1)], "average")[: size - count, :2]
        for joined, (left, right) in enumerate(merges, size):
            labels[(labels == left) | (labels == right)] = joined
    return np.unique(labels, return_inverse=True)[1]
