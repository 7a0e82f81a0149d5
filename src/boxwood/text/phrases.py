"""Runs of two or three words that act as one term."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boxwood.arrays import Bools, Ints
from boxwood.text import ragged

BITS = 21
"""Three word ids fit in one integer."""

LEAST_NPMI = 0.4


@dataclass(frozen=True, eq=False)
class Runs:
    """Every run of some length in a corpus: where it ends, and its words' ids packed into a key."""

    ends: Ints
    keys: Ints


def runs(ids: Ints, attached: Bools) -> tuple[Runs, Runs]:
    """The pairs and the triples of adjacent words. An id of -1 marks a word that does not count."""
    counts = ids >= 0
    ends = np.flatnonzero(attached[1:] & counts[1:] & counts[:-1]) + 1
    last = ids.take(ends).astype(np.int64) + 1
    keys = ids.take(ends - 1).astype(np.int64) + 1 << BITS | last
    chained = np.flatnonzero(ends[1:] - ends[:-1] == 1)
    return Runs(ends, keys), Runs(ends.take(chained + 1), keys.take(chained) << BITS | last.take(chained + 1))


def pack(words: Sequence[int]) -> int:
    key = 0
    for word in words:
        key = key << BITS | word + 1
    return key


def unpack(key: int) -> tuple[int, ...]:
    return (*unpack(key >> BITS), (key & (1 << BITS) - 1) - 1) if key else ()


def _frequent(found: Runs, rows: Ints, least: int) -> tuple[Ints, Ints, Ints]:
    """The keys that `least` documents hold, in order, with their counts and their numbers of documents."""
    keys, counts = np.unique(found.keys, return_counts=True)
    keys, counts = keys[counts >= least], counts[counts >= least]
    at, which = Lookup(keys).find(found.keys)
    held = np.sort(which.astype(np.int64) << 32 | rows.take(found.ends.take(at)))
    frequency = np.bincount(held[np.diff(held, prepend=-1) > 0] >> 32, minlength=len(keys))
    enough = frequency >= least
    return keys[enough], counts[enough], frequency[enough]


def collocations(ids: Ints, attached: Bools, offsets: Ints, least: int) -> Ints:
    """The keys of the runs that occur far more often than chance would have it, commonest first."""
    rows = ragged.owners(offsets)
    pair_runs, triple_runs = runs(ids, attached)
    pairs, pair_counts, pair_frequency = _frequent(pair_runs, rows, least)
    triples, triple_counts, triple_frequency = _frequent(triple_runs, rows, least)

    word_counts, total = np.bincount(ids + 1), len(ids) + 1
    chance = word_counts[pairs >> BITS] / total * word_counts[pairs & (1 << BITS) - 1]
    bound = np.log(pair_counts / chance) >= LEAST_NPMI * np.log(total / pair_counts)

    # A triple is a phrase where it is the usual setting of one of its pairs, which is then a mere fragment.
    halves = np.searchsorted(pairs, [triples >> BITS, triples & (1 << 2 * BITS) - 1])
    share = triple_counts / pair_counts[halves]
    whole = bound[halves].all(axis=0) & (share.max(axis=0) >= 0.5)
    bound[halves[whole & (share >= 0.7)]] = False

    keys = np.concatenate([pairs[bound], triples[whole]])
    frequency = np.concatenate([pair_frequency[bound], triple_frequency[whole]])
    return keys[np.argsort(-frequency, kind="stable")]


class Lookup:
    """Finds a few known keys among many."""

    def __init__(self, keys: Ints) -> None:
        self._order = np.argsort(keys)
        self._sorted = np.append(keys[self._order], np.iinfo(np.int64).max)
        # Most keys are unknown, and a table of hashes rules them out faster than a search can.
        self._possible = np.zeros(1 << 19, bool)
        self._possible[self._slots(keys)] = True

    @staticmethod
    def _slots(keys: Ints) -> Ints:
        return (keys.view(np.uint64) * ragged.MIXER >> np.uint64(64 - 19)).view(np.int64)

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """The positions that hold a known key, and which it is."""
        at = np.flatnonzero(self._possible.take(self._slots(keys)))
        candidates = keys.take(at)
        places = np.searchsorted(self._sorted, candidates)
        known = self._sorted.take(places) == candidates
        return at[known], self._order.take(places[known])
