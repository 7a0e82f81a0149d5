"""Files that each hold one text."""

import io
from collections.abc import Callable, Iterator, Sequence
from typing import IO

import polars as pl

from boxwood.corpus.decoding import MixedEncodings, codec_named, decoded
from boxwood.corpus.limits import MAX_TEXT, check_zip
from boxwood.corpus.partition import grouped
from boxwood.errors import BoxwoodError, require
from boxwood.files import reading
from boxwood.progress import log, track

_BLOCKS = (
    "p, div, li, tr, td, th, br, h1, h2, h3, h4, h5, h6, title, section, article, blockquote, pre, dt, dd"
)


def _plain(file: IO[bytes], name: str, encoding: str | None) -> str:
    with decoded(file, name, encoding) as text:
        return text.read(MAX_TEXT + 1).replace("\r\n", "\n")


def _html(file: IO[bytes], name: str, encoding: str | None) -> str:
    page = require("selectolax.lexbor", "documents", "Reading HTML").LexborHTMLParser(
        _plain(file, name, encoding)
    )
    page.strip_tags(["script", "style", "noscript", "template", "nav", "svg"], recursive=True)
    for block in page.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    return "\n".join(" ".join(words) for line in page.text().split("\n") if (words := line.split()))


def _pdf(file: IO[bytes], name: str, encoding: str | None) -> str:
    with require("pypdfium2", "documents", "Reading PDF").PdfDocument(file.read()) as pdf:
        text = "\n".join(page.get_textpage().get_text_range() for page in pdf)
    # PDFium marks a hyphen that only breaks a word at the end of a line.
    return text.replace("\r\n", "\n").replace("\ufffe", "").replace("\x02", "")


def _docx(file: IO[bytes], name: str, encoding: str | None) -> str:
    docx = require("docx", "documents", "Reading Word documents")
    check_zip(file, name)
    body = docx.Document(io.BytesIO(file.read())).element.body
    return "\n".join(paragraph.text for paragraph in body.xpath(".//w:p"))


READERS: dict[str, Callable[[IO[bytes], str, str | None], str]] = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".rst", ".tex", ""), _plain),
    **dict.fromkeys((".html", ".htm"), _html),
    ".pdf": _pdf,
    ".docx": _docx,
}


def read_documents(files: Sequence[tuple[str, str]], encoding: str | None) -> Iterator[pl.DataFrame]:
    """A row for each file, given with its kind. One bad file keeps its row, and does not stop the rest."""
    blank = []
    if encoding:
        codec_named(encoding)

    def row(name: str, kind: str) -> tuple[str, str | None]:
        try:
            with reading(name) as file:
                text = READERS[kind](file, name, encoding)
        # The parsers of PDF and Word files raise errors of many kinds.
        except Exception as error:
            if isinstance(error, MixedEncodings) or isinstance(error.__cause__, ImportError):
                raise
            log.warning("%s", error if isinstance(error, BoxwoodError) else f"{name} is damaged or locked.")
            return name, None
        if not text.strip():
            blank.append(name)
        return name, text.strip() or None

    rows = (row(*file) for file in track(files, "Reading documents", len(files)))
    for group in grouped(rows, lambda row: len(row[1] or "")):
        yield pl.DataFrame(group, {"file": pl.String, "text": pl.String}, orient="row")
    if blank:
        log.warning(
            "Found no text in %s of the files, such as %s. A scan needs OCR first.", len(blank), blank[0]
        )
