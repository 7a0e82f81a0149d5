"""Recursive topic clustering (section 4.2): the boxes of one level give those of the next."""

import numpy as np

from boxwood.arrays import Bools, Floats, Ints, top
from boxwood.boxtm.boxes import log_containment, log_volume
from boxwood.boxtm.constraints import KEYWORDS
from boxwood.boxtm.propagation import affinity_propagation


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
    """Equation (11), sharpened as in the authors' program, and affinity propagation on it."""
    affinity = log_containment(topics, topics)[0].T.astype(np.float64)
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
