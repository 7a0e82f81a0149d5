"""Bytes as text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, filterfalse, islice
from typing import IO

from boxwood.corpus.limits import MAX_TEXT, too_long
from boxwood.errors import BoxwoodError
from boxwood.files import Location, reading
from boxwood.progress import log

_BLOCK, _BLOCKS = 1 << 16, 8
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1257))),
    *("gb18030", "big5"),
)


class MixedEncodings(BoxwoodError):
    """No one encoding reads all of a text file."""


@contextmanager
def decoded(file: IO[bytes], name: str, encoding: str | None = None) -> Iterator[io.TextIOWrapper]:
    """The file's text, with its line ends as they are."""
    codec = codec_named(encoding or _detected(file, name))
    with io.TextIOWrapper(file, codec, newline="") as text:
        try:
            if encoding and not _decodes(text):
                log.warning("Some bytes of %s are not %s, and are read as \ufffd.", name, encoding)
                text.reconfigure(errors="replace")
            yield text
        except UnicodeError as error:
            file.seek(0)
            if b"\0" in file.read(_BLOCK) and codec.startswith(("utf-8", "cp")):
                raise BoxwoodError(f"{name} is not text. Give a table, or a file of texts.") from error
            raise _mixed(name) from error


def codec_named(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise BoxwoodError(
            f"--encoding takes a name such as utf-8 or windows-1252, not {encoding!r}."
        ) from error
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name in ("ascii", "utf-8") else name


def _detected(file: IO[bytes], name: str) -> str:
    import chardet

    # Plain ASCII says nothing of an encoding, so the detector is shown the start and what is not ASCII.
    blocks = iter(partial(file.read, _BLOCK), b"")
    shown = next(blocks, b"") + b"".join(islice((block for block in blocks if not block.isascii()), _BLOCKS))
    file.seek(0)
    found = (
        chardet.detect(shown, max_bytes=_BLOCK * _BLOCKS, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    )
    if not found.lower().startswith("utf") and _is_garbled(shown, found):
        raise _mixed(name)
    return found


def _is_garbled(content: bytes, encoding: str) -> bool:
    """Whether this is UTF-8 with a stray byte, which every detector takes for some other encoding."""
    suspects = list(filterfalse(bytes.isascii, content.splitlines()))
    if not suspects:
        return False
    from ftfy import fix_encoding

    def garbled(codec: str, partly: bool) -> Iterator[bool]:
        fix = partial(
            fix_encoding, fix_c1_controls=False, restore_byte_a0=False, decode_inconsistent_utf8=partly
        )
        return (fix(line) != line for line in (line.decode(codec, "replace") for line in suspects))

    # ftfy knows only a few encodings, so it is also asked about the one that it knows best.
    return any(garbled(encoding, True)) or 2 * sum(garbled("sloppy-windows-1252", False)) >= len(suspects)


def _mixed(name: str) -> MixedEncodings:
    return MixedEncodings(
        f"{name} mixes encodings, or has a damaged letter. Name the one that most of it is in, such as "
        "--encoding utf-8 or --encoding windows-1252."
    )


def _decodes(text: IO[str]) -> bool:
    try:
        while text.read(1 << 20):
            pass
    except UnicodeError:
        return False
    finally:
        text.seek(0)
    return True


def lines(text: IO[str], name: str) -> Iterator[str]:
    def block() -> str:
        start, rest = text.read(1 << 20), text.readline(MAX_TEXT + 1)
        if len(rest) > MAX_TEXT:
            raise too_long(f"A line of {name}")
        return start + rest

    return chain.from_iterable(io.StringIO(whole_lines, newline="") for whole_lines in iter(block, ""))


def read_text(location: Location) -> str:
    """A small file, such as an outline or a list of words."""
    try:
        with reading(location) as file, decoded(file, str(location)) as text:
            content = text.read(MAX_TEXT + 1)
    except MixedEncodings as error:
        raise BoxwoodError(
            f"{location} mixes encodings, or has a damaged letter. Save it as UTF-8."
        ) from error
    if len(content) > MAX_TEXT:
        raise too_long(str(location))
    return content
