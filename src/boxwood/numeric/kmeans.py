"""Spherical k-means. scikit-learn's is slow to import, and its result depends on the number of threads."""

import numpy as np

from boxwood.arrays import Floats, Ints, unit
from boxwood.numeric.sparse import one_hot, transposed_product
from boxwood.parallel import each


def kmeans(
    vectors: Floats, count: int, rng: np.random.Generator, rounds: int = 10, weights: Floats | None = None
) -> tuple[Ints, Floats]:
    """Each unit vector's cluster, and the centres. A cluster may end up empty."""
    centres = _spread_out(vectors[rng.permutation(len(vectors))[: max(20 * count, 2000)]], count, rng)
    return refined(vectors, centres, rounds, weights)


def refined(
    vectors: Floats, centres: Floats, rounds: int, weights: Floats | None = None
) -> tuple[Ints, Floats]:
    """Lloyd's algorithm, from these centres."""
    weighted = vectors if weights is None else vectors * weights[:, None]
    for _ in range(rounds):
        labels = _nearest(vectors, centres)
        centres = unit(transposed_product(one_hot(labels, len(centres)), weighted))
    return labels, centres


def _nearest(vectors: Floats, centres: Floats) -> Ints:
    return np.concatenate(each(lambda rows: (vectors[rows] @ centres.T).argmax(axis=1), len(vectors), 2048))


def _spread_out(vectors: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: each centre is the best of a few, drawn far from those so far."""
    chosen, distance = list[int](), np.full(len(vectors), 2, np.float32)
    while len(chosen) < count and distance.max() > 1e-5:
        odds = np.cumsum(distance, dtype=np.float64)
        drawn = np.searchsorted(odds, rng.random(4) * odds[-1])
        distances = np.clip(1 - vectors[drawn] @ vectors.T, 0, distance)
        best = distances.sum(axis=1).argmin()
        chosen.append(drawn[best])
        distance = distances[best]
    return vectors[chosen]
