"""Recursive topic clustering (section 4.2): the boxes of one level give those of the next."""

import warnings
from math import ceil

import numpy as np

from boxwood.arrays import Bools, Floats, Ints, top
from boxwood.boxtm.boxes import log_containment, log_volume
from boxwood.boxtm.constraints import KEYWORDS
from boxwood.boxtm.settings import MAX_LEVELS, SMALL_LEVEL, Settings

NARROWEST = 0.39
"""At a fixed depth, a level has at least this share of the topics below it, as the authors' trees roughly do.

Early in a short run the boxes are still alike, and affinity propagation alone would leave two or three.
"""
BISECTIONS = 7


def build_levels(leaves: Floats, words: Floats, settings: Settings) -> list[Floats]:
    """The boxes of every level, from the leaves up. Affinity propagation chooses the sizes that `levels` does not."""
    levels, depth = [leaves], len(settings.levels) if settings.levels else settings.depth
    while len(levels) < (depth or MAX_LEVELS) and (size := levels[-1].shape[2]) > (
        2 if depth else SMALL_LEVEL
    ):
        wide = widened(levels[-1], words, log_containment(levels[-1], words)[0])
        if settings.levels:
            clusters = clusters_of(wide, settings.levels[-1 - len(levels)])
        else:
            clusters = clusters_of(wide, None)
            fewest = max(ceil(NARROWEST * size), depth - len(levels) + 1) if depth else 2
            if not fewest <= clusters.max() + 1 < size:
                clusters = clusters_of(wide, min(fewest, size - 1))
        levels.append(soft_union(wide, clusters))
    return levels


def variation(values: Floats, axis: int) -> Floats:
    """The coefficient of variation."""
    return values.std(axis=axis) / (np.abs(values.mean(axis=axis)) + 1e-30)


def widened(topics: Floats, words: Floats, relevance: Floats) -> Floats:
    """Equation (10): each topic's union with its top words, but for the broadest, which would swallow it."""
    volume, _ = log_volume(words)
    keywords = top(relevance, KEYWORDS)
    narrow = volume[keywords] < volume.max() - np.log(10)
    boxes = np.where(narrow, words[..., keywords], topics[..., None])
    return np.stack(
        [np.minimum(topics[0], boxes[0].min(axis=2)), np.maximum(topics[1], boxes[1].max(axis=2))]
    )


def clusters_of(topics: Floats, count: int | None) -> Ints:
    """Equation (11), transposed and sharpened as in the authors' program, and affinity propagation on it."""
    affinity = log_containment(topics, topics)[0].astype(np.float64)
    np.fill_diagonal(affinity, 0)
    similarity = np.exp(affinity * variation(affinity, axis=1)[:, None])
    np.fill_diagonal(similarity, 0)
    return affinity_propagation(similarity, count)


def soft_union(topics: Floats, clusters: Ints) -> Floats:
    """Equation (12): a box for each cluster, the mean of its members'."""
    members = np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
    return topics @ (members / members.sum(axis=0))


def parents_of(children: Floats, parents: Floats) -> Ints:
    """Equation (13)."""
    return log_containment(children, parents)[0].argmax(axis=1)


def decided(leaves: Floats, parents: Floats) -> Bools:
    """Which leaves prefer some parents to others. The authors' program prunes the rest."""
    preference = variation(log_containment(leaves, parents)[0], axis=1)
    return preference >= preference.max() / 4


def affinity_propagation(similarity: Floats, count: int | None = None) -> Ints:
    """Each item's cluster (Frey and Dueck, 2007), where `similarity[i, j]` says how well `j` stands for `i`.

    The preference is the median similarity. Given a `count`, it is the lowest quantile that gives that many
    clusters or more, and the largest of those are kept.
    """
    if count is None:
        return _nearest(similarity, _exemplars(similarity, 0.5))
    exemplars: Ints = np.arange(len(similarity))
    low, high = 0.0, 1.0
    for _ in range(BISECTIONS):
        if len(exemplars) == count:
            break
        found = _exemplars(similarity, middle := (low + high) / 2)
        if len(found) < count:
            low = middle
        else:
            high, exemplars = middle, min(found, exemplars, key=len)
    sizes = np.bincount(_nearest(similarity, exemplars))
    return _nearest(similarity, exemplars[np.argsort(-sizes, kind="stable")[:count]])


def _exemplars(similarity: Floats, quantile: float) -> Ints:
    """At least one. Messages that have not settled still name usable exemplars, so that is no cause to warn."""
    from sklearn import cluster

    preference = np.quantile(similarity, quantile)
    with warnings.catch_warnings(action="ignore"):
        found, _ = cluster.affinity_propagation(similarity, preference=preference, random_state=0)
    return np.asarray(found) if len(found) else similarity.sum(axis=0).argmax(keepdims=True)


def _nearest(similarity: Floats, exemplars: Ints) -> Ints:
    clusters = similarity[:, exemplars].argmax(axis=1)
    clusters[exemplars] = np.arange(len(exemplars))
    return clusters
