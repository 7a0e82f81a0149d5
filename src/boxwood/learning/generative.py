"""The two steps of EM for a mixture of topics, in which a text has a Gaussian vector and multinomial terms.

The M-step is shrunk linear discriminant analysis and naive Bayes, so its scores are linear in the `Inputs`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from boxwood.arrays import Floats
from boxwood.model import Inputs, Space
from boxwood.numeric.sparse import product, transposed_product
from boxwood.parallel import each

BLOCK = 2048
LEAST_LOG_ODDS = -3.5
"""A belief this far below a document's strongest is dropped, which keeps the beliefs sparse."""
PSEUDO_COUNT, BACKGROUND = 0.01, 0.6
"""Naive Bayes adds the corpus's terms to a topic's: so much for each term, and this share of its own."""


@dataclass(frozen=True)
class Tuning:
    """What each kind of evidence counts, in log odds. That depends on whether the vectors are an encoder's."""

    company: float
    """The texts that use a name, beside the name's encoded meaning."""
    start: float
    """The cosine to the name, before anything else is known."""
    name: float
    """That cosine from then on."""
    mention: float
    """Using the name."""
    shrinkage: float
    """The share of the covariance that is a sphere's."""
    early_vectors: float
    vectors: float
    """The Gaussians alone, and then beside the terms."""
    terms: float
    telling: float
    """A term's weights are scaled by this power of its highest, so that many vague terms do not outvote a few clear."""
    temperature: float
    """The kinds of evidence overlap, so scores are divided by this for their softmax to be near the accuracy."""
    usual_spread: float
    """Misread names make the topics' log sizes vary by more than this. The temperature then rises in proportion."""


ENCODED = Tuning(
    company=0.45,
    start=34,
    name=11,
    mention=0,
    shrinkage=1,
    early_vectors=23,
    vectors=44,
    terms=2.4,
    telling=0,
    temperature=5,
    usual_spread=0.42,
)
UNENCODED = Tuning(
    company=0.6,
    start=30,
    name=3,
    mention=8,
    shrinkage=0.15,
    early_vectors=90,
    vectors=11,
    terms=1.7,
    telling=0.85,
    temperature=2.4,
    usual_spread=0.25,
)


def tuning_for(space: Space) -> Tuning:
    return UNENCODED if space.centre is None else ENCODED


def class_means(vectors: Floats, shares: csr_array, prior: float = 1e-9) -> Floats:
    """For each column of shares, the mean of the vectors that it weighs, less the mean of all."""
    totals = shares.sum(axis=0)[:, None]
    return (transposed_product(shares, vectors) - totals * vectors.mean(axis=0)) / (
        totals + np.float32(prior)
    )


@dataclass(frozen=True)
class Mixture:
    inputs: Inputs
    tuning: Tuning

    def scored(self, coefficients: Floats, use: Callable[[slice, Floats], csr_array | Floats]) -> list:
        """What `use` makes of each block of rows and their scores. A wide tree's would not all fit at once."""
        weights, slopes, bias = np.split(coefficients.astype(np.float32), [self.inputs.terms.shape[1], -1])

        def score(rows: slice) -> csr_array | Floats:
            scores = self.inputs.vectors[rows] @ slopes + bias
            return use(rows, scores + product(self._blocks[rows.start // BLOCK], weights))

        return each(score, len(self.inputs), BLOCK)

    def beliefs(self, coefficients: Floats, offsets: Callable[[slice], Floats] | None = None) -> csr_array:
        """The E-step. Documents × topics: the softmax of the scores, plus any offsets of those rows."""

        def believe(rows: slice, scores: Floats) -> csr_array:
            if offsets:
                scores += offsets(rows)
            scores -= scores.max(axis=1, keepdims=True)
            row, column = (part.astype(np.int32) for part in np.nonzero(scores > LEAST_LOG_ODDS))
            odds = np.exp(scores[row, column])
            odds /= np.bincount(row, odds)[row]
            return csr_array((odds, (row, column)), scores.shape)

        return vstack(self.scored(coefficients, believe), format="csr")

    def fitted(self, beliefs: csr_array, shares: csr_array | None = None, with_terms: bool = True) -> Floats:
        """The M-step: each topic's log likelihood as coefficients, fitted to its `shares` or else its beliefs."""
        shares, tuning, vectors = beliefs if shares is None else shares, self.tuning, self.inputs.vectors
        means = slopes = class_means(vectors, shares).T
        if tuning.shrinkage < 1 and vectors.size:
            between = class_means(vectors, beliefs)
            within = self._covariance - (between.T * beliefs.sum(axis=0) / len(vectors)) @ between
            within *= (1 - tuning.shrinkage) / (np.trace(within) / len(within) + 1e-6)
            slopes = np.linalg.solve(within + tuning.shrinkage * np.eye(len(within)), means)
        slopes = slopes * (tuning.vectors if with_terms else tuning.early_vectors)
        bias = -((means / 2 + self.mean[:, None]) * slopes).sum(axis=0)
        weights = (
            self._naive_bayes(shares) if with_terms else np.zeros((self.inputs.terms.shape[1], len(bias)))
        )
        return np.vstack([weights, slopes, bias], dtype=np.float32)

    def _naive_bayes(self, shares: csr_array) -> Floats:
        """Terms × topics: the log of how much commoner a term is in the topic than in the corpus."""
        counts = (csr_array(shares.T) @ self.inputs.terms).T.toarray(order="C")
        totals = counts.sum(axis=0)
        added = PSEUDO_COUNT * len(counts) + BACKGROUND * totals
        lifts = np.log((counts / self._background + added) / (totals + added))
        return (
            lifts
            * self.tuning.terms
            * (lifts.max(axis=1, keepdims=True).clip(0.05) / 1.5) ** self.tuning.telling
        )

    @cached_property
    def mean(self) -> Floats:
        return self.inputs.vectors.mean(axis=0)

    @cached_property
    def _covariance(self) -> Floats:
        vectors = self.inputs.vectors
        products = each(lambda rows: vectors[rows].T @ vectors[rows], len(vectors), BLOCK)
        return np.sum(products, axis=0, dtype=float) / len(vectors) - np.outer(self.mean, self.mean)

    @cached_property
    def _background(self) -> Floats:
        mass = self.inputs.terms.sum(axis=0)[:, None] + np.float32(1e-6)
        return mass / mass.sum()

    @cached_property
    def _blocks(self) -> list[csr_array]:
        return each(lambda rows: self.inputs.terms[rows], len(self.inputs), BLOCK)
