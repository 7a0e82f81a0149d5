"""One pass over a corpus that gathers counts and example texts for every topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import polars as pl

from boxwood.analysis.audit import read_audit
from boxwood.analysis.correction import Correction
from boxwood.analysis.counts import Breakdown, TopicCounter
from boxwood.analysis.excerpts import Excerpt, ExcerptSelector
from boxwood.analysis.predictions import Predictions, Predictor
from boxwood.analysis.top_texts import Accumulator
from boxwood.corpus import Batch, Corpus
from boxwood.model import Model
from boxwood.model.examples import Examples


class Gatherer(Protocol):
    """Takes a table from each batch. For a cluster it must be picklable."""

    def gather(self, batch: Batch, predictions: Predictions) -> pl.DataFrame: ...

    def condensed(self, gathered: pl.DataFrame, /) -> pl.DataFrame:
        """Several batches' tables, one below another, as the table of them all."""


@dataclass(frozen=True)
class Summary:
    counts: list[pl.DataFrame]
    """A table for each breakdown."""
    texts: dict[str, dict[int, list[Excerpt]]]
    """For each kind and topic id, distinct texts filed there or below, best first."""
    also: list[pl.DataFrame]
    """The table of each further gatherer."""


def summarise(
    model: Model,
    corpus: Corpus,
    breakdowns: Sequence[Breakdown] = (),
    kinds: Sequence[str] = ("typical",),
    each: int = 5,
    seed: int = 0,
    topic: int | None = None,
    *,
    multi: bool = False,
    examples: Any = None,
    audit: Any = None,
    also: Sequence[Gatherer] = (),
) -> Summary:
    """Count the texts in these ways, and pick `each` of every kind for all topics, or for one.

    `examples` are as `Examples.find` takes them, and `audit` as `read_audit` does.
    """
    given = Examples.find(examples, corpus, model.taxonomy)
    correction = None if audit is None else Correction(model, read_audit(audit, model, corpus, given), multi)
    counters = [TopicCounter(model.taxonomy, breakdown, corpus, correction) for breakdown in breakdowns]
    selectors = [ExcerptSelector(model, kinds, each, seed, topic)] if kinds else []
    gatherers: list[Gatherer] = [*filter(None, [correction]), *counters, *selectors, *also]
    accumulators = [Accumulator(gatherer.condensed) for gatherer in gatherers]
    for parts in corpus.map(partial(_gather, Predictor(model, multi, given), gatherers), "Classifying"):
        for accumulator, part in zip(accumulators, parts, strict=True):
            accumulator.add(part)
    totals = (accumulator.total() for accumulator in accumulators)
    if correction:
        correction.check(next(totals))
    counts = [counter.table(next(totals)) for counter in counters]
    return Summary(counts, selectors[0].excerpts(next(totals)) if kinds else {}, list(totals))


def count(
    model: Model,
    corpus: Corpus,
    breakdown: Breakdown | None = None,
    *,
    multi: bool = False,
    examples: Any = None,
    audit: Any = None,
) -> pl.DataFrame:
    """Texts and shares for each topic at every level, in each group."""
    breakdowns = [breakdown or Breakdown()]
    return summarise(model, corpus, breakdowns, (), multi=multi, examples=examples, audit=audit).counts[0]


def _gather(predict: Predictor, gatherers: list[Gatherer], batch: Batch) -> list[pl.DataFrame]:
    predictions = predict(batch)
    return [gatherer.gather(batch, predictions) for gatherer in gatherers]
