"""Hiding e-mail addresses and phone and card numbers in a passage that others will see."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from boxwood.text.cleaning import UNSPACED

type Span = tuple[int, int]

LEAST_DIGITS = 7
"""The shortest phone numbers have this many. Order and account numbers as long are masked with them."""

_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])"
_LOCAL = rf"(?:{_LETTER}|[.%+'’&=-])"
# An address is only tried from the start of a word, so that a long word takes linear time.
_EMAIL = rf"(?<!{_LOCAL})(?:{_LOCAL}++(?:[@＠]|&#64;| ?[(\[]at[)\]] ?)|{_LOCAL}{{1,64}}?%40)(?:{_LETTER}|-)++"
_DOMAIN = rf"(?:[.．](?:{_LETTER}|-)++)+"
_YEAR, _DAY = r"(?:19|20)\d\d", r"[0-3]?\d"
_HARMLESS = "|".join(
    [
        rf"{_YEAR}[-./][01]?\d[-./]{_DAY}|{_DAY}[-./]{_DAY}[-./]{_YEAR}",
        rf"{_DAY}[-./]{_DAY}[-./]\d\d(?= \d\d?:\d\d)",
        rf"{_YEAR} ?[-–/] ?{_YEAR}",
        r"[1-9](?:[ .]\d{3}){2}(?! \d)|[1-9]\d{0,2}(?:[ .]\d{3})+[ .]000(?! \d)",
        r"(?<=[$€£¥])\d+(?:\.\d+)*|\d\.\d+",
    ]
)
"""Dates, spans of years, amounts and decimals."""
_GAP = r"[^\S\n]|[-‐‑‒–—−－ー./()（）]"
_NUMBER = rf"(?:[(（](?=[+＋]?\d{{1,5}}[)）]))?[+＋]?\d(?:(?:{_GAP}){{0,3}}\d)*"
_PHONE = rf"(?=[\d(（+＋])(?:(?:{_HARMLESS})(?![-./]?\d)|(?P<number>{_NUMBER}))"
_CONTACT = rf"(?P<email>{_EMAIL}{_DOMAIN})|{_PHONE}"
_AT_SIGNS = ("@", "＠", "&#64;", "%40", "at)", "at]")
"""Looking for an address at each word is slow, and few texts have any of these."""


def mask(text: str) -> str:
    """The text with `[e-mail]` for each address, and `[number]` for each phone or card number.

    Mask a text before cutting it short, since half an address is not recognised.

    >>> mask("Ring +44 20 7946 0958 before 2024-03-07")
    'Ring [number] before 2024-03-07'
    """
    return mask_with_spans(text, ())[0]


def mask_with_spans(text: str, spans: Iterable[Span]) -> tuple[str, tuple[Span, ...]]:
    """The masked text, and where the given (start, end) spans are in it.

    A span loses what it shared with a masked part at either end, and is dropped if that leaves nothing.
    """
    pieces, starts, ends, shifts = [], [], [0], [0]
    for found in re.finditer(_CONTACT if any(sign in text for sign in _AT_SIGNS) else _PHONE, text):
        if found.lastgroup == "email" or sum(map(str.isdecimal, found["number"] or "")) >= LEAST_DIGITS:
            stand_in = "[e-mail]" if found.lastgroup == "email" else "[number]"
            start, end = found.span()
            pieces += [text[ends[-1] : start], stand_in]
            starts.append(start)
            ends.append(end)
            shifts.append(shifts[-1] + len(stand_in) - (end - start))
    moved = []
    for start, end in spans:
        # How many masked parts start at or before the span's start, and before its end.
        first, last = bisect_right(starts, start), bisect_left(starts, end)
        if end <= ends[last] and last:
            end, last = starts[last - 1], last - 1
        start = max(start, ends[first])
        if start < end:
            moved.append((start + shifts[first], end + shifts[last]))
    return "".join(pieces) + text[ends[-1] :], tuple(moved)
