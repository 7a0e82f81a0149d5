"""A corpus is a list of partitions, and every pass over it is a pure function of one, merged in order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import chain, repeat
from operator import and_
from typing import Any

import polars as pl

from boxwood.arrays import Floats
from boxwood.corpus.cells import MIXED, without_mixed
from boxwood.corpus.columns import (
    as_strings,
    as_texts,
    cells_of,
    column_named,
    examined,
    is_text_name,
    text_column,
)
from boxwood.corpus.limits import MAX_TEXT, too_long
from boxwood.corpus.partition import Batch, Partition, compact, spans
from boxwood.corpus.sample import Reservoir, Sample, candidates
from boxwood.corpus.schemas import common_schema, conformed
from boxwood.errors import BoxwoodError
from boxwood.parallel import imap
from boxwood.progress import log, track

type Runner = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

runner: ContextVar[Runner] = ContextVar("runner", default=imap)
"""Maps a function over items, in order: on the pool of threads, or on a cluster."""


@dataclass(frozen=True)
class Corpus:
    partitions: Sequence[Partition] = field(repr=False)
    schema: pl.Schema
    text_columns: tuple[str, ...] = ()
    where: tuple[Callable[[pl.DataFrame], pl.Series], ...] = ()
    """Each tells which rows of a frame are wanted."""
    described: str = ""
    """The conditions in words, such as "rating<=2 and team=billing"."""
    conventions: Mapping[str, str] = field(default_factory=dict)
    """How the user says that dates and numbers are written: `date_order` and `decimal`."""
    stored: pl.Schema | None = field(default=None, repr=False)
    """The schema with mixed columns as such, if there are any."""

    @classmethod
    def of(cls, partitions: Sequence[Partition], text_columns: Sequence[str]) -> Corpus:
        """With texts from these columns, or else from the likeliest."""
        stored = common_schema(partitions)
        shown = pl.Schema({name: pl.String if kind == MIXED else kind for name, kind in stored.items()})
        corpus = cls(partitions, shown, stored=stored if stored != shown else None)
        return replace(
            corpus, text_columns=tuple(map(corpus.column_or_field, text_columns)) or (corpus._likeliest(),)
        )

    @property
    def columns(self) -> list[str]:
        return list(self.schema)

    def column(self, name: str) -> str:
        """The real name of a column that is given in any letter case."""
        return column_named(name, self.columns)

    def column_or_field(self, name: str) -> str:
        """Like `column`, but it can also be a field of a nested object, such as "fields.body"."""
        if "." not in name or name in self.schema:
            return self.column(name)
        return column_named(name, [column.name for column in examined(self.rows(self.partitions[0]))])

    def _likeliest(self) -> str:
        if not self.schema:
            raise BoxwoodError("The table has no columns. Give one with a column of texts.")
        (first, kind), *others = (self.stored or self.schema).items()
        if not others and not kind.is_numeric() and kind.base_type() != pl.Struct:
            if not is_text_name(first):
                log.info("The texts are in the column %r.", first)
            return first
        for partition in self.partitions:
            if (name := text_column(self.rows(partition))) is not None:
                log.info("The texts are in the column %r.", name)
                return name
        if "text" in self.schema:
            return "text"
        raise BoxwoodError(f"No column holds texts. Name one with --text-column: {', '.join(self.columns)}.")

    def rows(self, partition: Partition) -> pl.DataFrame:
        """All of a partition's rows, wanted or not, with every column of the corpus."""
        return conformed(partition.read(), self.stored or self.schema)

    def batches(self, partition: Partition) -> list[Batch]:
        """One batch, unless the partition is a large row group or file that had to be fetched whole."""
        rows, embeddings = self.rows(partition), partition.embeddings
        if self.where:
            wanted = reduce(and_, (condition(rows) for condition in self.where)).arg_true()
            if wanted.is_empty():
                return []
            rows = compact(rows[wanted])
            embeddings = None if embeddings is None else embeddings[wanted.to_numpy()]
        return [
            self._batch(rows[cut], None if embeddings is None else embeddings[cut])
            for cut in spans(rows.height, rows.estimated_size() / 2)
        ]

    def _batch(self, rows: pl.DataFrame, embeddings: Floats | None) -> Batch:
        texts, *more = (as_texts(cells_of(rows, name)) for name in self.text_columns)
        if more:
            parts = [pl.lit(as_strings(part)) for part in (texts, *more)]
            texts = pl.select(pl.concat_str(parts, separator="\n\n", ignore_nulls=True)).to_series()
        if rows.estimated_size() > MAX_TEXT and (as_strings(texts).str.len_chars() > MAX_TEXT).any():
            raise too_long("A text")
        if self.stored is None:
            return Batch(rows, texts, embeddings)
        mixed = pl.DataFrame({column.name: column for column in rows if column.dtype == MIXED})
        return Batch(without_mixed(rows), texts, embeddings, mixed)

    def map[T](self, function: Callable[[Batch], T], doing: str) -> Iterator[T]:
        """The function's result for each batch, in order. For a cluster it must be picklable."""
        return chain.from_iterable(self.run(partial(_each, function), repeat(None), doing))

    def run[T](
        self, function: Callable[[list[Batch], Any], T], notes: Iterable[Any], doing: str
    ) -> Iterable[T]:
        """The function's result for each partition's batches, and a note that is drawn as its turn comes."""
        task = partial(_task, replace(self, partitions=()), function)
        results = runner.get()(task, zip(self.partitions, notes, strict=False))
        return track(results, doing, len(self.partitions))

    def sample(self, size: int, seed: int) -> Sample:
        """The `size` distinct texts with the lowest hashes, or fewer if they are very long."""
        reservoir = Reservoir(size)
        # Rows whose hashes are already too high are dropped where they are read.
        bars = (reservoir.highest for _ in self.partitions)
        for found in chain.from_iterable(self.run(partial(candidates, seed), bars, "Reading")):
            reservoir.add(found)
        sample = reservoir.sample(seed)
        if sample.texts.is_empty():
            raise BoxwoodError(f"The corpus is empty: there is no text in {self.text_columns[0]!r}.")
        return sample


def _task[T](corpus: Corpus, function: Callable[[list[Batch], Any], T], item: tuple[Partition, Any]) -> T:
    return function(corpus.batches(item[0]), item[1])


def _each[T](function: Callable[[Batch], T], batches: list[Batch], _: None) -> list[T]:
    return [function(batch) for batch in batches]
