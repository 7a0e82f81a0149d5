"""The words that carry a text's meaning: no stop words, no boilerplate, and "not working" as one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat

import numpy as np

from boxwood.arrays import Bools, Ints
from boxwood.parallel import imap
from boxwood.text.boilerplate import Boilerplate, Roles
from boxwood.text.languages import CLOSINGS, TRAILING_NEGATORS, TRANSPARENT
from boxwood.text.phrases import Runs
from boxwood.text.words import ATTACHED, Words

NOT = "not "
"""Begins the stem of a negated word, in any language."""
REACH = 4
"""How many words ahead a negator can act."""


@dataclass(frozen=True, eq=False)
class Content:
    blocks: list[Words]
    forms: list[str]
    """Those of the texts, then each negated word with its negator."""
    stems: list[str]
    """One for each form."""

    def ids(self, word_ids: dict[str, int]) -> Ints:
        """Each form's term, or -1. A negated word that is no term of its own counts as the plain word."""
        ids = list(map(word_ids.get, self.stems, repeat(-1)))
        for code in range(len(self.blocks[0].forms), len(ids)):
            if ids[code] < 0:
                ids[code] = word_ids.get(self.stems[code].removeprefix(NOT), -1)
        return np.array(ids, np.int32)

    def runs(self, word_ids: dict[str, int]) -> Iterator[Runs]:
        return imap(partial(Runs.of, self.ids(word_ids)), self.blocks)


def _among(forms: Sequence[str], wanted: Collection[str]) -> Bools:
    return np.fromiter(map(wanted.__contains__, forms), bool, len(forms))


def roles_of(words: Words, stems: Sequence[str]) -> Roles:
    numbers = np.fromiter(map(str.isdigit, words.forms), bool, len(stems))
    return Roles(np.fromiter(map(bool, stems), bool, len(stems)), numbers, _among(words.forms, CLOSINGS))


def _negations(words: Words, spared: Bools, negators: Bools) -> tuple[Ints, Ints]:
    """The positions of the negated words, and of their negators."""
    by = negators.take(words.codes).nonzero()[0]
    if not len(by):
        return by, by

    def are(places: Ints, wanted: Collection[str]) -> Bools:
        return _among([words.forms[code] for code in words.codes[places].tolist()], wanted)

    attached = np.append(words.have(ATTACHED), False)
    at = by.copy()
    moving = attached[at + 1].nonzero()[0]
    for _ in range(REACH):
        at[moving] += 1
        moving = moving[are(at[moving], TRANSPARENT) & attached[at[moving] + 1]]
        if not len(moving):
            break
    forward = (at > by) & spared[at]
    backward = attached[by] & spared[by - 1] & are(by, TRAILING_NEGATORS)
    found = forward | backward
    return np.where(forward, at, by - 1)[found], by[found]


def content_of(
    blocks: Sequence[Words],
    stems: list[str],
    roles: Roles,
    boilerplate: Boilerplate,
    negators: Collection[str],
) -> Content:
    forms = blocks[0].forms
    negating = _among(forms, negators)

    def sift(words: Words) -> tuple[Words, Ints, Ints]:
        """The content words, which are negated, and for each a key: word, negator, and which leads."""
        spared = boilerplate.spared(words, roles)
        at, by = _negations(words, spared, negating)
        if not len(at):
            return words.only(spared), at, at
        keys = (words.codes[at].astype(np.int64) * len(forms) + words.codes[by]) * 2 + (by > at)
        return words.only(spared), spared.nonzero()[0].searchsorted(at), keys

    sifted = list(imap(sift, blocks))
    codes: dict[int, int] = {}
    for words, at, keys in sifted:
        words.codes[at] = [codes.setdefault(key, len(forms) + len(codes)) for key in keys.tolist()]
    negated, negated_stems = [], []
    for key in codes:
        word, negator = divmod(key // 2, len(forms))
        negated.append(f"{forms[word]} {forms[negator]}" if key % 2 else f"{forms[negator]} {forms[word]}")
        negated_stems.append(NOT + stems[word])
    return Content([words for words, _, _ in sifted], forms + negated, stems + negated_stems)
