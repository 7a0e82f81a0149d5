"""Python values as a column, with a type that loses none of them."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import polars as pl

MIXED = pl.Struct({"boxwood:text": pl.String, "boxwood:json": pl.String})
"""Values of several kinds, each as text and as JSON. Only the writers see the JSON, to restore each kind."""
_DEPTH = 10
EXACT_FLOAT = 2**53
"""Up to here a float holds every whole number."""

ERRORS = frozenset(["#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"])
"""What Excel shows for a formula that fails, in lower case."""
MISSING = frozenset(["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"]) | ERRORS
"""What people and programs write for a value that they do not have, in lower case."""


def _spelled(value: Any) -> str:
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


as_json = json.JSONEncoder(ensure_ascii=False, default=_spelled).encode


def as_string(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else as_json(value)


def as_column(values: list[Any], shown: Callable[[Any], str | None] = as_string) -> pl.Series:
    """Values of one kind keep their type. Any others are `MIXED`, with the text that `shown` gives."""
    kinds = set(map(type, values)) - {type(None)}
    with suppress(pl.exceptions.PolarsError, TypeError, ValueError, OverflowError):
        if kinds in ({dict}, {list}):
            return _nested(values)
        if kinds == {int, float} and all(abs(value) <= EXACT_FLOAT for value in values if type(value) is int):
            return pl.Series(values, dtype=pl.Float64)
        if len(kinds) <= 1:
            column = pl.Series(values, dtype=pl.Int64 if kinds == {int} else None)
            if column.dtype != pl.Object:
                return column
    encoded = [None if value is None else as_json(value) for value in values]
    return mixed(pl.Series(map(shown, values), dtype=pl.String), pl.Series(encoded, dtype=pl.String))


def _nested(values: list[Any]) -> pl.Series:
    """Lists or objects that all have the shape of the first few. Their keys may differ without end."""
    first = [{"": value} for value in values if value][:20] or [{"": []}]
    if _is_deeper(first, _DEPTH):
        raise ValueError("Polars takes memory out of all proportion for each level.")
    schema = pl.from_dicts(first).schema
    column = pl.from_dicts([{"": value} for value in values], schema).to_series()
    if as_json(column.to_list()) != as_json(values) or "Struct({})" in str(schema):
        raise ValueError("The values differ in shape.")
    return column


def _is_deeper(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(not levels or _is_deeper(item, levels - 1) for item in inner)


def plainly_named(column: pl.Series) -> pl.Series:
    """Polars' methods take a column's own name for a pattern, if it is one such as "*" or "^x$"."""
    return column.alias("column") if column.name.startswith(("^", "*")) else column


def mixed(texts: pl.Series, encoded: pl.Series) -> pl.Series:
    return pl.DataFrame([texts, encoded], MIXED.to_schema()).to_struct(texts.name)


def text_of(column: pl.Series) -> pl.Series:
    """A column that fits in cells: mixed values are their text, and lists and objects become JSON."""
    column = plainly_named(column)
    if column.dtype == MIXED:
        return column.struct[0].alias(column.name)
    if isinstance(column.dtype, pl.BaseExtension):
        return text_of(column.ext.storage())
    if column.dtype.is_nested() or column.dtype == pl.Object:
        return pl.Series(column.name, map(as_string, column.to_list()), pl.String)
    if column.dtype == pl.Binary:
        return column.bin.encode("base64")
    if column.dtype == pl.Duration:
        return column.dt.to_string()
    if column.dtype == pl.Time:
        return column.dt.to_string("%T%.f")
    if isinstance(column.dtype, pl.Datetime):
        return column.dt.to_string("%F %T%.f%:z" if column.dtype.time_zone else "%F %T%.f")
    return column.cast(pl.String)


def has_json(kind: pl.DataType) -> bool:
    """Whether Polars can write such values as JSON."""
    return kind not in (MIXED, pl.Object) and not re.search("Binary|Extension", str(kind))


def json_of(column: pl.Series) -> pl.Series:
    """Each value as JSON."""
    column = plainly_named(column)
    if column.dtype == MIXED:
        return column.struct[1].fill_null("null")
    if column.dtype.is_nested() and not has_json(column.dtype):
        return text_of(column).fill_null("null")
    values = column if has_json(column.dtype) else text_of(column)
    objects = values.to_frame("v").to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"v":').str.strip_suffix("}")


def without_mixed(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows as the rest of Boxwood sees them, with mixed values as text."""
    if MIXED not in rows.dtypes:
        return rows
    return pl.DataFrame({cells.name: text_of(cells) if cells.dtype == MIXED else cells for cells in rows})
