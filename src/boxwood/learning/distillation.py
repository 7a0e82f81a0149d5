"""Sparing the encoder: a text's terms estimate its embedding, and only the close calls are encoded."""

from dataclasses import dataclass, replace

import numpy as np

from boxwood.arrays import Floats, softmax
from boxwood.model import Features, Scorer, Space
from boxwood.model.features import tf_idf
from boxwood.numeric.sparse import product, transposed_product

RIDGE, STEPS = 0.3, 12
HELD_OUT = 2000
"""Texts that choose the margin. A corpus with fewer is quick to encode whole."""
TOLERANCE = 0.004
"""The accuracy that estimates may be expected to cost."""


def estimator_for(features: Features, idf: Floats) -> Floats:
    """The `Q` that minimises `|XQ - E|² + RIDGE·|Q|²` for TF-IDF `X` and embeddings `E`, by conjugate gradients."""
    terms = tf_idf(features.counts, idf)
    diagonal = (terms.power(2).sum(axis=0)[:, None] + RIDGE).astype(np.float32)
    residual = transposed_product(terms, np.asarray(features.embeddings))
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = np.vdot(residual, direction)
    for _ in range(STEPS):
        image = transposed_product(terms, product(terms, direction)) + np.float32(RIDGE) * direction
        step = size / max(np.vdot(direction, image), np.float32(1e-20))
        solution, residual = solution + step * direction, residual - step * image
        scaled = residual / diagonal
        size, last = np.vdot(residual, scaled), size
        direction = scaled + size / max(last, np.float32(1e-20)) * direction
    return solution


@dataclass(frozen=True)
class HeldOut:
    """Some texts, encoded, and as an estimator that has not seen them gives them."""

    exact: Features
    estimated: Features

    @classmethod
    def of(cls, features: Features, space: Space) -> "HeldOut | None":
        if space.estimator is None or (rows := np.flatnonzero(features.known)).size < HELD_OUT:
            return None
        held, rest = np.split(rows, [min(HELD_OUT, len(rows) // 5)])
        without = replace(space, estimator=estimator_for(features[rest], space.idf))
        return cls(features[held], without.estimated(features.counts[held]))

    def with_margin(self, scorer: Scorer) -> Scorer:
        """The scorer with the least margin at which, by its own probabilities, it loses at most `TOLERANCE`."""
        probabilities, guesses = (
            softmax(scorer.scores(self.exact)),
            scorer.scores(self.estimated).argmax(axis=1),
        )
        losses = probabilities.max(axis=1) - probabilities[np.arange(len(guesses)), guesses]
        leads = scorer.leads(self.estimated)
        order = np.argsort(-leads, kind="stable")
        spared = np.searchsorted(losses[order].cumsum(), TOLERANCE * len(order))
        # Even where no estimate goes wrong here, a text with one vague word needs the encoder.
        return replace(scorer, margin=round(max(float(leads[order[min(spared, len(order) - 1)]]), 0.5), 3))
