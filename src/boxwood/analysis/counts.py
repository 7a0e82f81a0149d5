"""Texts and shares for each topic, at every level: in all, by a column, or by period."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from boxwood.analysis.dates import ORDERS, PERIODS, date_columns, dates, periods
from boxwood.analysis.notation import Reader
from boxwood.analysis.numbers import NUMBERS
from boxwood.arrays import Ints
from boxwood.corpus import Corpus, beside
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy

MAX_GRID = 1_000_000
"""Groups times topics. A larger table leaves out its rows of zeros."""
_SUMS = ("texts", "weight", "unweighed", "rated", "ratings")


@dataclass(frozen=True)
class Breakdown:
    by: tuple[str, ...] = ()
    every: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    weight: str | None = None
    mean: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        for name, choices in {"every": PERIODS, "date_order": ORDERS, "decimal": NUMBERS.conventions}.items():
            if (given := getattr(self, name)) and given not in choices:
                raise BoxwoodError(f"--{name.replace('_', '-')} takes {', '.join(choices)}; not {given!r}.")
        if (self.date_column or self.date_order) and not self.every:
            raise BoxwoodError("To count by date, give a period too, such as --every month.")


class Counter:
    """A breakdown of one corpus. Each batch gives partial sums, and those add up to the table."""

    def __init__(self, breakdown: Breakdown, corpus: Corpus) -> None:
        self.by = list(
            dict.fromkeys(
                map(corpus.column, [breakdown.by] if isinstance(breakdown.by, str) else breakdown.by)
            )
        )
        self.every = breakdown.every or ""
        self.dates = None
        if self.every:
            column = breakdown.date_column or _only_date_column(corpus)
            self.dates = Reader.settle(corpus, column, dates(self.every), breakdown.date_order)
        self.weights, self.ratings = (
            Reader.settle(corpus, column, NUMBERS, breakdown.decimal) if column else None
            for column in (breakdown.weight, breakdown.mean)
        )
        # Numbered, since the user's columns may have the names of ours.
        self.keys = [f"key_{position}" for position in range(len(self.by) + bool(self.every))]

    def sums(self, rows: pl.DataFrame, ids: Ints) -> pl.DataFrame:
        """A batch's sums, for each group and each topic that texts were filed in."""
        groups = [_group(rows[column]) for column in self.by]
        if self.dates:
            groups.append(periods(self.dates.read(rows), self.every))
        ones = pl.Series(np.ones(len(ids)))
        weights, ratings = (reader.read(rows) if reader else ones for reader in (self.weights, self.ratings))
        if self.weights and (weights < 0).any():
            raise BoxwoodError(f"{self.weights.column!r} holds a negative weight. Correct it.")
        terms = (ones, weights, weights.is_null(), weights * ratings.is_not_null(), weights * ratings)
        columns = dict(zip([*self.keys, *_SUMS], [*groups, *terms], strict=True))
        return self.condensed(pl.DataFrame(columns | {"topic_id": ids.astype(np.int64), "heaviest": weights}))

    def condensed(self, sums: pl.DataFrame) -> pl.DataFrame:
        groups = sums.group_by(*self.keys, "topic_id", maintain_order=True)
        return groups.agg(pl.col(_SUMS).sum(), pl.col("heaviest").max())

    def table(self, sums: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
        """A row for each group and topic, in outline order, and then one for the group's unfiled texts."""
        if self.weights:
            _check_weights(sums, self.weights.column)
        keys = ["all", *self.keys]
        spelled = [key for key in self.keys if sums[key].dtype == pl.String]
        sums = sums.with_columns((_respelled(sums, key) for key in spelled), all=0)
        groups = sums.group_by(keys, maintain_order=True).agg(whole=pl.col("weight").sum())
        topics, lineages = _outline(taxonomy, with_unfiled=UNFILED in sums["topic_id"])
        below = (
            sums.join(lineages, on="topic_id", maintain_order="left")
            .group_by(*keys, "place")
            .agg(pl.col(_SUMS).sum())
        )
        if len(groups) * len(topics) <= MAX_GRID:
            grid = groups.join(topics, how="cross").join(below, [*keys, "place"], "left", nulls_equal=True)
        else:
            log.info("There are so many groups that the rows of zeros are left out.")
            grid = below.join(groups, keys, nulls_equal=True).join(topics, "place")
        natural = [part for key in self.keys for part in (pl.col(key).cast(pl.Float64, strict=False), key)]
        grid = grid.with_columns(pl.col(_SUMS).fill_null(0)).sort(*natural, "place", nulls_last=True)
        figures = {"texts": pl.col("texts").cast(pl.Int64)}
        if self.weights:
            figures["weight"] = pl.col("weight").round_sig_figs(12)
        figures["share"] = (pl.col("weight") / pl.col("whole")).fill_nan(None).round(6)
        if self.ratings:
            figures["mean"] = (pl.col("ratings") / pl.col("rated")).fill_nan(None).round(6)
        period = [pl.col(self.keys[-1]).alias("period")] if self.every else []
        ours = grid.select(*period, "topic_id", "path", "level", **figures)
        theirs = grid.select(pl.col(key).alias(name) for key, name in zip(self.keys, self.by, strict=False))
        return beside(theirs, ours) if self.by else ours


def _check_weights(sums: pl.DataFrame, column: str) -> None:
    rows, unweighed, whole, heaviest = sums.select(
        pl.sum("texts", "unweighed", "weight"), pl.max("heaviest")
    ).row(0)
    if rows - unweighed > 10 and whole and abs(2 * heaviest / whole - 1) < 1e-3:
        raise BoxwoodError(
            f"One row's {column!r}, {heaviest:g}, is the sum of all the others, so it seems to be a total. "
            "Delete that row, or it would halve every share."
        )
    if unweighed:
        log.warning(f"Rows with no {column!r} weigh nothing. There are {unweighed:,}.")


def _group(cells: pl.Series) -> pl.Series:
    """A column's values as groups: padding makes no new one, and blanks are one."""
    if cells.dtype.is_nested():
        raise BoxwoodError(f"The column {cells.name!r} holds lists or records. Count by another.")
    if cells.dtype.is_numeric():
        return cells
    return cells.cast(pl.String).str.strip_chars().replace("", None)


def _respelled(sums: pl.DataFrame, key: str) -> pl.Series:
    """Values that differ only in letter case, spacing or Unicode form, all in their commonest spelling."""
    plain = pl.col(key).str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    spellings = sums.group_by(key).agg(pl.col("texts").sum()).sort("texts", key, descending=True)
    commonest = spellings.select(pl.col(key).first().over(plain)).to_series()
    if len(others := spellings[key].filter(spellings[key] != commonest)):
        log.info(f"Values such as {others[0]!r} are counted with those that differ only in case or spacing.")
    return sums[key].replace(spellings[key], commonest)


def _only_date_column(corpus: Corpus) -> str:
    found = date_columns(corpus)
    if len(found) != 1:
        choices = ", ".join(map(repr, found or corpus.columns))
        cause = "Several columns hold dates" if found else "No column seems to hold dates"
        raise BoxwoodError(f"{cause}. Name one with --date-column: {choices}.")
    log.info(f"Dates are from the column {found[0]!r}.")
    return found[0]


def _outline(taxonomy: Taxonomy, with_unfiled: bool) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The table's rows by their place, and for each topic id the places that its texts count in."""
    place = {id: position for position, id in enumerate(taxonomy.ids)}
    rows = [(topic.id, topic.path, topic.level) for topic in taxonomy]
    pairs = [(topic.id, place[above.id]) for topic in taxonomy for above in taxonomy.lineage(topic.id)]
    schema = {"topic_id": pl.Int64, "path": pl.String, "level": pl.Int64}
    # The unfiled stand at level 1, so that the shares of that level add up to the whole.
    topics = pl.DataFrame([*rows, *[(None, None, 1)] * with_unfiled], schema, orient="row")
    lineages = pl.DataFrame([*pairs, (UNFILED, len(rows))], ["topic_id", "place"], orient="row")
    return topics.with_columns(place=pl.int_range(pl.len())), lineages
