"""How well phrases fit a topic's texts: by their nearness in meaning and terms, and as a search for those texts."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.encoders import Encoder
from boxwood.model.features import Features, Inputs
from boxwood.model.model import Model

ENCODED, UNENCODED = (0.3, 1.0), (2.0, 0.4)
"""What the cosines of TF-IDF and of vectors count, with an encoder to read the phrases and without."""
RIVAL = 0.3
"""What a phrase loses by its nearness to the nearest other leaf."""
SYNONYMS = 0.7
"""Two phrases whose embeddings have this cosine say the same."""
EACH = 0.25
"""This share of a set's nearness is the mean of its phrases' own, so that none is there for a few texts."""
OWN_WEIGHT = 0.4
"""The length of the corpus's own vector, beside an embedding that is added to it here."""
JUDGED = 600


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
    synonyms: Bools
    """Phrases × phrases."""

    def nearness(self, sets: Ints) -> Floats:
        """For each row of phrases, the mean nearness of a text to the nearest, less their nearness to rivals."""
        own = EACH * self.near @ self.weights - RIVAL * self.rival
        return (1 - EACH) * self.near[sets].max(axis=1) @ self.weights + own[sets].mean(axis=1)

    def f1(self, sets: Ints) -> Floats:
        """For each row of phrases, how well a search for any of them finds the topic's texts."""
        recall = self.holds[sets].any(axis=1) @ self.weights
        return 2 * recall / (1 + recall + self.strays[sets].sum(axis=1))


class Evidence:
    """Some texts of each leaf, given as their features and the scorer's output for each, and some phrases."""

    def __init__(
        self, model: Model, features: Features, leaves: Ints, phrases: pl.Series, encoder: Encoder | None
    ) -> None:
        space, sizes = model.scorer.space, model.tally.documents
        self._meanings = encoder.embed(phrases) if encoder else np.zeros((len(phrases), 0), np.float32)
        read = space.estimated(model.tokenizer.encode(phrases).counts())
        if model.encoder:
            read = replace(read, embeddings=space.centred(self._meanings))
        inputs, self._phrases = space.inputs(features), space.inputs(read)
        if encoder and not model.encoder:
            inputs, self._phrases = _with_meanings(inputs, self._phrases, self._meanings)
        shares = (1 / np.bincount(leaves)[leaves]).astype(np.float32)
        averaging = csr_array((shares, (leaves, np.arange(len(leaves)))), (len(sizes), len(leaves)))
        self._leaves, self._weights = leaves, shares * (sizes[leaves] + 1)
        self._texts = Inputs(inputs.terms, inputs.vectors - inputs.vectors.mean(axis=0))
        self._means = Inputs(averaging @ inputs.terms, averaging @ self._texts.vectors)
        self._holders = csr_array((inputs.terms > 0).T, dtype=np.float32)
        by_terms, by_vectors = ENCODED if encoder else UNENCODED
        self._term_scale = by_terms / np.sqrt(self._means.terms.power(2).sum(axis=1) + 1e-12)
        self._vector_scale = by_vectors / np.sqrt((self._means.vectors**2).sum(axis=1) + 1e-12)

    def fit(self, chosen: Ints, own: Bools) -> Fit:
        """The fit of these of the phrases to the topic that has the leaves `own`."""
        phrases, meanings = self._phrases[chosen], self._meanings[chosen]
        inside, terms = own[self._leaves], (phrases.terms > 0).astype(np.float32)
        rows = np.flatnonzero(inside)[:JUDGED]
        holds = (terms @ self._holders).toarray() >= terms.sum(axis=1)[:, None]
        return Fit(
            self._weights[rows] / self._weights[rows].sum(),
            self._nearness(phrases, self._texts[rows], self._leaves[rows]),
            holds[:, rows],
            self._nearness(phrases, self._means, slice(None))[:, ~own].max(axis=1, initial=0),
            holds @ (self._weights * ~inside) / self._weights[inside].sum(),
            meanings @ meanings.T > SYNONYMS,
        )

    def _nearness(self, phrases: Inputs, texts: Inputs, leaves: Ints | slice) -> Floats:
        """Phrases × texts, on such a scale that the mean over a leaf's texts is the weighted cosine to their mean."""
        by_terms = (texts.terms @ phrases.terms.T).T.toarray(order="C") * self._term_scale[leaves]
        return by_terms + unit(phrases.vectors) @ texts.vectors.T * self._vector_scale[leaves]


def _with_meanings(texts: Inputs, phrases: Inputs, embeddings: Floats) -> tuple[Inputs, Inputs]:
    """Both with embeddings in their vectors. A text was not encoded, so it gets the sum of its words' among these."""
    embeddings, is_word = unit(embeddings - embeddings.mean(axis=0)), np.diff(phrases.terms.indptr) == 1
    summed = unit(texts.terms @ phrases.terms[is_word].T @ embeddings[is_word])
    return (
        Inputs(texts.terms, np.hstack([OWN_WEIGHT * texts.vectors, summed])),
        Inputs(phrases.terms, np.hstack([OWN_WEIGHT * phrases.vectors, embeddings])),
    )
