"""From rows of cells to a table, and from the several tables of a workbook or a JSON file to one."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from boxwood.corpus.cells import as_column, as_string, text_of
from boxwood.corpus.columns import examined, folded, unused, word_counts
from boxwood.corpus.header import HEAD_ROWS, Header, find_header
from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_width
from boxwood.errors import BoxwoodError
from boxwood.progress import log

_SENTENCE = 4
"""The words that make a cell a text, and not a name or a category."""
_CLEAR_LEAD, _FEW = 10, 5
"""A table plainly holds the texts if it has ten times any other's, or twice as many where those are few."""


def data_rows(frame: pl.DataFrame, header: Header) -> pl.DataFrame:
    """The rows that are neither empty nor the header again, as where files were joined end to end.

    In a single column an empty row is a blank answer, and one that is like the header is an answer too.
    """
    if frame.width < 2:
        return frame
    names = [name for name in header.cells if name]
    suspects = frame
    # Few rows are left after the first column or two.
    rows = pl.int_range(frame.height, eager=True)
    for position in range(frame.width):
        cells = text_of(suspects.to_series(position)).str.strip_chars(" \t\r\n\xa0\ufeff").fill_null("")
        kept = cells.is_in(["", *names])
        if not kept.any():
            return frame
        suspects, rows = suspects.filter(kept), rows.filter(kept)
    strings = pl.DataFrame({str(place): text_of(column) for place, column in enumerate(suspects)})
    left = strings.select(pl.all().str.strip_chars(" \t\r\n\xa0\ufeff").replace("", None))
    joined = left.select(pl.concat_str(pl.all(), separator="\x1f", ignore_nulls=True)).to_series()
    dropped = rows.filter(joined.is_in(["", "\x1f".join(names)]))
    return frame.filter(~pl.int_range(frame.height, eager=True).is_in(dropped.implode()))


@dataclass(frozen=True)
class Grid:
    """The rows and columns of a sheet that hold something. An empty cell is None."""

    rows: list[Sequence[Any]]
    numbers: Sequence[int]
    columns: Sequence[int]
    """Where the rows and the columns stand in the sheet, counting from 0."""

    def table(self, name: str, layout: Layout) -> "Table":
        some = HEAD_ROWS + (layout.header or 0)
        shown = {
            number: [_shown(cell) or "" for cell in row]
            for number, row in zip(self.numbers, self.rows[:some], strict=False)
        }
        header = find_header(
            [shown.get(number, ()) for number in range(max(shown, default=-1) + 1)], name, layout
        )
        body = sum(number < header.body for number in shown)
        columns = {
            position: cells
            for position, cells in enumerate(
                zip(*self.rows[body:], strict=True) if self.rows[body:] else [()] * len(self.columns)
            )
            if any(header.cells[position : position + 1]) or cells.count(None) < len(cells)
        }
        check_width(len(columns), name)
        if len(columns) == 1 and self.rows[body:]:
            ((position, cells),) = columns.items()
            filled = dict(zip(self.numbers[body:], cells, strict=True))
            columns = {position: tuple(map(filled.get, range(header.body, self.numbers[-1] + 1)))}
        names = header.names(list(columns), self.columns)
        frame = pl.DataFrame(dict(zip(names, map(_column, columns.values()), strict=True)))
        return Table(data_rows(frame, header), any(header.cells))


def _column(cells: Sequence[Any]) -> pl.Series:
    """A sheet has one kind of number, and one of moment. Whole numbers and whole days are shown as such."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {str}:
        return pl.Series(cells, dtype=pl.String)
    values = list(map(_plain, cells))
    if set(map(type, values)) - {type(None)} == {datetime.date, datetime.datetime}:
        return pl.Series(values, dtype=pl.Datetime, strict=False)
    return as_column(values, _shown)


def _plain(cell: Any) -> Any:
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e18:
        return int(cell)
    if type(cell) is datetime.datetime and cell.time() == datetime.time():
        return cell.date()
    if type(cell) is datetime.timedelta:
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return f"-{clock}" if cell.days < 0 else clock
    return cell


def _shown(cell: Any) -> str | None:
    cell = _plain(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell) if isinstance(cell, datetime.date | datetime.time) else as_string(cell)


@dataclass(frozen=True)
class Table:
    rows: pl.DataFrame
    is_named: bool = True
    """Whether the file names its columns. Only then can two tables be known to have the same."""


def chosen_tables(
    tables: Mapping[str, Callable[[Layout], Table]], name: str, layout: Layout, part: str
) -> list[pl.DataFrame]:
    """The table that holds the texts, or all that have its columns, with one more that names each.

    `part` is what the file's tables are called: "sheet" or "list".
    """
    if layout.sheet:
        wanted = [title for title in tables if folded(title) == folded(layout.sheet)]
        if not wanted:
            raise BoxwoodError(
                f"{name} has no {part} {layout.sheet!r}. Its {part}s are: {', '.join(tables)}."
            )
        return [tables[wanted[0]](layout).rows]
    if len(tables) <= 1:
        return [read(layout).rows for read in tables.values()]
    drafts = {title: _draft(read, layout) for title, read in tables.items()}
    groups: dict[object, list[str]] = {}
    for title, draft in drafts.items():
        if draft.rows.height:
            groups.setdefault(
                frozenset(map(folded, draft.rows.columns)) if draft.is_named else title, []
            ).append(title)
    if not groups:
        return []
    titles = _with_texts(list(groups.values()), drafts, name, layout, part)
    frames = [tables[title](layout).rows for title in titles]
    log.info("Reading the %s%s %s of %s.", part, "s" * (len(titles) > 1), ", ".join(map(repr, titles)), name)
    if len(titles) == 1:
        return frames
    spelled = {folded(column): column for column in frames[0].columns}
    column = unused(part, spelled)
    return [
        respelled(frame, spelled).hstack([pl.repeat(title, frame.height, eager=True).alias(column)])
        for title, frame in zip(titles, frames, strict=True)
    ]


def respellings(names: Sequence[str], spelled: Mapping[str, str]) -> dict[str, str]:
    """The columns that an earlier table had in another letter case, and how it wrote them."""
    wanted = {spelled.get(folded(name), name): name for name in reversed(names)}
    return {name: earlier for earlier, name in wanted.items() if earlier not in names}


def respelled(frame: pl.DataFrame, spelled: Mapping[str, str]) -> pl.DataFrame:
    return frame.rename(respellings(frame.columns, spelled))


def _draft(read: Callable[[Layout], Table], layout: Layout) -> Table:
    """A table read well enough to see what is in it, with no questions about one that may not be wanted."""
    log.addFilter(quiet := lambda record: False)
    try:
        return read(replace(layout, asks=False))
    except BoxwoodError:
        return read(replace(layout, asks=False, header=0))
    finally:
        log.removeFilter(quiet)


def _with_texts(
    groups: list[list[str]], drafts: Mapping[str, Table], name: str, layout: Layout, part: str
) -> list[str]:
    def has_columns(titles: list[str]) -> bool:
        names = {folded(column.name) for column in examined(drafts[titles[0]].rows)}
        return names.issuperset(map(folded, layout.text_columns))

    def texts(titles: list[str], words: int) -> float:
        counted = ((drafts[title].rows, word_counts(drafts[title].rows.head(2_000))) for title in titles)
        return sum(
            max((int((lengths >= words).sum()) for lengths in columns.values()), default=0)
            * max(1, rows.height / 2_000)
            for rows, columns in counted
        )

    groups = list(filter(has_columns, groups)) or groups
    if len(groups) == 1:
        return groups[0]
    sizes = [texts(titles, _SENTENCE) for titles in groups]
    sizes = sizes if any(sizes) else [texts(titles, 1) for titles in groups]
    second, most = sorted(sizes)[-2:]
    if layout.asks and most <= second * (2 if second <= _FEW else _CLEAR_LEAD):
        rivals = [
            repr(titles[0]) for titles, size in zip(groups, sizes, strict=True) if size * _CLEAR_LEAD >= most
        ]
        raise BoxwoodError(
            f"The texts of {name} could be in the {part} {' or '.join(rivals)}, whose columns differ. "
            "Choose with --sheet."
        )
    return groups[sizes.index(most)]
