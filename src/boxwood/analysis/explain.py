"""The terms that decided a document's topic."""

from itertools import pairwise

import numpy as np
import polars as pl

from boxwood.arrays import Floats, Ints
from boxwood.model import UNFILED, Features, Model
from boxwood.model.features import tf_idf

N_TERMS = 5
LEAST_SHARE = 0.1
"""A term that counts for less than this share of the strongest decided nothing."""


class Explainer:
    """Splits a topic's lead over the average output among a document's terms."""

    def __init__(self, model: Model) -> None:
        vocabulary = model.tokenizer.vocabulary
        self.scorer, self.names, self.parts = model.scorer, vocabulary.terms, vocabulary.parts
        # An embedding cannot be split among terms, so those that go with the topic stand in for it.
        self.direct = _centred(
            model.tally.log_lifts(background=0.5)
            if self.scorer.space.centre is not None
            else self.scorer.weights
        )
        self.projected = None
        if self.scorer.space.projection is not None and self.scorer.space.centre is None:
            self.projected = self.scorer.space.projection @ _centred(self.scorer.vector_weights)

    def terms(self, features: Features, ids: Ints) -> list[list[int]]:
        """For each document the ids of the terms that speak for the topic beside it, strongest first."""
        is_own = self.scorer.targets == ids[:, None]
        outputs = np.where(is_own, self.scorer.scores(features), -np.inf).argmax(axis=1)
        weighted = tf_idf(features.counts, self.scorer.idf)
        rows = np.repeat(np.arange(len(features)), np.diff(weighted.indptr))
        cells = (weighted.indices, outputs[rows])
        pulls = self.direct[cells]
        if self.projected is not None:
            lengths = np.linalg.norm(weighted @ self.scorer.space.projection, axis=1)
            pulls = pulls + self.projected[cells] / np.maximum(lengths, 1e-12)[rows]
        pulls = pulls * weighted.data * (is_own.any(axis=1) & (ids != UNFILED))[rows]
        strongest = np.zeros(len(features))
        np.maximum.at(strongest, rows, pulls.astype(float))
        strong = np.flatnonzero(pulls > LEAST_SHARE * strongest[rows])
        strong = strong[np.lexsort((-pulls[strong], rows[strong]))]
        terms = weighted.indices[strong].tolist()
        bounds = np.searchsorted(rows[strong], np.arange(len(ids) + 1))
        return [self._joined(terms[start:stop][: 3 * N_TERMS]) for start, stop in pairwise(bounds.tolist())]

    def column(self, features: Features, ids: Ints) -> pl.Series:
        """Each document's deciding terms, as one cell."""
        cells = [", ".join(self.names[term] for term in terms) or None for terms in self.terms(features, ids)]
        return pl.Series("deciding_terms", cells, pl.String)

    def _joined(self, terms: list[int]) -> list[int]:
        """The first few terms that share no word, with a phrase in place of its words."""
        phrases = {word: term for term in terms[::-1] for word in self.parts[term] if word != term}
        chosen, words = [], set[int]()
        for term in map(phrases.get, terms, terms, strict=True):
            if words.isdisjoint(self.parts[term]):
                chosen.append(term)
                words.update(self.parts[term])
        return chosen[:N_TERMS]


def _centred(weights: Floats) -> Floats:
    return weights - weights.mean(axis=1, keepdims=True)
