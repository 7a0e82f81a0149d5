"""The best few texts of a corpus, found a batch at a time."""

from collections.abc import Callable, Sequence

import polars as pl


def best_texts(texts: pl.DataFrame, n: int, within: Sequence[str] = ()) -> pl.DataFrame:
    """In each group the `n` rows of most `merit` and distinct `hash`, taken from each `strand` in turn.

    The best of several batches' best are the best of all.
    """
    ranked = texts.sort("merit", "hash", descending=True, maintain_order=True)
    distinct = ranked.unique([*within, "hash"], keep="first", maintain_order=True)
    position = pl.int_range(pl.len())
    in_turn = distinct.sort(position.over(*within, "strand"), maintain_order=True)
    return in_turn.filter(position.over(within) < n) if within else in_turn.head(n)


class Accumulator:
    """Batches' tables, condensed whenever they have doubled, so that time and memory follow the result."""

    def __init__(self, condense: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        self._condense = condense
        self._parts: list[pl.DataFrame] = []

    def add(self, part: pl.DataFrame) -> None:
        self._parts.append(part)
        if sum(map(len, self._parts)) > 2 * len(self._parts[0]):
            self._parts = [self.total()]

    def total(self) -> pl.DataFrame:
        return self._condense(pl.concat(self._parts, how="vertical_relaxed"))
