"""How well phrases fit a topic's texts: by their nearness in meaning and terms, and as a search for those texts."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.model.features import Features, Inputs
from boxwood.model.model import Model

ENCODED, UNENCODED = (0.3, 1.0), (2.0, 0.4)
"""What the cosines of TF-IDF and of vectors count, with an encoder to read the phrases and without."""
RIVAL = 0.3
"""What a phrase loses by its nearness to the nearest other leaf."""
JUDGED = 1000


@dataclass(frozen=True)
class Fit:
    """Some phrases against some of one topic's texts."""

    weights: Floats
    """The share of the topic that each text stands for."""
    near: Floats
    holds: Bools
    """Phrases × texts, as is `near`: whether the text has all of the phrase's terms."""
    rival: Floats
    strays: Floats
    """For each phrase, the texts elsewhere that hold it, over the topic's size."""

    def nearness(self, chosen: list[int]) -> float:
        """The mean nearness of a text to the nearest of these phrases, less their nearness to rivals."""
        return float(self.near[chosen].max(axis=0) @ self.weights - RIVAL * self.rival[chosen].mean())

    def f1(self, chosen: list[int]) -> float:
        """How well a search for any of these phrases finds the topic's texts."""
        recall = self.holds[chosen].any(axis=0) @ self.weights
        return float(2 * recall / (1 + recall + self.strays[chosen].sum()))


class Evidence:
    """Some texts of each leaf, given as their features and the scorer's output for each."""

    def __init__(self, model: Model, features: Features, leaves: Ints) -> None:
        inputs, sizes = model.scorer.space.inputs(features), model.tally.documents
        shares = (1 / np.bincount(leaves)[leaves]).astype(np.float32)
        averaging = csr_array((shares, (leaves, np.arange(len(leaves)))), (len(sizes), len(leaves)))
        self._leaves, self._weights = leaves, shares * (sizes[leaves] + 1)
        self._texts = Inputs(inputs.terms, inputs.vectors - inputs.vectors.mean(axis=0))
        self._means = Inputs(averaging @ inputs.terms, averaging @ self._texts.vectors)
        self._holders = csr_array((inputs.terms > 0).T, dtype=np.float32)
        by_terms, by_vectors = ENCODED if model.encoder else UNENCODED
        self._term_scale = by_terms / np.sqrt(self._means.terms.power(2).sum(axis=1) + 1e-12)
        self._vector_scale = by_vectors / np.sqrt((self._means.vectors**2).sum(axis=1) + 1e-12)

    def fit(self, phrases: Inputs, own: Bools) -> Fit:
        """The fit of the phrases to the topic that has the leaves `own`."""
        inside, terms = own[self._leaves], (phrases.terms > 0).astype(np.float32)
        rows = np.flatnonzero(inside)[:JUDGED]
        holds = (terms @ self._holders).toarray() >= terms.sum(axis=1)[:, None]
        return Fit(
            self._weights[rows] / self._weights[rows].sum(),
            self._nearness(phrases, self._texts[rows], self._leaves[rows]),
            holds[:, rows],
            self._nearness(phrases, self._means, slice(None))[:, ~own].max(axis=1, initial=0),
            holds @ (self._weights * ~inside) / self._weights[inside].sum(),
        )

    def _nearness(self, phrases: Inputs, texts: Inputs, leaves: Ints | slice) -> Floats:
        """Phrases × texts, on such a scale that the mean over a leaf's texts is the weighted cosine to their mean."""
        by_terms = (texts.terms @ phrases.terms.T).T.toarray(order="C") * self._term_scale[leaves]
        return by_terms + unit(phrases.vectors) @ texts.vectors.T * self._vector_scale[leaves]
