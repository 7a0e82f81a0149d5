"""Finding the words of many texts at once.

Array operations on the texts' bytes find where words start and end, and which are the same. Only the
distinct words, a few in each hundred, ever become Python strings.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import chain, count

import numpy as np

from boxwood.arrays import Bools, Ints
from boxwood.text import ragged

LONGEST = 128
"""Bytes. Anything longer is no word, and is cut to this length."""
SHORT = 25
"""A text is short if it has no more words than this."""

PUNCTUATION, BLANK, DIGIT, LETTER = range(4)
# Cleaning has removed all punctuation beyond ASCII, so every byte beyond it is part of a letter.
KINDS = bytes(
    LETTER if char.isalpha() or char > "\x7f" else DIGIT if char.isdigit() else BLANK * (char in " \n-")
    for char in map(chr, range(256))
)
LOW_BYTES = np.array([(1 << 8 * min(size, 8)) - 1 for size in range(LONGEST + 1)], np.uint64)

ATTACHED, OPENS_LINE, BEFORE_COLON = np.uint8(1), np.uint8(2), np.uint8(4)
"""A word's flags. It is attached if it follows another with no punctuation between."""


@dataclass(frozen=True, eq=False)
class Words:
    """Text i is the words `forms[code] for code in codes[offsets[i]:offsets[i + 1]]`."""

    forms: list[str]
    hashes: Ints
    """One for each form, the same in any corpus."""
    codes: Ints
    flags: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def have(self, flag: np.uint8) -> Bools:
        return self.flags & flag > 0

    def take(self, rows: Ints, longest: int, last: bool = False) -> Words:
        """The first, or the last, `longest` words of some of the texts."""
        lengths = np.diff(self.offsets)[rows].clip(max=longest)
        at = ragged.ranges(self.offsets[rows + 1] - lengths if last else self.offsets[rows], lengths)
        return replace(self, codes=self.codes[at], flags=self.flags[at], offsets=ragged.offsets_of(lengths))

    def long(self) -> Ints:
        """The texts that are not short."""
        return np.flatnonzero(np.diff(self.offsets) > SHORT)

    def only(self, wanted: Bools) -> Words:
        """The texts with the wanted words alone. A word is not attached to one that has gone."""
        flags = self.flags & ATTACHED
        flags[1:] &= wanted[:-1]
        at = wanted.nonzero()[0]
        return Words(
            self.forms, self.hashes, self.codes.take(at), flags.take(at), at.searchsorted(self.offsets)
        )

    @classmethod
    def joined(cls, blocks: Sequence[Words]) -> Words:
        """The texts of several blocks that share their forms."""
        if len(blocks) == 1:
            return blocks[0]
        return replace(
            blocks[0],
            codes=np.concatenate([block.codes for block in blocks]),
            flags=np.concatenate([block.flags for block in blocks]),
            offsets=ragged.joined([block.offsets for block in blocks]),
        )

    @classmethod
    def given(cls, texts: Sequence[Sequence[str]]) -> Words:
        """Texts that are already lists of words."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, chain.from_iterable(texts)), np.int32)
        offsets = ragged.offsets_of(np.array([len(text) for text in texts], np.int64))
        digests = (blake2b(form.encode(), digest_size=8).digest() for form in numbers)
        hashes = np.frombuffer(b"".join(digests), np.uint64)
        return cls(list(numbers), hashes, codes, np.zeros(len(codes), np.uint8), offsets)


def share_forms(blocks: Sequence[Words]) -> list[Words]:
    """The same blocks, with one list of forms among them."""
    if len(blocks) == 1:
        return list(blocks)
    hashes = np.concatenate([block.hashes for block in blocks])
    distinct, numbers = ragged.factorize(hashes)
    listed = list(chain.from_iterable(block.forms for block in blocks))
    forms, hashes = [listed[place] for place in distinct.tolist()], hashes[distinct]
    tables = np.split(numbers, np.cumsum([len(block.forms) for block in blocks[:-1]]))
    return [
        Words(forms, hashes, table.take(block.codes), block.flags, block.offsets)
        for block, table in zip(blocks, tables, strict=True)
    ]


def find_words(cleaned: Sequence[bytes]) -> Words:
    # The margins let every word look two bytes back and eight ahead.
    joined = b".".join([b".", *cleaned, b"." * 8])
    data, kinds = np.frombuffer(joined, np.uint8), np.frombuffer(joined.translate(KINDS), np.uint8)
    in_word = _in_word(data, kinds)
    edges = (in_word[1:] != in_word[:-1]).nonzero()[0]
    starts, ends = edges[::2] + 1, edges[1::2] + 1
    lengths = np.minimum(ends - starts, LONGEST)

    hashes = _hashes(joined, starts, lengths)
    distinct, codes = ragged.factorize(hashes)
    sizes = lengths[distinct] + 1
    spelled = data.take(ragged.ranges(starts[distinct], sizes))
    spelled[sizes.cumsum() - 1] = ord(" ")
    forms = spelled.tobytes().decode(errors="replace").split(" ")[:-1]

    text_starts = ragged.offsets_of(np.fromiter(map(len, cleaned), np.int64) + 1) + 2
    flags = _flags(data, kinds, starts, ends)
    return Words(forms, hashes[distinct], codes, flags, starts.searchsorted(text_starts))


def _in_word(data: Ints, kinds: Ints) -> Bools:
    """Letters and digits, and the signs in words such as "covid-19", "x-ray", "c++" and "c#"."""
    inside = kinds >= DIGIT
    signs = (data[1:] == ord("-")) | (data[1:] == ord("+")) | (data[1:] == ord("#"))
    at = (signs & (kinds[:-1] == LETTER)).nonzero()[0] + 1
    if len(at):
        sign, after = data[at], kinds[at + 1]
        initial = ~inside[at - 2] & (data[at - 2] != ord("'"))
        hyphens = at[(sign == ord("-")) & ((after == DIGIT) | (after == LETTER) & initial)]
        pluses = at[(sign == ord("+")) & (data[at + 1] == ord("+")) & (kinds[at + 2] != LETTER)]
        sharps = at[(sign == ord("#")) & initial & (after < DIGIT)]
        inside[np.concatenate([hyphens, pluses, pluses + 1, sharps])] = True
    return inside


def _flags(data: Ints, kinds: Ints, starts: Ints, ends: Ints) -> Ints:
    before, after = data.take(starts - 1), data.take(ends)
    flags = (before == ord("\n")) * OPENS_LINE | (after == ord(":")) * BEFORE_COLON
    # Two spaces are as good as one, but two hyphens are a dash and two line breaks end a paragraph.
    gaps, first, last = starts[1:] - ends[:-1], after[:-1], before[1:]
    doubled = (gaps == 2) & (first == ord(" ")) & ((last == ord(" ")) | (last == ord("\n")))
    flags[1:] |= (gaps == 1) & (kinds.take(ends[:-1]) == BLANK) | doubled
    return flags


def _hashes(text: bytes, starts: Ints, lengths: Ints) -> Ints:
    """A 64-bit hash of each word, read eight bytes at a time."""
    eights = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    hashes = eights[starts] & LOW_BYTES.take(lengths)
    longer = (lengths > 8).nonzero()[0]
    if len(longer):
        hashes[longer] += ragged.mixed(_hashes(text, starts[longer] + 8, lengths[longer] - 8))
    return hashes
