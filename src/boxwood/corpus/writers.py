"""Tables are written as they are made, in the format that the extension names."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import IO, Any

import polars as pl
from isal.igzip import IGzipFile

from boxwood.corpus.cells import as_json, has_json, json_of, text_of, without_mixed
from boxwood.corpus.formats import extension
from boxwood.corpus.xlsx import Choices, Formats, write_xlsx
from boxwood.errors import BoxwoodError
from boxwood.files import Location, writing

_FORMULA = r"(?s)^\s*[=+\-@].*[\w(]|^\s*=."
_NUMBER = r"^\s*[-+]\p{Sc}?\s?[\d.,]+([eE][-+]?\d+)?\s?[%\p{Sc}]?\s*$"
_STREAMS = ("-", "/dev/stdout", "/dev/null")


def table_kind(location: Location) -> str:
    """The extension that says how a table is written there, such as ".csv" for `out.csv.gz` or `-`."""
    name = str(location)
    packed = extension(name) == ".gz"
    kind = ".csv" if name in _STREAMS else extension(name[:-3] if packed else name)
    if kind not in _WRITERS or (packed and kind in (".xlsx", ".parquet")):
        raise BoxwoodError(f"The name {name} does not say what to write. End it in {', '.join(_WRITERS)}.")
    return kind


def write_table(frames: Iterable[pl.DataFrame], location: Location, choices: Choices | None = None) -> None:
    """Write one or more frames of the same columns as one table, whole or not at all. `-` gets CSV.

    In Excel, each column in `choices` offers its values as a drop-down list. Other formats have none.
    """
    write = _WRITERS[table_kind(location)]
    if write is _excel:
        write = partial(_excel, choices=choices)
    is_packed = extension(str(location)) == ".gz"
    with (
        writing(location) as file,
        IGzipFile("", "wb", fileobj=file, mtime=0) if is_packed else nullcontext(file) as sink,
    ):
        write(iter(frames), sink)


def write_workbook(
    sheets: Mapping[str, pl.DataFrame], location: Location, formats: Formats | None = None
) -> None:
    """Write an Excel workbook with a sheet for each frame, whole or not at all.

    `formats` gives number formats by sheet and column, as in `{"Topics": {"share": "0.0%"}}`.
    """
    if extension(str(location)) != ".xlsx":
        raise BoxwoodError(f"Only a workbook holds several tables. End the name {location} in .xlsx.")
    with writing(location) as file:
        write_xlsx({title: [frame] for title, frame in sheets.items()}, file, {}, formats or {})


def _delimited(separator: str, frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    def write(columns: Iterable[pl.Series]) -> None:
        rows = pl.DataFrame({str(position): _defused(column) for position, column in enumerate(columns)})
        rows.write_csv(content := io.BytesIO(), separator=separator, include_header=False)
        file.write(content.getbuffer())

    for number, frame in enumerate(frames):
        if not number:
            write(pl.Series([name]) for name in frame.columns)
        write(frame)


def _defused(column: pl.Series) -> pl.Series:
    """Texts that a spreadsheet would run as formulas, with the apostrophe that tells it not to."""
    if column.dtype.is_numeric():
        return column
    texts = text_of(column)
    suspects = texts.str.contains(_FORMULA).arg_true()
    runs = suspects.filter(~texts[suspects].str.contains(_NUMBER)) if len(suspects) else suspects
    return texts.scatter(runs, "'" + texts[runs]) if len(runs) else texts


def _json_lines(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    for frame in frames:
        file.write(_json(frame).encode())


def _json_list(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    file.write(b"[")
    for number, frame in enumerate(filter(len, frames)):
        file.write((",\n" * bool(number) + _json(frame).rstrip().replace("\n", ",\n")).encode())
    file.write(b"]\n")


def _json(frame: pl.DataFrame) -> str:
    if all(map(has_json, frame.dtypes)):
        return frame.write_ndjson()
    fields = [pl.lit(f"{as_json(column.name)}:") + pl.lit(json_of(column)) for column in frame]
    return pl.select(("{" + pl.concat_str(fields, separator=",") + "}\n").str.join()).item()


def _parquet(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    tables = (without_mixed(frame).to_arrow() for frame in frames)
    first = next(tables)
    with ParquetWriter(file, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(first.schema))


def _excel(frames: Iterator[pl.DataFrame], file: IO[bytes], choices: Choices | None = None) -> None:
    write_xlsx({"Sheet1": frames}, file, choices or {}, {})


_WRITERS: dict[str, Callable[[Iterator[pl.DataFrame], Any], None]] = {
    ".csv": partial(_delimited, ","),
    ".tsv": partial(_delimited, "\t"),
    ".xlsx": _excel,
    ".jsonl": _json_lines,
    ".json": _json_list,
    ".parquet": _parquet,
}
