"""Which languages a corpus is in, judged by whose stop words and letters its texts use.

This takes 10 to 45 ms. fastText, langid and Lingua are slower. CLD2 is faster, but lacks wheels for some
platforms, and takes 2% of short Russian texts for Serbian or Bulgarian, whose rules would then apply.
"""

import re
from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from boxwood.arrays import Ints
from boxwood.text import ragged
from boxwood.text.languages import NAMES, SCRIPTS, stop_words
from boxwood.text.reading import sample
from boxwood.text.words import Words


def _signs(forms: Sequence[str], language: str) -> Ints:
    """Each form's votes for a language. A lone Latin letter has none."""
    if language in SCRIPTS:
        signs = set(filter(re.compile(f"[{SCRIPTS[language]}]").match, filterfalse(str.isascii, forms)))
    else:
        signs = {
            word for word in stop_words(language).intersection(forms) if len(word) > 1 or word > "\u024f"
        }
    votes = np.fromiter(map(signs.__contains__, forms), np.int8) if signs else np.zeros(len(forms), np.int8)
    # Japanese has Chinese characters too, so its own letters must outvote them.
    return votes * np.int8(4 if language == "ja" else 1)


def detect(blocks: Sequence[Words]) -> dict[str, float]:
    """Each language's share of the texts, largest first. English is assumed until another does better."""
    words = sample(blocks, 1000, longest=40)
    distinct, codes = ragged.factorize(words.codes)
    forms, lengths = [words.forms[code] for code in words.codes[distinct].tolist()], np.diff(words.offsets)
    signs = {language: _signs(forms, language) for language in NAMES}
    votes = {language: ragged.sums(signs[language][codes], words.offsets) for language in NAMES}

    found = ["en"]
    while True:
        best = np.max([votes[language] for language in found], axis=0)
        # One foreign word can be a name or an acronym, so a text is convincing only with two to spare.
        leads = {language: own - best for language, own in votes.items()}
        convinced = {
            language: (leads[language] >= 2) & (votes[language] >= 0.15 * lengths) for language in NAMES
        }
        rival = max(NAMES, key=lambda language: leads[language][convinced[language]].sum())
        # And a few such words can recur ("men", "dog"), but a language shows many.
        shown = np.bincount(codes[np.repeat(convinced[rival], lengths)], minlength=len(forms)) > 0
        variety = np.count_nonzero(signs[rival][shown])
        if convinced[rival].sum() < 0.003 * len(words) or variety < 4 + min(len(words) // 100, 8):
            break
        found.append(rival)

    found.sort(key=lambda language: -votes[language].sum())
    winners = np.argmax([votes[language] for language in found], axis=0)
    shares = np.bincount(winners, minlength=len(found)) / max(len(words), 1)
    spoken = {found[place]: shares[place] for place in np.argsort(-shares, kind="stable") if shares[place]}
    return spoken or {"en": 1}


def homes(blocks: Sequence[Words], languages: Sequence[str]) -> Ints:
    """For each form, the language (by its place in the list) of most of the texts that use it."""
    forms = blocks[0].forms
    signs = [_signs(forms, language) for language in languages]
    uses = np.zeros(len(forms) * len(languages), np.int64)
    for words in blocks:
        winners = np.argmax([ragged.sums(own.take(words.codes), words.offsets) for own in signs], axis=0)
        np.add.at(uses, words.codes * len(languages) + np.repeat(winners, np.diff(words.offsets)), 1)
    return uses.reshape(-1, len(languages)).argmax(axis=1)
