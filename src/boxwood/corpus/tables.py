"""From rows of cells to a table, and from the several tables of a workbook or a JSON file to one."""

import datetime
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import polars as pl

from boxwood.corpus.cells import EXACT_FLOAT, as_column, as_string
from boxwood.corpus.columns import SENTENCE, examined, folded, unused, word_counts
from boxwood.corpus.header import HEAD_ROWS, Header, find_header
from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_width
from boxwood.errors import BoxwoodError
from boxwood.progress import log

_SPACE = " \t\r\n\xa0\ufeff"
_CLEAR_LEAD, _FEW = 10, 5
"""A table plainly holds the texts if it has ten times any other's, or twice as many where those are few."""


def data_rows(rows: Sequence[Sequence[Any]], header: Header) -> list[Sequence[Any]]:
    """The rows that are neither empty nor the header again, as where files were joined end to end.

    This is for several columns. In a single one, an empty row is a blank answer.
    """
    names = list(filter(None, header.cells))
    starts = {"", *header.cells[:1]}

    def is_data(row: Sequence[Any]) -> bool:
        cells = (cell.strip(_SPACE) if type(cell) is str else cell for cell in row)
        return [cell for cell in cells if cell not in (None, "")] not in ([], names)

    return [
        row for row in rows if (type(row[0]) is str and row[0].strip(_SPACE) not in starts) or is_data(row)
    ]


@dataclass(frozen=True)
class Grid:
    """The rows and columns of a sheet that hold something. An empty cell is None."""

    rows: list[list[Any]]
    numbers: Sequence[int]
    columns: Sequence[int]
    """Where the rows and the columns stand in the sheet, counting from 0."""

    def change(self, row: int, column: int, function: Callable[[Any], Any]) -> None:
        """Apply a function to the cell at this place in the sheet, if the grid has it."""
        down, across = bisect_left(self.numbers, row), bisect_left(self.columns, column)
        if row in self.numbers[down : down + 1] and column in self.columns[across : across + 1]:
            self.rows[down][across] = function(self.rows[down][across])

    def table(self, name: str, layout: Layout) -> Table:
        some = HEAD_ROWS + (layout.header or 0)
        shown = {
            number: [_shown(cell) or "" for cell in row]
            for number, row in zip(self.numbers, self.rows[:some], strict=False)
        }
        header = find_header(
            [shown.get(number, ()) for number in range(max(shown, default=-1) + 1)], name, layout
        )
        body = sum(number < header.body for number in shown)
        columns = self._columns(self.rows[body:], header)
        check_width(len(columns), name)
        if len(columns) > 1:
            columns = self._columns(data_rows(self.rows[body:], header), header)
        elif columns and self.rows[body:]:
            ((position, cells),) = columns.items()
            filled = dict(zip(self.numbers[body:], cells, strict=True))
            columns = {position: list(map(filled.get, range(header.body, self.numbers[-1] + 1)))}
        names = header.names(list(columns), self.columns)
        frame = pl.DataFrame(dict(zip(names, map(_column, columns.values()), strict=True)))
        return Table(frame, any(header.cells))

    def _columns(self, rows: Sequence[Sequence[Any]], header: Header) -> dict[int, list[Any]]:
        """Those that have a name or a value, by position."""
        columns = enumerate([row[position] for row in rows] for position in range(len(self.columns)))
        return {
            position: cells
            for position, cells in columns
            if any(header.cells[position : position + 1]) or cells.count(None) < len(cells)
        }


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
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e21:
        # Past 16 digits, a float's exact value has digits that nobody typed.
        return int(cell) if abs(cell) < EXACT_FLOAT else int(Decimal(repr(cell)))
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
    sizes = [texts(titles, SENTENCE) for titles in groups]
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
