"""Choosing rows by conditions: `team=billing`, `rating=1,2`, `team!=billing`, `rating<=2`, `date>=2024-01-01`."""

import csv
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import polars as pl

from boxwood.corpus.cells import text_of, without_mixed
from boxwood.corpus.columns import cells_of, folded
from boxwood.corpus.corpus import Corpus
from boxwood.corpus.dates import dates, parse_dates
from boxwood.corpus.notation import Reader, blanked
from boxwood.corpus.numbers import NUMBERS, parse_numbers
from boxwood.errors import BoxwoodError
from boxwood.progress import log

type Where = str | Iterable[str] | Mapping[str, Any]
type Condition = Callable[[pl.DataFrame], pl.Series]

_SIGN = re.compile(r"<=|>=|!=|<>|==|[=<>]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DAY = r"\d{4}-\d\d-\d\d"


def filtered(corpus: Corpus, where: Where) -> Corpus:
    """The rows that meet every condition. In a mapping, a column has one value or a list of them."""
    conditions: list[Condition]
    if isinstance(where, Mapping):
        asked = [(corpus.column_or_field(str(name)), "=", value) for name, value in where.items()]
        conditions = [partial(_is_among, name, _listed(value), True) for name, _, value in asked]
    else:
        asked = [_parsed(corpus, condition) for condition in ([where] if isinstance(where, str) else where)]
        conditions = [_condition(corpus, *parts) for parts in asked]
    wanted = " and ".join(f"{name}{sign}{','.join(_listed(value))}" for name, sign, value in asked)
    if not any(reduce(operator.and_, (met(rows) for met in conditions)).any() for rows in _rows(corpus)):
        first = next(_rows(corpus))
        columns = (text_of(cells_of(first, name)) for name in dict.fromkeys(name for name, _, _ in asked))
        values = list(dict.fromkeys(zip(*columns, strict=True)))[:8]
        seen = ", ".join(" and ".join(repr((cell or "")[:40]) for cell in row) for row in values)
        raise BoxwoodError(f"No row has {wanted}. The first rows have: {seen}.")
    return replace(corpus, where=tuple(conditions), described=wanted)


def _rows(corpus: Corpus) -> Iterator[pl.DataFrame]:
    return map(corpus.rows, corpus.partitions)


def _parsed(corpus: Corpus, condition: str) -> tuple[str, str, str]:
    """The column, the sign and the value. A column's name may hold a sign too."""
    splits = [
        (condition[: sign.start()], sign[0], condition[sign.end() :]) for sign in _SIGN.finditer(condition)
    ]
    if not splits:
        raise BoxwoodError(
            f"--where takes a condition such as team=billing or 'rating<=2', not {condition!r}."
        )
    known = set(map(folded, corpus.columns))
    name, sign, value = next((split for split in splits if folded(split[0]) in known), splits[0])
    return corpus.column_or_field(name), sign, value.strip()


def _condition(corpus: Corpus, name: str, sign: str, value: str) -> Condition:
    if sign in _COMPARISONS:
        return _comparison(corpus, name, sign, value)

    def occurs(value: str) -> bool:
        return any(_is_among(name, [value], True, rows).any() for rows in _rows(corpus))

    values = [value]
    if re.search('[,"]', value) and not occurs(value):
        values = next(csv.reader([value], skipinitialspace=True))
        absent = [part for part in values if not occurs(part)]
        # "Paris, Texas" is no list if there is a Paris but no Texas.
        if absent and ", " in value and '"' not in value:
            values = [value]
        elif 0 < len(absent) < len(values):
            log.warning("No row has %s=%s.", name, absent[0])
    is_wanted = sign in ("=", "==")
    if not is_wanted and not any(map(occurs, values)):
        log.warning("No row has %s=%s, so none is left out for it.", name, value)
    return partial(_is_among, name, values, is_wanted)


def _listed(value: Any) -> list[str]:
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return ["" if one is None else str(one) for one in values]


def _is_among(name: str, values: list[str], is_wanted: bool, rows: pl.DataFrame) -> pl.Series:
    """Letter case does not count, 2 is 2.0, a day has all its times, and a list has each of its items."""
    cells, wanted = cells_of(rows, name), _plain(pl.Series(values, dtype=pl.String)).to_list()
    if cells.dtype == pl.List(pl.String):
        found = cells.list.eval(_plain(pl.element()).is_in(wanted)).list.any().fill_null(False)
    else:
        written = _plain(text_of(cells))
        found = written.is_in(wanted)
        if any(re.fullmatch(_DAY, value) for value in wanted):
            found |= written.str.extract(rf"^({_DAY})[ t]\d").is_in(wanted).fill_null(False)
    return found if is_wanted else ~found


def _plain(cells: Any) -> Any:
    return cells.fill_null("").str.strip_chars().str.to_lowercase().str.replace(r"^(-?\d+)\.0+$", "$1")


def _comparison(corpus: Corpus, name: str, sign: str, value: str) -> Condition:
    """By date if the column is of dates or the value is one, and else by number."""
    written = pl.Series([value])
    number = parse_numbers(written, corpus.conventions.get("decimal", "point"))[0]
    if re.fullmatch(_DAY, value) and (day := parse_dates(written, "ymd")[0]):
        notation, bound = dates("day"), day
    elif number is not None and not corpus.schema[corpus.column(name)].is_temporal():
        notation, bound = NUMBERS, number
    else:
        raise BoxwoodError(
            f"{name}{sign}{value} cannot be compared. Give a number such as 2.5, or for dates a day such as 2024-01-31."
        )
    reader = Reader.settle(corpus, name, notation, strict=False)
    cells = blanked(without_mixed(next(_rows(corpus)))[name]).drop_nulls()
    if len(unread := cells.filter(notation.parse(cells, reader.convention).is_null())):
        example = str(unread[0])[:40]
        log.warning("Leaving out the rows whose %s is not %s, such as %r.", name, notation.example, example)
    return partial(_compares, reader, sign, bound)


def _compares(reader: Reader, sign: str, bound: Any, rows: pl.DataFrame) -> pl.Series:
    values = reader.notation.parse(blanked(without_mixed(rows)[reader.column]), reader.convention)
    return _COMPARISONS[sign](values, bound).fill_null(False)
