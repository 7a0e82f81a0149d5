"""One pass over a corpus, for counts that add up across batches and from which every figure follows."""

from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Ints
from boxwood.corpus import Batch
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, Model
from boxwood.model.label_cells import MISSING, LabelReader
from boxwood.taxonomy import Taxonomy

LISTED, LEADING = 15, 10
"""The terms of a topic that coherence looks at, and those that reach and accuracy look at."""


@dataclass(frozen=True)
class Counts:
    """Numbers of documents. Topics are in outline order."""

    outcomes: Counter[tuple[str, int]]
    """By label ("" for none) and by the id of the topic where they were filed."""
    holding: Ints
    """For each of the census's terms."""
    together: Ints
    """Topics × a topic's terms × its terms and then its parent's."""
    reached: int
    """Those that hold a leading term of their topic."""
    labelled_holding: csr_array
    """Topics × the census's terms, of those whose label lies in the topic."""
    patterns: csr_array
    """Topics × sets of a topic's leading terms, as bits: of those labelled in it, those with just these."""

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))

    @property
    def documents(self) -> int:
        return self.outcomes.total()


@dataclass(frozen=True)
class Census:
    """Counts a batch for one model."""

    model: Model
    label_column: str | None

    @cached_property
    def _listed(self) -> tuple[Ints, Ints]:
        ids = {term: id for id, term in enumerate(self.model.tokenizer.vocabulary.terms)}
        table = np.full((len(self.model.taxonomy) + 1, LISTED), -1)
        for row, topic in enumerate(self.model.taxonomy):
            table[row, : len(topic.terms)] = [ids.get(term, -1) for term in topic.terms[:LISTED]]
        terms, places = np.unique(table, return_inverse=True)
        return terms, places

    @property
    def terms(self) -> Ints:
        """The ids of the terms that the topics list. The first is -1, a term that no document holds."""
        return self._listed[0]

    @cached_property
    def families(self) -> Ints:
        """For each topic, the places in `terms` of its terms and then of its parent's, padded with 0."""
        places, taxonomy = self._listed[1], self.model.taxonomy
        row: dict[int | None, int] = {id: position for position, id in enumerate(taxonomy.ids)}
        return np.hstack([places[:-1], places[[row.get(topic.parent, -1) for topic in taxonomy]]])

    def __call__(self, batch: Batch) -> Counts:
        taxonomy, features = self.model.taxonomy, self.model.features(batch)
        filed, _ = self.model.file(features)
        held = features.counts[:, self.terms[1:]]
        holds = csr_array(
            (np.ones(held.nnz, np.int64), held.indices + 1, held.indptr), (len(filed), len(self.terms))
        )
        labels, meant = self._labels(batch)

        bits = _as_bits(holds)
        together = [
            np.bitwise_count(bits[f[:LISTED], None] & bits[f]).sum(axis=2, dtype=int) for f in self.families
        ]

        row = np.zeros(taxonomy.next_id, int)
        row[taxonomy.ids] = np.arange(len(taxonomy))
        assigned = np.flatnonzero(filed != UNFILED)
        reached = np.count_nonzero(self._patterns(holds, assigned, row[filed[assigned]]))

        topics, documents = _lineages(taxonomy)[:, meant].nonzero()
        patterns, ones = self._patterns(holds, documents, topics), np.ones(len(topics), np.int64)
        return Counts(
            outcomes=Counter(zip(labels, filed.tolist(), strict=True)),
            holding=holds.sum(axis=0),
            together=np.array(together),
            reached=int(reached),
            labelled_holding=csr_array((ones, (topics, documents)), (len(taxonomy), len(filed))) @ holds,
            patterns=csr_array((ones, (topics, patterns)), (len(taxonomy), 1 << LEADING)),
        )

    def _patterns(self, holds: csr_array, documents: Ints, topics: Ints) -> Ints:
        """For each document, which of the leading terms of the topic beside it it holds, as bits."""
        if not len(documents):
            return np.zeros(0, int)
        return holds[documents[:, None], self.families[topics, :LEADING]] @ (1 << np.arange(LEADING))

    def _labels(self, batch: Batch) -> tuple[list[str], Ints]:
        """Each row's label, which is a topic's path if it names one, and that topic's id."""
        if self.label_column is None:
            return [""] * len(batch.texts), np.full(len(batch.texts), UNFILED)
        taxonomy, column = self.model.taxonomy, batch.rows[self.label_column]
        if column.dtype.is_nested():
            raise BoxwoodError(
                f"The column {self.label_column!r} holds lists. Give one with a label for each text."
            )
        written = column.cast(pl.String).fill_null("").str.strip_chars().to_list()
        meanings = {label: self._meaning(label, taxonomy) for label in set(written)}
        return [meanings[label][0] for label in written], np.array(
            [meanings[label][1] for label in written], int
        )

    def _meaning(self, label: str, taxonomy: Taxonomy) -> tuple[str, int]:
        if self.model.engine != "josh":
            # A discovered topic's name is its own, even if a label happens to read the same.
            return "" if label.casefold() in MISSING else label, UNFILED
        try:
            id, *_ = LabelReader(taxonomy).cell(label, "") or [UNFILED]
        except BoxwoodError:
            return label, UNFILED
        return "" if id == UNFILED else taxonomy[id].path, id


def _as_bits(holds: csr_array) -> Ints:
    """For each term a row of bits, one for each document."""
    documents, terms = holds.nonzero()
    bits = np.zeros((holds.shape[1], holds.shape[0] // 64 + 1), np.uint64)
    np.bitwise_or.at(bits, (terms, documents // 64), np.uint64(1) << (documents % 64).astype(np.uint64))
    return bits


def _lineages(taxonomy: Taxonomy) -> csr_array:
    """Topics × ids: whether the id is the topic's or that of one below it."""
    row = {id: position for position, id in enumerate(taxonomy.ids)}
    pairs = np.array([(row[above.id], id) for id in taxonomy.ids for above in taxonomy.lineage(id)])
    return csr_array((np.ones(len(pairs), bool), tuple(pairs.T)), (len(taxonomy), taxonomy.next_id))
