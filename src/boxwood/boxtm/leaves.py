"""The default recipe's leaves: a clustering of the documents, which the learner's EM turns into a classifier."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, diags_array

from boxwood.arrays import Floats, Ints, unit
from boxwood.learning.distillation import LEAST_MARGIN, Estimates
from boxwood.learning.generative import Mixture, tuning_for
from boxwood.learning.training_set import TrainingSet
from boxwood.model import Inputs, Scorer, Space
from boxwood.numeric.clustering import cluster
from boxwood.numeric.sparse import one_hot, transposed_product
from boxwood.text import Tokenizer

ROUNDS = 2
ENCODED, UNENCODED = (44, 1.2), (11, 3)
"""What the learner's spherical Gaussians and its naive Bayes count, with embeddings and without."""
PRIOR_FLOOR = 0.05
"""This share of the mean size is added to each, so that the leaf of one repeated text can keep it."""
REPEATED, FEWEST_COPIES = 0.3, 20
"""A text has a leaf of its own if its copies would fill this share of a mean leaf, and are at least so many."""
REMARKS = {
    "Everything was perfect; Great, I love it; Very good, thank you; Amazing, the best": (
        "amazing awesome best brilliant excellent fantastic good great happy love nice perfect satisfied wonderful"
    ),
    "Terrible, the worst ever; You suck, I hate it; Very bad, useless": (
        "awful bad disappointed hate horrible poor rubbish suck terrible useless worst"
    ),
    "Nothing could be improved; No, nothing to add": "nothing",
}
"""Kinds of remark that have no subject: examples for an encoder, in whatever language it reads, and English words."""
REMARK_COSINE, REMARK_TERMS = 0.45, 0.85
"""A leaf is of such a kind if it is this near to an example, or has this much of its TF-IDF's length in those words."""


def _mixture(inputs: Inputs, space: Space) -> Mixture:
    vectors, terms = UNENCODED if space.centre is None else ENCODED
    return Mixture(inputs, replace(tuning_for(space), vectors=vectors, terms=terms, shrinkage=1, telling=0))


def _fitted(mixture: Mixture, beliefs: csr_array) -> Floats:
    """The M-step, with each leaf's size as its prior."""
    coefficients, sizes = mixture.fitted(beliefs), beliefs.sum(axis=0)
    coefficients[-1] += np.log(sizes / sizes.mean() + PRIOR_FLOOR)
    return coefficients


def repeated_texts(copies: Ints, leaves: int) -> Ints:
    """The texts that would take over any leaf that they shared, commonest first."""
    found = np.flatnonzero(copies >= max(FEWEST_COPIES, REPEATED * copies.sum() / leaves))
    return found[np.argsort(-copies[found], kind="stable")]


def find_leaves(
    inputs: Inputs, space: Space, count: int, alone: Ints, rng: np.random.Generator, spare: int = 0
) -> Ints:
    """Each document's leaf: one of at most `count`, or one of its own for the documents `alone`."""
    labels, rest = np.zeros(len(inputs), int), np.setdiff1d(np.arange(len(inputs)), alone)
    if len(rest) > 1 and count > 1:
        labels[rest] = _clustered(_mixture(inputs[rest], space), count, rng, spare)
    labels[alone] = count + np.arange(len(alone))
    return np.unique(labels, return_inverse=True)[1]


def _clustered(mixture: Mixture, count: int, rng: np.random.Generator, spare: int) -> Ints:
    """Clusters, and some rounds of EM.

    In its E-step a document takes its neighbours' beliefs, as its own terms would only confirm where it is.
    """
    clustering = cluster(mixture.inputs.vectors, count, rng, spare)
    beliefs = one_hot(clustering.labels, clustering.labels.max() + 1)
    for _ in range(ROUNDS):
        beliefs = mixture.beliefs(_fitted(mixture, beliefs))
        agreed = (beliefs + clustering.links @ beliefs).power(2)
        beliefs = csr_array(diags_array(1 / agreed.sum(axis=1)) @ agreed, dtype=np.float32)
    return (mixture.inputs @ _fitted(mixture, beliefs)).argmax(axis=1)


def gathered(labels: Ints, inputs: Inputs, data: TrainingSet, tokenizer: Tokenizer) -> Ints:
    """The labels with one leaf for each kind of `REMARKS`, in place of all those of that kind."""
    members = one_hot(labels, labels.max() + 1)
    vectors, terms = (
        unit(transposed_product(members, inputs.vectors)),
        unit((members.T @ inputs.terms).toarray()),
    )
    by_meaning = [(data.meanings(examples.split("; ")) @ vectors.T).max(axis=0) for examples in REMARKS]
    by_terms = [
        np.linalg.norm(terms[:, list(set(tokenizer.lookup(words)))], axis=1) for words in REMARKS.values()
    ]
    nearness = np.maximum(np.divide(by_meaning, REMARK_COSINE), np.divide(by_terms, REMARK_TERMS))
    leaves = np.where(nearness.max(axis=0) > 1, -1 - nearness.argmax(axis=0), np.arange(len(terms)))
    return np.unique(leaves[labels], return_inverse=True)[1] if len(set(leaves)) > 1 else labels


def leaf_scorer(inputs: Inputs, space: Space, labels: Ints) -> Scorer:
    """The classifier for these leaves. Its targets are their numbers."""
    mixture, leaves = _mixture(inputs, space), np.arange(labels.max() + 1)
    coefficients = _fitted(mixture, one_hot(labels, len(leaves)))
    return Scorer(space, leaves, coefficients / np.float32(mixture.tuning.temperature))


def with_margin(scorer: Scorer, estimates: Estimates) -> Scorer:
    """The scorer with twice the margin at which estimates seldom change a text's leaf.

    It defines the leaves, so every change is an error, however close the call. Hence its odds are made near certain.
    """
    sure = estimates.with_margin(replace(scorer, coefficients=32 * scorer.coefficients))
    margin = 2 * max((sure.margin or 0) / 32, LEAST_MARGIN)
    return replace(sure, coefficients=scorer.coefficients, margin=round(margin, 3))
