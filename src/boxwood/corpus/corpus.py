"""A corpus is a list of partitions, and every pass over it is a pure function of one, merged in order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import polars as pl

from boxwood.corpus.partition import Batch, Partition
from boxwood.corpus.sample import Candidates, Reservoir, Sample, candidates
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.parallel import imap
from boxwood.progress import track

T = TypeVar("T")

runner: ContextVar[Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]] = ContextVar(
    "runner", default=imap
)
"""Maps a function over items, in order: on the pool of threads, or on a cluster."""


@dataclass(frozen=True)
class Corpus:
    partitions: Sequence[Partition] = field(repr=False)
    schema: pl.Schema
    text_columns: tuple[str, ...]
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

    def read(self, partition: Partition) -> Batch:
        rows, embeddings = partition.read(), partition.embeddings
        texts = rows[self.text_columns[0]]
        return Batch(rows, texts, embeddings)

    def map(self, function: Callable[[Batch], T], doing: str) -> Iterator[T]:
        """The function's result for each batch, in order. For a cluster it must be picklable."""
        return self.run(partial(_apply, function), [None] * len(self.partitions), doing)

    def run(self, function: Callable[[Batch, Any], T], notes: Iterable[Any], doing: str) -> Iterator[T]:
        """As `map`, with a small note for each batch that is drawn only when its turn comes."""
        task = partial(_task, replace(self, partitions=()), function)
        results = runner.get()(task, zip(self.partitions, notes, strict=False))
        return iter(track(results, doing, len(self.partitions)))

    def sample(self, size: int, seed: int) -> Sample:
        """The `size` distinct texts with the lowest hashes, or fewer if they are very long."""
        reservoir = Reservoir(size)
        bars = (reservoir.highest for _ in self.partitions)
        for found in self.run(partial(_candidates, seed), bars, "Reading"):
            reservoir.add(found)
        sample = reservoir.sample()
        if not len(sample.texts):
            raise BoxwoodError("The corpus has no texts. Check the file and the text column.")
        return sample


def _task(corpus: Corpus, function: Callable[[Batch, Any], T], item: tuple[Partition, Any]) -> T:
    return function(corpus.read(item[0]), item[1])


def _apply(function: Callable[[Batch], T], batch: Batch, _: None) -> T:
    return function(batch)


def _candidates(seed: int, batch: Batch, highest: int) -> Candidates:
    return candidates(seed, highest, batch)
