"""Which reader a file gets."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO, cast

import polars as pl

from boxwood.corpus.decoding import decoded, lines
from boxwood.corpus.delimited import read_delimited
from boxwood.corpus.excel import read_excel
from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_gzip
from boxwood.corpus.parquet import stream_parquet
from boxwood.corpus.records import read_json, read_json_lines
from boxwood.errors import BoxwoodError
from boxwood.files import reading
from boxwood.progress import log

PARQUET = {".parquet", ".pq"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_DELIMITED = {".csv", ".tsv", ".tab"}
_JSON_LINES = {".jsonl", ".ndjson"}
TABLES = {*PARQUET, *WORKBOOKS, *_DELIMITED, *_JSON_LINES, ".json", ".gz"}


def extension(name: str) -> str:
    """In lower case, and without a URL's query."""
    return PurePath(name.partition("?")[0] if name.startswith("http") else name).suffix.lower()


def read_frames(name: str, layout: Layout) -> Iterator[pl.DataFrame]:
    """A file's rows, from start to end."""
    label = "standard input" if name == "-" else name
    try:
        with reading(name) as file:
            if _start(file).startswith(b"\x1f\x8b"):
                check_gzip(file, label)
                inner = extension(name.lower().removesuffix(".gz"))
                yield from _frames(cast(IO[bytes], gzip.open(file)), label, inner, layout)  # noqa: SIM115
            else:
                yield from _frames(file, label, extension(name), layout)
    except (EOFError, gzip.BadGzipFile, zlib.error, zipfile.BadZipFile) as error:
        raise BoxwoodError(f"{label} is damaged or cut short. Save or copy it again.") from error
    except RecursionError as error:
        raise BoxwoodError(
            f"A value in {label} is nested too deeply. Keep only the fields that you need."
        ) from error


def _frames(file: IO[bytes], name: str, kind: str, layout: Layout) -> Iterator[pl.DataFrame]:
    start = _start(file)
    if kind in PARQUET or start.startswith(b"PAR1\x15"):
        yield from stream_parquet(file, name)
    elif kind in WORKBOOKS or (
        start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) and kind in {"", *_DELIMITED}
    ):
        yield from read_excel(file, name, layout)
    elif start.startswith(b"PK\x03\x04"):
        raise BoxwoodError(f"{name} is an archive. Unpack it, or give a file of texts.")
    else:
        with decoded(file, name, layout.encoding) as text:
            if not layout.encoding and not text.encoding.startswith("utf"):
                log.info("Reading %s as %s.", name, text.encoding)
            opening = "".join(text.read(64).split())
            text.seek(0)
            if kind in _JSON_LINES and not opening.startswith("[{"):
                yield from read_json_lines(text, name)
            elif kind in {".json", *_JSON_LINES} or (not kind and opening.startswith(('{"', "[{", '["'))):
                yield from read_json(text, name, layout)
            else:
                yield from read_delimited(lines(text, name), name, kind in _DELIMITED, layout)


def _start(file: IO[bytes]) -> bytes:
    start = file.read(32)
    file.seek(0)
    return start
