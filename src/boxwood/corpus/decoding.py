"""Bytes as text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

from boxwood.corpus.limits import MAX_TEXT, too_long
from boxwood.errors import BoxwoodError
from boxwood.files import Location, reading

_EXAMINED = 32_000_000
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1257))),
    *("gb18030", "big5"),
)


@contextmanager
def decoded(file: IO[bytes], name: str) -> Iterator[io.TextIOWrapper]:
    """The file's text, with its line ends as they are."""
    import chardet

    found = chardet.detect(file.read(_EXAMINED), max_bytes=_EXAMINED, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    file.seek(0)
    try:
        with io.TextIOWrapper(file, "utf-8" if found in (None, "ascii") else found, newline="") as text:
            yield text
    except UnicodeError as error:
        raise BoxwoodError(f"{name} is not text, or it mixes encodings. Save it as UTF-8.") from error


def lines(text: IO[str], name: str) -> Iterator[str]:
    def block() -> str:
        start, rest = text.read(1 << 20), text.readline(MAX_TEXT + 1)
        if len(rest) > MAX_TEXT:
            raise too_long(f"A line of {name}")
        return start + rest

    return chain.from_iterable(io.StringIO(whole_lines, newline="") for whole_lines in iter(block, ""))


def read_text(location: Location) -> str:
    """A small file, such as an outline or a list of words."""
    with reading(location) as file, decoded(file, str(location)) as text:
        content = text.read(MAX_TEXT + 1)
    if len(content) > MAX_TEXT:
        raise too_long(str(location))
    return content
