"""The texts that a revision learns from, as the model files them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Ints
from boxwood.corpus import Corpus, Sample
from boxwood.errors import BoxwoodError
from boxwood.learning import Trainer
from boxwood.learning.generative import Mixture, tuning_for
from boxwood.learning.trainer import SAMPLE_SIZE
from boxwood.learning.training_set import TrainingSet, affordable, reader
from boxwood.model import Features, Model
from boxwood.model.features import inverse_frequency, tf_idf
from boxwood.model.fingerprints import text_hashes
from boxwood.numeric.lsa import lsa
from boxwood.numeric.sparse import product
from boxwood.text.learning import extend

Texts = Corpus | Trainer
"""A trainer has read and encoded its corpus already."""

FRESH_SHARE, LSA_DIMENSIONS = 0.008, 100
"""Where the model's own vectors lack this share of the texts' terms, LSA of the texts is joined to them."""
POOR_LIFT = 0.25
"""A text fits poorly if its terms' mean log lift in its topic is under this share of the usual one there."""


@dataclass(frozen=True)
class FiledSample:
    model: Model
    """With the sample's new terms in its vocabulary."""
    sample: Sample
    sampled: Features
    """Those of all the sample's texts."""
    corpus: Corpus | None
    rng: np.random.Generator

    @classmethod
    def of(cls, model: Model, texts: Texts, seed: int, keep: Sequence[str] = ()) -> "FiledSample":
        """The words of the phrases to `keep` become terms, however rare they are."""
        rng = np.random.default_rng(seed)
        if isinstance(texts, Corpus):
            return cls.read(model, texts.sample(SAMPLE_SIZE, seed), texts, rng, keep)
        features = texts.with_model(model).features
        if any(len(model.tokenizer.lookup(phrase)) < 2 * len(phrase.split()) - 1 for phrase in keep):
            widened, counts = _with_new_terms(model, texts.sample, keep)
            if counts.shape[1] > len(model.scorer.idf):
                model, features = widened, replace(features, counts=counts)
        return cls(model, texts.sample, features, None, rng)

    @classmethod
    def read(
        cls, model: Model, sample: Sample, corpus: Corpus, rng: np.random.Generator, keep: Sequence[str] = ()
    ) -> "FiledSample":
        if model.encoder and sample.embeddings is None:
            sample = sample.head(affordable(sample.texts))
        if keep or not model.fingerprints.may_hold(text_hashes(sample.texts)).all():
            model, counts = _with_new_terms(model, sample, keep)
            if model.scorer.space.centre is None:
                return cls(model, sample, Features(counts, None, sample.texts), corpus, rng)
        return cls(model, sample, model.features(sample, exact=True), corpus, rng)

    @cached_property
    def rows(self) -> Ints:
        """The texts that have something to go on. All that follows is about these."""
        if not self.sampled.known.any():
            raise BoxwoodError("No text of this corpus has a word to go on. Check the text column.")
        return np.flatnonzero(self.sampled.known)

    @cached_property
    def features(self) -> Features:
        return self.sampled[self.rows]

    @cached_property
    def outputs(self) -> Ints:
        """Each text's output, which follows its label if it has one. -1 for none."""
        return self.model.outputs(self.features)

    @cached_property
    def poor(self) -> Bools:
        """Whether each text has little more of its topic's terms than any text would."""
        tally, idf = self.model.tally, self.model.scorer.idf
        held, terms = tally.terms.T.toarray() * idf[:, None], tf_idf(self.features.counts, idf)
        usual = (held * tally.log_lifts(0.5, held_out=1)).sum(axis=0) / (held.sum(axis=0) + 1e-9)
        lift = product(terms, tally.log_lifts(0.5))[np.arange(len(self.outputs)), self.outputs]
        return lift < POOR_LIFT * usual.clip(0.01)[self.outputs] * terms.sum(axis=1)

    @cached_property
    def data(self) -> TrainingSet:
        """The texts as vectors that can tell a subject which the model has never met."""
        space, features, encoder = self.model.scorer.space, self.features, self.model.encoder
        terms, own = tf_idf(features.counts, space.idf), space.projection
        mass = terms.sum(axis=0)
        if features.embeddings is None:
            if own is None or mass[~own.any(axis=1)].sum() > FRESH_SHARE * mass.sum():
                parts = [
                    part for part in (own, lsa(terms, LSA_DIMENSIONS, self.rng, 2)[0]) if part is not None
                ]
                even = [
                    part / np.linalg.norm(terms[:2000] @ part, axis=1).mean().clip(1e-9) for part in parts
                ]
                space = replace(space, projection=np.hstack(even, dtype=np.float32))
        elif not np.any(space.centre):  # Version 1 did not centre its embeddings.
            space = replace(space, centre=features.embeddings.mean(axis=0))
            features = replace(features, embeddings=space.centred(features.embeddings))
        return TrainingSet(space, features, encoder, reader(space, encoder))

    @cached_property
    def mixture(self) -> Mixture:
        return Mixture(self.data.inputs, tuning_for(self.data.space))


def _with_new_terms(model: Model, sample: Sample, keep: Sequence[str]) -> tuple[Model, csr_array]:
    """The model with the sample's new terms, which count for nothing yet, and the sample's counts."""
    tokenizer, documents = extend(model.tokenizer, sample.texts, keep)
    vocabulary, counts, old = tokenizer.vocabulary, documents.counts(), len(model.scorer.idf)
    scorer = model.scorer.with_terms(inverse_frequency(vocabulary.frequency[old:], vocabulary.documents))
    held = model.tally.terms
    held = csr_array((held.data, held.indices, held.indptr), shape=(held.shape[0], len(vocabulary)))
    # A new term lies among the terms that it is used with.
    together, places = counts[:, old:].sign().T @ counts[:, :old].sign(), model.geometry.terms
    places = np.concatenate([places, model.geometry.blend(together * model.scorer.idf**2, places)])
    geometry, tally = replace(model.geometry, terms=places), replace(model.tally, terms=held)
    return replace(model, tokenizer=tokenizer, scorer=scorer, tally=tally, geometry=geometry), counts
