"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

import polars as pl

from boxwood.corpus.cells import as_column
from boxwood.corpus.columns import is_text_name
from boxwood.corpus.decoding import lines
from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_width
from boxwood.corpus.partition import grouped
from boxwood.corpus.tables import Grid, Table, chosen_tables
from boxwood.errors import BoxwoodError

_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
# A text that was cut in the middle of an emoji ends in half a pair of escapes, which is no character.
_ESCAPES = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)


def read_json_lines(text: IO[str], name: str) -> Iterator[pl.DataFrame]:
    numbered = ((number, line) for number, line in enumerate(lines(text, name), 1) if line.strip())
    for group in grouped(numbered, lambda item: len(item[1])):
        yield as_rows([_parsed(line, name, number) for number, line in group], name)


def read_json(text: IO[str], name: str, layout: Layout) -> Iterable[pl.DataFrame]:
    # Many programs give JSON Lines the extension .json.
    filled = filter(str.strip, iter(text.readline, ""))
    first, second = next(filled, "").strip(), next(filled, "").strip()
    text.seek(0)
    if not first or (first.endswith(("}", '"')) and second.startswith(("{", '"')) and first[0] == second[0]):
        return read_json_lines(text, name)
    lists = _lists(_parsed(text.read(), name, 1))
    tables: dict[str, Callable[[Layout], Table]] = {
        key: partial(_table, rows, name) for key, rows in lists.items()
    }
    return chosen_tables(tables, name, layout, "list")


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


def _lists(document: Any) -> dict[str, list[Any]]:
    """Whatever could be the rows: a list, the lists inside an object, or an object of columns or of ids."""
    if not isinstance(document, dict):
        return {"": document if isinstance(document, list) else [document]}
    values = list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if {"columns", "data"} <= lists.keys() and all(isinstance(row, list) for row in lists["data"]):
        return {"": [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"]]}
    tables = [rows for rows in lists.values() if isinstance(rows[0], dict | list)]
    has_texts = any(is_text_name(key) and isinstance(rows[0], str) for key, rows in lists.items())
    if len(lists) > 1 and len(set(map(len, lists.values()))) == 1 and (has_texts or not tables):
        return {"": [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]}
    if (
        not tables
        and not has_texts
        and any(is_text_name(key) and isinstance(document[key], str) for key in document)
    ):
        return {"": [document]}
    if values and all(isinstance(value, dict) and value for value in values):
        if all(key.isdecimal() for value in values for key in value) or _are_columns(document):
            # As pandas writes it: each column by its rows' labels.
            rows = dict.fromkeys(row for value in values for row in value)
            return {"": [{key: column.get(row) for key, column in document.items()} for row in rows]}
        if any(isinstance(field, str) for field in values[0].values()) and _are_records(values):
            return {"": _keyed(document)}
    return dict(_inner_lists(document, "")) or {"": _keyed(document)}


def _are_columns(document: dict[str, dict[str, Any]]) -> bool:
    return any(
        is_text_name(key) and all(isinstance(cell, str | None) for cell in column.values())
        for key, column in document.items()
    )


def _are_records(objects: list[dict[str, Any]]) -> bool:
    return len(objects) > 1 and 2 * len(objects[0].keys() & objects[-1].keys()) > len(objects[0])


def _inner_lists(document: dict[str, Any], path: str) -> Iterator[tuple[str, list[Any]]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _inner_lists(value, f"{path}{key}.")
        elif isinstance(value, list) and value:
            yield path + key, value


def _keyed(document: dict[str, Any]) -> list[dict[str, Any]]:
    rows = [value if isinstance(value, dict) else {"text": value} for value in document.values()]
    column = "boxwood_key" if any("key" in row for row in rows) else "key"
    return [{column: key} | row for key, row in zip(document, rows, strict=True)]


def _table(rows: list[Any], name: str, layout: Layout) -> Table:
    """Lists are the tokens of texts, unless they are all as long and hold more than single words."""
    is_even = all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows)
    if is_even and any(not isinstance(cell, str) or " " in cell for row in rows for cell in row):
        return Grid(rows, range(len(rows)), range(len(rows[0]))).table(name, layout)
    return Table(as_rows(rows, name), any(isinstance(row, dict) for row in rows))


def as_rows(values: Iterable[Any], name: str) -> pl.DataFrame:
    rows = [value if isinstance(value, dict) else {"text": value} for value in values]
    keys = dict.fromkeys(key for row in rows for key in row)
    check_width(len(keys), name)
    return pl.DataFrame({str(key): as_column([row.get(key) for row in rows]) for key in keys})
