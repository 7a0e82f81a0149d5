"""From texts as they come to lower-case prose, with a full stop wherever something else stood."""
# ruff: noqa: SIM905 (long lists of words read best as text)

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import reduce

import polars as pl

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
"""The scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana and Chinese characters."""

# These patterns run in Rust's engine, which does not backtrack.
FOREIGN_PUNCTUATION = r"[^\x00-\x7f\p{L}\p{M}\p{N}]"
MARKUP = "|".join(
    [
        r"<(?:script|style)[^<>]*>(?:[^<]|<[^/s])*</(?:script|style)>",
        r"</?[a-z][a-z0-9:]*(?:[ \n][^<>=]*=[^<>]*)? ?/?>|<[!?][^<>]*>",
        r"\$\$[^$]+\$\$|\$[^$ \n]+\$|\$(?:[a-z({\[|][^$\n]*|[0-9 ]*\\[^$]*)[^$ \n]\$",
        r"\\(?:begin|end|cite[pt]?|(?:eq)?ref|label|usepackage|documentclass)\{[^{}\\]*\}|\\[a-z]+",
    ]
)
"""HTML's scripts and tags, and LaTeX's formulas (not "$5 or $10") and commands."""
ANNOUNCED = "|".join(
    [
        r"(?:https?://|ftp://|www\.)[!#-;=?-~]+",
        r"\nm[!-~]{60}|content-(?:type|id|disposition|transfer-encoding):[^\n]*",
        r"\x1b\[[0-9;]*m",
        r"sent from my (?:iphone|ipad|android|phone|mobile|samsung|galaxy|blackberry)",
        r"\n[> ]*(?:from|to|b?cc|sent|reply-to|von|gesendet): [^\n]*",
    ]
)
"""Links, uuencoded lines, attachments' and forwarded mail's headers, a log's colours, phones' signatures."""
UNANNOUNCED = r"[a-z0-9+/]{40,}|[a-z0-9._%+'\-[^\x00-\x7f]]+@[a-z0-9.\-[^\x00-\x7f]]+"
"""Base64 and e-mail addresses."""
NOISE = (ANNOUNCED, MARKUP, UNANNOUNCED)
"""Apart, since the engine can skip ahead to the matches of the first two."""

_RESPELLINGS = {
    "\xad": "",  # a soft hyphen
    "\u200c": "",  # joiners, which stand inside words
    "\u200d": "",
    "\ufe0f": "",  # an emoji's colour, which Unicode calls a mark
    "\ufeff": "",
    "\u0e4d\u0e32": "\u0e33",  # a Thai vowel that normalising splits
    "i\u0307": "i",  # Turkish İ in lower case
    "’": "'",
    "‐": "-",
    "–": "-",
}
_CONTRACTIONS = {"can't": "can not", "won't": "will not", "shan't": "shall not", "n't": " not"}
_ENTITY = re.compile(r"&#?\w{1,32};")
"""With its semicolon, or "rules&regulations" would hold a ®."""
_LATEX_ACCENT = re.compile(r"""\\["'`^~]\{?([aeiouyn])\}?""")

NON_ANSWERS = frozenset(
    """
    na n/a n.a n\\a #n/a nan null nil none nothing idk dunno unsure unknown blank tbd
    nocomment nocomments noanswer noopinion noidea notapplicable notsure notreally nothingelse nothingtoadd
    nothingreally nonethanks don'tknow dontknow idon'tknow idontknow
    k.a keineangabe keineahnung keinkommentar nichts weißnicht weissnicht
    rien ras r.a.s aucun aucune sansavis jenesaispas nada ninguno ninguna ns/nc nosé sincomentarios
    niente nessuno nenhum nãosei nvt n.v.t niets geen нет незнаю 无 没有 不知道 なし 特になし 없음
    """.split()
)
"""What people write in a box that they would rather leave empty, without its spaces."""


def is_answer(text: str) -> bool:
    return len(text) > 30 or "".join(fold(text).split()).strip(".-!?()。") not in NON_ANSWERS


def fold(text: str) -> str:
    """One spelling for texts that read the same."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\t", " ")
    if text.isascii():
        return text.lower()
    # Normalising would make letters of a trade mark's sign, and join them to its name.
    text = unicodedata.normalize("NFKC", text.replace("™", " ")).lower()
    for written, meant in _RESPELLINGS.items():
        text = text.replace(written, meant)
    return text


def _spell_out(text: str) -> str:
    text = fold(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text)
    return _LATEX_ACCENT.sub(r"\1", text) if "\\" in text else text


def _segment(text: str) -> str:
    """The text with spaces between the words of unspaced scripts, as ICU's dictionaries find them."""
    # A dictionary's search is slow over a very long run.
    parts = re.split(f"([{UNSPACED}]{{1,1000}})", text)
    if len(parts) > 1:
        from icu4py.breakers import WordBreaker

        parts[1::2] = " ".join(WordBreaker("\n".join(["", *parts[1::2], ""]), "und")).split("\n")[1:-1]
    return "".join(parts)


_PROSE = reduce(
    lambda text, noise: text.str.replace_all(noise, "."),
    NOISE,
    pl.col("text").str.replace_many(_CONTRACTIONS, leftmost=True),
)


def clean(texts: Sequence[str]) -> list[str]:
    texts = list(map(_spell_out, texts))
    beyond_ascii = [row for row, text in enumerate(texts) if not text.isascii()]
    if beyond_ascii:
        plain = pl.Series([texts[row] for row in beyond_ascii]).str.replace_all(FOREIGN_PUNCTUATION, ",")
        for row, text in zip(beyond_ascii, plain.to_list(), strict=True):
            texts[row] = _segment(text)
    return pl.Series("text", texts, pl.String).to_frame().select_seq(_PROSE).to_series().to_list()


def as_written(spaced: str) -> str:
    """Words as a text would have them: with no space next to a word of an unspaced script."""
    return spaced if spaced.isascii() else re.sub(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])", "", spaced)


def locate(text: str, words: Sequence[str]) -> list[tuple[int, int] | None]:
    """Where each of a text's words, given in order and cleaned, stands in the text as it came."""
    letters = list(re.finditer("(?s)\r\n|.[\u0300-\u036f\u0e32\u1160-\u11ff\u3099\u309a]*", text))
    pieces = [fold(letter[0]) for letter in letters]
    sources = [letter for letter, piece in zip(letters, pieces, strict=True) for _ in piece]
    folded, done = "".join(pieces), 0
    hidden = bytearray(len(folded))
    for noise in pl.Series([folded]).str.extract_all("|".join(NOISE))[0]:
        start = folded.index(noise, done)
        done = start + len(noise)
        hidden[start:done] = b"\1" * len(noise)

    joins = re.compile(f"[^\\W_{UNSPACED}]{{2}}").match
    places: list[tuple[int, int] | None] = []
    done = 0
    for word in words:
        start = folded.find(word, done)
        while start >= 0 and (
            hidden[start] or (start and joins(folded, start - 1)) or joins(folded, start + len(word) - 1)
        ):
            start = folded.find(word, start + 1)
        done = done if start < 0 else start + len(word)
        places.append(None if start < 0 else (sources[start].start(), sources[done - 1].end()))
    return places
