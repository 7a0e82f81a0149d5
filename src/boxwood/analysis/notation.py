"""Columns that can be read in more than one way, such as 01/02/2024 or 1,234. The column itself decides."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl

from boxwood.corpus import Batch, Corpus
from boxwood.errors import BoxwoodError
from boxwood.model.label_cells import MISSING


@dataclass(frozen=True)
class Notation:
    """A kind of value, and the conventions by which people write it."""

    parse: Callable[[pl.Series, str], pl.Series]
    """A column's values under one convention, with null for each that it cannot read."""
    conventions: tuple[str, ...]
    example: str
    """What a value should be, as in "a number"."""
    option: str
    """The option that names the convention."""


@dataclass(frozen=True)
class Reader:
    """One column, under the convention that fits it."""

    column: str
    notation: Notation
    convention: str

    @classmethod
    def settle(cls, corpus: Corpus, name: str, notation: Notation, given: str | None = None) -> "Reader":
        """Read on until one convention is left. Where several fit to the end, they must agree."""
        column, doubtful = corpus.column(name), None
        fitting = [given] if given else list(notation.conventions)
        for cells in corpus.map(partial(_distinct, column), f"Reading {column}"):
            readings = {convention: notation.parse(cells, convention) for convention in fitting}
            fitting.sort(key=lambda convention: readings[convention].null_count())
            best = cls(column, notation, fitting[0]).read(cells.to_frame())
            fitting = [convention for convention in fitting if not readings[convention].has_nulls()]
            if len(fitting) == 1 or cells.dtype != pl.String:
                return cls(column, notation, fitting[0])
            doubtful = doubtful or cells.filter(best != readings[fitting[1]]).first()
        if doubtful:
            raise BoxwoodError(
                f"{doubtful!r} in {column!r} can be read in two ways, and no other value there says which. "
                f"Give {' or '.join(f'{notation.option} {convention}' for convention in fitting)}."
            )
        return cls(column, notation, fitting[0])

    def read(self, rows: pl.DataFrame) -> pl.Series:
        """The column's values, with null for a blank."""
        cells = blanked(rows[self.column])
        values = self.notation.parse(cells, self.convention)
        if len(unread := cells.filter(cells.is_not_null() & values.is_null())):
            raise BoxwoodError(
                f"{unread[0]!r} in {self.column!r} is not {self.notation.example}, written as the rest of "
                f"the column is. Correct it or leave it blank, or give {self.notation.option}."
            )
        return values


def blanked(cells: pl.Series) -> pl.Series:
    """Strings without their padding, and null in place of "", "N/A" and the like."""
    if cells.dtype.is_numeric() or cells.dtype.is_temporal():
        return cells.fill_nan(None) if cells.dtype.is_float() else cells
    if cells.dtype.is_nested():
        raise BoxwoodError(f"The column {cells.name!r} holds lists or records. Choose one of single values.")
    cells = cells.cast(pl.Int8) if cells.dtype == pl.Boolean else cells
    cells = cells.cast(pl.String).str.strip_chars()
    return cells.set(cells.str.to_lowercase().is_in(MISSING), None)


def _distinct(column: str, batch: Batch) -> pl.Series:
    return blanked(batch.rows[column]).drop_nulls().unique(maintain_order=True)
