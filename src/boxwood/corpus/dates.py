"""Dates as people write them. A time of day and its zone are ignored."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from functools import lru_cache, partial

import polars as pl

from boxwood.corpus.notation import Notation

ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = (
    r"(?:t|\bat |\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sde]t)\b)?(?: ?[+-]\d\d?(?::?\d\d)?)?(?: ?[(\[].*)?|t\d{6}.*"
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
    """Dates exact enough for this period."""
    return Notation(
        partial(parse_dates, every=every), ORDERS, f"a date with its {every}", "date_order", _likely
    )


def _likely(readings: Mapping[str, pl.Series]) -> list[str]:
    """Any day of a month could be a two-digit year, but a reading that scatters a season over decades is wrong."""
    years = {order: days.dt.year().n_unique() for order, days in readings.items()}
    return [order for order, count in years.items() if count < max(10, 3 * min(years.values()))]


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
