"""Where the user's labels are: in columns of the corpus, in review files, or in a list beside the texts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from boxwood.arrays import Bools
from boxwood.corpus import Batch, Corpus
from boxwood.corpus.columns import is_blank
from boxwood.errors import BoxwoodError
from boxwood.model.label_cells import LabelReader, as_cells
from boxwood.model.labels import IDS, KEY, Labels, text_keys
from boxwood.model.review_file import ANSWER, is_by_model, name_of, read_answers, row_keys
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy


@dataclass(frozen=True)
class Examples:
    """All the sources of labels for one corpus.

    Where they disagree, a review file overrules a column, and a later one an earlier. A language model's label
    never overrules a person's.
    """

    taxonomy: Taxonomy
    columns: tuple[str, ...] = ()
    """The corpus's columns of labels."""
    flags: Mapping[str, int] = field(default_factory=dict)
    """The corpus's 0/1 columns, each with its topic's id."""
    reviewed: Labels = field(default_factory=Labels)
    """Those of review files, or of a list."""
    taught: Labels = field(default_factory=Labels)
    """A model's own labels, which all the others overrule."""

    @classmethod
    def find(cls, sources: Any, corpus: Corpus, taxonomy: Taxonomy) -> Examples:
        """Read what a user gave as `examples`: one source or a list of them, or else an entry for each row.

        A source is a column's name, a review file's path, such a file as a data frame, or `Labels`. A row's entry
        is a label, a list of labels or None.
        """
        if isinstance(sources, Examples):
            return sources
        examples = cls(taxonomy)
        if sources is None:
            return examples
        if _is_source(sources):
            return examples._with(sources, corpus)
        sources = list(sources)
        if examples._are_labels(sources, corpus):
            return examples._with_row_labels(sources, corpus)
        for source in sources:
            examples = examples._with(source, corpus)
        return examples

    def over(self, taught: Labels) -> Examples:
        """These labels, with a model's own for the texts that they leave out."""
        return replace(self, taught=taught)

    def __bool__(self) -> bool:
        return bool(self.columns or self.flags or self.reviewed or self.taught)

    def labels(self, batch: Batch, keys: Sequence[str] | None = None) -> pl.DataFrame:
        """Each row's `topics` (of the type `IDS`), and whether they are `by_model`.

        `keys` are those of the batch's texts, if they are at hand, and save hashing them again.
        """
        found = pl.DataFrame(schema={"topics": IDS, "by_model": pl.Boolean}).clear(len(batch.texts))
        for layer in self._layers(batch, keys):
            by_person = found["topics"].is_not_null() & ~found["by_model"]
            wins = layer["topics"].is_not_null() & ~(layer["by_model"] & by_person)
            found = pl.DataFrame([layer[column.name].zip_with(wins, column) for column in found])
        return found.with_columns(pl.col("by_model").fill_null(False))

    def has_label(self, batch: Batch) -> Bools:
        """Which rows have a label, be it `(none)`."""
        return self.labels(batch)["topics"].is_not_null().to_numpy()

    def collect(self, corpus: Corpus) -> tuple[Batch, Labels]:
        """The distinct texts that have a label and are not blank, in the order of their keys, and the labels."""
        batches, parts = zip(*corpus.map(self._labelled, "Reading the examples"), strict=True)
        votes = pl.concat(parts)
        if votes.is_empty():
            raise BoxwoodError("No text of the corpus has a label in --examples. Fill some in, or omit it.")
        labels = Labels.by_majority(votes)
        if absent := len(self.reviewed.topics.keys() - labels.topics.keys()):
            log.warning(f"{absent:,} of the reviewed texts are not in this corpus, and are left out.")
        firsts = votes.with_row_index().unique(KEY, keep="first").sort(KEY)["index"]
        return Batch.joined(batches).take(firsts), labels

    def _are_labels(self, items: list[Any], corpus: Corpus) -> bool:
        """Whether a list holds a label for each row, rather than the names of columns and files."""
        if not all(map(_is_source, items)):
            return True
        strings = {item for item in items if isinstance(item, str) and item not in corpus.columns}
        return len(items) > 1 and any(self._reader.meanings(string.split(";")[0]) for string in strings)

    def _with_row_labels(self, labels: list[Any], corpus: Corpus) -> Examples:
        topics, keys = self._reader.column(as_cells(labels)), row_keys(corpus)
        if len(keys) != len(topics):
            raise BoxwoodError(
                f"There are {len(keys):,} texts and {len(topics):,} labels. Give each text one, or None."
            )
        votes = pl.DataFrame({KEY: keys, "topics": topics, "by_model": False})
        return replace(self, reviewed=Labels.by_majority(votes))

    def _with(self, source: Any, corpus: Corpus) -> Examples:
        if isinstance(source, Labels):
            return replace(self, reviewed=self.reviewed | source)
        if isinstance(source, str) and (source in corpus.columns or not PurePath(source).suffix):
            return self._with_column(corpus.column(source), corpus)
        answers = read_answers(source, corpus, self.taxonomy)
        if answers["topics"].null_count() == len(answers):
            raise BoxwoodError(
                f"{name_of(source)} has no labels: its column {ANSWER!r} is empty. Write the topics there."
            )
        return replace(self, reviewed=self.reviewed | Labels.by_majority(answers))

    def _with_column(self, column: str, corpus: Corpus) -> Examples:
        """To name one 0/1 column is to name them all."""
        if column in self.flags:
            return self
        flags = _flag_columns(corpus, self._reader) if self._reader.named_for_topics([column]) else {}
        if column not in flags:
            return replace(self, columns=(*self.columns, column))
        self._reader.note_flags(flags)
        return replace(self, flags=flags)

    def _layers(self, batch: Batch, keys: Sequence[str] | None) -> list[pl.DataFrame]:
        """What each source says of the batch's rows, from the weakest source to the strongest."""
        in_columns = [self._reader.flags(batch.rows, self.flags)] if self.flags else []
        in_columns += [self._reader.column(batch.rows[column]) for column in self.columns]
        layers = [
            pl.DataFrame({"topics": topics, "by_model": is_by_model(batch.rows)}) for topics in in_columns
        ]
        if not (self.taught or self.reviewed):
            return layers
        keyed = text_keys(batch.texts) if keys is None else pl.Series(KEY, keys, pl.String)

        def looked_up(labels: Labels) -> pl.DataFrame:
            return keyed.to_frame().join(labels.table, KEY, "left", maintain_order="left")

        return [looked_up(self.taught), *layers, looked_up(self.reviewed)]

    def _labelled(self, batch: Batch) -> tuple[Batch, pl.DataFrame]:
        labels = self.labels(batch)
        rows = np.flatnonzero(labels["topics"].is_not_null().to_numpy() & ~is_blank(batch.texts))
        return batch.take(rows), labels[rows].with_columns(text_keys(batch.texts[rows]))

    @cached_property
    def _reader(self) -> LabelReader:
        return LabelReader(self.taxonomy)


def _is_source(source: Any) -> bool:
    return isinstance(source, str | os.PathLike | Labels) or hasattr(source, "columns")


def _flag_columns(corpus: Corpus, reader: LabelReader) -> dict[str, int]:
    """The columns that are named for a topic, and hold only 0 and 1 in every batch."""
    found = reader.named_for_topics(corpus.columns)
    for in_batch in corpus.map(partial(_flags_in, reader), "Reading the examples"):
        found = {name: id for name, id in found.items() if name in in_batch}
    return found


def _flags_in(reader: LabelReader, batch: Batch) -> Iterable[str]:
    return reader.flag_columns(batch.rows)
