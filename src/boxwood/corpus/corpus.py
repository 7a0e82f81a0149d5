"""A corpus is a list of partitions, and every pass over it is a pure function of one, merged in order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, repeat
from typing import Any, TypeVar

import numpy as np
import polars as pl

from boxwood.corpus.columns import as_strings, as_texts, is_text_name, text_column, with_fields
from boxwood.corpus.limits import MAX_TEXT, too_long
from boxwood.corpus.partition import Batch, Partition, spans
from boxwood.corpus.sample import Reservoir, Sample, candidates
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.parallel import imap
from boxwood.progress import log, track

T = TypeVar("T")
Runner = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

runner: ContextVar[Runner] = ContextVar("runner", default=imap)
"""Maps a function over items, in order: on the pool of threads, or on a cluster."""


@dataclass(frozen=True)
class Corpus:
    partitions: Sequence[Partition] = field(repr=False)
    schema: pl.Schema
    text_columns: tuple[str, ...] = ()
    where: Mapping[str, str] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(self.schema)

    def column(self, name: str) -> str:
        """The real name of a column that is given in any letter case."""
        if name in self.schema:
            return name
        for column in self.schema:
            if column.strip().casefold() == name.strip().casefold():
                return column
        near = did_you_mean(name, self.columns) or f" The columns are: {', '.join(self.columns)}."
        raise BoxwoodError(f"There is no column {name!r}.{near}")

    def choosing(self, text_columns: Sequence[str], where: Mapping[str, str]) -> "Corpus":
        """The rows that have these values, with texts from these columns or else from the likeliest."""
        nested = replace(self, schema=with_fields(self.schema.to_frame()).schema) if text_columns else self
        corpus = replace(
            self,
            text_columns=tuple(map(nested.column, text_columns)) or (self._likeliest(),),
            where={self.column(name): str(value) for name, value in where.items()},
        )
        if where and not any(corpus._wanted(self._rows(partition)).any() for partition in self.partitions):
            asked = " and ".join(f"{name}={value}" for name, value in corpus.where.items())
            values = self._rows(self.partitions[0])[list(corpus.where)].unique(maintain_order=True)
            seen = ", ".join(" and ".join(map(str, row)) for row in values.head(8).rows())
            raise BoxwoodError(f"No row has {asked}. The first rows have: {seen}.")
        return corpus

    def _likeliest(self) -> str:
        (first, kind), *others = self.schema.items()
        if not others and not kind.is_numeric() and kind != pl.Struct:
            # In a file without a header this is the first text, and the user should see that.
            if not is_text_name(first):
                log.info("The texts are in the column %r.", first)
            return first
        for partition in self.partitions:
            if (name := text_column(with_fields(self._rows(partition)))) is not None:
                log.info("The texts are in the column %r.", name)
                return name
        if "text" in self.schema:
            return "text"
        raise BoxwoodError(f"No column holds texts. Name one with --text-column: {', '.join(self.columns)}.")

    def _rows(self, partition: Partition) -> pl.DataFrame:
        rows = partition.read()
        return (
            rows
            if rows.schema == self.schema
            else pl.concat([self.schema.to_frame(), rows], how="diagonal_relaxed")
        )

    def _wanted(self, rows: pl.DataFrame) -> pl.Series:
        wanted = pl.repeat(True, rows.height, eager=True)
        for name, value in self.where.items():
            cells = as_strings(as_texts(rows[name])).fill_null("").str.strip_chars().str.to_lowercase()
            written = value.strip().lower()
            wanted &= cells.is_in([written, f"{written}.0"] if rows[name].dtype.is_float() else [written])
        return wanted

    def batches(self, partition: Partition) -> list[Batch]:
        """One batch, unless the partition is a large row group or file that had to be fetched whole."""
        rows = self._rows(partition)
        texts, *more = (
            as_texts(rows[name] if name in rows else with_fields(rows)[name]) for name in self.text_columns
        )
        if more:
            parts = [pl.lit(as_strings(part)) for part in (texts, *more)]
            texts = pl.select(pl.concat_str(parts, separator="\n\n", ignore_nulls=True)).to_series()
        size = rows.estimated_size()
        if size > MAX_TEXT and (as_strings(texts).str.len_chars() > MAX_TEXT).any():
            raise too_long("A text")
        batch = Batch(rows, texts, partition.embeddings)
        if self.where:
            batch = batch.take(self._wanted(rows).arg_true())
            if batch.rows.is_empty():
                return []
        cuts = spans(batch.rows.height, size / 2)
        return [batch] if len(cuts) == 1 else [batch.take(np.arange(cut.start, cut.stop)) for cut in cuts]

    def map(self, function: Callable[[Batch], T], doing: str) -> Iterator[T]:
        """The function's result for each batch, in order. For a cluster it must be picklable."""
        return chain.from_iterable(self.run(partial(_each, function), repeat(None), doing))

    def run(self, function: Callable[[list[Batch], Any], T], notes: Iterable[Any], doing: str) -> Iterable[T]:
        """The function's result for each partition's batches, and a note that is drawn as its turn comes."""
        task = partial(_task, replace(self, partitions=()), function)
        # One partition is not worth handing to another thread.
        run = map if runner.get() is imap and len(self.partitions) == 1 else runner.get()
        return track(run(task, zip(self.partitions, notes, strict=False)), doing, len(self.partitions))

    def sample(self, size: int, seed: int) -> Sample:
        """The `size` distinct texts with the lowest hashes, or fewer if they are very long."""
        reservoir = Reservoir(size)
        # Rows whose hashes are already too high are dropped where they are read.
        bars = (reservoir.highest for _ in self.partitions)
        for found in chain.from_iterable(self.run(partial(candidates, seed), bars, "Reading")):
            reservoir.add(found)
        sample = reservoir.sample()
        if sample.texts.is_empty():
            raise BoxwoodError(f"The corpus is empty: there is no text in {self.text_columns[0]!r}.")
        return sample


def _task(corpus: Corpus, function: Callable[[list[Batch], Any], T], item: tuple[Partition, Any]) -> T:
    return function(corpus.batches(item[0]), item[1])


def _each(function: Callable[[Batch], T], batches: list[Batch], _: None) -> list[T]:
    return [function(batch) for batch in batches]
