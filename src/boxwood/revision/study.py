"""A model, and a sample of the corpus that it is to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.corpus import Sample
from boxwood.learning.categories import CATCH_ALL
from boxwood.model import UNFILED, Features, Model
from boxwood.model.features import tf_idf
from boxwood.model.lifts import log_lifts
from boxwood.numeric.lsa import lsa
from boxwood.numeric.sparse import product

SAMPLE_SIZE = 30_000
DIMENSIONS = 100
FRESH, LATENT_WEIGHT = 0.008, 0.7
"""Where this share of the terms is not on the sphere, it cannot tell a new subject, so LSA is added at this weight."""
BACKGROUND = 0.5
POOR = 0.25
"""A text fits poorly if its terms' mean log lift in its topic is under this share of the usual one there."""


@dataclass(frozen=True)
class Study:
    model: Model
    """The model, with the sample's new terms in its vocabulary."""
    sample: Sample
    sampled: Features
    """Every text of the sample."""
    rng: np.random.Generator

    @cached_property
    def features(self) -> Features:
        """The texts that have something to go on. All that follows is about these."""
        return self.sampled[self.sampled.known]

    @cached_property
    def copies(self) -> Ints:
        return self.sample.copies[self.sampled.known]

    @cached_property
    def weighted(self) -> csr_array:
        return tf_idf(self.features.counts, self.model.scorer.idf)

    @cached_property
    def scores(self) -> Floats:
        return self.model.scorer.scores(self.features)

    @cached_property
    def outputs(self) -> Ints:
        return self.scores.argmax(axis=1)

    def uses(self, phrases: Sequence[str]) -> Floats:
        """Texts × phrases, from 0 to 1: how much of a phrase a text holds, with a part counting for little."""
        idf = self.model.scorer.idf
        shares = np.zeros((len(idf), len(phrases)), np.float32)
        for column, terms in enumerate(map(self.model.tokenizer.lookup, phrases)):
            shares[terms, column] = idf[terms] / max(idf[terms].sum(), 1e-9)
        return product(self.features.counts.sign(), shares) ** 3

    @cached_property
    def leaves(self) -> Ints:
        """The outputs that stand for a subject of these texts. A parent or an "other" only holds leftovers."""
        tree, targets = self.model.taxonomy, self.model.scorer.targets
        subjects = [UNFILED, *(topic.id for topic in tree.leaves if not CATCH_ALL.match(topic.name))]
        sizes = np.bincount(self.outputs[~self.poor], minlength=len(targets))
        return np.flatnonzero(np.isin(targets, subjects) & (sizes >= 3))

    @cached_property
    def homes(self) -> Floats:
        """Texts × leaves: 1 where a text is filed, if it fits there."""
        return ((self.outputs[:, None] == self.leaves) & ~self.poor[:, None]).astype(np.float32)

    @cached_property
    def mentions(self) -> Floats:
        """Texts × leaves, from 0 to 1: how much a text uses the name and the seeds that the user gave."""
        tree, targets = self.model.taxonomy, self.model.scorer.targets[self.leaves]
        named = (topic for topic in tree if topic.named_by_user and topic.id in targets)
        wordings = [(topic.id, phrase) for topic in named for phrase in (topic.name, *topic.seeds)]
        owners = np.array([id for id, _ in wordings])[:, None] == targets
        # Squared, or the many texts that say "information" would outweigh the few that say "information theory".
        return np.minimum(self.uses([phrase for _, phrase in wordings]) ** 2 @ owners, 1)

    @cached_property
    def poor(self) -> Bools:
        """Whether each text has little more of its topic's terms than any text would."""
        tally, idf = self.model.tally, self.model.scorer.idf
        held = tally.terms.T.toarray() * idf[:, None]
        usual = (held * log_lifts(tally, BACKGROUND, held_out=1)).sum(axis=0) / (held.sum(axis=0) + 1e-9)
        lift = product(self.weighted, log_lifts(tally, BACKGROUND))[
            np.arange(len(self.outputs)), self.outputs
        ]
        return lift < POOR * np.maximum(usual, 0.01)[self.outputs] * self.weighted.sum(axis=1)

    @cached_property
    def vectors(self) -> Floats:
        """A unit vector for each text: its embedding, its place on the sphere, or else by LSA."""
        projection = self.model.scorer.space.projection
        if self.features.embeddings is not None:
            return self.features.embeddings
        if projection is None:
            return self._latent()
        placed = unit(product(self.weighted, projection))
        mass = self.weighted.sum(axis=0)
        if mass[~projection.any(axis=1)].sum() < FRESH * mass.sum():
            return placed
        return unit(np.column_stack([placed, LATENT_WEIGHT * self._latent()]))

    @cached_property
    def centred(self) -> Floats:
        centred: Floats = self.vectors - self.vectors.mean(axis=0)
        return centred

    def _latent(self) -> Floats:
        return unit(product(self.weighted, lsa(self.weighted, DIMENSIONS, self.rng, rounds=2)[0]))
