"""Where a row gets its topics: from a label if it has one, and else from the model."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Batch
from boxwood.corpus.columns import is_blank
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, Features, Model
from boxwood.model.examples import Examples
from boxwood.model.subjects import Subjects, subjects_of
from boxwood.taxonomy import Taxonomy


class Outline:
    """A tree's topics as the columns of a matrix, in outline order."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.columns = np.zeros(taxonomy.next_id, int)
        """Each id's column."""
        self.columns[taxonomy.ids] = np.arange(len(taxonomy))
        ids, above = np.array([(id, topic.id) for id in taxonomy.ids for topic in taxonomy.lineage(id)]).T
        shape = (taxonomy.next_id, len(taxonomy))
        self._lineages = csr_array((np.ones(len(ids), bool), (ids, self.columns[above])), shape)
        self._subtrees = csr_array((np.ones(len(ids), bool), (above, self.columns[ids])), shape)

    def members(self, ids: Ints) -> csr_array:
        """Rows × topics: whether any of the row's ids is the topic's, or that of one below it."""
        return self._chosen(ids) @ self._lineages

    def within(self, ids: Ints) -> csr_array:
        """Rows × topics: whether any of the row's ids is the topic's, or that of one above it."""
        return self._chosen(ids) @ self._subtrees

    def _chosen(self, ids: Ints) -> csr_array:
        starts = np.arange(len(ids) + 1) * ids.shape[1]
        shape = (len(ids), len(self.columns))
        return csr_array((np.ones(ids.size, bool), ids.ravel(), starts), shape)


def with_unfiled(members: csr_array) -> csr_array:
    """Rows × topics, with one more column for the rows that are in none."""
    return hstack([members, csr_array(np.diff(members.indptr)[:, None] == 0)], "csr")


def one_label(labels: Ints, ids: Ints) -> Ints:
    """For a model that gives one topic, each row's label: that topic if it is among them, or else the first."""
    return np.where((ids != UNFILED) & (labels == ids).any(axis=1, keepdims=True), ids, labels[:, :1])


def padded(topics: pl.Series) -> Ints:
    """A column of lists of ids as a matrix of at least one column, padded with `UNFILED`."""
    lengths = topics.list.len().fill_null(0).to_numpy()
    ids = np.full((len(topics), lengths.max(initial=1)), UNFILED)
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = topics.explode().drop_nulls().to_numpy()
    return ids


@dataclass(frozen=True)
class Predictions:
    """A batch's topics. A row has one subject, or with `multi` any number."""

    predictor: Predictor
    texts: pl.Series
    features: Features
    subjects: Subjects | None
    """What the model found, with `multi`."""
    ids: Ints
    """Rows × subjects: the topics, best first, padded with `UNFILED`."""
    confidence: Floats
    """Rows × subjects: each topic's probability, to three places. It is 1 for a person's label."""
    labels: Ints
    """Rows × labels: all that each row was given, padded with `UNFILED`."""
    labelled: Bools
    """Whether each row has a label, be it `(none)`."""
    by_user: Bools
    """Whether that label is a person's."""
    refined: Bools
    """Whether that label has a parent, among whose subtopics the model has chosen."""

    @cached_property
    def keys(self) -> pl.Series:
        return pl.Series(self.features.keys, dtype=pl.String)

    @cached_property
    def unknown(self) -> Bools:
        """Whether each row is neither blank nor labelled by a person, so that its topics are a guess."""
        return ~self.by_user & ~is_blank(self.texts)

    @cached_property
    def members(self) -> csr_array:
        """Rows × topics in outline order: whether the row is filed in the topic or below it."""
        return self.predictor.outline.members(self.ids)

    @cached_property
    def probabilities(self) -> Floats:
        """Rows × topics in outline order: the model's probability of the topic or one below it."""
        if self.subjects is None:
            return self.predictor.model.proportions(self.features)
        return self.subjects.probabilities


class Predictor:
    """Called with a batch, it gives the `Predictions`. A text that the model was taught keeps its label."""

    def __init__(
        self, model: Model, multi: bool = False, examples: Examples | None = None, min_confidence: float = 0
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise BoxwoodError(f"--min-confidence is from 0 to 1, such as 0.8; not {min_confidence:g}.")
        self.model, self.multi, self.min_confidence = model, multi, min_confidence
        self.overriding = examples or Examples(model.taxonomy)
        self.examples = self.overriding.over(model.labels)
        self.outline = Outline(model.taxonomy)

    def __call__(self, batch: Batch) -> Predictions:
        features, subjects = self.model.features(batch, exact=self.multi), None
        if self.multi:
            subjects = subjects_of(self.model, features)
            ids, confidence = subjects.ids, self._of(subjects.ids, subjects.probabilities)
        else:
            ids, confidence = self.model.file(features)
            ids, confidence = ids[:, None], confidence[:, None]
        # Rounded as it is shown, so that the threshold agrees with the column.
        best, ids = ids, np.where(confidence.astype(float).round(3) < self.min_confidence, UNFILED, ids)

        given = self.examples.labels(batch, features.keys if self.model.labels else None)
        labels, labelled = padded(given["topics"]), given["topics"].is_not_null().to_numpy()
        by_user = labelled & ~given["by_model"].to_numpy()
        refined = np.zeros(len(ids), bool)
        if coarse := self.model.coarse_labels:
            # The model has chosen within the label. If it is too unsure of that, the label itself stands.
            refined = np.fromiter(map(coarse.__contains__, features.keys), bool) & (ids == best).all(axis=1)
            refined &= ~self.overriding.has_label(batch)
        if (fixed := labelled & ~refined).any():
            kept = (labels if self.multi else one_label(labels, best))[fixed]
            seen = (
                subjects.probabilities[fixed]
                if subjects
                else self.model.proportions(replace(features[fixed], texts=None))
            )
            ids = _with_rows(ids, fixed, kept)
            confidence = _with_rows(confidence, fixed, np.maximum(self._of(kept, seen), by_user[fixed, None]))

        order = np.argsort(ids == UNFILED, axis=1, kind="stable")
        ids, confidence = np.take_along_axis(ids, order, 1), np.take_along_axis(confidence, order, 1)
        confidence = np.where(ids == UNFILED, np.nan, confidence.astype(float).round(3))
        return Predictions(
            self, batch.texts, features, subjects, ids, confidence, labels, labelled, by_user, refined
        )

    def _of(self, ids: Ints, probabilities: Floats) -> Floats:
        return np.take_along_axis(probabilities, self.outline.columns[ids], axis=1)


def _with_rows(matrix: np.ndarray, rows: Bools, values: np.ndarray) -> np.ndarray:
    """A copy with these values in some rows, and padded to the wider of the two."""
    wide = np.pad(matrix, ((0, 0), (0, max(values.shape[1] - matrix.shape[1], 0))), constant_values=UNFILED)
    wide[rows] = UNFILED
    wide[rows, : values.shape[1]] = values
    return wide
