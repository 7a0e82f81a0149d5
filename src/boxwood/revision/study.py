"""A model, and a sample of the corpus that it is to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints, unit
from boxwood.corpus import Corpus, Sample
from boxwood.errors import BoxwoodError
from boxwood.model import Features, Model, Tally
from boxwood.model.lifts import log_lifts
from boxwood.model.model import best_outputs
from boxwood.model.scorer import inverse_frequency, tf_idf
from boxwood.numeric.lsa import lsa
from boxwood.numeric.sparse import product

SAMPLE_SIZE = 30_000
DIMENSIONS = 160
BACKGROUND = 0.5
POOR = 0.25
"""A text whose `fit` is lower fits poorly."""


@dataclass(frozen=True)
class Study:
    model: Model
    """The model, with the sample's new terms in its vocabulary."""
    corpus: Corpus
    sample: Sample
    features: Features
    outputs: Ints
    """For each text of the sample its winning output, or -1."""
    rng: np.random.Generator

    @classmethod
    def of(cls, model: Model, corpus: Corpus, seed: int, keep: Sequence[str] = ()) -> "Study":
        sample = corpus.sample(SAMPLE_SIZE, seed)
        known = len(model.tokenizer.vocabulary)
        model = _widened(replace(model, tokenizer=model.tokenizer.extended(sample.texts, keep)))
        features = model.features(sample)
        if not features.known.any():
            raise BoxwoodError("No text of this corpus has a word to go on. Check the text column.")
        # A new term lies among the terms that it is used with.
        together = features.counts[:, known:].sign().T @ features.counts[:, :known].sign()
        terms = model.geometry.terms
        terms = np.concatenate([terms, model.geometry.blend(together * model.scorer.idf[:known] ** 2, terms)])
        model = replace(model, geometry=replace(model.geometry, terms=terms))
        outputs = best_outputs(model.scorer, features)
        return cls(model, corpus, sample, features, outputs, np.random.default_rng(seed))

    def uses(self, phrase: str) -> Floats:
        """For each text, from 0 to 1: how much of a phrase it holds, with a part counting for little."""
        terms = self.model.tokenizer.lookup(phrase)
        rarity = self.model.scorer.idf[terms]
        return (self.features.counts[:, terms].sign() @ (rarity / max(rarity.sum(), 1e-9))) ** 3

    @cached_property
    def fit(self) -> Floats:
        """How well each text fits its topic: 1 like those counted there, 0 no better than the corpus."""
        tally, idf = self.model.tally, self.model.scorer.idf
        held = tally.terms.T.toarray() * idf[:, None]
        usual = (held * log_lifts(tally, BACKGROUND, held_out=1)).sum(axis=0) / (held.sum(axis=0) + 1e-9)
        weighted = tf_idf(self.features.counts, idf)
        lift = product(weighted, log_lifts(tally, BACKGROUND))[np.arange(len(self.outputs)), self.outputs]
        return lift / (np.maximum(usual, 0.01)[self.outputs] * weighted.sum(axis=1) + 1e-9)

    @cached_property
    def vectors(self) -> Floats:
        """A unit vector for each text: its embedding, or else its place by latent semantic analysis."""
        if self.features.embeddings is not None:
            return self.features.embeddings
        weighted = tf_idf(self.features.counts, self.model.scorer.idf)
        return unit(product(weighted, lsa(weighted, DIMENSIONS, self.rng, rounds=2)[0]))


def _widened(model: Model) -> Model:
    """The scorer and the tally, with room for the vocabulary's new terms."""
    scorer, held, vocabulary = model.scorer, model.tally.terms, model.tokenizer.vocabulary
    known = len(scorer.idf)

    def padded(rows: Floats) -> Floats:
        return np.pad(rows, ((0, len(vocabulary) - known), (0, 0)))

    scorer = replace(
        scorer,
        idf=np.concatenate(
            [scorer.idf, inverse_frequency(vocabulary.frequency[known:], vocabulary.documents)]
        ),
        weights=padded(scorer.weights),
        projection=None if scorer.projection is None else padded(scorer.projection),
    )
    held = csr_array((held.data, held.indices, held.indptr), shape=(held.shape[0], len(vocabulary)))
    return replace(model, scorer=scorer, tally=Tally(model.tally.documents, held, model.tally.blank))
