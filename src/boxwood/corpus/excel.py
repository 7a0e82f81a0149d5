"""Workbooks: Excel's, old and new, and OpenDocument's.

Calamine reads them all, and fast. But it knows nothing of a number's format, and holds the whole rectangle
around a sheet's cells, so an .xlsx file in which either matters is read by openpyxl.
"""

import html
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, partial
from typing import IO, Any

import polars as pl

from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_width, check_zip
from boxwood.corpus.tables import Grid, chosen_tables
from boxwood.errors import BoxwoodError

_SMALL_AREA, _CELLS_PER_FILLED = 200_000, 20
"""A sheet is sparse if its rectangle is larger than this, and has this many cells for each filled one."""
_CELL_BYTES = 10
"""The XML of a filled cell takes more than this."""
_PERCENT_STYLE = re.compile(rb'<(?:\w+:)?xf [^>]*numFmtId="(?:9|10)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_excel(file: IO[bytes], name: str, layout: Layout) -> list[pl.DataFrame]:
    check_zip(file, name)
    content = io.BytesIO(file.read())
    try:
        grids = dict(
            (_by_openpyxl if _needs_care(content) else _by_calamine)(content, layout.sheet is not None)
        )
    except (BoxwoodError, KeyboardInterrupt, MemoryError):
        raise
    # The parsers raise errors of many kinds, and a panic in Rust is no `Exception`.
    except BaseException as error:
        raise BoxwoodError(
            f"{name} is damaged, has a password, or is not a workbook. Open it and save it again as .xlsx."
        ) from error
    labels = {title: f"the sheet {title!r} in {name}" if len(grids) > 1 else name for title in grids}
    return chosen_tables(
        {title: partial(grids[title].table, labels[title]) for title in grids}, name, layout, "sheet"
    )


def _needs_care(content: IO[bytes]) -> bool:
    if not zipfile.is_zipfile(content):
        return False
    with zipfile.ZipFile(content) as archive:
        members = archive.namelist()
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in members else b""
        formats = (html.unescape(code.decode()) for code in re.findall(rb'formatCode="([^"]*)"', styles))
        if _PERCENT_STYLE.search(styles) or any(map(_mask, formats)):
            return True
        return any(
            _is_sparse(archive, part) for part in members if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part)
        )


def _is_sparse(archive: zipfile.ZipFile, member: str) -> bool:
    """The extent that a sheet states may be too large, or missing, so the cells themselves are counted."""
    filled, height, letters = 0, 0, {b"A"}
    with archive.open(member) as sheet:
        start = sheet.read(4_000)
        stated = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', start)
        most_filled = archive.getinfo(member).file_size // _CELL_BYTES
        if stated and _area(stated[1], int(stated[2])) <= max(_SMALL_AREA, most_filled):
            return False
        while block := start + sheet.read(1 << 20):
            cells, start = _FILLED_CELL.findall(block), b""
            filled, height = filled + len(cells), int(cells[-1][1]) if cells else height
            letters.update(column for column, _ in cells)
    return max(_area(column, height) for column in letters) > max(_SMALL_AREA, _CELLS_PER_FILLED * filled)


def _area(column: bytes, height: int) -> int:
    return height * sum((letter - 64) * 26**place for place, letter in enumerate(column[::-1]))


def _by_calamine(content: IO[bytes], hidden_too: bool) -> Iterator[tuple[str, Grid]]:
    import python_calamine as calamine

    content.seek(0)
    workbook = calamine.load_workbook(content)
    for about in workbook.sheets_metadata:
        if about.typ == calamine.SheetTypeEnum.WorkSheet and (
            hidden_too or about.visible == calamine.SheetVisibleEnum.Visible
        ):
            sheet: Any = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            top, left = sheet.start or (0, 0)
            rows = {
                number: [
                    cell.value if type(cell) is calamine.CellError else None if cell == "" else cell
                    for cell in row
                ]
                for number, row in enumerate(sheet.to_python(preserve_errors=True), top)
                if row.count("") < len(row)
            }
            yield about.name, Grid(list(rows.values()), list(rows), range(left, left + sheet.width))


def _by_openpyxl(content: IO[bytes], hidden_too: bool) -> Iterator[tuple[str, Grid]]:
    from openpyxl import load_workbook

    # It warns of each feature that it would lose if it saved the file.
    with warnings.catch_warnings(action="ignore"):
        for sheet in load_workbook(content, read_only=True, data_only=True, keep_links=False).worksheets:
            if hidden_too or sheet.sheet_state == "visible":
                sheet.reset_dimensions()
                filled = (
                    {place: _as_seen(cell) for place, cell in enumerate(row) if cell.value not in (None, "")}
                    for row in sheet.rows
                )
                rows = {number: row for number, row in enumerate(filled) if row}
                columns = sorted(set().union(*rows.values()))
                check_width(len(columns), f"The sheet {sheet.title!r}")
                yield (
                    sheet.title,
                    Grid([list(map(row.get, columns)) for row in rows.values()], list(rows), columns),
                )


def _as_seen(cell: Any) -> Any:
    """A cell's value, as text where its format makes it a percentage or a code such as 02134."""
    value = cell.value
    if isinstance(value, str):
        return (
            re.sub("_x(00[0-9A-F]{2})_", lambda escape: chr(int(escape[1], 16)), value)
            if "_x" in value
            else value
        )
    mask = _mask(cell.number_format) if type(value) in (int, float) else None
    if mask is None:
        return value
    if mask == "%":
        return f"{Decimal(f'{value:.15g}').scaleb(2):f}%"
    whole, point, fraction = f"{Decimal(repr(abs(value))):f}".removesuffix(".0").partition(".")
    places = mask.count("\0")
    digits = whole.zfill(places)
    extra = len(digits) - places
    return (
        "-" * (value < 0)
        + mask.replace("\0", "%s") % (digits[: extra + 1], *digits[extra + 1 :])
        + point
        + fraction
    )


@cache
def _mask(number_format: str) -> str | None:
    """ "%" for a percentage. For a format that pads with zeros, its text with a NUL for each digit."""
    parts = re.findall(r'"[^"]*"|\\.|\[[^]]*]|[_*].|.', number_format.partition(";")[0])
    parts = [part for part in parts if part[0] not in "[_*"]
    if "%" in parts:
        return "%"
    parts = parts[: parts.index(".")] if "." in parts else parts
    if parts.count("0") < 2 or not all(len(part) > 1 or part in "0-+() " for part in parts):
        return None
    return "".join(
        "\0" if part == "0" else part.strip('"').removeprefix("\\").replace("%", "%%") for part in parts
    )
