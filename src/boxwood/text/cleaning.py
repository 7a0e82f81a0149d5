"""From texts as they come to lower-case prose, with a full stop wherever something else stood."""
# ruff: noqa: SIM905 (long lists of words read best as text)

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, reduce
from itertools import accumulate, islice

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
_RESPELLED = re.compile(f"[{''.join(written[-1] for written in _RESPELLINGS)}]")
_CONTRACTIONS = {"can't": "can not", "won't": "will not", "shan't": "shall not", "n't": " not"}
_ENTITY = re.compile(r"&#?\w{1,32};")
"""With its semicolon, or "rules&regulations" would hold a ®."""
_LATEX_ACCENT = re.compile(r"""\\["'`^~]\{?([aeiouyn])\}?""")

_LATER_BYTE = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(f"[Â-ô](?:(?<=[Â-ß]){_LATER_BYTE}|{_LATER_BYTE}{{2}}|(?<=â)€|(?<=Ã) )")
"""What UTF-8 could look like in Windows-1252. It spares other texts ftfy, which is slow to import and to run."""
_RUN = re.compile(f"([{UNSPACED}]{{1,1000}})")
"""A dictionary's search is slow over a very long run."""

_LETTER = re.compile("(?s)\r\n|.[\u0300-\u036f\u0e32\u1160-\u11ff\u3099\u309a]*")
"""With its accents."""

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


_NON_ANSWER = re.compile(
    r"""(i)?(did(not|n'?t)|(prefer|rather|chose)not(to)?|declined?to)(answer|respond|say|comment)
    | not(answered|given|provided|specified|stated) | unanswered | leftblank
    | no(further|other|more|additional)?(answer|comments?|suggestions?)(given|provided|toadd|tomake|atthistime)?
    | noresponse(given|provided) | (no,?)?(absolutely)?(nothing|none)(atall|more|tosay|icanthinkof|comestomind)?
    | (i)?can(not|'?t)thinkofany(thing)? | (i)?donotknow | no,?thank(s|you) | [-_.,?!/*x]*
    | \#(name|value|ref|num|div/0)""",
    re.VERBOSE,
)
"""The longer ways to say so, and what a survey's program writes for a box that was left empty."""


def is_answer(text: str, listed_only: bool = False) -> bool:
    if len(text) > 30:
        return True
    written = "".join(fold(text).split()).strip(".-!?()。" if listed_only else ".-!?()。[]<>")
    return written not in NON_ANSWERS and (listed_only or not _NON_ANSWER.fullmatch(written))


def repaired(text: str) -> str:
    """The text as it was before some program read its UTF-8 as Windows-1252: "it’s" for "itâ€™s"."""
    if text.isascii() or not _GARBLED.search(composed := unicodedata.normalize("NFC", text)):
        return text
    from ftfy import fix_encoding

    # The last byte of a closing quote has no letter in Windows-1252, and is often lost.
    return fix_encoding(re.sub(f"â€(?!{_LATER_BYTE})", "â€\x9d", composed))


def fold(text: str) -> str:
    """One spelling for texts that read the same."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\t", " ")
    if text.isascii():
        return text.lower()
    # Normalising would make letters of a trade mark's sign, and join them to its name.
    text = unicodedata.normalize("NFKC", text.replace("™", " ")).lower()
    if _RESPELLED.search(text):
        for written, meant in _RESPELLINGS.items():
            text = text.replace(written, meant)
    return text


def _spell_out(text: str) -> str:
    text = fold(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text)
    return _LATEX_ACCENT.sub(r"\1", text) if "\\" in text else text


def _segmented(texts: Sequence[str]) -> Sequence[str]:
    """The texts with spaces between the words of unspaced scripts, as ICU's dictionaries find them."""
    split = list(map(_RUN.split, texts))
    runs = [run for parts in split for run in parts[1::2]]
    if not runs:
        return texts
    from icu4py.breakers import WordBreaker

    spaced = iter(" ".join(WordBreaker("\n".join(["", *runs, ""]), "und")).split("\n")[1:])
    for parts in split:
        parts[1::2] = islice(spaced, len(parts) // 2)
    return list(map("".join, split))


_PROSE = reduce(
    lambda text, noise: text.str.replace_all(noise, "."),
    NOISE,
    pl.col("text").str.replace_many(_CONTRACTIONS, leftmost=True),
).cast(pl.Binary)


def clean(texts: Sequence[str]) -> list[bytes]:
    """Each text's prose, in UTF-8."""
    texts = list(map(_spell_out, texts))
    beyond_ascii = [row for row, text in enumerate(texts) if not text.isascii()]
    if beyond_ascii:
        plain = pl.Series([texts[row] for row in beyond_ascii]).str.replace_all(FOREIGN_PUNCTUATION, ",")
        for row, text in zip(beyond_ascii, _segmented(plain.to_list()), strict=True):
            texts[row] = text
    return pl.Series("text", texts, pl.String).to_frame().select_seq(_PROSE).to_series().to_list()


def as_written(spaced: str) -> str:
    """Words as a text would have them: with no space next to a word of an unspaced script."""
    return spaced if spaced.isascii() else re.sub(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])", "", spaced)


def locate(text: str, words: Sequence[str]) -> list[tuple[int, int] | None]:
    """Where each of a text's words, given in order and cleaned, stands in the text as it came."""
    # Where each letter starts in the text, and in its folded form.
    sources: Sequence[int]
    starts: Sequence[int]
    if text.isascii() and "\r" not in text:
        pieces, sources, starts = [fold(text)], range(len(text) + 1), range(len(text) + 1)
    else:
        letters = _LETTER.findall(text)
        pieces = list(map(cache(fold), letters))
        sources, starts = (list(accumulate(map(len, parts), initial=0)) for parts in (letters, pieces))
    folded, done = "".join(pieces), 0
    hidden = bytearray(len(folded))
    for noise in pl.Series([folded]).str.extract_all("|".join(NOISE))[0]:
        start = folded.index(noise, done)
        done = start + len(noise)
        hidden[start:done] = b"\1" * len(noise)

    joins = re.compile(f"[^\\W_{UNSPACED}]{{2}}").match
    places: list[tuple[int, int] | None] = []
    done, absent = 0, set()
    for word in words:
        start = -1 if word in absent else folded.find(word, done)
        while start >= 0 and (
            hidden[start] or (start and joins(folded, start - 1)) or joins(folded, start + len(word) - 1)
        ):
            start = folded.find(word, start + 1)
        if start < 0:
            absent.add(word)
            places.append(None)
        else:
            done = start + len(word)
            places.append((sources[bisect_right(starts, start) - 1], sources[bisect_right(starts, done - 1)]))
    return places
