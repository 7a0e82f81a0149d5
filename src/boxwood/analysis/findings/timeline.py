"""The texts of each topic by period: which periods, which of them are whole, and which dates are left out."""

from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np
import polars as pl

from boxwood.analysis.dates import periods
from boxwood.analysis.findings.gathering import ALL, Crosstab
from boxwood.arrays import Bools, Ints
from boxwood.corpus import Batch, Corpus
from boxwood.corpus.dates import ORDERS, dates, parse_dates
from boxwood.corpus.notation import Reader, blanked
from boxwood.errors import BoxwoodError

DURATIONS = {
    "day": (1, "1d"),
    "week": (7, "1w"),
    "month": (30, "1mo"),
    "quarter": (91, "1q"),
    "year": (365, "1y"),
}
"""Each period's rough length in days, and its name in Polars."""
MAX_PERIODS = 48
"""As many as a small chart holds."""
FEW_STRAYS = 0.02
NEGLIGIBLE = 0.05
"""A period that lacks no more than this share of its days is whole."""


@dataclass(frozen=True)
class Timeline:
    column: str
    every: str
    table: Crosstab
    """The periods that have texts, in order."""
    positions: list[int]
    """Where each of those stands among all periods from the first to the last."""
    partial: Bools
    """Whether the dates begin or end well within each."""
    undated: int
    """How many texts have no date."""
    strays: dict[date, int]
    """The dates that lie far from all the rest and are left out, with their numbers of texts."""

    @classmethod
    def of(cls, reader: Reader, sums: pl.DataFrame, places: int, every: str | None) -> Timeline:
        """By default, the shortest periods of which a chart can hold enough to span the dates."""
        values = sums["value"].drop_nulls().unique().sort()
        read = reader.read(values.to_frame(reader.column))
        sums = sums.with_columns(day=pl.col("value").replace_strict(values, read, default=None).cast(pl.Date))
        sizes = sums.filter(pl.col("place") == ALL).select("day", "texts").sort("day")
        undated, sizes = int(sizes.filter(pl.col("day").is_null())["texts"].sum()), sizes.drop_nulls()
        if sizes.is_empty():
            raise BoxwoodError(f"No text has a date in {reader.column!r}. Name another with --date-column.")
        is_stray = _strays(sizes["day"].cast(pl.Int64).to_numpy(), sizes["texts"].to_numpy())
        days = sizes["day"].filter(~is_stray)
        every = every or _fitting_period(days)
        sums = sums.filter(pl.col("day").is_between(days[0], days[-1]))
        labels = periods(days, every).unique(maintain_order=True).to_list()
        span = periods(pl.date_range(days[0], days[-1], eager=True), every).unique(maintain_order=True)
        table = Crosstab.of(sums.with_columns(value=periods(sums["day"], every)), labels, places)
        partly = np.zeros(len(labels), bool)
        starts_late, ends_early = _cut_short(days, every)
        partly[0] = starts_late
        partly[-1] |= ends_early
        positions = span.is_in(labels).arg_true().to_list()
        return cls(
            reader.column, every, table, positions, partly, undated, dict(sizes.filter(is_stray).rows())
        )


def date_reader(corpus: Corpus, column: str, every: str | None) -> Reader:
    """A reader of dates that are exact enough for the period, or else as exact as the column's first."""
    column = corpus.column(column)
    if corpus.schema[column].is_temporal():
        every = "day"
    every = every or next(iter(corpus.map(partial(_precision, column), f"Reading {column}")), "day")
    return Reader.settle(corpus, column, dates(every))


def _precision(column: str, batch: Batch) -> str:
    cells = blanked(batch.rows[column]).drop_nulls().head(50)
    unread = {
        every: min(parse_dates(cells, order, every).null_count() for order in ORDERS)
        for every in ("day", "month", "year")
    }
    return min(unread, key=unread.__getitem__)


def _strays(days: Ints, texts: Ints) -> Bools:
    """Which of some distinct days, in order, lie beyond a gap longer than a year and than the others' span.

    The others are all but the outer tenths. More than a few texts may be an earlier wave of a survey, so they
    stray only by decades, as a database's 1900-01-01 for "unknown" does.
    """
    outer = -(-len(days) // 10) if len(days) > 3 else 0
    span = days[-1 - outer] - days[outer]
    stray = np.zeros(len(days), bool)
    for step in (1, -1):
        is_few = texts[::step][:outer].cumsum() <= max(FEW_STRAYS * texts.sum(), 1)
        gaps = np.abs(np.diff(days[::step]))[:outer]
        cuts = np.flatnonzero(gaps > np.maximum(span, np.where(is_few, 366, 25 * 365)))
        stray[::step][: cuts.max(initial=-1) + 1] = True
    return stray


def _fitting_period(days: pl.Series) -> str:
    """Dates that all start a month, or that come at most one to a month, stand for months. So with longer periods."""
    least = ((days[-1] - days[0]).days + 1) / MAX_PERIODS
    for length, name in list(DURATIONS.values())[2:]:
        starts = days.dt.truncate(name)
        if (starts == days).all() or starts.n_unique() == len(days) > 3:
            least = max(least, length)
    return next((name for name, (length, _) in DURATIONS.items() if length >= least), "year")


def _cut_short(days: pl.Series, every: str) -> tuple[bool, bool]:
    """Whether the first and the last period lack more days than are usual between dates, as a weekend is."""
    length, name = DURATIONS[every]
    starts = days.dt.truncate(name)
    lacking = (days - starts).dt.total_days()[0], (starts.dt.offset_by(name) - days).dt.total_days()[-1] - 1
    usual = days.cast(pl.Int64).diff().quantile(0.9) or length + 1
    return (
        lacking[0] >= usual and lacking[0] > NEGLIGIBLE * length,
        lacking[1] >= usual and lacking[1] > NEGLIGIBLE * length,
    )
