"""CSV and its relatives, and files with a text on each line. Every cell stays a string, so 007 stays 007."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import polars as pl

from boxwood.corpus.columns import is_text_name
from boxwood.corpus.header import HEAD_ROWS, TITLE_ROWS, Header, find_header, stripped
from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import MAX_TEXT, too_long
from boxwood.corpus.partition import grouped
from boxwood.corpus.signs import Signs
from boxwood.corpus.tables import data_rows
from boxwood.errors import BoxwoodError
from boxwood.progress import log

_SEPARATORS = "\t;,|"
_FIT = 0.8
"""The share of a table's rows that have its usual number of cells."""


@dataclass(frozen=True)
class _Dialect:
    separator: str = "\x1f"
    """By default one that no text has, for a single column."""
    width: int = 1
    spaced: bool = False

    def reader(self, lines: Iterator[str] | list[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced, strict=strict)


def read_delimited(lines: Iterator[str], name: str, is_table: bool, layout: Layout) -> Iterator[pl.DataFrame]:
    """Unless it is known to be a table, a file is one only if it starts like one."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT))
    head = next(grouped(lines, len), [])
    separators = _SEPARATORS
    if stated := re.fullmatch(r'"?sep=(.)"?[,;\s]*', "".join(head[:1]), re.IGNORECASE):
        head[0], separators, is_table = "\n", stated[1], True
    is_table = is_table or bool(layout.header)
    dialect = _dialect(
        head[(layout.header or 1) - 1 :], separators, is_table, 1 if layout.header else TITLE_ROWS
    )
    if not is_table and dialect.width == 1 and (layout.header == 0 or not is_text_name("".join(head[:1]))):
        for texts in grouped(chain(head, lines), len):
            yield pl.Series("text", texts).str.strip_chars_end("\r\n").to_frame()
        return
    records = _records(chain(head, lines), dialect, name)
    first = list(islice(records, HEAD_ROWS + (layout.header or 0)))
    header = find_header(first, name, layout)
    line = 1 + _lines_in(first[: header.body])
    for group in grouped(chain(first[header.body :], records), lambda record: len("".join(record))):
        yield _frame(group, header, name, line)
        line += _lines_in(group)


def _dialect(head: list[str], separators: str, is_table: bool, tries: int) -> _Dialect:
    """The one that splits the rows most evenly, from the earliest of the first `tries` rows on."""
    found = (
        _tried(head, separator, is_table, tries)
        for separator in separators
        if separator in "".join(head[:HEAD_ROWS])
    )
    return max(filter(None, found), key=lambda tried: tried[0], default=((), _Dialect()))[1]


def _tried(
    head: list[str], separator: str, is_table: bool, tries: int
) -> tuple[tuple[float, ...], _Dialect] | None:
    """How well a separator fits, if it does. A comma in prose, which has a space after it, does not."""
    rows = [row for row in islice(_Dialect(separator).reader(head), HEAD_ROWS) if "".join(row).strip()]
    for start, row in enumerate(rows[:tries]):
        if len(row) == 1:
            continue
        below = rows[start + 1 :]
        fit = sum(len(other) == len(row) for other in below) / max(len(below), 1)
        split = sum(len(other) > 1 for other in below) / max(len(below), 1)
        spaced = separator != "\t" and all(cell.startswith(" ") for cell in row[1:] if cell) and any(row[1:])
        if not is_table and fit < _FIT:
            continue
        if spaced or start or split < 0.5 or not is_table:
            first, *others = stripped([row, *below])
            signs = Signs.of(first, others)
            is_named = signs.is_header and (split >= 0.5 or not (start or spaced))
            is_even = not spaced and fit >= _FIT and (len(below) > 1 or separator == "\t")
            if not is_named and not is_even:
                continue
        width = Counter(len(other) for other in rows[start:] if len(other) > 1).most_common(1)[0][0]
        if fit >= _FIT or not any(len(other) == width > len(row) for other in below[:TITLE_ROWS]):
            width = len(row)
        # A separator that stands inside a quoted cell leaves the quotes in the cells.
        quotes = "".join(row).count('"')
        return (fit >= _FIT or split == 1, -start, -quotes, fit, width), _Dialect(separator, width, spaced)
    return None


def _records(lines: Iterator[str], dialect: _Dialect, name: str) -> Iterator[list[str]]:
    """Each row's cells. A line whose quote belongs to a text is taken as it stands, and spoils no other."""
    again: deque[str] = deque()
    held: list[str] = []

    def feed() -> Iterator[str]:
        while again:
            held.append(again.popleft())
            yield held[-1]
        for line in lines:
            held.append(line)
            yield line

    number, strays = 1, []
    while True:
        try:
            for record in dialect.reader(feed(), strict=True):
                if len(held) > 1 and _has_swallowed_rows(record, held, dialect):
                    if dialect.separator != "\t":
                        raise _stray_quote(name, number)
                    break
                yield record
                number += len(held)
                held.clear()
            else:
                break
        except csv.Error as error:
            if "field limit" in str(error) and len(held) == 1:
                raise too_long(f"{name}, line {number}: a cell") from error
        yield _literal(held, dialect, name, number)
        strays.append(number)
        again.extendleft(reversed(held[1:]))
        held.clear()
        number += 1
    if strays:
        log.info("Kept the quotes in %s rows of %s as text, first on line %s.", len(strays), name, strays[0])


def _split(line: str, dialect: _Dialect) -> list[str]:
    return line.rstrip("\r\n").split(dialect.separator)


def _has_swallowed_rows(record: list[str], lines: list[str], dialect: _Dialect) -> bool:
    """Whether a cell of several lines is really rows, between a quote that opens one text and one that ends another."""
    if dialect.width == 1 or len(_split(lines[0], dialect)) != dialect.width:
        return False
    rows = [_split(line, dialect) for line in lines if line.strip()]
    if any(len(row) != dialect.width for row in rows):
        return False

    def outline(row: list[str]) -> list[tuple[bool, bool, bool]]:
        others = (cell for cell, own in zip(row, record, strict=False) if "\n" not in own and "\r" not in own)
        return [(cell[:1].isdigit(), cell.count(" ") > 2, '"' in cell) for cell in others]

    is_prose = dialect.separator != "\t" and any(cell.startswith(" ") for row in rows for cell in row[1:])
    return not is_prose and all(outline(row) == outline(rows[0]) for row in rows[1:])


def _literal(lines: list[str], dialect: _Dialect, name: str, number: int) -> list[str]:
    """The first line with its quotes as text, if it and the next are then whole rows."""
    cells = _split(lines[0], dialect)
    following = [next(dialect.reader([line])) for line in lines[1:3] if line.strip()]
    if len(cells) != dialect.width or any(len(row) != dialect.width for row in following):
        raise _stray_quote(name, number)
    is_quoting = sum(cell.startswith('"') for cell in cells) > 1 or any(
        cell.startswith(" ") for cell in cells
    )
    if is_quoting and dialect.separator != "\t":
        raise _stray_quote(name, number)
    return cells


def _stray_quote(name: str, line: int) -> BoxwoodError:
    return BoxwoodError(
        f"{name}, line {line}: a cell opens with a double quote and does not end with one. "
        'Put the whole cell in quotes, and write each quote inside it twice ("").'
    )


def _lines_in(records: list[list[str]]) -> int:
    return len(records) + "".join(map("".join, records)).count("\n")


def _frame(records: list[list[str]], header: Header, name: str, line: int) -> pl.DataFrame:
    width = max(len(header.cells), 1)
    if set(map(len, records)) != {width}:
        for place, record in enumerate(records):
            if "".join(record[width:]).strip():
                raise BoxwoodError(
                    f"{name}, line {line + _lines_in(records[:place])}: this row has more cells than the header. "
                    "Put double quotes around a text that holds the separator, or give --header the row of names."
                )
        records = [record[:width] + [""] * (width - len(record)) for record in records]
    rows = data_rows(records, header) if width > 1 else records
    columns = {
        position: pl.Series([cell or None for cell in cells], dtype=pl.String)
        for position, cells in enumerate(zip(*rows, strict=True))
        if any(header.cells[position : position + 1]) or any(map(str.strip, cells)) or width == 1
    }
    return pl.DataFrame(dict(zip(header.names(list(columns)), columns.values(), strict=True)))
