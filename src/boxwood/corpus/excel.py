"""Workbooks: Excel's, old and new, and OpenDocument's."""

import logging
from collections.abc import Iterator
from typing import IO, Any

import polars as pl

from boxwood.corpus.header import HEAD_ROWS, find_header
from boxwood.corpus.limits import check_zip
from boxwood.errors import BoxwoodError
from boxwood.progress import log


def read_excel(file: IO[bytes], name: str, sheet: str | None) -> Iterator[pl.DataFrame]:
    import fastexcel

    # It would warn of each empty column.
    logging.getLogger("fastexcel").setLevel(logging.ERROR)
    check_zip(file, name)
    try:
        workbook = fastexcel.read_excel(file.read())
        chosen = _sheet(workbook, name, sheet)
        cells = chosen.to_polars()
        header = find_header(cells.head(HEAD_ROWS).fill_null("").rows(), name)
        if cells.height <= header.body:
            return
        typed = workbook.load_sheet(
            chosen.name, header_row=None, skip_rows=header.body, schema_sample_rows=None
        ).to_polars()
    except fastexcel.FastExcelError as error:
        raise BoxwoodError(
            f"{name} is damaged, has a password, or is not a workbook. Open it and save it again as .xlsx."
        ) from error
    body = cells[header.body :]
    table = pl.DataFrame(
        {
            column: _restored(body[:, position], typed[:, position])
            for position, column in header.names.items()
        }
    )
    is_empty = pl.all_horizontal(pl.all().cast(pl.String).str.strip_chars().fill_null("") == "")
    yield table.filter(~is_empty) if table.width > 1 else table


def _sheet(workbook: Any, name: str, wanted: str | None) -> Any:
    """The sheet that was asked for, or else the longest, with every cell as a string."""
    titles = [title for title in workbook.sheet_names if not wanted or title.casefold() == wanted.casefold()]
    if not titles:
        raise BoxwoodError(
            f"{name} has no sheet {wanted!r}. Its sheets are: {', '.join(workbook.sheet_names)}."
        )
    sheets = [workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string") for title in titles]
    filled = [sheet for sheet in sheets if sheet.height and sheet.visible == "visible"] or sheets
    longest = max(filled, key=lambda sheet: sheet.height)
    if others := [repr(sheet.name) for sheet in filled if sheet is not longest]:
        log.warning("Reading the sheet %r, and not %s. --sheet chooses.", longest.name, " or ".join(others))
    return longest


def _restored(strings: pl.Series, typed: pl.Series) -> pl.Series:
    """A column of numbers or dates as such, unless that would lose a cell such as "n/a"."""
    if typed.dtype in (pl.String, pl.Null) or typed.null_count() != strings.null_count():
        return strings
    narrow = typed.cast(pl.Date if typed.dtype == pl.Datetime else pl.Int64, strict=False)
    is_exact = typed.dtype in (pl.Datetime, pl.Float64) and narrow.cast(typed.dtype).equals(typed)
    return narrow if is_exact else typed
