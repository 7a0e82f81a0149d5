"""Affinity propagation (Frey and Dueck, 2007), which can also aim at a number of clusters."""

import warnings

import numpy as np

from boxwood.arrays import Floats, Ints

BISECTIONS = 16


def affinity_propagation(similarity: Floats, count: int | None = None) -> Ints:
    """Each item's cluster, where `similarity[i, j]` says how well `j` would stand for `i`.

    The preference is the median similarity or, given a `count`, is found by bisection. Where none gives
    that many clusters exactly, the largest of the next number up are kept.
    """
    if count is None:
        exemplars = _exemplars(similarity, float(np.median(similarity)))
    else:
        exemplars = np.arange(len(similarity))
        low, high = similarity.min() - len(similarity) * np.ptp(similarity), similarity.max()
        for _ in range(BISECTIONS):
            if len(exemplars) == count:
                break
            found = _exemplars(similarity, preference := (low + high) / 2)
            if len(found) < count:
                low = preference
            else:
                high, exemplars = preference, min(found, exemplars, key=len)
        sizes = np.bincount(_nearest(similarity, exemplars))
        exemplars = exemplars[np.argsort(-sizes, kind="stable")[:count]]
    return _nearest(similarity, exemplars)


def _exemplars(similarity: Floats, preference: float) -> Ints:
    """At least one. Messages that have not settled still name usable exemplars, so that is no cause to warn."""
    from sklearn import cluster

    with warnings.catch_warnings(action="ignore"):
        found, _ = cluster.affinity_propagation(similarity, preference=preference, random_state=0)
    return np.asarray(found) if len(found) else similarity.sum(axis=0).argmax(keepdims=True)


def _nearest(similarity: Floats, exemplars: Ints) -> Ints:
    clusters = similarity[:, exemplars].argmax(axis=1)
    clusters[exemplars] = np.arange(len(exemplars))
    return clusters
