"""One pass over a corpus that gathers counts and example texts for every topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from boxwood.analysis.counts import Breakdown, Counter
from boxwood.analysis.excerpts import Excerpt, Picker
from boxwood.analysis.picking import Pile
from boxwood.corpus import Batch, Corpus
from boxwood.model import Model


@dataclass(frozen=True)
class Survey:
    counts: list[pl.DataFrame]
    """A table for each breakdown."""
    texts: dict[str, dict[int, list[Excerpt]]]
    """For each kind and topic id, distinct texts filed there or below, best first."""


def survey(
    model: Model,
    corpus: Corpus,
    breakdowns: Sequence[Breakdown] = (),
    kinds: Sequence[str] = ("typical",),
    each: int = 5,
    seed: int = 0,
    topic: int | None = None,
) -> Survey:
    """Count the texts in these ways, and pick `each` of every kind for all topics, or for one."""
    counters = [Counter(breakdown, corpus) for breakdown in breakdowns]
    picker = Picker(model, kinds, each, seed, topic) if kinds else None
    piles = [Pile(gatherer.condensed) for gatherer in (*counters, picker) if gatherer]
    for parts in corpus.map(partial(_parts, model, counters, picker), "Classifying"):
        for pile, part in zip(piles, parts, strict=True):
            pile.add(part)
    totals = [pile.total() for pile in piles]
    counts = [counter.table(sums, model.taxonomy) for counter, sums in zip(counters, totals, strict=False)]
    return Survey(counts, picker.excerpts(totals[-1]) if picker else {})


def count(model: Model, corpus: Corpus, breakdown: Breakdown | None = None) -> pl.DataFrame:
    """Texts and shares for each topic at every level, in each group."""
    return survey(model, corpus, [breakdown or Breakdown()], kinds=()).counts[0]


def _parts(model: Model, counters: list[Counter], picker: Picker | None, batch: Batch) -> list[pl.DataFrame]:
    features = model.features(batch)
    ids, _ = model.file(features)
    sums = [counter.sums(batch.rows, ids) for counter in counters]
    return [*sums, picker.candidates(batch, features, ids)] if picker else sums
