"""Which columns hold dates, and the periods that dates fall in."""

import re

import polars as pl

from boxwood.corpus import Batch, Corpus
from boxwood.corpus.dates import ORDERS, parse_dates
from boxwood.corpus.notation import blanked

_LONGEST_DATE = 80
PERIODS = {"day": "%F", "week": "%F", "month": "%Y-%m", "quarter": "%Y-Q%q", "year": "%Y"}
"""How each period is written. A week goes by the date of its Monday."""


def periods(days: pl.Series, every: str) -> pl.Series:
    """The period that each date is in, written so that periods sort by time."""
    return (days.dt.truncate("1w") if every == "week" else days).dt.to_string(PERIODS[every]).alias("period")


def date_columns(corpus: Corpus) -> list[str]:
    """The columns whose first values are dates. A bare number counts only under a name such as `date`."""
    return next(iter(corpus.map(_date_columns, "Looking for dates")), [])


def _date_columns(batch: Batch) -> list[str]:
    def holds_dates(cells: pl.Series) -> bool:
        cells = blanked(cells.head(1000)).drop_nulls().head(50)
        named = re.search(r"(?i)date|time|created|year|month", cells.name)
        if cells.is_empty() or cells.dtype in (pl.Duration, pl.Time):
            return False
        if 2 * (cells.cast(pl.String).str.len_chars() > _LONGEST_DATE).sum() > len(cells):
            return False
        if not named and cells.cast(pl.String).str.contains(r"^\d+([.,]\d+)?$").any():
            return False
        return any(2 * parse_dates(cells, order, "year").null_count() <= len(cells) for order in ORDERS)

    plain = [cells for cells in batch.rows if not cells.dtype.is_nested() and cells.dtype != pl.Binary]
    return [cells.name for cells in plain if holds_dates(cells)]
