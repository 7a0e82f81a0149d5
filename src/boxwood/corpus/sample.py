"""A sample chosen by a hash of each text, so that neither row order nor the split into files affects it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from boxwood.arrays import Ints
from boxwood.corpus.columns import as_strings
from boxwood.corpus.partition import Batch

SAMPLE_BYTES = 150_000_000


@dataclass(frozen=True, kw_only=True)
class Sample(Batch):
    """Distinct texts that are not blank, in the order of their hashes, each with its first row."""

    copies: Ints
    """The rows that hold each text."""
    total: int
    """The rows of the corpus."""
    complete: bool
    """Whether every text that is not blank is here."""
    seed: int
    hashes: Ints

    def head(self, n: int) -> Sample:
        """A smaller sample, of the first `n` texts."""
        return self if n >= len(self.texts) else self.only(np.arange(n))

    def only(self, rows: Ints) -> Sample:
        some = vars(self.take(rows))
        return replace(self, **some, copies=self.copies[rows], hashes=self.hashes[rows], complete=False)

    def others(self) -> Callable[[Batch], Batch]:
        """Gives a batch's rows whose texts are not in the sample. It is small enough to send to a worker."""
        return partial(_without, self.hashes, self.seed)


def _hashes(texts: pl.Series, seed: int) -> pl.Series:
    """They may change with the version of Polars, so they are never saved."""
    return as_strings(texts).hash(seed % 2**64)


def _without(hashes: Ints, seed: int, batch: Batch) -> Batch:
    is_among = _hashes(batch.texts, seed).is_in(pl.Series(hashes).implode())
    return batch.take((~is_among).arg_true())


@dataclass(frozen=True)
class Candidates:
    batch: Batch
    keys: pl.DataFrame
    """For each row of the batch its `hash`, `bytes` and `copies`."""
    total: int


def candidates(seed: int, batches: list[Batch], highest: int) -> list[Candidates]:
    """The rows that may yet be in the sample."""
    found = []
    for batch in batches:
        texts = as_strings(batch.texts)
        keys = pl.DataFrame({"hash": _hashes(texts, seed), "bytes": texts.str.len_bytes().cast(pl.Int64)})
        wanted = (texts.str.contains(r"\S") & (keys["hash"] <= highest)).arg_true()
        keys = keys[wanted].with_columns(copies=pl.lit(1, pl.Int64))
        found.append(Candidates(batch.take(wanted), keys, len(texts)))
    return found


class Reservoir:
    """Keeps the texts with the lowest hashes, within a number of texts and a number of bytes."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.highest = 2**64 - 1
        self._found: list[Candidates] = []
        self._rows = self._bytes = 0

    def add(self, found: Candidates) -> None:
        self._found.append(found)
        self._rows += found.keys.height
        self._bytes += int(found.keys["bytes"].sum())
        if self._rows > 1.25 * self.size or self._bytes > 1.25 * SAMPLE_BYTES:
            self._trim()

    def sample(self, seed: int) -> Sample:
        kept = self._trim()
        return Sample(
            kept.batch.rows,
            kept.batch.texts,
            kept.batch.embeddings,
            copies=kept.keys["copies"].to_numpy(),
            total=kept.total,
            complete=self.highest == 2**64 - 1,
            seed=seed,
            hashes=kept.keys["hash"].to_numpy(),
        )

    def _trim(self) -> Candidates:
        distinct = (
            pl.concat(found.keys for found in self._found)
            .with_row_index("row")
            .filter(pl.col("hash") <= pl.lit(self.highest, pl.UInt64))
            .group_by("hash")
            .agg(pl.col("row").min(), pl.col("bytes").first(), pl.col("copies").sum())
            .sort("hash")
        )
        keys = distinct.head(min(self.size, int((distinct["bytes"].cum_sum() <= SAMPLE_BYTES).sum())))
        if keys.height < distinct.height:
            self.highest = distinct["hash"][keys.height] - 1
        batch = Batch.joined([found.batch for found in self._found]).take(keys["row"])
        kept = Candidates(batch, keys.drop("row"), sum(found.total for found in self._found))
        self._found, self._rows, self._bytes = [kept], keys.height, int(keys["bytes"].sum())
        return kept
