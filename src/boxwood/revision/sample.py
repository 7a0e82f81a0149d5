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
from boxwood.model import Features, Model, Space
from boxwood.model.features import inverse_frequency, tf_idf
from boxwood.model.fingerprints import text_hashes
from boxwood.numeric.lsa import lsa
from boxwood.numeric.sparse import product
from boxwood.text.learning import extend

type Texts = Corpus | Trainer
"""A trainer has read and encoded its corpus already."""

MOST_UNPLACED = 0.008
"""If the model's own vectors lack a larger share of the texts' TF-IDF, LSA of the texts is joined to them."""
LSA_DIMENSIONS = 100
POOR_LIFT = 0.25
"""A text fits poorly if its terms' mean log lift in its topic is under this share of the usual one there."""


@dataclass(frozen=True)
class FiledSample:
    """A sample of a corpus, with what a revision may need to know of it, each worked out when first asked for."""

    model: Model
    """With the sample's new terms in its vocabulary."""
    sample: Sample
    sampled: Features
    """Those of all the sample's texts."""
    corpus: Corpus | None
    """None if the sample came from a trainer."""
    rng: np.random.Generator

    @classmethod
    def of(cls, model: Model, texts: Texts, seed: int, keep: Sequence[str] = ()) -> FiledSample:
        """The words of the phrases to `keep` become terms, however rare they are."""
        rng = np.random.default_rng(seed)
        if isinstance(texts, Corpus):
            return cls.read(model, texts.sample(SAMPLE_SIZE, seed), texts, rng, keep)
        features = texts.with_model(model).features
        # A phrase of n words is known in full if it gives those, and the n - 1 pairs of them.
        if any(len(model.tokenizer.lookup(phrase)) < 2 * len(phrase.split()) - 1 for phrase in keep):
            widened, counts = _with_new_terms(model, texts.sample, keep)
            if counts.shape[1] > len(model.scorer.idf):
                model, features = widened, replace(features, counts=counts)
        return cls(model, texts.sample, features, None, rng)

    @classmethod
    def read(
        cls, model: Model, sample: Sample, corpus: Corpus, rng: np.random.Generator, keep: Sequence[str] = ()
    ) -> FiledSample:
        """Tokenise and encode a sample, or as much of it as the encoder can afford."""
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
    def is_labelled(self) -> Bools:
        return np.isin(np.arange(len(self.features)), list(self.model.given(self.features)))

    @cached_property
    def features(self) -> Features:
        return self.sampled[self.rows]

    @cached_property
    def outputs(self) -> Ints:
        """Each text's output, which follows its label if it has one. -1 for none."""
        return self.model.outputs(self.features)

    @cached_property
    def poor(self) -> Bools:
        """Whether each text fits its topic poorly: see `POOR_LIFT`."""
        tally, idf = self.model.tally, self.model.scorer.idf
        weights = tally.terms.T.toarray() * idf[:, None]
        usual = (weights * tally.log_lifts(0.5, held_out=1)).sum(axis=0) / (weights.sum(axis=0) + 1e-9)
        terms = tf_idf(self.features.counts, idf)
        lift = product(terms, tally.log_lifts(0.5))[np.arange(len(self.outputs)), self.outputs]
        return lift < POOR_LIFT * usual.clip(0.01)[self.outputs] * terms.sum(axis=1)

    @cached_property
    def data(self) -> TrainingSet:
        """The texts as vectors that can tell a subject which the model has never met."""
        space, features, encoder = self.model.scorer.space, self.features, self.model.encoder
        if features.embeddings is None:
            space = _covering(space, features.counts, self.rng)
        elif not np.any(space.centre):  # Version 1 did not centre its embeddings.
            space = replace(space, centre=features.embeddings.mean(axis=0))
            features = replace(features, embeddings=space.centred(features.embeddings))
        return TrainingSet(space, features, encoder, reader(space, encoder))

    @cached_property
    def mixture(self) -> Mixture:
        return Mixture(self.data.inputs, tuning_for(self.data.space))


def _covering(space: Space, counts: csr_array, rng: np.random.Generator) -> Space:
    """The space itself if its projection places nearly all of these texts' terms, and else with more dimensions."""
    terms, own = tf_idf(counts, space.idf), space.projection
    mass = terms.sum(axis=0)
    if own is not None and mass[~own.any(axis=1)].sum() <= MOST_UNPLACED * mass.sum():
        return space
    axes, _ = lsa(terms, LSA_DIMENSIONS, rng, 2)
    parts = [axes] if own is None else [own, axes]
    # Each part gives the texts vectors of length 1, on average.
    scaled = [part / np.linalg.norm(terms[:2000] @ part, axis=1).mean().clip(1e-9) for part in parts]
    return replace(space, projection=np.hstack(scaled, dtype=np.float32))


def _with_new_terms(model: Model, sample: Sample, keep: Sequence[str]) -> tuple[Model, csr_array]:
    """The model with the sample's new terms, which count for nothing yet, and the sample's counts."""
    tokenizer, documents = extend(model.tokenizer, sample.texts, keep)
    vocabulary, counts, n_old = tokenizer.vocabulary, documents.counts(), len(model.scorer.idf)
    scorer = model.scorer.with_terms(inverse_frequency(vocabulary.frequency[n_old:], vocabulary.documents))

    tallied = model.tally.terms
    tallied = csr_array((tallied.data, tallied.indices, tallied.indptr), (tallied.shape[0], len(vocabulary)))
    tally = replace(model.tally, terms=tallied)

    # A new term lies among the terms that it is used with.
    together = counts[:, n_old:].sign().T @ counts[:, :n_old].sign()
    places = model.geometry.blend(together * model.scorer.idf**2, model.geometry.terms)
    geometry = replace(model.geometry, terms=np.concatenate([model.geometry.terms, places]))
    return replace(model, tokenizer=tokenizer, scorer=scorer, tally=tally, geometry=geometry), counts
