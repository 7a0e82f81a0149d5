"""Texts and shares for each topic, at every level: in all, by a column, or by period."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.analysis.correction import Correction
from boxwood.analysis.dates import PERIODS, date_columns, periods
from boxwood.analysis.predictions import Predictions, with_unfiled
from boxwood.corpus import Batch, Corpus, beside
from boxwood.corpus.dates import dates
from boxwood.corpus.notation import Reader
from boxwood.corpus.numbers import NUMBERS
from boxwood.errors import BoxwoodError
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy

MAX_GRID = 1_000_000
"""Groups times topics. A larger table leaves out its rows of zeros."""
_SUMS = ("texts", "weight", "unweighed", "rated", "ratings")
_CORRECTION_SUMS = ("known", "guessed", "possible", "expected")


@dataclass(frozen=True)
class Breakdown:
    by: tuple[str, ...] = ()
    every: str | None = None
    date_column: str | None = None
    weight: str | None = None
    mean: str | None = None
    within: Callable[[Batch, Predictions], pl.Series] | None = None
    """Says which rows the shares are of. The others weigh nothing."""

    def __post_init__(self) -> None:
        if self.every and self.every not in PERIODS:
            raise BoxwoodError(f"--every takes {', '.join(PERIODS)}; not {self.every!r}.")
        if self.date_column and not self.every:
            raise BoxwoodError("To count by date, give a period too, such as --every month.")


class TopicCounter:
    """A breakdown of one corpus. Each batch gives partial sums, and those add up to the table.

    There is a sum for each group and place. The places are the topics in outline order, no topic, and all rows.
    """

    def __init__(
        self, taxonomy: Taxonomy, breakdown: Breakdown, corpus: Corpus, correction: Correction | None = None
    ) -> None:
        self.taxonomy, self.correction = taxonomy, correction
        self.unfiled, self.whole = len(taxonomy), len(taxonomy) + 1
        by = [breakdown.by] if isinstance(breakdown.by, str) else breakdown.by
        self.by = list(dict.fromkeys(map(corpus.column, by)))
        self.every, self.within = breakdown.every or "", breakdown.within
        self.dates = None
        if self.every:
            column = breakdown.date_column or only_date_column(corpus)
            self.dates = Reader.settle(corpus, column, dates(self.every))
        self.weights, self.ratings = (
            Reader.settle(corpus, column, NUMBERS) if column else None
            for column in (breakdown.weight, breakdown.mean)
        )
        # Numbered, since the user's columns may have the names of ours.
        self.keys = [f"key_{position}" for position in range(1 + len(self.by) + bool(self.every))]
        """The first is the same in every row, so that there is always one to group by."""

    def gather(self, batch: Batch, predictions: Predictions) -> pl.DataFrame:
        rows, ones = batch.rows, pl.Series(np.ones(len(batch.texts)))
        values = [ones, *(group_values(rows[column]) for column in self.by)]
        if self.dates:
            values.append(periods(self.dates.read(rows), self.every))
        groups = pl.DataFrame(dict(zip(self.keys, values, strict=True)))
        weights, ratings = (reader.read(rows) if reader else ones for reader in (self.weights, self.ratings))
        if self.weights and (weights < 0).any():
            raise BoxwoodError(f"{self.weights.column!r} holds a negative weight. Correct it.")
        if self.within:
            weights = weights * self.within(batch, predictions)
        terms = (ones, weights, weights.is_null(), weights * ratings.is_not_null(), weights * ratings)
        each = groups.with_columns(**dict(zip(_SUMS, terms, strict=True)), heaviest=weights)
        filed, places = with_unfiled(predictions.members).nonzero()
        parts = [each.with_columns(place=self.whole), each[filed].with_columns(place=places)]
        if self.correction:
            distinct = self._numbered(groups)
            numbered = groups.join(distinct, self.keys, "left", nulls_equal=True, maintain_order="left")
            cells = (numbered["group"].to_numpy(), np.arange(len(groups)))
            weighing = csr_array((weights.fill_null(0).to_numpy(), cells), (len(distinct), len(groups)))
            for name, sums in self.correction.sums(predictions, weighing).items():
                parts.append(distinct[sums.row, self.keys].with_columns(place=sums.col, **{name: sums.data}))
        return self.condensed(pl.concat(parts, how="diagonal_relaxed"))

    def condensed(self, sums: pl.DataFrame) -> pl.DataFrame:
        added = [*_SUMS, *(_CORRECTION_SUMS if self.correction else ())]
        groups = sums.group_by(*self.keys, "place", maintain_order=True)
        return groups.agg(pl.col(added).sum(), pl.col("heaviest").max())

    def table(self, sums: pl.DataFrame) -> pl.DataFrame:
        """A row for each group and topic, in outline order, and then one for the group's unfiled texts."""
        keys, is_whole = self.keys, pl.col("place") == self.whole
        if self.weights:
            _check_weights(sums.filter(is_whole), self.weights.column)
        once = sums.with_columns(pl.col("texts") * is_whole)
        sums = self.condensed(
            sums.with_columns(respelled(once, key) for key in keys if sums[key].dtype == pl.String)
        )
        groups = self._numbered(sums.filter(is_whole).select(*keys, whole="weight"))
        sums = sums.join(groups, keys, nulls_equal=True)
        topics = topic_rows(self.taxonomy, bool(self.correction) or self.unfiled in sums["place"])
        topics = topics.with_columns(place=pl.int_range(pl.len()))
        if len(groups) * len(topics) <= MAX_GRID:
            filled = sums.select("group", "place", *_SUMS)
            grid = groups.join(topics, how="cross").join(filled, ["group", "place"], "left")
        else:
            log.info("There are so many groups that the rows of zeros are left out.")
            grid = sums.join(topics, "place")
        natural = [part for key in keys for part in (pl.col(key).cast(pl.Float64, strict=False), key)]
        grid = grid.with_columns(pl.col(_SUMS).fill_null(0)).sort(*natural, "place", nulls_last=True)
        figures = {"texts": pl.col("texts").cast(pl.Int64)}
        if self.weights:
            figures["weight"] = pl.col("weight").round_sig_figs(12)
        figures["share"] = _quotient(pl.col("weight"), "whole")
        if self.correction:
            shape = (len(groups), self.whole + 1 + len(self.correction.keys))
            cells = sums.select("group", "place").to_numpy().T
            matrices = (csr_array((sums[name].to_numpy(), cells), shape) for name in _CORRECTION_SUMS)
            for name, weights in self.correction.corrected(*matrices).items():
                figures[name] = _quotient(pl.lit(weights[grid["group"], grid["place"]]), "whole")
        if self.ratings:
            figures["mean"] = _quotient(pl.col("ratings"), "rated")
        period = [pl.col(keys[-1]).alias("period")] if self.every else []
        ours = grid.select(*period, "topic_id", "path", "level", **figures)
        theirs = grid.select(pl.col(key).alias(name) for key, name in zip(keys[1:], self.by, strict=False))
        return beside(theirs, ours) if self.by else ours

    def _numbered(self, groups: pl.DataFrame) -> pl.DataFrame:
        distinct = groups.unique(self.keys, maintain_order=True).with_row_index("group")
        if self.correction and len(distinct) * self.whole > MAX_GRID:
            raise BoxwoodError(
                f"An audit cannot correct the shares of {len(distinct):,} groups or more. Count by fewer."
            )
        return distinct


def _quotient(above: pl.Expr, below: str) -> pl.Expr:
    return (above / pl.col(below)).fill_nan(None).round(6)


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


def group_values(cells: pl.Series) -> pl.Series:
    """A column's values as groups: padding makes no new one, and blanks are one."""
    if cells.dtype.is_nested():
        raise BoxwoodError(f"The column {cells.name!r} holds lists or records. Count by another.")
    if cells.dtype.is_numeric():
        return cells
    return cells.cast(pl.String).str.strip_chars().replace("", None)


def respelled(sums: pl.DataFrame, key: str) -> pl.Series:
    """Values that differ only in letter case, spacing or Unicode form, all in their commonest spelling."""
    plain = pl.col(key).str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    spellings = sums.group_by(key).agg(pl.col("texts").sum()).sort("texts", key, descending=True)
    commonest = spellings.select(pl.col(key).first().over(plain)).to_series()
    if len(others := spellings[key].filter(spellings[key] != commonest)):
        log.info(f"Values such as {others[0]!r} are counted with those that differ only in case or spacing.")
    return sums[key].replace(spellings[key], commonest)


def only_date_column(corpus: Corpus, found: list[str] | None = None) -> str:
    """The one column of dates. `found` is the result of `date_columns`, if that is at hand."""
    found = date_columns(corpus) if found is None else found
    if len(found) != 1:
        choices = ", ".join(map(repr, found or corpus.columns))
        cause = "Several columns hold dates" if found else "No column seems to hold dates"
        raise BoxwoodError(f"{cause}. Name one with --date-column: {choices}.")
    log.info(f"Dates are from the column {found[0]!r}.")
    return found[0]


def topic_rows(taxonomy: Taxonomy, with_unfiled: bool = False) -> pl.DataFrame:
    """The columns that name a topic, in outline order."""
    rows = [(topic.id, topic.path, topic.level) for topic in taxonomy]
    schema = {"topic_id": pl.Int64, "path": pl.String, "level": pl.Int64}
    # The unfiled stand at level 1, so that the shares of that level add up to the whole.
    return pl.DataFrame([*rows, *[(None, None, 1)] * with_unfiled], schema, orient="row")
