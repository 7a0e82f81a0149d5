"""CSV and its relatives, and files with a text on each line. Every cell stays a string, so 007 stays 007."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from boxwood.corpus.columns import is_text_name
from boxwood.corpus.header import HEAD_ROWS, TITLE_ROWS, Header, find_header
from boxwood.corpus.limits import MAX_TEXT, too_long
from boxwood.corpus.partition import grouped
from boxwood.errors import BoxwoodError

Dialect = dict[str, Any]

_ONE_COLUMN: Dialect = {"delimiter": "\x1f"}


def read_delimited(lines: Iterator[str], name: str, is_table: bool) -> Iterator[pl.DataFrame]:
    """Unless it is known to be a table, a file is one only if it starts like one."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT))
    head = next(grouped(lines, len), [])
    if stated := re.fullmatch(r'"?sep=(.)"?[,;\s]*', "".join(head[:1]), re.IGNORECASE):
        head[0] = "\n"
    dialect = {"delimiter": stated[1]} if stated else _dialect(head, is_table)
    if dialect is None:
        for group in grouped(chain(head, lines), len):
            yield pl.Series("text", group).str.strip_chars_end("\r\n").to_frame()
        return
    # Programs that separate with tabs often quote nothing, and then a text may start with a quotation mark.
    if dialect["delimiter"] in "\t\x1f" and _has_stray_quotes(head, dialect):
        dialect = dialect | {"quoting": csv.QUOTE_NONE}
    records = _records(chain(head, lines), dialect, name)
    first = list(islice(records, HEAD_ROWS))
    header = find_header([record for _, record in first], name)
    for numbered in grouped(chain(first[header.body :], records), lambda item: sum(map(len, item[1]))):
        yield _frame(numbered, header, name)


def _dialect(head: list[str], is_table: bool) -> Dialect | None:
    """That of the header, which is the first line that splits as most of the rows below it do."""
    starts = list(islice((number for number, line in enumerate(head) if line.strip()), TITLE_ROWS))
    if not starts or is_text_name(head[starts[0]].strip().strip('"')):
        return _ONE_COLUMN
    for start in starts:
        dialect = _sniffed(head[start])
        first, *below = (row for row in islice(csv.reader(head[start:], **dialect), HEAD_ROWS) if row)
        named = len(first) > 1 and any(map(is_text_name, first))
        fits = len(first) > 1 and 0 < 0.8 * len(below) <= sum(len(row) == len(first) for row in below)
        # In prose a space follows the comma.
        prose = re.search(rf"{re.escape(dialect['delimiter'])} ", head[start])
        if is_table:
            found = (fits or named) and (start == starts[0] or not prose or (fits and named))
        else:
            found = fits and (named or dialect["delimiter"] == "\t" or (len(below) > 1 and not prose))
        if found:
            return dialect
    if not is_table:
        return None
    dialect = _sniffed(head[starts[0]])
    return _ONE_COLUMN if dialect["skipinitialspace"] else dialect


def _sniffed(line: str) -> Dialect:
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t", ";", ",", "|"]
    try:
        found = sniffer.sniff(re.sub(r'"[^"]*"|\'', "x", line[:2_000]), "\t;,|")
    except csv.Error:
        return _ONE_COLUMN | {"skipinitialspace": False}
    return {"delimiter": found.delimiter, "skipinitialspace": found.skipinitialspace}


def _has_stray_quotes(head: list[str], dialect: Dialect) -> bool:
    try:
        # The head may end inside a quoted cell, which is no fault.
        for _ in csv.reader(head, strict=True, **dialect):
            pass
    except csv.Error as error:
        return "end of data" not in str(error)
    return False


def _records(lines: Iterable[str], dialect: Dialect, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the line on which it starts."""
    reader, line = csv.reader(lines, strict=True, **dialect), 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(
                f"{name}, line {line}: a cell, or one whose double quote is not closed,"
            ) from error
        raise BoxwoodError(
            f"{name}, line {line}: a cell opens with a double quote and does not end with one. "
            'Put the whole cell in quotes, and write each quote inside it twice ("").'
        ) from error


def _frame(numbered: list[tuple[int, list[str]]], header: Header, name: str) -> pl.DataFrame:
    positions = list(header.names)
    is_plain = positions == list(range(len(positions)))
    rows = []
    for line, record in numbered:
        if len(positions) != 1 and not any(map(str.strip, record)):
            continue
        if not is_plain or len(record) != len(positions):
            if any(cell.strip() for position, cell in enumerate(record) if position not in header.names):
                raise BoxwoodError(
                    f"{name}, line {line}: this row has more cells than the header has names. "
                    "Put double quotes around a text that holds the separator, or name the column."
                )
            record = [record[position] if position < len(record) else "" for position in positions]
        rows.append(record)
    columns = zip(*rows, strict=True) if rows else [()] * len(positions)
    return pl.DataFrame(
        {
            column: pl.Series([cell or None for cell in cells], dtype=pl.String)
            for column, cells in zip(header.names.values(), columns, strict=True)
        }
    )
