"""A column's values as groups that a page can name: in their natural order, and never someone's free text."""

import re
from dataclasses import dataclass

import polars as pl

from boxwood.analysis.counts import respelled
from boxwood.analysis.findings.gathering import ALL, Crosstab
from boxwood.corpus.dates import parse_dates
from boxwood.errors import BoxwoodError
from boxwood.text.masking import mask

MAX_GROUPS = 200
LEAST_TEXTS = 5
"""A value that fewer texts share may be what one person wrote."""
MAX_RARE, LABEL_WORDS, LABEL_BYTES = 50, 3, 30
"""Rare values are named only if there are no more of them than this, and none is longer than this."""
BLANK = "(blank)"
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


@dataclass(frozen=True)
class Groups:
    """The texts of each topic, by the values of one column."""

    column: str
    table: Crosstab
    """The named values, then the others together and the blanks, if there are any."""
    named: int
    others: int
    """How many values are counted together."""
    blank: int
    """How many texts have no value."""

    @classmethod
    def of(cls, column: str, sums: pl.DataFrame, places: int) -> Groups:
        whole = sums.filter(pl.col("place") == ALL)
        spelling = dict(zip(whole["value"], respelled(whole, "value"), strict=True))
        sums = sums.with_columns(pl.col("value").replace(spelling))
        sizes = sums.filter(pl.col("place") == ALL).group_by("value").agg(pl.sum("texts"))
        blank = int(sizes.filter(pl.col("value").is_null())["texts"].sum())
        sizes = sizes.drop_nulls().sort("texts", "value", descending=[True, False])
        nameable, rare = sizes, sizes.filter(pl.col("texts") < LEAST_TEXTS)["value"]
        if len(rare) > MAX_RARE or not all(map(_is_label, rare)):
            nameable = sizes.filter(pl.col("texts") >= LEAST_TEXTS)
        if nameable.is_empty() and len(sizes):
            raise free_text(column)
        named = _in_order(nameable["value"].head(MAX_GROUPS))
        others = len(sizes) - len(named)
        rest = f"({others:,} other{'s' * (others > 1)})"
        value = pl.col("value")
        grouped = pl.when(value.is_null()).then(pl.lit(" ")).when(value.is_in(named)).then(value)
        # No value is empty or a space, so these two keys are no one's.
        extras = {"": rest} if others else {}
        extras |= {" ": BLANK} if blank else {}
        counts = Crosstab.of(
            sums.with_columns(value=grouped.otherwise(pl.lit(""))), [*named, *extras], places
        )
        table = Crosstab([*map(_shown, named), *extras.values()], counts.counts)
        return cls(column, table, len(named), others, blank)


def free_text(column: str) -> BoxwoodError:
    return BoxwoodError(
        f"The column {column!r} holds free text or identifiers, which a report must not give away. "
        "Give --by a column of categories, such as a team or a region."
    )


def _is_label(value: str) -> bool:
    return len(value.split()) <= LABEL_WORDS and len(value.encode()) <= LABEL_BYTES and mask(value) == value


def _shown(value: str) -> str:
    """A whole number without its `.0`, and a sentence without its contacts."""
    return mask(value) if len(value.split()) > LABEL_WORDS else re.sub(r"^(-?\d+)\.0$", r"\1", value)


def _in_order(values: pl.Series) -> list[str]:
    """Numbers, dates, months and weekdays in their own order. In anything else, "week 2" precedes "week 10"."""
    readings = (
        values.cast(pl.Float64, strict=False),
        parse_dates(values, "dmy", "month"),
        parse_dates(values, "mdy", "month"),
        parse_dates(values + " 2000", "dmy", "month"),
        values.str.to_lowercase().str.head(3).replace_strict(_WEEKDAYS, range(7), default=None),
    )
    spelled = values.str.to_lowercase().to_list()
    natural = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), value) for value in spelled]
    keys = next((keys.to_list() for keys in readings if not keys.has_nulls()), natural)
    return [value for _, value in sorted(zip(keys, values, strict=True))]
