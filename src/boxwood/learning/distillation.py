"""Sparing the encoder: a text's terms estimate its embedding, and only the close calls are encoded."""

from dataclasses import dataclass, replace

import numpy as np

from boxwood.arrays import Floats, Ints, softmax
from boxwood.model import Features, Inputs, Scorer, Space
from boxwood.model.features import tf_idf
from boxwood.model.fingerprints import text_hashes
from boxwood.model.scorer import leads_of
from boxwood.numeric.sparse import product, transposed_product

RIDGE, STEPS = 0.3, 12
HELD_OUT = 2000
"""Texts that choose the margin. A corpus with fewer is quick to encode whole."""
TOLERANCE = 0.007
"""The accuracy that estimates may be expected to cost on new texts. On the training texts they cost none."""
MOST_SPARED = 0.89
"""A model's own probabilities can understate that cost, so the closest calls are encoded whatever they say."""
LEAST_MARGIN = 0.3
"""Even where no estimate goes wrong, a text with one vague word needs the encoder."""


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
class Estimates:
    """The training texts' inputs, as the encoder gives them and as their terms do."""

    hashes: Ints
    exact: Inputs
    estimated: Inputs
    unseen: Inputs
    """Those of the first texts, from an estimator that has not seen them."""

    @classmethod
    def of(cls, features: Features, exact: Inputs, space: Space) -> Estimates | None:
        """`exact` has the inputs of the features, which are all known."""
        if space.estimator is None or features.texts is None or len(features) < HELD_OUT:
            return None
        held = min(HELD_OUT, len(features) // 5)
        without = replace(space, estimator=estimator_for(features[held:], space.idf))
        estimated, unseen = space.estimated(features.counts), without.estimated(features.counts[:held])
        return cls(text_hashes(features.texts), exact, space.inputs(estimated), space.inputs(unseen))

    def with_margin(self, scorer: Scorer) -> Scorer:
        """The scorer with the least margin at which, by its own probabilities, it loses at most `TOLERANCE`."""
        exact, guessed, unseen = (
            inputs.scores(scorer.coefficients) for inputs in (self.exact, self.estimated, self.unseen)
        )
        probabilities, leads = softmax(exact[: len(unseen)]), leads_of(unseen, self.unseen.terms)
        losses = probabilities.max(axis=1) - probabilities[np.arange(len(unseen)), unseen.argmax(axis=1)]
        order = np.argsort(-leads, kind="stable")
        spared = min(
            int(np.searchsorted(losses[order].cumsum(), TOLERANCE * len(order))),
            int(MOST_SPARED * len(order)),
        )
        margin = round(max(float(leads[order[spared]]), LEAST_MARGIN), 3)
        passing = leads_of(guessed, self.estimated.terms) > margin - 0.01
        misleading = passing & (guessed.argmax(axis=1) != exact.argmax(axis=1))
        return replace(scorer, margin=margin, misleading=np.sort(self.hashes[misleading]))
