"""The limits on input, set well above what people bring. `docs/inputs.md` states them."""

import gzip
import zipfile
from typing import IO

from boxwood.errors import BoxwoodError

MAX_TEXT = 50_000_000
"""Characters in a text, or in a line of a file."""
MAX_COLUMNS = 5_000
MAX_EXPANSION = 100
ANY_EXPANSION = 200_000_000
"""Bytes up to which an archive may expand, however small it is."""


def too_long(what: str) -> BoxwoodError:
    return BoxwoodError(f"{what} is over {MAX_TEXT:,} characters long. Split it into shorter texts.")


def check_width(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise BoxwoodError(f"{name} has over {MAX_COLUMNS:,} columns. Keep only those that you need.")


def check_zip(file: IO[bytes], name: str) -> None:
    """Workbooks and Word documents are zip archives, which are unpacked in memory."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            _check(sum(member.file_size for member in archive.infolist()), file.seek(0, 2), name)
    file.seek(0)


def check_gzip(file: IO[bytes], name: str) -> None:
    """Its stated size cannot be trusted, and unpacking is many times quicker than parsing what comes out."""
    with gzip.open(file) as unpacked:
        while unpacked.read(1 << 22):
            _check(unpacked.tell(), file.tell(), name)
    file.seek(0)


def _check(unpacked: int, packed: int, name: str) -> None:
    if unpacked > max(ANY_EXPANSION, MAX_EXPANSION * packed):
        raise BoxwoodError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, which real texts do not. "
            "If you trust it, save it as a plain CSV file."
        )
