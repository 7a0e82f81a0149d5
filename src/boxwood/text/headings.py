"""Phrases that could head a group of texts: runs of up to five words that start and end with a word of substance."""
# ruff: noqa: SIM905 (long lists of words read best as text)

import re
from collections import Counter

import numpy as np
import polars as pl

from boxwood.arrays import Bools
from boxwood.text import ragged
from boxwood.text.cleaning import as_written
from boxwood.text.english import FILLER
from boxwood.text.reading import read
from boxwood.text.tokenizer import Tokenizer
from boxwood.text.words import ATTACHED, Words

LONGEST = 5
SPELLERS = 60
"""Texts enough to tell how a phrase is written."""
ENGLISH_LINKS = frozenset(
    "a an the my of for to on in at by with from and is was not no up out off back".split()
)
"""The other words that may stand inside an English phrase. In another language any one stop word may."""
ENGLISH_OPENERS, ENGLISH_PARTICLES = (
    frozenset(["no", "good", "great"]),
    frozenset(["up", "out", "off", "back"]),
)
ENGLISH_BEFORE_NOUNS = frozenset(
    "a an the my your our their his her no of for on in at with about any".split()
)
ENGLISH_BEFORE_VERBS = frozenset(
    "i we you they he she it to not am is are was were be been has have had will would can could very so how".split()
)


def headings(texts: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
    """A row for each use of a phrase: its `text`'s number, the `phrase`, its `words` of substance, and its `clause`.

    `whole` is whether it ends where a run of such words does, at both ends. `noun` is whether the word before
    suggests a noun, as in "the wait", or for a longer phrase does not rule one out, as it does in "I waited hours".
    """
    stems, vocabulary = tokenizer.stems, tokenizer.vocabulary
    words = Words.joined(read(texts, tokenizer.settings.tokenized))
    forms, codes, is_english = words.forms, words.codes, stems.language == "en"

    def among(wanted: frozenset[str]) -> Bools:
        return np.array([is_english and form in wanted for form in forms], bool)[codes]

    stemmed = stems.of(forms)
    terms = np.array([tokenizer.word_ids.get(stem, -1) for stem in stemmed], int)
    is_stop = np.array([not stem for stem in stemmed], bool)[codes] | among(FILLER)
    solid = np.append(~vocabulary.vague, False)[terms][codes] & ~is_stop
    link = among(ENGLISH_LINKS) if is_english else is_stop
    opens, closes = solid | among(ENGLISH_OPENERS), solid | among(ENGLISH_PARTICLES)
    attached = np.append(words.have(ATTACHED), False)
    owner, clause = ragged.owners(words.offsets), np.cumsum(~attached[:-1])
    hashes = words.hashes[codes]
    digits = np.array([any(map(str.isdigit, form)) for form in forms], bool)[codes]
    clause = np.add.reduceat(ragged.mixed(hashes) * ~digits, np.flatnonzero(~attached[:-1]))[clause - 1]
    after_solid = attached[:-1] & np.roll(solid, 1)
    before_solid = attached[1:] & np.roll(solid, -1)
    is_noun = (attached[:-1] & np.roll(among(ENGLISH_BEFORE_NOUNS), 1)) | (not is_english)
    may_be_noun = ~(attached[:-1] & np.roll(among(ENGLISH_BEFORE_VERBS), 1))

    written, parts = pl.Series(forms, dtype=pl.String), []
    starts = np.flatnonzero(opens)
    phrases, count = written.gather(codes[starts]), solid[starts].astype(int)
    for size in range(1, LONGEST + 1):
        ends = starts + size - 1
        uses = {"text": owner[starts], "phrase": phrases, "words": count, "clause": clause[starts]}
        uses |= {
            "whole": ~after_solid[starts] & ~before_solid[ends],
            "noun": (is_noun if size == 1 else may_be_noun)[starts],
        }
        is_ended = solid[ends] | (closes[ends] & solid[ends - 1])
        parts.append(pl.DataFrame(uses).filter(is_ended & (count > 0)))
        following = np.minimum(ends + 1, len(codes) - 1)
        on = attached[ends + 1] & (solid[following] | link[following] & (size - count < 1 + is_english))
        starts, count = starts[on], (count + solid[following])[on]
        phrases = phrases.filter(on) + " " + written.gather(codes[following[on]])
    return pl.concat(parts)


def spelt(phrase: str, texts: pl.Series) -> str:
    """The phrase with the capitals and hyphens that these texts mostly give it within a sentence."""
    pattern = re.compile(rf"(?<=[\w,] ){'[ -]?'.join(map(re.escape, phrase.split(' ')))}\b", re.IGNORECASE)
    counts = Counter(pattern.findall("\n".join(texts.head(SPELLERS).str.head(2000))))
    return max(sorted(counts, reverse=True), key=counts.__getitem__) if counts else as_written(phrase)
