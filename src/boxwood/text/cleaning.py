"""From texts as they come to lower-case prose, with a full stop wherever something else stood."""

import html
import unicodedata

import polars as pl

MAX_CHARACTERS = 1_000_000
"""A text is read up to here, which is about 400 pages."""

# These run in Rust's engine, whose time is linear in the text.
NOISE = "|".join(
    [
        r"[a-z0-9._%+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+",  # an e-mail address
        r"(?:https?://|ftp://|www\.)[!#-;=?-~]+",  # a link
        r"</?[a-z][a-z0-9:]*(?:[ \t\n][^<>]*=[^<>]*)? ?/?>",  # an HTML tag
        r"\$[^$ \n0-9][^$\n]*\$",  # LaTeX: a formula
        r"\\[a-z]+",  # a command
        r"[!-~]{60,}",  # a line of an encoded attachment
        r"[^\x00-\x7f\p{L}\p{M}\p{N}]",  # punctuation beyond ASCII
    ]
)


def fold(text: str) -> str:
    """One spelling for text that reads the same."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return text.lower()


def clean(texts: list[str]) -> list[str]:
    folded = pl.Series([fold(html.unescape(text[:MAX_CHARACTERS])) for text in texts], dtype=pl.String)
    return folded.str.replace_all(NOISE, ".").to_list()
