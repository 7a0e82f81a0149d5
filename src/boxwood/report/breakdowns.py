"""The counts behind the page's trends and splits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import polars as pl

from boxwood.analysis import Breakdown
from boxwood.analysis.dates import ORDERS, dates, parse_dates, periods
from boxwood.analysis.notation import Reader, blanked
from boxwood.corpus import Batch, Corpus
from boxwood.errors import BoxwoodError
from boxwood.report.topics import ROOT
from boxwood.taxonomy import Taxonomy

DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
MAX_PERIODS = 48
MAX_VALUES = 200


def own_sizes(taxonomy: Taxonomy, sizes: Mapping[int, int], unfiled: int) -> dict[int, int]:
    """From the texts in or below each topic, those in it alone. The unfiled are the root's."""
    own = {ROOT: unfiled, **sizes}
    for id, size in sizes.items():
        if parent := taxonomy[id].parent:
            own[parent] -= size
    return own


def own_counts(taxonomy: Taxonomy, counts: pl.DataFrame) -> dict[int, int]:
    """`own_sizes` over some rows of a table of counts."""
    sizes = dict(counts.group_by("topic_id", maintain_order=True).agg(pl.col("texts").sum()).rows())
    return own_sizes(taxonomy, sizes, sizes.pop(None, 0))


@dataclass(frozen=True)
class Timeline:
    """A column of dates, cut into periods."""

    breakdown: Breakdown
    periods: list[str]
    """All from the first to the last, with or without texts."""

    @classmethod
    def of(cls, corpus: Corpus, column: str, every: str | None, order: str | None) -> "Timeline":
        """By default, the shortest periods of which a chart can hold enough to span the dates."""
        column = corpus.column(column)
        finest = every or next(iter(corpus.map(partial(_precision, column), f"Reading {column}")), "day")
        breakdown = Breakdown(every=finest, date_column=column, date_order=order)
        reader = Reader.settle(corpus, column, dates(finest), order)
        days = pl.concat(corpus.map(partial(_days, reader), f"Reading {column}")).sort()
        if days.is_empty():
            raise BoxwoodError(f"The column {column!r} holds no dates. Name another with --date-column.")
        days = pl.date_range(days[0], days[-1], eager=True)
        fitting = (
            name for name, length in DAYS.items() if length >= max(DAYS[finest], len(days) / MAX_PERIODS)
        )
        every = every or next(fitting, "year")
        breakdown = replace(breakdown, every=every, date_order=reader.convention)
        return cls(breakdown, periods(days, every).unique(maintain_order=True).to_list())

    def data(self, taxonomy: Taxonomy, counts: pl.DataFrame) -> dict[str, Any]:
        groups = _groups(counts.drop_nulls("period"))
        places = [place for place, period in enumerate(self.periods) if period in groups]
        return {"every": self.breakdown.every, "places": places} | _table(taxonomy, groups)


def split_data(taxonomy: Taxonomy, column: str, counts: pl.DataFrame) -> dict[str, Any]:
    """The counts for a column's commonest values, and for the rest together."""
    # By position, since the user's column may be called `texts` too.
    value, topic, _, level, texts, _ = counts.get_columns()
    value = value.cast(pl.String).fill_null("(blank)")
    totals = pl.DataFrame({"value": value, "texts": texts}).filter(level == 1)
    totals = totals.group_by("value", maintain_order=True).sum()
    if len(totals) > MAX_VALUES:
        kept = totals.sort("texts", descending=True, maintain_order=True)["value"].head(MAX_VALUES - 1)
        value = value.set(~value.is_in(kept.implode()), f"({len(totals) - len(kept):,} others)")
        order = [*kept, *set(value.unique()) - set(kept)]
    else:
        order = totals["value"].to_list()
    groups = _groups(pl.DataFrame({"value": value, "topic_id": topic, "texts": texts}))
    return {"name": column} | _table(taxonomy, {name: groups[name] for name in order})


def _groups(counts: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The rows for each value of the first column."""
    return {key: rows for (key,), rows in counts.partition_by(counts.columns[0], as_dict=True).items()}


def _table(taxonomy: Taxonomy, groups: Mapping[str, pl.DataFrame]) -> dict[str, Any]:
    columns = [own_counts(taxonomy, rows) for rows in groups.values()]
    rows = {id: [column.get(id, 0) for column in columns] for id in (ROOT, *taxonomy.ids)}
    return {"labels": list(groups), "own": {id: row for id, row in rows.items() if any(row)}}


def _precision(column: str, batch: Batch) -> str:
    """The shortest period that a column's first dates are exact enough for."""
    cells = blanked(batch.rows[column]).drop_nulls().head(50)
    unread = {
        every: min(parse_dates(cells, order, every).null_count() for order in ORDERS)
        for every in ("day", "month", "year")
    }
    return min(unread, key=unread.__getitem__)


def _days(reader: Reader, batch: Batch) -> pl.Series:
    return reader.read(batch.rows).drop_nulls().unique()
