"""Every subject of a text. A further topic counts if it explains a passage far better than those before it."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints
from boxwood.corpus import Batch
from boxwood.corpus.columns import as_strings
from boxwood.model import UNFILED, Features, Model
from boxwood.model.lifts import log_lifts

MOST_SUBJECTS = 4
EXPLAINED = 0.5
"""A term with this log lift in one of a text's topics says nothing about another."""
LEAST_GAIN, GROWTH = 5.7, 0.12
"""The log odds that a passage must give, times this power of the text's length: a long one has more chances."""


@dataclass(frozen=True)
class Subjects:
    ids: Ints
    """Documents × subjects: each text's topics, best first, padded with `UNFILED`."""
    spans: Ints
    """Documents × subjects × 2: where the passage behind each of those starts and ends, in characters."""
    probabilities: Floats
    """Documents × topics, in outline order: that the text is about the topic, or about one below it."""


def find_subjects(model: Model, batch: Batch) -> Subjects:
    features = model.features(batch)
    ids = np.column_stack([model.file(features)[0], _Further(model).further(batch.texts, features)])
    spans = np.zeros((*ids.shape, 2), int)
    spans[..., 1] = as_strings(batch.texts).str.len_chars().fill_null(0).to_numpy()[:, None]
    return Subjects(ids, spans, model.proportions(features))


class _Further:
    def __init__(self, model: Model) -> None:
        self.scorer, self.tokenizer = model.scorer, model.tokenizer
        self.lifts = log_lifts(model.tally, background=0.2)
        self.is_word = np.array([len(parts) == 1 for parts in model.tokenizer.vocabulary.parts])
        targets = self.scorer.targets
        within = model.membership.toarray().astype(bool)
        place = {id: position for position, id in enumerate(model.taxonomy.ids)}
        below = np.array([within[place[id]] if id in place else targets == id for id in targets.tolist()])
        self.related = below | below.T
        """Outputs × outputs: whether their topics are the same, or one holds the other."""

    def further(self, texts: pl.Series, features: Features) -> Ints:
        """Documents × subjects: the topic ids after the first, padded with `UNFILED`."""
        documents, scores = self.tokenizer.encode(texts), self.scorer.scores(features)
        terms, lengths = documents.terms, np.diff(documents.offsets)
        rows = np.repeat(np.arange(len(lengths)), lengths)
        # A word that comes again is less of a surprise.
        _, same, repeats = np.unique(rows * len(self.lifts) + terms, return_inverse=True, return_counts=True)
        weights = repeats[same] ** -0.5
        chosen = scores.argmax(axis=1)
        explained, barred = self.lifts[terms, chosen[rows]], self.related[chosen]
        favour = _relative(scores - np.median(scores, axis=1, keepdims=True))
        found, going = [], features.known
        for _ in range(MOST_SUBJECTS - 1):
            left = (weights * self.scorer.idf[terms] * (explained < EXPLAINED)).astype(np.float32)
            rest = csr_array((left, terms, documents.offsets), features.counts.shape)
            chosen = np.where(barred, -np.inf, _relative(rest @ self.lifts) + favour).argmax(axis=1)
            lifts = self.lifts[terms, chosen[rows]]
            gain = _best_runs(weights * self.is_word[terms] * (lifts - explained), rows, len(lengths))
            going = going & (gain > LEAST_GAIN * lengths**GROWTH) & ~barred.all(axis=1)
            found.append(np.where(going, self.scorer.targets[chosen], UNFILED))
            explained, barred = np.maximum(explained, lifts), barred | self.related[chosen]
        return np.column_stack(found)


def _best_runs(values: Floats, rows: Ints, count: int) -> Floats:
    """For each row, the greatest sum of consecutive values."""
    # Each row starts far below all before it, so that no run reaches back into another.
    sums = np.cumsum(values) - rows * (1 + 2 * np.bincount(rows, np.abs(values), count).max(initial=0))
    best = np.zeros(count)
    np.maximum.at(best, rows, sums - np.minimum.accumulate(sums - np.maximum(values, 0)))
    return best


def _relative(scores: Floats) -> Floats:
    return scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)
