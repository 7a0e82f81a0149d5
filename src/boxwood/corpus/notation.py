"""Columns that can be read in more than one way, such as 01/02/2024 or 1,234. The column itself decides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

import polars as pl

from boxwood.corpus.cells import MISSING, plainly_named
from boxwood.corpus.partition import Batch
from boxwood.errors import BoxwoodError

if TYPE_CHECKING:
    from boxwood.corpus.corpus import Corpus


@dataclass(frozen=True)
class Notation:
    """A kind of value, and the conventions by which people write it."""

    parse: Callable[[pl.Series, str], pl.Series]
    """A column's values under one convention, with null for each that it cannot read."""
    conventions: tuple[str, ...]
    example: str
    """What a value should be, as in "a number"."""
    keyword: str
    """The setting that names the convention."""
    likely: Callable[[Mapping[str, pl.Series]], list[str]] = list
    """Of the conventions that can read a column, those whose readings make sense."""

    @property
    def option(self) -> str:
        return "--" + self.keyword.replace("_", "-")


@dataclass(frozen=True)
class Reader:
    """One column, under the convention that fits it."""

    column: str
    notation: Notation
    convention: str

    @classmethod
    def settle(cls, corpus: Corpus, name: str, notation: Notation, strict: bool = True) -> Reader:
        """Read on until one convention is left. Where several fit to the end, they must agree.

        Unless `strict`, a cell that no convention can read is passed over.
        """
        column, given = corpus.column(name), corpus.conventions.get(notation.keyword)
        fitting = [given] if given else list(notation.conventions)
        doubts: dict[frozenset[str], object] = {}
        for cells in corpus.map(partial(_distinct, column), f"Reading {column}"):
            readings = {convention: notation.parse(cells, convention) for convention in fitting}
            unread = {convention: reading.null_count() for convention, reading in readings.items()}
            fitting = [convention for convention in fitting if unread[convention] == min(unread.values())]
            fitting = notation.likely({convention: readings[convention] for convention in fitting})
            if strict:
                cls(column, notation, fitting[0]).read(cells.to_frame())
            if len(fitting) == 1 or cells.dtype != pl.String:
                return cls(column, notation, fitting[0])
            for one, other in combinations(fitting, 2):
                if len(differing := cells.filter(readings[one].ne_missing(readings[other]))):
                    doubts.setdefault(frozenset((one, other)), differing[0])
        if doubtful := [cell for pair, cell in doubts.items() if pair.issubset(fitting)]:
            raise BoxwoodError(
                f"{doubtful[0]!r} in {column!r} can be read in more than one way, and no other value there says "
                f"which. Give {' or '.join(f'{notation.option} {convention}' for convention in fitting)}."
            )
        return cls(column, notation, fitting[0])

    def read(self, rows: pl.DataFrame) -> pl.Series:
        """The column's values, with null for a blank."""
        cells = blanked(rows[self.column])
        values = self.notation.parse(cells, self.convention)
        if len(unread := cells.filter(cells.is_not_null() & values.is_null())):
            cause = f"{unread[0]!r} in {self.column!r} is not {self.notation.example}"
            if (
                len(unread) > 1
                and values.is_null().all()
                and not cells.cast(pl.String).str.contains(r"\d").any()
            ):
                raise BoxwoodError(f"{cause}, and nor are the others. Choose another column.")
            raise BoxwoodError(
                f"{cause}, written as the rest of the column is. "
                f"Correct it or leave it blank, or give {self.notation.option}."
            )
        return values


def blanked(cells: pl.Series) -> pl.Series:
    """Strings without their padding, and null in place of "", "N/A" and the like."""
    cells = plainly_named(cells)
    if cells.dtype.is_numeric() or cells.dtype.is_temporal():
        return cells.fill_nan(None) if cells.dtype.is_float() else cells
    if cells.dtype.is_nested():
        raise BoxwoodError(f"The column {cells.name!r} holds lists or records. Choose one of single values.")
    cells = cells.cast(pl.Int8) if cells.dtype == pl.Boolean else cells
    cells = cells.cast(pl.String).str.strip_chars()
    return cells.set(cells.str.to_lowercase().is_in(MISSING), None)


def _distinct(column: str, batch: Batch) -> pl.Series:
    return blanked(batch.rows[column]).drop_nulls().unique(maintain_order=True)
