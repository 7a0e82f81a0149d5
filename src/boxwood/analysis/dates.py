"""Dates as people write them, and the periods that they fall in. A time of day and its zone are ignored."""

import re
from datetime import date, timedelta
from functools import lru_cache, partial

import polars as pl

from boxwood.analysis.notation import Notation, blanked
from boxwood.corpus import Batch, Corpus

PERIODS = {"day": "%F", "week": "%F", "month": "%Y-%m", "quarter": "%Y-Q%q", "year": "%Y"}
"""How each period is written. A week goes by the date of its Monday."""
ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = (
    r"(?:t|\bat |\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sde]t)\b)?(?: ?[+-]\d\d(?::?\d\d)?)?(?: ?[(\[].*)?|t\d{6}.*"
)
_FILLER = r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|the|of)\b|(?<=\d)(?:st|nd|rd|th)\b"
_YEAR, _NUMBER, _NAME = r"(?P<y>\d{4}|\d\d)", r"\d\d?", r"(?P<m>[a-z]{3})[a-z]*"
_PLAIN = (
    rf"(?P<y>\d{{4}}) (?P<m>{_NUMBER}|[a-z]{{3}})[a-z]* (?P<d>{_NUMBER})",
    r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)",
    rf"(?P<d>{_NUMBER}) {_NAME} {_YEAR}",
    rf"{_NAME} (?P<d>{_NUMBER}) {_YEAR}",
)
_ORDERED = {
    "dmy": rf"(?P<d>{_NUMBER}) (?P<m>{_NUMBER}) {_YEAR}",
    "mdy": rf"(?P<m>{_NUMBER}) (?P<d>{_NUMBER}) {_YEAR}",
    "ymd": rf"{_YEAR} (?P<m>{_NUMBER}) (?P<d>{_NUMBER})",
}
_MONTHLY = (rf"(?P<y>\d{{4}}) (?P<m>{_NUMBER})", rf"(?P<m>{_NUMBER}|[a-z]{{3}})[a-z]* (?P<y>\d{{4}})")
_COARSE = {"month": _MONTHLY, "quarter": _MONTHLY, "year": (*_MONTHLY, r"(?P<y>\d{4})")}
"""Dates without a day, which will do for a long enough period."""
_SPREADSHEET_ZERO, _UNIX_ZERO = date(1899, 12, 30), date(1970, 1, 1)


def dates(every: str) -> Notation:
    """Dates exact enough for this period. A two-digit year stands first only if the user says so."""
    return Notation(partial(parse_dates, every=every), ORDERS[:2], f"a date with its {every}", "--date-order")


def parse_dates(cells: pl.Series, order: str, every: str = "day") -> pl.Series:
    if cells.dtype in (pl.Date, pl.Datetime):
        return cells.dt.date()
    written = cells.cast(pl.String).str.to_lowercase().str.replace_all(r"\s+", " ").str.replace(_TIME, " ")
    # Unix time, in seconds or finer, becomes a spreadsheet's count of days, so that few values are left.
    seconds = written.str.extract(r"^(\d{9}|1\d{9})(?:\d{3}){0,3}(?:\.\d+)?$").cast(pl.Int64)
    days = seconds // 86_400 + (_UNIX_ZERO - _SPREADSHEET_ZERO).days
    written = days.cast(pl.String).fill_null(written.str.replace(r"^(\d{4,5}|\d{8})[.,]\d+$", "$1"))
    known = {text: _date(text, order, every) for text in written.drop_nulls().unique()}
    return written.replace_strict(known, default=None, return_dtype=pl.Date)


@lru_cache(maxsize=1 << 16)
def _date(text: str, order: str, every: str) -> date | None:
    parts = " ".join(re.findall(r"\d+|[^\W\d年月日년월일]+", re.sub(_FILLER, " ", text)))
    if re.fullmatch(r"[2-6]\d{4}", parts):
        return _SPREADSHEET_ZERO + timedelta(int(parts))
    for shape in (*_PLAIN, _ORDERED[order], *_COARSE.get(every, ())):
        if match := re.fullmatch(shape, parts):
            year, month, day = (match.groupdict().get(part, "1") for part in "ymd")
            # As in POSIX, 69 to 99 are the twentieth century's.
            century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
            try:
                number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
                return date(century + int(year), number, int(day))
            except ValueError:
                return None
    return None


def periods(days: pl.Series, every: str) -> pl.Series:
    """The period that each date is in, written so that periods sort by time."""
    return (days.dt.truncate("1w") if every == "week" else days).dt.to_string(PERIODS[every]).alias("period")


def date_columns(corpus: Corpus) -> list[str]:
    """The columns whose first values are dates. A bare number counts only under a name such as `date`."""
    return next(iter(corpus.map(_date_columns, "Looking for dates")), [])


def find_date_column(corpus: Corpus) -> str | None:
    """The column of dates, if there is exactly one."""
    found = date_columns(corpus)
    return found[0] if len(found) == 1 else None


def _date_columns(batch: Batch) -> list[str]:
    def holds_dates(cells: pl.Series) -> bool:
        cells = blanked(cells.head(1000)).drop_nulls().head(50)
        named = re.search(r"(?i)date|time|created|year|month", cells.name)
        if cells.is_empty() or cells.dtype in (pl.Duration, pl.Time):
            return False
        if not named and cells.cast(pl.String).str.contains(r"^\d+([.,]\d+)?$").any():
            return False
        return any(2 * parse_dates(cells, order, "year").null_count() <= len(cells) for order in ORDERS)

    plain = [cells for cells in batch.rows if not cells.dtype.is_nested() and cells.dtype != pl.Binary]
    return [cells.name for cells in plain if holds_dates(cells)]
