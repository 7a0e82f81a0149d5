"""The documents that a classifier learns from, with the categories that some of them were given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import vstack

from boxwood.arrays import Bools, Ints
from boxwood.corpus import Batch, Corpus
from boxwood.corpus.columns import as_strings
from boxwood.encoders import Encoder
from boxwood.josh.categories import Categories
from boxwood.josh.edits import Edits
from boxwood.josh.guidance import Guidance
from boxwood.model import UNFILED, Features, Model
from boxwood.model.examples import Examples, text_keys
from boxwood.model.model import best_outputs, embed
from boxwood.taxonomy import Taxonomy
from boxwood.text import Tokenizer

Labels = str | Sequence[str] | pl.Series
"""Columns of the corpus or review files, by name; or a series with a label, or a blank, for each row."""


@dataclass(frozen=True)
class Lesson:
    features: Features
    guidance: Guidance
    sampled: Bools
    """Which of the sample's texts are the first documents here."""

    @classmethod
    def of(cls, categories: Categories, features: Features) -> "Lesson":
        """The sample's documents that have something to go on, with no category given."""
        known, k = features.known, len(categories)
        nowhere = np.full(known.sum(), -1)
        guidance = Guidance(categories, nowhere, nowhere >= 0, np.ones(k, bool), np.full(k, -1))
        return cls(features if known.all() else features[known], guidance, known)

    def after(self, start: Model, edits: Edits, sample: Batch) -> "Lesson":
        """Each text is given the category that the earlier model files it in, if that was left alone."""
        outputs = best_outputs(start.scorer, start.features(sample))[self.sampled]
        heirs = np.where(outputs >= 0, edits.heirs[start.scorer.targets[outputs]], UNFILED)
        categories, tops = self.guidance.categories, edits.branches()
        guidance = replace(
            self.guidance,
            places=categories.positions(heirs),
            newcomers=~np.isin(categories.ids, list(edits.kept)),
            branches=np.array([tops.get(topic.id, -1) for topic in categories.topics]),
        )
        return replace(self, guidance=guidance)

    def with_examples(
        self, examples: Batch, ids: Ints, sample: Batch, tokenizer: Tokenizer, encoder: Encoder | None
    ) -> "Lesson":
        """The examples come last, whether or not the sample has them too."""
        ours, given = (
            self.features,
            Features(tokenizer.encode(examples.texts).counts(), embed(examples, encoder)),
        )
        rest = ~as_strings(sample.texts).is_in(as_strings(examples.texts).implode()).to_numpy()
        kept, known = rest[self.sampled], given.known
        counts = vstack([ours.counts[kept], given.counts[known]], format="csr")
        parts = [
            one[rows] for one, rows in ((ours.embeddings, kept), (given.embeddings, known)) if one is not None
        ]
        places = np.concatenate([self.guidance.places[kept], self.guidance.categories.positions(ids[known])])
        guidance = replace(self.guidance, places=places, by_user=np.arange(len(places)) >= kept.sum())
        return Lesson(
            Features(counts, np.concatenate(parts) if parts else None), guidance, rest & self.sampled
        )


def labelled(corpus: Corpus, tree: Taxonomy, labels: Labels, most: int) -> tuple[Batch, Ints]:
    """At most so many labelled texts, in an order that the rows' does not affect, and each one's topic id."""
    batch, given = Examples.find(labels, corpus, tree).collect(corpus)
    ids = np.array([(*given.topics[key], UNFILED)[0] for key in text_keys(batch.texts)])
    rows = np.flatnonzero(ids != UNFILED)[:most]
    return batch.take(rows), ids[rows]
