"""A corpus's rows by number. Only their keys are held in memory; the rest is read when it is asked for."""

import re
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from hashlib import sha256

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Ints
from boxwood.corpus import Batch, Corpus
from boxwood.corpus.cells import text_of
from boxwood.corpus.columns import as_strings, is_blank
from boxwood.corpus.where import filtered
from boxwood.model.labels import KEY, text_keys

COMMON_VALUES = 100


def search_patterns(search: str) -> list[str]:
    """A pattern for each word or quoted phrase. It matches at a word's start, in scripts that mark those."""
    parts = [phrase.split() or [word] for phrase, word in re.findall(r'["“]([^"“”]*)["”]|(\S+)', search)]
    return [
        "(?i)"
        + r"\b" * (words[0][0].isalnum() and words[0][0] < "\u0e00")
        + r"\s+".join(map(pl.escape_regex, words))
        for words in parts
        if words[0]
    ]


class Rows:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        parts = list(corpus.run(_index, range(len(corpus.partitions)), "Reading"))
        self.index = pl.concat(parts).with_row_index("row")
        """Each row's number, its text's key, and whether it is blank."""
        self._starts = np.cumsum([0, *map(len, parts)])
        self._partition = lru_cache(4)(lambda number: Batch.joined(corpus.batches(corpus.partitions[number])))
        self.meeting = lru_cache(16)(self._meeting)
        self.holding = lru_cache(16)(self._holding)

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def fingerprint(self) -> str:
        """It changes if a text is added, dropped or changed."""
        return sha256(self.index[KEY].str.join().item().encode()).hexdigest()

    def take(self, numbers: Ints) -> Batch:
        if not len(numbers):
            return self.take(np.zeros(1, int)).take(numbers)
        order = np.argsort(numbers, kind="stable")
        owners = np.searchsorted(self._starts, numbers[order], "right") - 1
        parts = [
            self._partition(owner).take(numbers[order][owners == owner] - self._starts[owner])
            for owner in np.unique(owners).tolist()
        ]
        return Batch.joined(parts).take(np.argsort(order))

    def first(self, keys: Collection[str]) -> Ints:
        """The first row of each of these texts that the corpus has, in their order."""
        wanted = pl.DataFrame({KEY: list(keys)}, {KEY: pl.String})
        found = self.index.filter(pl.col(KEY).is_in(wanted[KEY].implode()), ~pl.col("blank"))
        found = wanted.join(found.unique(KEY, keep="first"), KEY, maintain_order="left")
        return found["row"].to_numpy().astype(int)

    def values(self, column: str) -> list[str]:
        """The commonest among the first rows."""
        cells = text_of(self.take(np.arange(min(len(self), 10_000))).rows[self.corpus.column(column)])
        counts = cells.filter(cells.str.len_chars() < 80).alias("value").value_counts(sort=True)
        return sorted(counts["value"].head(COMMON_VALUES))

    def _meeting(self, condition: str) -> Bools:
        """Whether each row meets a condition, as `--where` takes it."""
        (met,) = filtered(self.corpus, condition).where
        return self._mask(lambda batch: met(batch.rows))

    def _holding(self, pattern: str) -> Bools:
        return self._mask(lambda batch: as_strings(batch.texts).str.contains(pattern))

    def _mask(self, test: Callable[[Batch], pl.Series]) -> Bools:
        return pl.concat(self.corpus.map(test, "Searching")).fill_null(False).to_numpy()


def _index(batches: list[Batch], _: int) -> pl.DataFrame:
    texts = pl.concat([pl.Series(dtype=pl.String), *(as_strings(batch.texts) for batch in batches)])
    return pl.DataFrame({KEY: text_keys(texts), "blank": is_blank(texts)})
