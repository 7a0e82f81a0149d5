"""Finding the words of many texts at once.

Array operations on the texts' bytes find where words start and end, and which are the same. Only the
distinct words, a few in each hundred, ever become Python strings.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from boxwood.arrays import Bools, Ints
from boxwood.text import ragged

LONGEST = 64
"""Bytes. Anything longer is no word, and is cut to this length."""

PUNCTUATION, BLANK, DIGIT, LETTER = range(4)
# Cleaning has removed all punctuation beyond ASCII, so every byte beyond it is part of a letter.
KINDS = bytes(
    LETTER if char.isalpha() or char > "\x7f" else DIGIT if char.isdigit() else BLANK * (char in " \n-")
    for char in map(chr, range(256))
)
LOW_BYTES = np.array([(1 << 8 * min(size, 8)) - 1 for size in range(LONGEST + 1)], np.uint64)


@dataclass(frozen=True, eq=False)
class Words:
    """Text i is the words `forms[code] for code in codes[offsets[i]:offsets[i + 1]]`."""

    forms: list[str]
    codes: Ints
    attached: Bools
    """Whether each word follows the one before it with no punctuation between."""
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def joined(cls, parts: Sequence["Words"]) -> "Words":
        numbers: dict[str, int] = defaultdict(count().__next__)
        codes = [_numbered(part.forms, numbers).take(part.codes) for part in parts]
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        attached = np.concatenate([part.attached for part in parts])
        return cls(list(numbers), np.concatenate(codes), attached, ragged.offsets_of(lengths))

    @classmethod
    def given(cls, texts: Sequence[Sequence[str]]) -> "Words":
        """Texts that are already lists of words."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        codes = _numbered(list(chain.from_iterable(texts)), numbers)
        offsets = ragged.offsets_of(np.array([len(text) for text in texts], np.int64))
        return cls(list(numbers), codes, np.zeros(len(codes), bool), offsets)


def _numbered(forms: list[str], numbers: dict[str, int]) -> Ints:
    return np.fromiter(map(numbers.__getitem__, forms), np.int32, len(forms))


def find_words(cleaned: Sequence[str]) -> Words:
    encoded = [text.encode() for text in cleaned]
    # The margins let every word look two bytes back and eight ahead.
    joined = b".".join([b".", *encoded, b"." * 8])
    data, kinds = np.frombuffer(joined, np.uint8), np.frombuffer(joined.translate(KINDS), np.uint8)
    in_word = _in_word(data, kinds)
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, ends = edges[::2].copy(), edges[1::2].copy()
    lengths = np.minimum(ends - starts, LONGEST)

    distinct, codes = ragged.factorize(_hashes(joined, starts, lengths))
    spelled = data.take(ragged.ranges(starts[distinct], lengths[distinct] + 1))
    spelled[np.cumsum(lengths[distinct] + 1) - 1] = ord(" ")
    forms = spelled.tobytes().decode(errors="replace").split(" ")[:-1]

    attached = np.zeros(len(starts), bool)
    attached[1:] = (starts[1:] - ends[:-1] == 1) & (kinds.take(ends[:-1]) == BLANK)
    text_starts = ragged.offsets_of(np.array([len(text) + 1 for text in encoded], np.int64)) + 2
    return Words(forms, codes, attached, np.searchsorted(starts, text_starts))


def _in_word(data: Ints, kinds: Ints) -> Bools:
    """Letters and digits, and the signs in words such as "covid-19", "x-ray", "c++" and "c#"."""
    plain = kinds >= DIGIT
    at = np.flatnonzero((data == ord("-")) | (data == ord("+")) | (data == ord("#")))
    at = at[kinds[at - 1] == LETTER]
    sign, after, initial = data[at], kinds[at + 1], ~plain[at - 2]
    hyphens = at[(sign == ord("-")) & ((after == DIGIT) | (after == LETTER) & initial)]
    pluses = at[(sign == ord("+")) & (data[at + 1] == ord("+")) & (kinds[at + 2] != LETTER)]
    sharps = at[(sign == ord("#")) & initial & (after < DIGIT)]
    plain[np.concatenate([hyphens, pluses, pluses + 1, sharps])] = True
    return plain


def _hashes(text: bytes, starts: Ints, lengths: Ints) -> Ints:
    """A 64-bit hash of each word, read eight bytes at a time."""
    eights = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    hashes = eights[starts] & LOW_BYTES.take(lengths)
    longer = np.flatnonzero(lengths > 8)
    if len(longer):
        rest = _hashes(text, starts[longer] + 8, lengths[longer] - 8) * ragged.MIXER
        hashes[longer] += (rest ^ rest >> np.uint64(32)) * ragged.MIXER
    return hashes
