"""Texts as sequences of term ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from boxwood import parallel
from boxwood.arrays import Bools, Ints
from boxwood.text import ragged

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Documents:
    """Document i is `terms[offsets[i]:offsets[i + 1]]`. A phrase comes after its last word."""

    terms: Ints
    offsets: Ints
    n_terms: int

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def joined(cls, parts: Sequence[Documents]) -> Documents:
        if len(parts) == 1:
            return parts[0]
        offsets = ragged.joined([part.offsets for part in parts])
        return cls(np.concatenate([part.terms for part in parts]), offsets, parts[0].n_terms)

    def counts(self) -> csr_array:
        """How often each document holds each term."""
        from scipy.sparse import csr_array

        terms, counts, offsets = self.tally()
        arrays = counts.astype(np.float32), terms, offsets.astype(np.int32)
        matrix = csr_array(arrays, shape=(len(self), self.n_terms))
        matrix.has_canonical_format = True
        return matrix

    def tally(self) -> tuple[Ints, Ints, Ints]:
        """The arrays of `counts`: each document's distinct terms, their counts, and offsets."""
        bits = self.n_terms.bit_length()

        def count(rows: slice) -> tuple[Ints, Ints, Ints]:
            offsets = self.offsets[rows.start : rows.stop + 1]
            keys = ragged.owners(offsets) << bits | self.terms[offsets[0] : offsets[-1]]
            keys.sort()
            changes = np.ones(len(keys) + 1, bool)
            np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
            edges = np.flatnonzero(changes)
            lengths = np.diff(np.searchsorted(edges, offsets - offsets[0]))
            return keys.take(edges[:-1]) & (1 << bits) - 1, np.diff(edges).astype(np.int32), lengths

        # Blocks are small enough for a row and a term to share 32 bits, which sort fastest.
        blocks = parallel.each(count, len(self), min(2048, 1 << 31 - bits)) or [count(slice(0, 0))]
        terms, counts, lengths = map(np.concatenate, zip(*blocks, strict=True))
        return terms, counts, ragged.offsets_of(lengths)

    def frequency(self) -> Ints:
        """How many documents hold each term."""
        return np.bincount(self.tally()[0], minlength=self.n_terms)

    def take(self, rows: Ints | Bools | slice | Sequence[int]) -> Documents:
        starts, lengths = self.offsets[:-1][rows], np.diff(self.offsets)[rows]
        return Documents(self.terms[ragged.ranges(starts, lengths)], ragged.offsets_of(lengths), self.n_terms)

    def only(self, wanted: Bools) -> Documents:
        """The same documents, with the terms at the wanted positions alone."""
        positions = np.flatnonzero(wanted)
        return Documents(self.terms.take(positions), np.searchsorted(positions, self.offsets), self.n_terms)

    def without_repeats(self) -> Documents:
        """A passage that is repeated word for word stays only in the first document that holds it."""
        starts = ragged.ranges(self.offsets[:-1], np.maximum(np.diff(self.offsets) - ragged.PASSAGE + 1, 0))
        hashes = ragged.passages(self.terms.astype(np.uint64)).take(starts)
        rows = ragged.owners(self.offsets).take(starts)
        is_later = rows != rows.take(ragged.first_seen(hashes))
        return self.only(~ragged.covered(starts[is_later], len(self.terms)))
