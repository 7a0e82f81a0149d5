"""One schema for partitions whose columns differ, as the files of a folder and the lines of a JSON file may."""

from collections.abc import Sequence

import polars as pl

from boxwood.corpus.cells import EXACT_FLOAT, MIXED, json_of, mixed, text_of
from boxwood.corpus.partition import Partition


def common_schema(partitions: Sequence[Partition]) -> pl.Schema:
    """Every partition's columns, each with a type that holds all of its values unchanged."""
    kinds: dict[str, set[pl.DataType]] = {}
    for partition in partitions:
        for name, kind in partition.schema.items():
            kinds.setdefault(name, set()).add(kind)
    return pl.Schema(
        {name: _common_type(name, found - {pl.Null()}, partitions) for name, found in kinds.items()}
    )


def _common_type(name: str, kinds: set[pl.DataType], partitions: Sequence[Partition]) -> pl.DataType:
    if len(kinds) > 1:
        kinds = kinds - {pl.List(pl.Null)} if all(kind == pl.List for kind in kinds) else kinds
    if len(kinds) <= 1:
        return next(iter(kinds), pl.Null())
    if all(kind in (pl.String, pl.Categorical, pl.Enum) for kind in kinds):
        return pl.String()
    are_moments = all(kind in (pl.Date, pl.Datetime) for kind in kinds)
    if all(kind.is_numeric() for kind in kinds) or (
        are_moments and len({getattr(kind, "time_zone", None) for kind in kinds}) == 1
    ):
        common = pl.concat(
            (pl.DataFrame(schema={"": kind}) for kind in kinds), how="vertical_relaxed"
        ).dtypes[0]
        wholes = (part.read()[name] for part in partitions if part.schema.get(name, pl.Null()).is_integer())
        if not common.is_float() or not any((column.abs() > EXACT_FLOAT).any() for column in wholes):
            return common
    return MIXED


def conformed(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    if rows.schema == schema:
        return rows
    given = {column.name: column for column in rows}

    def column(name: str, kind: pl.DataType) -> pl.Series:
        if name not in given or given[name].dtype == pl.Null:
            return pl.Series(dtype=kind).clear(rows.height)
        if kind == MIXED and given[name].dtype != MIXED:
            return mixed(text_of(given[name]), json_of(given[name]))
        return given[name].cast(kind)

    return pl.DataFrame({name: column(name, kind) for name, kind in schema.items()})
