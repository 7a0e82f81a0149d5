"""Who wrote a text, or is quoted in it. That helps to file the text, but describes no topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boxwood.arrays import Bools, Ints
from boxwood.text import ragged
from boxwood.text.boilerplate import Boilerplate, Roles, distinct_texts, word_hashes
from boxwood.text.languages import QUOTING
from boxwood.text.words import BEFORE_COLON, Words

NAME, LONGEST = 3, 80
"""The words in a writer's name, and in a signature."""
SIGNED = 4
"""So many texts that differ, but end in the same passage, have a signature."""
HEAVY = 1 / 3
"""A signature that is this share of its texts could outweigh what they say."""


@dataclass(frozen=True, eq=False)
class Signatures:
    """The passages that several texts end with. One writer's are too rare to show in a sample."""

    texts: Words
    covered: Bools
    heavy: Ints
    """The hashes of the passages that are to go as boilerplate."""

    @classmethod
    def find(cls, blocks: Sequence[Words], roles: Roles) -> Signatures:
        texts = distinct_texts(_ending_alike(blocks, roles), roles)
        lengths = np.diff(texts.offsets)
        sizes = np.minimum(lengths * 2 // 3, LONGEST)
        starts = ragged.ranges(texts.offsets[1:] - sizes, sizes - ragged.PASSAGE + 1)
        rows = ragged.owners(texts.offsets)[starts]
        passages = ragged.passages(word_hashes(texts, roles))[starts]
        # A quotation is followed by replies of any length, and a signature is always as far from the end.
        first, numbers = ragged.factorize(passages + (texts.offsets[rows + 1] - starts).astype(np.uint64))
        counts = np.bincount(numbers)
        covered = ragged.covered(starts[counts[numbers] >= SIGNED], len(texts.codes))
        shares = np.bincount(numbers, (ragged.sums(covered, texts.offsets) / lengths)[rows])
        return cls(texts, covered, passages[first[(counts >= SIGNED) & (shares >= HEAVY * counts)]])


def _ending_alike(blocks: Sequence[Words], roles: Roles) -> Words:
    _, endings = ragged.factorize(ragged.passages(word_hashes(_endings(blocks), roles))[:: ragged.PASSAGE])
    long = [words.long() for words in blocks]
    shared = np.split(np.bincount(endings)[endings] >= SIGNED, np.cumsum(list(map(len, long[:-1]))))
    return Words.joined(
        [words.take(rows[at], len(words.codes)) for words, rows, at in zip(blocks, long, shared, strict=True)]
    )


def _endings(blocks: Sequence[Words]) -> Words:
    """The last passage of each long text."""
    return Words.joined([words.take(words.long(), ragged.PASSAGE, last=True) for words in blocks])


def bylines(blocks: Sequence[Words], roles: Roles, signatures: Signatures, gone: Boilerplate) -> set[str]:
    """The forms that often stand in a signature, at the end of a long text or before "writes:"."""
    forms, signed, endings = blocks[0].forms, signatures.texts, _endings(blocks)
    last = np.arange(len(endings.codes)) % ragged.PASSAGE >= ragged.PASSAGE - NAME
    # A signed text's last words are counted with the others' endings.
    inner = signatures.covered.copy()
    inner[signed.offsets[1:, None] - np.arange(1, NAME + 1)] = False
    found = [
        texts.codes[wanted & ~gone.covered(texts, roles)]
        for texts, wanted in ((signed, inner), (endings, last))
    ]
    quoting = np.fromiter(map(QUOTING.__contains__, forms), bool)
    for words in blocks:
        colons = words.have(BEFORE_COLON).nonzero()[0]
        at = (colons[quoting[words.codes[colons]], None] - np.arange(1, NAME + 1)).ravel()
        found.append(words.codes[at[at >= 0]])
    uses = ragged.bincount((words.codes for words in blocks), len(forms))
    signs = np.bincount(np.concatenate(found), minlength=len(forms))
    return {forms[code] for code in np.flatnonzero((signs >= SIGNED) & (3 * signs >= uses)).tolist()}
