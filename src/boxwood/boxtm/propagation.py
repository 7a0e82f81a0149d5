"""Affinity propagation (Frey and Dueck, 2007). scikit-learn's is slow to import, and cannot aim at a count."""

import numpy as np

from boxwood.arrays import Floats, Ints

DAMPING = 0.7
ROUNDS = 80


def affinity_propagation(similarity: Floats, count: int | None = None) -> Ints:
    """Each item's cluster, where `similarity[i, j]` says how well `j` would stand for `i`.

    The preference is the median similarity, or else is searched for so as to give `count` clusters.
    """
    if count is None:
        evidence = _evidence(similarity, float(np.median(similarity)))
        count = max(int(np.sum(evidence > 0)), 1)
    else:
        low, high = similarity.min() - len(similarity) * np.ptp(similarity), similarity.max()
        for _ in range(16):
            evidence = _evidence(similarity, preference := (low + high) / 2)
            if (found := np.sum(evidence > 0)) == count:
                break
            low, high = (low, preference) if found > count else (preference, high)
    exemplars = np.argsort(-evidence, kind="stable")[:count]
    clusters = similarity[:, exemplars].argmax(axis=1)
    clusters[exemplars] = np.arange(count)
    return clusters


def _evidence(similarity: Floats, preference: float) -> Floats:
    """For each item, a number that is positive if it should be an exemplar."""
    similarity, items = similarity.copy(), np.arange(len(similarity))
    similarity[items, items] = preference
    responsibility, availability = np.zeros_like(similarity), np.zeros_like(similarity)
    for _ in range(ROUNDS):
        offers = availability + similarity
        best = offers.argmax(axis=1)
        fresh = similarity - offers[items, best, None]
        offers[items, best] = -np.inf
        fresh[items, best] = similarity[items, best] - offers.max(axis=1)
        responsibility += (1 - DAMPING) * (fresh - responsibility)

        support = np.maximum(responsibility, 0)
        support[items, items] = responsibility[items, items]
        from_others = support.sum(axis=0) - support
        fresh = np.minimum(from_others, 0)
        fresh[items, items] = from_others[items, items]
        availability += (1 - DAMPING) * (fresh - availability)
    return (availability + responsibility)[items, items]
