"""Operations on many sequences laid end to end, where sequence i is `values[offsets[i]:offsets[i + 1]]`."""

from collections.abc import Iterable, Sequence

import numpy as np

from boxwood import parallel
from boxwood.arrays import Bools, Ints

MIXER = np.uint64(0x9E3779B97F4A7C15)
"""An odd number near 2⁶⁴ / φ: multiplying by it spreads a key over the high bits."""


def mixed(keys: Ints) -> Ints:
    """64-bit keys, scrambled so that sums of different ones differ."""
    keys = keys * MIXER
    return (keys ^ keys >> np.uint64(32)) * MIXER


def offsets_of(lengths: Ints | Bools) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def joined(offsets: Sequence[Ints]) -> Ints:
    """The offsets of several blocks of sequences, once these are laid end to end."""
    return offsets_of(np.concatenate([np.diff(block) for block in offsets]))


def owners(offsets: Ints) -> Ints:
    """For each value, the sequence that holds it."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    return (starts - offsets[:-1]).repeat(lengths) + np.arange(offsets[-1])


def first_seen(keys: Ints) -> Ints:
    """For each key, the position of the first one equal to it.

    This is a hash table, filled for all keys at once. It is several times as fast as sorting them.
    """
    hashes = keys.astype(np.uint64, copy=False) * MIXER
    bits = max(len(keys).bit_length(), 16)
    slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int32)
    table[slots[::-1]] = np.arange(len(keys) - 1, -1, -1, dtype=np.int32)
    first = table.take(slots).astype(np.intp)
    displaced = (hashes.take(first) != hashes).nonzero()[0]
    if len(displaced):
        first[displaced] = displaced[first_seen(hashes[displaced])]
    return first


def factorize(keys: Ints) -> tuple[Ints, Ints]:
    """The position of each distinct key, in order of appearance, and each key's number among them."""
    first = first_seen(keys)
    distinct = (first == np.arange(len(keys))).nonzero()[0]
    numbers = np.empty(len(keys), np.int32)
    numbers[distinct] = np.arange(len(distinct))
    return distinct, numbers.take(first)


def commonest(groups: Ints, keys: Ints) -> dict[int, int]:
    """For each group, a position that holds its commonest key. No key may be in two groups."""
    distinct, numbers = factorize(keys)
    rarest_first = distinct[np.argsort(-np.bincount(numbers), kind="stable")[::-1]]
    return dict(zip(groups[rarest_first].tolist(), rarest_first.tolist(), strict=True))


PASSAGE = 8
"""Texts that share this many words or terms in a row have copied them."""


def passages(hashes: Ints) -> Ints:
    """The hash of the passage that starts at each position, where there is room for one."""
    for half in (1, 2, 4):
        hashes = hashes[:-half] * (MIXER + np.uint64(2 * half)) + hashes[half:]
    return hashes


def within(starts: Ints, offsets: Ints) -> Bools:
    """Whether each passage ends in the sequence where it starts."""
    return offsets[offsets.searchsorted(starts, "right")] >= starts + PASSAGE


def covered(starts: Ints, total: int) -> Bools:
    """Which of `total` values lie in one of these passages."""
    inside = np.zeros(total, bool)
    inside[starts] = True
    for half in (1, 2, 4):
        inside[half:] |= inside[:-half]
    return inside


def sums(values: Bools | Ints, offsets: Ints) -> Ints:
    """The sum of each sequence."""
    filled = offsets[1:] > offsets[:-1]
    totals = np.zeros(len(filled), np.int64)
    totals[filled] = np.add.reduceat(values, offsets[:-1][filled], dtype=np.int64)
    return totals


def bincount(blocks: Iterable[Ints], size: int) -> Ints:
    """How often each number below `size` occurs in all the blocks. Joining them first takes several times as long."""
    counts = np.zeros(size, np.int64)
    for numbers in blocks:
        counts += np.bincount(numbers, minlength=size)
    return counts


def frequent(blocks: Sequence[tuple[Ints, Ints]], least: int) -> tuple[Ints, Ints, Ints]:
    """The keys that `least` (2 or more) rows hold, sorted, with their counts and their numbers of rows.

    Each block has some keys, and the row of the block that holds each.
    """
    ordered = np.concatenate([keys for keys, _ in blocks])
    ordered.sort()
    common = _without_runs(ordered[least - 1 :][ordered[least - 1 :] == ordered[: 1 - least]])
    lookup = Lookup(common)

    def held(block: tuple[Ints, Ints]) -> Ints:
        at, which = lookup.find(block[0])
        return _without_runs(np.sort(which << 32 | block[1].take(at))) >> 32

    holders = bincount(parallel.imap(held, blocks), len(common))
    common, holders = common[holders >= least], holders[holders >= least]
    return common, ordered.searchsorted(common, "right") - ordered.searchsorted(common), holders


def _without_runs(ordered: Ints) -> Ints:
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


class Lookup:
    """Finds a few known keys among many. All are 64-bit integers."""

    def __init__(self, keys: Ints) -> None:
        self._order = np.argsort(keys)
        self._sorted = keys[self._order]
        # Most keys are unknown, and a table of hashes rules them out faster than a search can.
        self._shift = np.uint64(60 - len(keys).bit_length())
        self._known = np.full(1 << 64 - int(self._shift), -1, np.int32)
        self._known[self._slots(self._sorted)] = np.arange(len(keys))

    def _slots(self, keys: Ints) -> Ints:
        slots = keys.view(np.uint64) * MIXER
        slots >>= self._shift
        return slots.view(np.int64)

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """The positions that hold a known key, and which it is."""
        guesses = self._known.take(self._slots(keys))
        at = (guesses >= 0).nonzero()[0]
        candidates, places = keys.take(at), guesses.take(at)
        wrong = (self._sorted.take(places) != candidates).nonzero()[0]
        places[wrong] = self._sorted[:-1].searchsorted(candidates[wrong])
        known = self._sorted.take(places) == candidates
        return at[known], self._order.take(places[known])
