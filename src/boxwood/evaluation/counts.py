"""One pass over a corpus, for counts that add up across batches and from which every figure follows."""

from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property, partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.analysis import Predictor
from boxwood.analysis.predictions import one_label, padded
from boxwood.arrays import Bools, Ints
from boxwood.corpus import Batch
from boxwood.corpus.cells import MISSING
from boxwood.corpus.columns import is_blank
from boxwood.errors import BoxwoodError
from boxwood.evaluation.accuracy import UNKNOWN, Outcomes, count_outcomes
from boxwood.evaluation.agreement import Table
from boxwood.model import UNFILED, Model
from boxwood.model.label_cells import LabelReader, as_written, read_each

LISTED, LEADING = 15, 10
"""The terms of a topic that coherence looks at, and those that reach and accuracy look at."""


@dataclass(frozen=True)
class Counts:
    """Numbers of documents, blanks aside. Topics are in outline order."""

    documents: int
    unfiled: int
    taught: int
    """Those whose label is not scored, since the model was taught the text."""
    several: int
    """Those with more than one label."""
    table: Table
    outcomes: Outcomes
    holding: Ints
    """For each of the counter's terms."""
    together: Ints
    """Topics × a topic's terms × its terms and then its parent's."""
    reached: int
    """Those that hold a leading term of their topic."""
    labelled_holding: csr_array
    """Topics × the counter's terms, of those whose label lies in the topic."""
    patterns: csr_array
    """Topics × sets of a topic's leading terms, as bits: of those labelled in it, those with just these."""

    def __add__(self, other: Counts) -> Counts:
        return Counts(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


@dataclass(frozen=True)
class TermCounter:
    """Counts a batch for one model."""

    model: Model
    label_column: str | None
    multi: bool = False

    @property
    def labels_are_topics(self) -> bool:
        """A discovered topic's name is its own, even if a label happens to read the same."""
        return self.model.engine == "josh" or self.multi or bool(self.model.labels)

    @cached_property
    def _predict(self) -> Predictor:
        return Predictor(self.model, self.multi)

    @cached_property
    def _listed(self) -> tuple[Ints, Ints]:
        ids = self.model.tokenizer.vocabulary.ids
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
        batch = batch.take(np.flatnonzero(~is_blank(batch.texts)))
        taxonomy, found = self.model.taxonomy, self._predict(batch)
        features, filed, outline = found.features, found.ids[:, 0], self._predict.outline
        held = features.counts[:, self.terms[1:]]
        holds = csr_array(
            (np.ones(held.nnz, np.int64), held.indices + 1, held.indptr), (len(filed), len(self.terms))
        )
        written, given, has_label = self._labels(batch)
        scored = has_label & ~found.labelled
        labels = (given if self.multi else one_label(given, found.ids)) * scored[:, None]
        names = np.where(labels[:, 0] == UNKNOWN, written, self.model.paths[labels[:, 0]])

        bits = _as_bits(holds)
        together = [
            np.bitwise_count(bits[f[:LISTED], None] & bits[f]).sum(axis=2, dtype=int) for f in self.families
        ]

        assigned = np.flatnonzero(filed != UNFILED)
        reached = np.count_nonzero(self._patterns(holds, assigned, outline.columns[filed[assigned]]))

        documents, topics = outline.members(labels.clip(min=UNFILED)).nonzero()
        patterns, ones = self._patterns(holds, documents, topics), np.ones(len(topics), np.int64)
        return Counts(
            documents=len(filed),
            unfiled=len(filed) - len(assigned),
            taught=int(np.sum(has_label & found.labelled)),
            several=int(np.count_nonzero(given[scored, 1:2])),
            table=Counter(zip(names[scored], self.model.paths[filed[scored]], strict=True)),
            outcomes=count_outcomes(labels[scored], found.ids[scored], found.confidence[scored]),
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

    def _labels(self, batch: Batch) -> tuple[np.ndarray, Ints, Bools]:
        """Each row's cell, the ids of the topics in it, and whether it holds a label at all."""
        blanks = pl.repeat("", len(batch.texts), eager=True)
        cells = as_written(batch.rows[self.label_column]).str.strip_chars() if self.label_column else blanks
        topics = read_each(cells, partial(self._meaning, LabelReader(self.model.taxonomy)))
        return cells.to_numpy(), padded(topics), topics.is_not_null().to_numpy()

    def _meaning(self, reader: LabelReader, cell: str) -> tuple[int, ...] | None:
        if not self.labels_are_topics:
            return None if cell.casefold() in MISSING else (UNKNOWN,)
        try:
            return reader.cell(cell, self.label_column or "")
        except BoxwoodError:
            if self.multi:
                raise
            return (UNKNOWN,)


def _as_bits(holds: csr_array) -> Ints:
    """For each term a row of bits, one for each document."""
    documents, terms = holds.nonzero()
    bits = np.zeros((holds.shape[1], holds.shape[0] // 64 + 1), np.uint64)
    np.bitwise_or.at(bits, (terms, documents // 64), np.uint64(1) << (documents % 64).astype(np.uint64))
    return bits
