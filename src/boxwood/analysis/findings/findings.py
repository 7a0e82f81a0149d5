"""The questions, and the one pass over a corpus that answers them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from boxwood.analysis.counts import Breakdown, only_date_column, topic_rows
from boxwood.analysis.dates import date_columns
from boxwood.analysis.excerpts import Excerpt
from boxwood.analysis.findings import notes, tables
from boxwood.analysis.findings.gathering import ROW_KINDS, Crosstab, Sums, in_base
from boxwood.analysis.findings.groups import Groups, free_text
from boxwood.analysis.findings.quotations import masked, with_quotations
from boxwood.analysis.findings.timeline import Timeline, date_reader
from boxwood.analysis.summary import Gatherer, summarise
from boxwood.corpus import Corpus, write_workbook
from boxwood.corpus.notation import Reader
from boxwood.corpus.numbers import NUMBERS
from boxwood.errors import BoxwoodError
from boxwood.files import Location
from boxwood.model import Model
from boxwood.progress import log
from boxwood.text.masking import mask

TABLES = {
    "common": "Most common",
    "changes": "Rising and falling",
    "drivers": "Drivers",
    "differences": "Differences",
    "periods": "Over time",
    "base": "Base",
}
"""Each table's name and title."""


@dataclass(frozen=True)
class Questions:
    """What to find out besides the commonest topics."""

    by: Sequence[str] | str = ()
    """Columns whose values are groups to compare. Each is taken alone."""
    every: str | None = None
    """day, week, month, quarter or year. By default the span of the dates decides."""
    date_column: str | None = None
    """By default the corpus's one column of dates, if it has just one."""
    mean: str | None = None
    """A column of numbers, such as a rating."""
    multi: bool = False
    """Whether a text counts for each of its subjects."""
    examples: Any = None
    """Labels that overrule the model's, as `count` takes them."""
    audit: Any = None
    """A filled audit, by which the commonest topics' shares are corrected."""

    def __post_init__(self) -> None:
        # A breakdown refuses a period that there is not.
        Breakdown(every=self.every)

    @property
    def are_asked(self) -> bool:
        """Whether any of them is, which takes a corpus."""
        named = (self.by, self.every, self.date_column, self.mean, self.multi)
        return any(named) or self.examples is not None or self.audit is not None


@dataclass(frozen=True, repr=False)
class Findings:
    """Polars tables with a row for each topic at every level. One that was not asked for is None.

    A share is of `base` texts: blanks and non-answers are left out. `low` and `high` bound a 95% interval.
    `finding` is filled only where a test passes after the correction for the number of tests.

    >>> found = model.findings(survey, by="hotel", mean="rating")
    >>> rising = found.changes.filter(finding="rising")
    """

    base: pl.DataFrame
    """The rows that are filed, unfiled, non-answers and blank."""
    common: pl.DataFrame
    """Topics by share, each with a quotation. An audit adds `corrected_share`, `low` and `high`."""
    changes: pl.DataFrame | None
    """Each topic's `change` in share: `overall`, and in the `latest` whole period."""
    periods: pl.DataFrame | None
    """Each topic's share of each period, and whether that period is `partial`."""
    drivers: pl.DataFrame | None
    """Each topic's `mean`, and the `shift` in the overall mean if its texts were left out."""
    differences: pl.DataFrame | None
    """Each topic's share of each group, and its `difference` from the share among the rest."""
    notes: dict[str, list[str]]
    """For each table, what its figures are of and how far they can be trusted, or why it is missing."""
    timeline: Timeline | None = field(kw_only=True)
    groups: list[Groups] = field(kw_only=True)
    mean: str | None = field(kw_only=True)
    where: str = field(kw_only=True)
    passages: dict[int, list[Excerpt]] = field(kw_only=True)
    """Each topic's typical texts, with their contacts masked."""
    also: list[pl.DataFrame] = field(kw_only=True)

    def __repr__(self) -> str:
        return f"<Findings with the tables {', '.join(self.tables())}>"

    def tables(self) -> dict[str, pl.DataFrame]:
        """The tables that there are, by name.

        >>> list(model.findings(survey, mean="rating").tables())
        ['common', 'changes', 'drivers', 'periods', 'base']
        """
        return {name: table for name in TABLES if (table := getattr(self, name)) is not None}

    def table(self, name: str) -> pl.DataFrame:
        """One table, or an error that says what it needs.

        name: "common", "changes", "drivers", "differences", "periods" or "base".

        >>> differences = model.findings(survey, by="hotel").table("differences")
        """
        if name not in TABLES:
            raise BoxwoodError(f"The findings are {', '.join(TABLES)}; not {name!r}.")
        if name not in self.tables():
            needs = {"drivers": "Name a rating with --mean.", "differences": "Name a column with --by."}
            cause = " ".join(
                self.notes.get("changes", ["No column holds dates. Name one with --date-column."])
            )
            raise BoxwoodError(f"There is no table of {name}. {needs.get(name, cause)}")
        return self.tables()[name]

    def save(self, location: Location) -> None:
        """Write an Excel workbook, with a sheet for each table and one of notes.

        location: The file, whose name ends in `.xlsx`.

        >>> model.findings(survey, by="hotel").save("findings.xlsx")
        """
        about = [(TABLES[name], note) for name, said in self.notes.items() for note in said]
        sheets = {TABLES[name]: table for name, table in self.tables().items()}
        formats = {
            TABLES[name]: {
                column: "0.0E+00" if column == "p_value" else "0.000" if name == "drivers" else "0.0%"
                for column, kind in table.schema.items()
                if kind == pl.Float64
            }
            for name, table in self.tables().items()
        }
        sheets["Notes"] = pl.DataFrame(about, ["sheet", "note"], orient="row")
        write_workbook(sheets, location, formats)


def findings(
    model: Model,
    corpus: Corpus,
    questions: Questions | None = None,
    texts: int = 3,
    also: Sequence[Gatherer] = (),
) -> Findings:
    """Each topic's quotation is one of its `texts` most typical. `also` gathers more in the same pass."""
    asked = questions or Questions()
    by = list(dict.fromkeys(map(corpus.column, [asked.by] if isinstance(asked.by, str) else asked.by or ())))
    for column in set(by) & set(corpus.text_columns):
        raise free_text(column)
    dates = _Dates(corpus, asked, by)
    ratings = Reader.settle(corpus, asked.mean, NUMBERS) if asked.mean else None
    summary = summarise(
        model,
        corpus,
        [] if asked.audit is None else [Breakdown(within=in_base)],
        ["typical"] if texts else [],
        texts,
        multi=asked.multi,
        examples=asked.examples,
        audit=asked.audit,
        also=[*also, Sums(by, dates.reader, ratings)],
    )
    sums, places = summary.also[-1], len(model.taxonomy) + 1
    rows, *facets = (sums.filter(facet=facet) for facet in range(len(by) + 2))
    kinds = Crosstab.of(rows, ROW_KINDS, places)
    if not kinds.counts[0, :2].any():
        raise BoxwoodError(
            f"There is nothing to report: {corpus.text_columns[0]!r} has only blanks and non-answers."
        )
    groups = [Groups.of(column, facet, places) for column, facet in zip(by, facets, strict=False)]
    timeline = dates.timeline(facets[-1], places)

    topics = topic_rows(model.taxonomy)
    typical = summary.texts.get("typical", {})
    passages = {id: list(map(masked, found)) for id, found in typical.items()}
    common = tables.common(topics, kinds, next(iter(summary.counts), None))
    if texts:
        common = with_quotations(common, typical, passages)
    changes = tables.changes(topics, timeline) if timeline else None
    drivers = tables.drivers(topics, *_ratings(rows, places, ratings.column)) if ratings else None
    where = mask(corpus.described)
    said = {
        "base": notes.base(kinds, where, asked.multi),
        "common": notes.common(audited=asked.audit is not None),
        "changes": notes.changes(timeline, changes is not None) if timeline else dates.trouble,
        "periods": notes.periods(timeline) if timeline else [],
        "drivers": notes.drivers(ratings.column, drivers) if ratings and drivers is not None else [],
        "differences": notes.differences(groups),
    }
    made = {
        "base": tables.base(kinds),
        "common": common,
        "changes": changes,
        "periods": tables.periods(topics, timeline) if timeline else None,
        "drivers": drivers,
        "differences": tables.differences(topics, groups) if groups else None,
    }
    rounded: dict[str, Any] = {
        name: None if table is None else table.with_columns(pl.col(pl.Float64).round_sig_figs(8))
        for name, table in made.items()
    }
    return Findings(
        **rounded,
        notes={name: lines for name, lines in said.items() if lines},
        timeline=timeline,
        groups=groups,
        mean=ratings.column if ratings else None,
        where=where,
        passages=passages,
        also=summary.also[:-1],
    )


class _Dates:
    """Trouble with dates is an error if they were asked for. Otherwise the findings go on, and say why."""

    def __init__(self, corpus: Corpus, asked: Questions, by: Sequence[str]) -> None:
        self.every = asked.every
        self.required = bool(asked.date_column or asked.every or corpus.conventions.get("date_order"))
        self.reader: Reader | None = None
        self.trouble: list[str] = []
        found = [asked.date_column] if asked.date_column else date_columns(corpus)
        found = [column for column in found if column not in by] or found
        if not found and not self.required:
            return
        try:
            column = found[0] if len(found) == 1 else only_date_column(corpus, found)
            self.reader = date_reader(corpus, column, asked.every)
        except BoxwoodError as error:
            self._give_up(error, found)

    def timeline(self, sums: pl.DataFrame, places: int) -> Timeline | None:
        if not self.reader:
            return None
        try:
            timeline = Timeline.of(self.reader, sums, places, self.every)
        except BoxwoodError as error:
            self._give_up(error, [self.reader.column])
            return None
        log.info(f"Trends are by {timeline.every}, from the column {timeline.column!r}.")
        for note in notes.periods(timeline):
            log.warning(note)
        return timeline

    def _give_up(self, error: BoxwoodError, columns: Sequence[str]) -> None:
        if self.required:
            raise error
        log.warning(f"There are no trends. {error}")
        # An error about one column may quote a cell, which a page must not.
        unread = f"Some dates in {columns[0]!r} are not clear. Correct them, or give --date-order."
        self.trouble = [str(error) if len(columns) > 1 else unread]


def _ratings(rows: pl.DataFrame, places: int, column: str) -> list[Any]:
    """For each place, the count, the sum and the sum of squares of its ratings."""
    if not rows["rated"].sum():
        raise BoxwoodError(f"The column {column!r} holds no numbers. Name another with --mean.")
    if not rows["squares"].is_finite().all():
        raise BoxwoodError(f"The column {column!r} holds an infinite number. Correct it or leave it blank.")
    return [np.bincount(rows["place"], rows[name], places) for name in ("rated", "total", "squares")]
