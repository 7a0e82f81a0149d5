"""The default recipe's leaves: a clustering of the documents, which the learner's EM turns into a classifier."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, diags_array

from boxwood.arrays import Floats, Ints
from boxwood.learning.distillation import LEAST_MARGIN, Estimates
from boxwood.learning.generative import Mixture, tuning_for
from boxwood.model import Inputs, Scorer, Space
from boxwood.numeric.clustering import cluster
from boxwood.numeric.sparse import one_hot

ROUNDS = 2
CERTAINTY = 32
"""Scores that are multiplied by this give probabilities near 0 and 1."""
LARGE, MERGED, SIZE_EXPONENT = 150, 0.15, 0.7
"""k-means cuts a large topic in pieces. So where clusters hold so many documents on average, this share of them are
merged: those with the most links between them, over this power of each one's size."""
REPEATED, FEWEST_COPIES = 0.3, 20
"""A text has a leaf of its own if its copies would fill this share of a mean leaf, and are at least so many."""


def repeated_texts(copies: Ints, leaves: int) -> Ints:
    """The texts that would take over any leaf that they shared, commonest first."""
    found = np.flatnonzero(copies >= max(FEWEST_COPIES, REPEATED * copies.sum() / leaves))
    return found[np.argsort(-copies[found], kind="stable")]


def find_leaves(
    inputs: Inputs, space: Space, count: int, alone: Ints, merge: bool, rng: np.random.Generator
) -> Ints:
    """Each document's leaf: one of at most `count`, or one of its own for the documents `alone`."""
    labels, rest = np.zeros(len(inputs), int), np.setdiff1d(np.arange(len(inputs)), alone)
    if len(rest) > 1 and count > 1:
        labels[rest] = _clustered(Mixture(inputs[rest], tuning_for(space)), count, merge, rng)
    labels[alone] = count + np.arange(len(alone))
    return np.unique(labels, return_inverse=True)[1]


def _clustered(mixture: Mixture, count: int, merge: bool, rng: np.random.Generator) -> Ints:
    """In the E-step a document takes its neighbours' beliefs, as its own terms would only confirm where it is."""
    clustering = cluster(mixture.inputs.vectors, count, rng)
    labels = clustering.labels
    for _ in range(labels.max() + 1 - round((1 - MERGED * merge) * count)):
        labels = _merged(labels, clustering.walk)
    beliefs = one_hot(labels, labels.max() + 1)
    for _ in range(ROUNDS):
        agreed = (clustering.walk @ mixture.beliefs(mixture.fitted(beliefs))).power(2)
        beliefs = csr_array(diags_array(1 / agreed.sum(axis=1)) @ agreed, dtype=np.float32)
    return beliefs.toarray().argmax(axis=1)


def _merged(labels: Ints, walk: csr_array) -> Ints:
    """The labels with the two most closely linked clusters as one."""
    members = one_hot(labels, labels.max() + 1)
    links, scale = (members.T @ (walk @ members)).toarray(), np.bincount(labels) ** -SIZE_EXPONENT
    kept, gone = divmod(np.triu((links + links.T) * np.outer(scale, scale), 1).argmax(), len(links))
    return np.unique(np.where(labels == gone, kept, labels), return_inverse=True)[1]


def leaf_scorer(inputs: Inputs, space: Space, labels: Ints) -> Scorer:
    """The classifier for these leaves. Its targets are their numbers."""
    mixture, leaves = Mixture(inputs, tuning_for(space)), np.arange(labels.max() + 1)
    coefficients: Floats = mixture.fitted(one_hot(labels, len(leaves)))
    return Scorer(space, leaves, coefficients / np.float32(mixture.tuning.temperature))


def with_margin(scorer: Scorer, estimates: Estimates) -> Scorer:
    """The scorer with its margin. It defines the leaves, so an estimate that changes a text's leaf is wholly wrong."""
    sure = estimates.with_margin(replace(scorer, coefficients=scorer.coefficients * np.float32(CERTAINTY)))
    return replace(
        sure,
        coefficients=scorer.coefficients,
        margin=round(max((sure.margin or 0) / CERTAINTY, LEAST_MARGIN), 3),
    )
