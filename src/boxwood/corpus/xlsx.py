"""Writing Excel workbooks.

XlsxWriter makes the workbook, with its styles, headers and drop-down lists. It takes a Python call for each
cell, so the rows are made a column at a time by Polars, and put into its sheets as they are zipped.
"""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain
from typing import IO, Any

import polars as pl
from isal import isal_zlib

from boxwood.corpus.cells import MIXED, json_of, text_of
from boxwood.errors import BoxwoodError

type Choices = Mapping[str, Sequence[str]]
type Formats = Mapping[str, Mapping[str, str]]
"""Excel's number format for some columns of some sheets."""

MAX_ROWS, MAX_CELL = 1_048_576, 32_767
_WIDEST = 70
_DIGITS = 15
"""Excel keeps no more, which would garble a long id."""
_FORMATS: dict[Any, str] = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
_UNIX_DAY, _FIRST_TRUE_DAY = 25_569, 61
"""Excel's numbers for 1 January 1970, and for the day after the 29 February 1900 that it imagines."""
_ESCAPES = {chr(code): f"_x{code:04X}_" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n"}
_ESCAPES |= {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


def write_xlsx(
    sheets: Mapping[str, Iterable[pl.DataFrame]], file: IO[bytes], choices: Choices, formats: Formats
) -> None:
    from xlsxwriter import Workbook

    outline = io.BytesIO()
    workbook, bodies = Workbook(outline, {"in_memory": True}), {}
    with ExitStack() as stack:
        for number, (title, table) in enumerate(sheets.items(), 1):
            frames, body, height = iter(table), stack.enter_context(tempfile.TemporaryFile()), 0
            first = next(frames)
            shown = [
                formats.get(title, {}).get(name) or _FORMATS.get(kind.base_type())
                for name, kind in first.schema.items()
            ]
            styles = [
                workbook.add_format({"num_format": code})._get_xf_index() if code else 0 for code in shown
            ]
            for frame in chain([first], frames):
                if height + frame.height >= MAX_ROWS:
                    raise BoxwoodError(f"Excel holds only {MAX_ROWS:,} rows. Write a .csv or .parquet file.")
                body.write(_rows(frame, height + 2, styles))
                height += frame.height
            _add_sheet(workbook, title, first, height, choices)
            bodies[f"xl/worksheets/sheet{number}.xml"] = body, height
        _add_choices(workbook, choices)
        workbook.close()
        _zip(outline, bodies, file)


def _add_sheet(workbook: Any, title: str, first: pl.DataFrame, height: int, choices: Choices) -> None:
    from xlsxwriter.utility import xl_col_to_name

    name = re.sub(r"[\[\]:*?/\\]", " ", title)[:31].strip("' ")
    taken = [sheet.name.casefold() for sheet in workbook.worksheets()]
    sheet = workbook.add_worksheet(f"{name[:27]} {len(taken) + 1}" if name.casefold() in taken else name)
    bold = workbook.add_format({"bold": True})
    for position, column in enumerate(first.columns):
        lengths = [len(text or "") for text in text_of(first.to_series(position).head(200))]
        # The button of the filter takes some of the header's room.
        width = max(len(column) + 2, *lengths, *map(len, choices.get(column, ())), 6) + 2
        sheet.write_string(0, position, column, bold)
        sheet.set_column(
            position,
            position,
            min(width, _WIDEST if first.dtypes[position] != pl.Float64 else max(len(column) + 4, 12)),
        )
        if height and choices.get(column):
            letter = xl_col_to_name(list(choices).index(column))
            source = f"=boxwood_choices!${letter}$1:${letter}${len(choices[column])}"
            # The list only offers: a cell may also take several choices, or a new one.
            offer = {"validate": "list", "source": source, "show_error": False}
            sheet.data_validation(1, position, height, position, offer)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, height, first.width - 1)


def _add_choices(workbook: Any, choices: Choices) -> None:
    """A list that is given in place holds only 255 characters, so the lists stand on a hidden sheet."""
    if any(choices.values()):
        sheet = workbook.add_worksheet("boxwood_choices")
        sheet.hide()
        for position, offered in enumerate(choices.values()):
            for row, choice in enumerate(offered):
                sheet.write_string(row, position, choice)


def _zip(outline: IO[bytes], bodies: Mapping[str, tuple[IO[bytes], int]], file: IO[bytes]) -> None:
    with (
        zipfile.ZipFile(outline) as parts,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in parts.namelist():
            if name not in bodies:
                with archive.open(name, "w") as part:
                    part.write(parts.read(name))
                continue
            body, height = bodies[name]
            start, tag, end = parts.read(name).partition(b"</sheetData>")
            start = re.sub(rb'(<dimension ref=")(?:A1:)?([A-Z]+)1', rb"\1A1:\g<2>%d" % (height + 1), start)
            with archive.open(name, "w", force_zip64=body.tell() > zipfile.ZIP64_LIMIT // 2) as part:
                # zipfile offers no choice of compressor, and zlib's takes half of the time to write a workbook.
                vars(part)["_compressor"] = isal_zlib.compressobj(wbits=-isal_zlib.MAX_WBITS)
                part.write(start)
                body.seek(0)
                shutil.copyfileobj(body, part, 1 << 20)
                part.write(tag + end)


def _rows(frame: pl.DataFrame, top: int, styles: Sequence[int]) -> bytes:
    from xlsxwriter.utility import xl_col_to_name

    row = pl.int_range(top, top + frame.height)
    cells = [
        pl.concat_str(
            pl.lit(f'<c r="{xl_col_to_name(position)}'), row, pl.lit('"'), _cells(column, styles[position])
        )
        for position, column in enumerate(frame)
    ]
    rows = pl.concat_str(pl.lit('<row r="'), row, pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True)
    return pl.select(rows.str.join()).item().encode()


def _cells(column: pl.Series, style: int) -> pl.Expr:
    """The XML of each cell, from after its address. A string is always typed as text, never as a formula."""
    kind, texts = column.dtype, text_of(column)
    if (texts.str.len_chars() > MAX_CELL).any():
        raise BoxwoodError(
            f"A text in {column.name!r} is longer than the {MAX_CELL:,} characters of an Excel cell, "
            "and would be cut. Write a .csv or .parquet file."
        )
    escaped = pl.lit(texts).str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_$1").str.replace_many(_ESCAPES)
    string = pl.format(' t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>', escaped)
    number = f' s="{style}"><v>{{}}</v></c>' if style else "><v>{}</v></c>"
    if kind.base_type() in _FORMATS and not getattr(kind, "time_zone", None):
        days = _days(pl.lit(column), kind)
        return (
            pl.when((days >= _FIRST_TRUE_DAY) | (kind == pl.Time))
            .then(pl.format(number, days))
            .otherwise(string)
        )
    if not (kind.is_numeric() or kind in (pl.Boolean, MIXED)):
        return string
    value = pl.lit(json_of(column) if kind == MIXED else texts)
    is_short = value.str.count_matches(r"\d") <= _DIGITS
    is_float = pl.lit(kind.is_float()) | (value.str.contains(r"[.e]") & (kind == MIXED))
    return (
        pl.when(value.str.contains(r"^-?\d") & (is_short | is_float))
        .then(pl.format(number, value))
        .when(value.is_in(["true", "false"]))
        .then(pl.format(' t="b"><v>{}</v></c>', (value == "true").cast(pl.Int8)))
        .otherwise(string)
    )


def _days(moments: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if kind == pl.Time:
        return moments.to_physical() / 86_400e9
    if kind == pl.Date:
        return moments.to_physical() + _UNIX_DAY
    return moments.dt.epoch("us") / 86_400e6 + _UNIX_DAY
