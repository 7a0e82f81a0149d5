"""Label propagation (Zhou et al., 2004), distilled into the linear scorer.

Neighbours mostly share a topic, so a text's probabilities are averaged over the graph of nearest neighbours.
The scorer is then corrected towards those averages, and needs no graph to file a text.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from boxwood.arrays import Floats, softmax
from boxwood.learning.logistic import Prior, SoftTargets, correction
from boxwood.model import Inputs
from boxwood.numeric.neighbours import graph, neighbours, reduced
from boxwood.numeric.sparse import product

MOST_TEXTS, MOST_FITTED = 20_000, 3000
"""The graph has so many texts, and the scorer is fitted to the so many least certain."""
MOST_SCORES = 250_000
"""A wide tree is fitted to fewer texts, so that learning again stays quick."""
NEIGHBOURS = 10
NEIGHBOURS_SHARE, STEPS = 0.7, 2
SHARPNESS = 1.3
"""Averaging flattens the probabilities, and this power restores their calibration."""
PRIOR, FITTING_STEPS = Prior(terms=10, vectors=10), 14


class Propagation:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs[:MOST_TEXTS]

    def corrected(self, coefficients: Floats, labelled: int) -> Floats:
        """The coefficients after propagation. It counts for less, the more of the texts are `labelled`."""
        inputs = self._inputs
        share = NEIGHBOURS_SHARE * (1 - labelled / max(len(inputs), 1))
        if share <= 0 or not inputs.vectors.size or len(inputs) < NEIGHBOURS * coefficients.shape[1]:
            return coefficients
        scores = inputs.scores(coefficients.astype(np.float32))
        own = averaged = softmax(scores)
        for _ in range(STEPS):
            averaged = (1 - share) * own + share * product(self._walk, averaged)
        wanted = _with_totals(averaged**SHARPNESS, own.sum(axis=0))
        fitted = min(MOST_FITTED, MOST_SCORES // scores.shape[1])
        rows = np.sort(np.argsort((wanted * own).sum(axis=1), kind="stable")[:fitted])
        targets = SoftTargets(wanted[rows])
        return coefficients + correction(inputs[rows], targets, scores[rows], PRIOR, steps=FITTING_STEPS)

    @cached_property
    def _walk(self) -> csr_array:
        """Texts × texts: multiplying by it averages each one's neighbours."""
        links = graph(neighbours(reduced(self._inputs.vectors), NEIGHBOURS, np.random.default_rng(0)))
        return csr_array(diags_array(1 / links.sum(axis=1)) @ links)


def _with_totals(odds: Floats, totals: Floats) -> Floats:
    """Probabilities that keep each topic's total (Sinkhorn), or the large topics would swallow the small."""
    for _ in range(3):
        odds /= odds.sum(axis=1, keepdims=True)
        odds *= (totals + 1) / (odds.sum(axis=0) + 1)
    return odds / odds.sum(axis=1, keepdims=True)
