"""The sums that all findings follow from, gathered a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from boxwood.analysis.counts import group_values
from boxwood.analysis.predictions import Predictions
from boxwood.arrays import Ints
from boxwood.corpus import Batch
from boxwood.corpus.columns import as_strings
from boxwood.corpus.notation import Reader, blanked
from boxwood.model import UNFILED
from boxwood.text.cleaning import is_answer

ROW_KINDS = ("filed", "unfiled", "non-answer", "blank")
"""What a row may be. The first two are texts, and so in the base of a share."""
ALL = 0
"""The place of all of a group's rows. A topic's place is its position in the outline, from 1."""
_SUMS = ("texts", "rated", "total", "squares")


@dataclass(frozen=True)
class Crosstab:
    """Texts by topic and by group."""

    labels: list[str]
    counts: Ints
    """Places × groups. Row `ALL` has each group's base."""

    @classmethod
    def of(cls, sums: pl.DataFrame, labels: Sequence[str], places: int) -> Crosstab:
        """From rows of `value`, `place` and `texts`, whose values are all among the labels."""
        groups = sums["value"].replace_strict(labels, range(len(labels)), return_dtype=pl.Int64)
        counts = np.zeros((places, len(labels)), np.int64)
        np.add.at(counts, (sums["place"].to_numpy(), groups.to_numpy()), sums["texts"].to_numpy())
        return cls(list(labels), counts)


@dataclass(frozen=True)
class Sums:
    """For each facet, value and place: the rows, and the count, sum and sum of squares of their ratings.

    Facet 0 has every row, by its kind. Then comes one for each of `by` and one for the dates, of texts alone.
    """

    by: Sequence[str]
    dates: Reader | None
    ratings: Reader | None

    def gather(self, batch: Batch, predictions: Predictions) -> pl.DataFrame:
        kinds = _kinds(batch, predictions)
        facets = [kinds, *(_values(batch.rows[column]) for column in self.by)]
        if self.dates:
            facets.append(_days(self.dates, batch.rows))
        rows, places = hstack([csr_array(np.ones((len(kinds), 1))), predictions.members]).nonzero()
        rating = (
            self.ratings.read(batch.rows)[rows]
            if self.ratings
            else pl.Series([], dtype=pl.Float64).clear(len(rows))
        )
        pairs = pl.DataFrame({"place": places.astype(np.int64), "total": rating}).with_columns(
            texts=pl.lit(1, pl.Int64),
            rated=pl.col("total").is_not_null().cast(pl.Int64),
            squares=pl.col("total") ** 2,
        )
        is_text = kinds.is_in(ROW_KINDS[:2])[rows]
        return pl.concat(
            self.condensed(
                pairs.with_columns(facet=facet, value=values[rows]).filter(is_text if facet else True)
            )
            for facet, values in enumerate(facets)
        )

    def condensed(self, sums: pl.DataFrame) -> pl.DataFrame:
        return sums.group_by("facet", "value", "place", maintain_order=True).agg(pl.col(_SUMS).sum())


def in_base(batch: Batch, predictions: Predictions) -> pl.Series:
    """Whether each row is a text, and not a blank or a non-answer."""
    return _kinds(batch, predictions).is_in(ROW_KINDS[:2])


def _kinds(batch: Batch, predictions: Predictions) -> pl.Series:
    """Each row's kind. A non-answer that the user's labels gave a topic is filed."""
    texts, filed = batch.texts, (predictions.ids != UNFILED).any(axis=1)
    left = as_strings(texts).filter(~filed).fill_null("").str.strip_chars()
    kind = {text: 1 if is_answer(text) else 2 for text in left.unique()} | {"": 3}
    kinds = np.zeros(len(texts), np.int64)
    kinds[~filed] = left.replace_strict(kind, return_dtype=pl.Int64).to_numpy()
    return pl.Series(ROW_KINDS)[kinds]


def _values(cells: pl.Series) -> pl.Series:
    return group_values(cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String)


def _days(dates: Reader, rows: pl.DataFrame) -> pl.Series:
    """Each row's day, as ISO 8601 writes it. A cell that is no date stays as it is, to be named afterwards."""
    cells = blanked(rows[dates.column])
    return dates.notation.parse(cells, dates.convention).cast(pl.String).fill_null(cells.cast(pl.String))
