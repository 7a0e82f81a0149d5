"""Signatures, disclaimers and templates: wording that many texts share and that none is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boxwood.arrays import Bools, Ints
from boxwood.text import ragged
from boxwood.text.reading import sample
from boxwood.text.words import ATTACHED, BEFORE_COLON, OPENS_LINE, Words

SAMPLE = 2000
LONGEST_LABEL = 5


@dataclass(frozen=True, eq=False)
class Roles:
    """What part each form can play."""

    content: Bools
    """Not a stop word."""
    number: Bools
    closing: Bools


def word_hashes(words: Words, roles: Roles) -> Ints:
    """A hash for each word, the same for all numbers, which vary from one use of a template to the next."""
    return (words.hashes * ~roles.number).take(words.codes)


def _short_runs(words: Words, roles: Roles, hashes: Ints) -> tuple[Ints, Ints, Ints]:
    """The start, length and hash of each run that is too short for a passage but stands as boilerplate does.

    These are a text's last few words from a new line or a "regards" on, and the labels of a form's fields.
    """
    ends, sizes = words.offsets[1:], np.minimum(np.maximum(np.diff(words.offsets) - 1, 0), ragged.PASSAGE - 1)
    at = ragged.ranges(ends - sizes, sizes)
    signed = (words.flags[at] & OPENS_LINE > 0) | roles.closing[words.codes[at]]
    starts, stops = at[signed], np.repeat(ends, sizes)[signed]

    colons = words.have(BEFORE_COLON).nonzero()[0]
    if len(colons) > 1:
        rows = ends.searchsorted(colons, "right")
        # One label alone is more likely a title's subject, as in "Billing: charged twice".
        colons = colons[np.bincount(rows)[rows] > 1]
        clauses = (words.flags & (ATTACHED | OPENS_LINE) != ATTACHED).nonzero()[0]
        labels = clauses[clauses.searchsorted(colons, "right") - 1]
        brief = colons - labels < LONGEST_LABEL
        starts, stops = np.concatenate([starts, labels[brief]]), np.concatenate([stops, colons[brief] + 1])

    lengths = stops - starts
    inside = ragged.mixed(hashes[ragged.ranges(starts, lengths)]).view(np.int64)
    return starts, lengths, ragged.sums(inside, ragged.offsets_of(lengths)).view(np.uint64)


def distinct_texts(words: Words, roles: Roles) -> Words:
    """Texts that are alike but for numbers are one."""
    whole = ragged.sums(ragged.mixed(word_hashes(words, roles)).view(np.int64), words.offsets)
    return words.take(ragged.factorize(whole)[0], len(words.codes))


@dataclass(frozen=True, eq=False)
class Boilerplate:
    hashes: Ints
    """Of the runs of words. A model that is shared holds none of their text."""

    @cached_property
    def _lookup(self) -> ragged.Lookup:
        return ragged.Lookup(self.hashes)

    def covered(self, words: Words, roles: Roles) -> Bools:
        hashes = word_hashes(words, roles)
        starts, _ = self._lookup.find(ragged.passages(hashes))
        covered = ragged.covered(starts[ragged.within(starts, words.offsets)], len(hashes))
        starts, lengths, runs = _short_runs(words, roles, hashes)
        known, _ = self._lookup.find(runs)
        covered[ragged.ranges(starts[known], lengths[known])] = True
        return covered

    def spared(self, words: Words, roles: Roles) -> Bools:
        """The content words outside boilerplate. A text that has none is about its boilerplate after all."""
        content = roles.content.take(words.codes)
        if not len(self.hashes) or not (covered := self.covered(words, roles)).any():
            return content
        has_more = ragged.sums(content & ~covered & ~roles.number.take(words.codes), words.offsets) > 0
        return content & ~(covered & np.repeat(has_more, np.diff(words.offsets)))

    def extended(self, blocks: Sequence[Words], roles: Roles, signatures: Ints) -> Boilerplate:
        common = self._learn(distinct_texts(sample(blocks, SAMPLE), roles), roles)
        return Boilerplate(np.unique(np.concatenate([self.hashes, common.hashes, signatures])))

    @classmethod
    def _learn(cls, words: Words, roles: Roles) -> Boilerplate:
        """A quotation is in a few texts, and boilerplate in many."""
        hashes, rows = word_hashes(words, roles), ragged.owners(words.offsets)
        content = (roles.content & ~roles.number).take(words.codes)
        passages = ragged.passages(hashes)
        inside = rows[: len(passages)] == rows[ragged.PASSAGE - 1 :]
        starts, _, runs = _short_runs(words, roles, hashes)
        least = int(np.clip(len(words) // 20, 4, 10))
        keys = np.concatenate([passages[inside], runs])
        shared, _, holders = ragged.frequent(
            [(keys, np.append(rows[: len(passages)][inside], rows[starts]))], least
        )

        # Boilerplate is added to a message. If little would be left of the texts, what they share is the
        # message, as with common queries, and only what is commoner still can be boilerplate.
        while True:
            found = cls(shared[holders >= least])
            covered = found.covered(words, roles)
            left = ragged.sums(content & ~covered, words.offsets)[ragged.sums(covered, words.offsets) > 0]
            if 3 * (left < 3).sum() <= len(left):
                return found
            least += least // 2
