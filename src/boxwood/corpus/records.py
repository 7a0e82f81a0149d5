"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

import polars as pl

from boxwood.corpus.decoding import lines
from boxwood.corpus.limits import check_width
from boxwood.corpus.partition import grouped
from boxwood.errors import BoxwoodError

_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
# A text that was cut in the middle of an emoji ends in half a pair of escapes, which is no character.
_ESCAPES = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)


def read_json_lines(text: IO[str], name: str) -> Iterator[pl.DataFrame]:
    numbered = ((number, line) for number, line in enumerate(lines(text, name), 1) if line.strip())
    for group in grouped(numbered, lambda item: len(item[1])):
        yield _frame([_parsed(line, name, number) for number, line in group], name)


def read_json(text: IO[str], name: str) -> Iterator[pl.DataFrame]:
    # Many programs give JSON Lines the extension .json.
    first, second = text.readline(), text.readline()
    text.seek(0)
    if first.rstrip().endswith(("}", '"')) and second.startswith(("{", '"')) and first[0] == second[0]:
        yield from read_json_lines(text, name)
    else:
        yield _frame(_rows(_parsed(text.read(), name, 1), name), name)


def _parsed(text: str, name: str, line: int) -> Any:
    if "\\ud" in text or "\\uD" in text:
        text = _ESCAPES.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        raise BoxwoodError(
            f"{name}, line {line + error.lineno - 1}: not valid JSON ({error.msg})."
        ) from error
    except (RecursionError, ValueError) as error:
        raise BoxwoodError(f"{name}, line {line}: a value is nested too deeply or is too large.") from error


def _rows(document: Any, name: str) -> list[Any]:
    """The rows of a list, of a list inside an object, of an object of columns or of an object of ids."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    values = list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if {"columns", "data"} <= lists.keys():
        return [dict(zip(lists["columns"], row, strict=False)) for row in lists["data"]]
    tables = [value for value in lists.values() if isinstance(value[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if not tables and len(lists) == len(values) and len({len(value) for value in values}) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if len(lists) > 1:
        raise BoxwoodError(f"{name} holds several lists ({', '.join(lists)}). Save the texts as one list.")
    if lists:
        return next(iter(lists.values()))
    if values and all(isinstance(value, dict) and all(map(str.isdecimal, value)) for value in values):
        # As pandas writes it: each column by row number.
        return [{key: column.get(row) for key, column in document.items()} for row in values[0]]
    return [
        {"key": key} | (value if isinstance(value, dict) else {"text": value})
        for key, value in document.items()
    ]


def _frame(values: Iterable[Any], name: str) -> pl.DataFrame:
    rows = [value if isinstance(value, dict) else {"text": value} for value in values]
    keys = dict.fromkeys(key for row in rows for key in row)
    check_width(len(keys), name)
    return pl.DataFrame({key: as_column([row.get(key) for row in rows]) for key in keys})


def as_column(values: list[Any]) -> pl.Series:
    """Values of one kind keep it. Those of several kinds become strings, so that none is lost."""
    kinds = set(map(type, values)) - {type(None)}
    try:
        if kinds & {dict, list} and len(kinds) == 1:
            # Only a frame looks at every row for the fields of a nested value.
            return pl.from_dicts([{"": value} for value in values], infer_schema_length=None).to_series()
        if len(kinds) <= 1 or kinds == {int, float}:
            return pl.Series(values, dtype=pl.Float64 if float in kinds else None)
    except (pl.exceptions.PolarsError, TypeError, OverflowError):
        pass
    return pl.Series([as_string(value) for value in values], dtype=pl.String)


def as_string(value: Any) -> str | None:
    return (
        value
        if value is None or isinstance(value, str)
        else json.dumps(value, ensure_ascii=False, default=str)
    )
