"""Tables are written as they are made, in the format that the extension names."""

import gzip
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import IO, Any

import polars as pl

from boxwood.corpus.formats import extension
from boxwood.corpus.records import as_string
from boxwood.errors import BoxwoodError
from boxwood.files import Location, writing

_EXCEL_ROWS, _EXCEL_CELL = 1_048_576, 32_767
_FORMULA = r"^\s*[=+\-@].*[\w(]|^\s*=."
_NUMBER = r"^\s*[-+]\p{Sc}?\s?[\d.,]+([eE][-+]?\d+)?\s?[%\p{Sc}]?\s*$"


def write_table(frames: Iterable[pl.DataFrame], location: Location) -> None:
    """Write one or more frames of the same columns as one table, whole or not at all. `-` gets CSV."""
    name = str(location)
    packed = extension(name) == ".gz"
    kind = ".csv" if name in ("-", "/dev/stdout", "/dev/null") else extension(name[:-3] if packed else name)
    if kind not in _WRITERS or (packed and kind in (".xlsx", ".parquet")):
        raise BoxwoodError(f"The name {name} does not say what to write. End it in {', '.join(_WRITERS)}.")
    with (
        writing(location) as file,
        gzip.GzipFile("", "wb", 6, file, 0) if packed else nullcontext(file) as sink,
    ):
        _WRITERS[kind](iter(frames), sink)


def _delimited(separator: str, frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    for number, frame in enumerate(frames):
        rows = pl.DataFrame({str(position): _defused(_flat(column)) for position, column in enumerate(frame)})
        if not number:
            names = pl.DataFrame([_defused(pl.Series(frame.columns)).to_list()], orient="row")
            file.write(names.write_csv(separator=separator, include_header=False).encode())
        file.write(rows.write_csv(separator=separator, include_header=False).encode())


def _defused(column: pl.Series) -> pl.Series:
    """Texts that a spreadsheet would run as formulas, with the apostrophe that tells it not to."""
    if column.dtype != pl.String:
        return column
    # Polars would take a name such as "^x$" for a pattern.
    column = column.alias("")
    suspects = column.str.contains(f"(?s){_FORMULA}").arg_true()
    runs = suspects.filter(~column[suspects].str.contains(_NUMBER))
    return column.scatter(runs, "'" + column[runs]) if len(runs) else column


def _flat(column: pl.Series) -> pl.Series:
    """A column that fits in cells: lists and objects become JSON."""
    if column.dtype.is_nested() or column.dtype == pl.Object:
        return pl.Series(column.name, map(as_string, column.to_list()), pl.String)
    if column.dtype == pl.Binary:
        return column.bin.encode("base64")
    if column.dtype == pl.Duration:
        return column.dt.to_string()
    return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column


def _json_lines(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    for frame in frames:
        file.write(_json(frame).encode())


def _json_list(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    file.write(b"[")
    for number, frame in enumerate(filter(len, frames)):
        file.write((",\n" * bool(number) + _json(frame).rstrip().replace("\n", ",\n")).encode())
    file.write(b"]\n")


def _json(frame: pl.DataFrame) -> str:
    return frame.with_columns(pl.col(pl.Binary).bin.encode("base64")).write_ndjson()


def _parquet(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(frames).to_arrow()
    with ParquetWriter(file, first.schema, compression="zstd") as writer:
        for table in chain([first], map(pl.DataFrame.to_arrow, frames)):
            writer.write_table(table.cast(first.schema))


def _excel(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    # Rows wait in a scratch file, which XlsxWriter removes only if it finishes.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workbook = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet, first = workbook.add_worksheet(), next(frames)
        bold = workbook.add_format({"bold": True})
        for position, name in enumerate(first.columns):
            sheet.write_string(0, position, name, bold)
            sheet.set_column(position, position, 30 if first[name].dtype == pl.String else 18)
        row = 0
        for frame in chain([first], frames):
            if row + frame.height >= _EXCEL_ROWS:
                raise BoxwoodError(f"Excel holds only {_EXCEL_ROWS:,} rows. Write a .csv or .parquet file.")
            columns, writers = zip(*(_cells(_flat(column), workbook, sheet) for column in frame), strict=True)
            for values in zip(*columns, strict=True):
                row += 1
                for position, value in enumerate(values):
                    if value is not None:
                        writers[position](row, position, value)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row, first.width - 1)
        workbook.close()


def _cells(column: pl.Series, workbook: Any, sheet: Any) -> tuple[list[Any], Callable[[int, int, Any], Any]]:
    """A column's values, and how to write one. A string is always typed as text, never as a formula."""
    kind = column.dtype
    # Excel keeps 15 digits, which would garble a long id.
    if kind.is_numeric() and (column.cast(pl.Float64).abs() < 1e15).all():
        exact = column.cast(pl.String).cast(pl.Float64)
        return exact.to_list(), sheet.write_number
    if kind == pl.Boolean:
        return column.to_list(), sheet.write_boolean
    if kind in (pl.Date, pl.Datetime) and not getattr(kind, "time_zone", None):
        shown = workbook.add_format(
            {"num_format": "yyyy-mm-dd" if kind == pl.Date else "yyyy-mm-dd hh:mm:ss"}
        )
        return column.to_list(), partial(sheet.write_datetime, cell_format=shown)
    strings = column.cast(pl.String).alias("")
    if (strings.str.len_chars() > _EXCEL_CELL).any():
        raise BoxwoodError(
            f"A text in {column.name!r} is longer than the {_EXCEL_CELL:,} characters of an Excel cell, "
            "and would be cut. Write a .csv or .parquet file."
        )
    return strings.to_list(), sheet.write_string


_WRITERS: dict[str, Callable[[Iterator[pl.DataFrame], Any], None]] = {
    ".csv": partial(_delimited, ","),
    ".tsv": partial(_delimited, "\t"),
    ".xlsx": _excel,
    ".jsonl": _json_lines,
    ".json": _json_list,
    ".parquet": _parquet,
}
