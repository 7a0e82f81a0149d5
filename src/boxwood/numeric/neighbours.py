"""Each unit vector's nearest neighbours, in time that grows with their number and not with its square."""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints, unit
from boxwood.numeric.jit import kernel
from boxwood.numeric.kmeans import kmeans
from boxwood.parallel import imap

DIMENSIONS = 128
"""Neighbours are sought along at most this many principal axes."""
CELL = 200
"""The vectors are cut into cells of about this many."""
CANDIDATES = 3000
"""The members of a cell are compared with those of the nearest cells, until there are this many."""


def reduced(vectors: Floats) -> Floats:
    """Each vector's direction from their mean, along at most `DIMENSIONS` principal axes."""
    vectors = vectors - vectors.mean(axis=0)
    if vectors.shape[1] > DIMENSIONS:
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    return unit(vectors)


def neighbours(vectors: Floats, count: int, rng: np.random.Generator) -> Ints:
    """For each vector, about the `count` nearest of the others, nearest first."""
    count = min(count, len(vectors) - 1)
    cells, centres = kmeans(vectors, 1 + len(vectors) // CELL, rng, rounds=3)
    sizes = np.bincount(cells, minlength=len(centres))
    members = np.split(np.argsort(cells, kind="stable").astype(np.int32), np.cumsum(sizes)[:-1])
    found = np.zeros((len(vectors), count), np.int32)

    def search(cell: int) -> None:
        closeness = centres @ centres[cell]
        closeness[cell] = np.inf
        nearest = np.argsort(-closeness, kind="stable")
        nearest = nearest[: 1 + np.searchsorted(np.cumsum(sizes[nearest]), CANDIDATES)]
        # A cell of vectors that are all alike can be huge, and any of its members will do as a neighbour.
        candidates = np.concatenate([members[other] for other in nearest])[: 2 * CANDIDATES]
        pool = vectors[candidates].T
        for rows in np.array_split(members[cell], 1 + sizes[cell] // 1024):
            _keep_best(vectors[rows] @ pool, rows, candidates, found)

    list(imap(search, np.flatnonzero(sizes).tolist()))
    return found


def graph(nearest: Ints) -> csr_array:
    """The symmetric graph of neighbours, in which the neighbour of rank `r` adds `1 / √r` to a link."""
    n, count = nearest.shape
    starts = np.arange(n + 1, dtype=np.int32) * count
    weights = np.tile(np.arange(1, count + 1, dtype=np.float32) ** -0.5, n)
    directed = csr_array((weights, nearest.ravel(), starts), shape=(n, n))
    return (directed + directed.T).tocsr()


@kernel
def _keep_best(similarity: Floats, rows: Ints, candidates: Ints, found: Ints) -> None:
    count = found.shape[1]
    best = np.empty(count, np.float32)
    for i in range(len(rows)):
        kept, scores, worst = found[rows[i]], similarity[i], np.float32(-9)
        for at in range(count):
            best[at] = worst
        for j in range(len(scores)):
            if scores[j] > worst and candidates[j] != rows[i]:
                at = count - 1
                while at > 0 and best[at - 1] < scores[j]:
                    best[at], kept[at] = best[at - 1], kept[at - 1]
                    at -= 1
                best[at], kept[at] = scores[j], candidates[j]
                worst = best[count - 1]
