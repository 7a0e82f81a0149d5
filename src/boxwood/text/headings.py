"""Phrases that could head a group of texts: runs of up to five words that start and end with a word of substance."""
# ruff: noqa: SIM905 (long lists of words read best as text)

import re
from collections import Counter

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Floats
from boxwood.text import ragged
from boxwood.text.cleaning import as_written
from boxwood.text.english import FILLER
from boxwood.text.reading import read
from boxwood.text.tokenizer import Tokenizer
from boxwood.text.words import ATTACHED, Words

LONGEST = 5
SPELLERS, EXAMINED = 40, 3000
"""Texts enough to tell how a topic's phrase is written, and the corpus's words."""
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
ENGLISH_AFTER_VERBS = frozenset("a an the my your our their his me us them him everything".split())
ENGLISH_POINTERS = frozenset("following regarding due whole entire".split())
ENGLISH_LIGHT_NOUNS = frozenset(
    """people person guy guys folks time times minute minutes hour hours day days
    week weeks year years today tomorrow tonight yesterday issue issues problem problems question questions answer
    part case point fact reason number help work place places experience""".split()
)
"""Alone, these could head any group of texts."""


def headings(texts: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
    """A row for each use of a phrase: its `text`'s number, the `phrase`, its `words` of substance, and its `clause`.

    Phrases that differ only in endings and stop words have one `key`. A use is `whole` unless it is part of a longer
    run of words of substance or, in English, has a subject or an object. `noun` is how surely its last word is one,
    from 0 to 1, `plural` whether that ends as English plurals do, and `proper` whether the phrase is a name.
    """
    stems, vocabulary = tokenizer.stems, tokenizer.vocabulary
    words = Words.joined(read(texts, tokenizer.settings.tokenized))
    forms, codes, is_english = words.forms, words.codes, stems.language == "en"
    written, attached = pl.Series(forms, dtype=pl.String), np.append(words.have(ATTACHED), False)

    def among(wanted: frozenset[str]) -> Bools:
        return (written.is_in(wanted).to_numpy() & is_english)[codes]

    def after(marked: Bools) -> Bools:
        return attached[:-1] & np.roll(marked, 1)

    def before(marked: Bools) -> Bools:
        return attached[1:] & np.roll(marked, -1)

    stemmed = stems.of(forms)
    terms = np.array([tokenizer.word_ids.get(stem, -1) for stem in stemmed], int)[codes]
    is_stop = np.array([not stem for stem in stemmed], bool)[codes] | among(FILLER | ENGLISH_POINTERS)
    solid = np.append(~vocabulary.vague, False)[terms] & ~is_stop
    link = among(ENGLISH_LINKS) if is_english else is_stop
    opens, closes = solid | among(ENGLISH_OPENERS), solid | among(ENGLISH_PARTICLES)
    owner, clause = ragged.owners(words.offsets), np.cumsum(~attached[:-1])
    hashes = ragged.mixed(words.hashes)[codes] * ~written.str.contains(r"\d").to_numpy()[codes]
    clause = np.add.reduceat(hashes, np.flatnonzero(~attached[:-1]))[clause - 1]

    after_subject, before_object = after(among(ENGLISH_BEFORE_VERBS)), before(among(ENGLISH_AFTER_VERBS))
    open_left, open_right = (
        after(solid) | after_subject,
        before(closes | among(frozenset(["of"]))) | before_object,
    )
    as_noun = np.bincount(codes, after(among(ENGLISH_BEFORE_NOUNS)) & ~open_right)
    as_other = np.bincount(codes, after_subject | before_object)
    noun: Floats = (as_noun + 0.7) / (as_noun + as_other + 1) * ~written.str.contains(r"..[^e]ed$").to_numpy()
    plural = written.str.contains("[^sui]s$").to_numpy() & is_english
    is_proper = written.is_in(capitalised(texts)).to_numpy()[codes]
    is_light, parts = among(ENGLISH_LIGHT_NOUNS), []

    starts = np.flatnonzero(opens)
    phrases, count, key = written.gather(codes[starts]), solid[starts].astype(int), terms[starts]
    for size in range(1, LONGEST + 1):
        ends = starts + size - 1
        uses = {
            "text": owner[starts],
            "phrase": phrases,
            "key": key,
            "words": count,
            "clause": clause[starts],
        }
        uses["whole"] = ~open_left[starts] & ~open_right[ends]
        uses["noun"] = np.where(solid[ends] & is_english, noun[codes[ends]], 1)
        uses["proper"] = is_proper[starts] | (is_proper[ends] & (count == size))
        uses["plural"] = plural[codes[ends]]
        is_ended = solid[ends] | (closes[ends] & solid[ends - 1])
        parts.append(pl.DataFrame(uses).filter(is_ended & (count > is_light[ends])))
        following = np.minimum(ends + 1, len(codes) - 1)
        on = attached[ends + 1] & (solid[following] | link[following] & (size - count < 1 + is_english))
        key = np.where(closes[following], (key + 2) * 1_000_003 + terms[following], key)[on]
        starts, count = starts[on], (count + solid[following])[on]
        phrases = phrases.filter(on) + " " + written.gather(codes[following[on]])
    return pl.concat(parts)


def capitalised(texts: pl.Series) -> set[str]:
    """In lower case, the words that nearly always have a capital when they follow another word."""
    word = pl.col("word").str.strip_chars_start()
    uses = texts.head(EXAMINED).str.extract_all(r"\b \p{L}+").explode().to_frame("word")
    shares = uses.group_by(word.str.to_lowercase()).agg(share=word.str.contains(r"^\p{Lu}").mean())
    return set(shares.filter(pl.col("share") > 0.75)["word"])


def spelt(phrase: str, texts: pl.Series) -> str:
    """The phrase with the capitals and hyphens that these texts mostly give it within a sentence."""
    pattern = re.compile(rf" (?<=[\w,] )({'[ -]?'.join(map(re.escape, phrase.split(' ')))})\b", re.IGNORECASE)
    counts = Counter(pattern.findall("\n".join(texts.head(SPELLERS).str.head(1000))))
    return max(sorted(counts, reverse=True), key=counts.__getitem__) if counts else as_written(phrase)
