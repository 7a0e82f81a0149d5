"""Workbooks: Excel's, old and new, and OpenDocument's.

Calamine reads them all, and fast. But it holds the whole rectangle around a sheet's cells, so a sparse .xlsx
file is read by openpyxl.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import polars as pl

from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_width, check_zip
from boxwood.corpus.number_formats import column_number, formatted, masked_cells
from boxwood.corpus.tables import Grid, chosen_tables
from boxwood.errors import BoxwoodError

_SMALL_AREA, _CELLS_PER_FILLED = 200_000, 20
"""A sheet is sparse if its rectangle is larger than this, and has this many cells for each filled one."""
_CELL_BYTES = 10
"""The XML of a filled cell takes more than this."""
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_excel(file: IO[bytes], name: str, layout: Layout) -> list[pl.DataFrame]:
    check_zip(file, name)
    content = io.BytesIO(file.read())
    try:
        read = _by_openpyxl if _has_sparse_sheet(content) else _by_calamine
        grids = dict(read(content, layout.sheet is not None))
        for title, row, column, mask in masked_cells(content, grids):
            grids[title].change(row, column, partial(formatted, mask))
    except BoxwoodError, KeyboardInterrupt, MemoryError:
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


def _has_sparse_sheet(content: IO[bytes]) -> bool:
    if not zipfile.is_zipfile(content):
        return False
    with zipfile.ZipFile(content) as archive:
        sheets = (part for part in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part))
        return any(_is_sparse(archive, part) for part in sheets)


def _is_sparse(archive: zipfile.ZipFile, member: str) -> bool:
    """The extent that a sheet states may be too large, or missing, so the cells themselves are counted."""
    filled, height, letters = 0, 0, {b"A"}
    with archive.open(member) as sheet:
        start = sheet.read(4_000)
        stated = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', start)
        most_filled = archive.getinfo(member).file_size // _CELL_BYTES
        if stated and column_number(stated[1].decode()) * int(stated[2]) <= max(_SMALL_AREA, most_filled):
            return False
        while block := start + sheet.read(1 << 20):
            cells, start = _FILLED_CELL.findall(block), b""
            filled, height = filled + len(cells), int(cells[-1][1]) if cells else height
            letters.update(column for column, _ in cells)
    width = max(column_number(column.decode()) for column in letters)
    return width * height > max(_SMALL_AREA, _CELLS_PER_FILLED * filled)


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
                    {place: _unescaped(cell) for place, cell in enumerate(row) if cell not in (None, "")}
                    for row in sheet.values
                )
                rows = {number: row for number, row in enumerate(filled) if row}
                columns = sorted(set().union(*rows.values()))
                check_width(len(columns), f"The sheet {sheet.title!r}")
                cells = [list(map(row.get, columns)) for row in rows.values()]
                yield sheet.title, Grid(cells, list(rows), columns)


def _unescaped(cell: Any) -> Any:
    """Excel writes a control character as `_x000D_`, which openpyxl leaves as it is."""
    if not isinstance(cell, str):
        return cell
    return re.sub("_x(00[0-9A-F]{2})_", lambda escape: chr(int(escape[1], 16)), cell)
