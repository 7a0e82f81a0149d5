"""Operations on many sequences laid end to end, where sequence i is `values[offsets[i]:offsets[i + 1]]`."""

import numpy as np

from boxwood.arrays import Bools, Ints

MIXER = np.uint64(0x9E3779B97F4A7C15)
"""An odd number near 2⁶⁴ / φ: multiplying by it spreads a key over the high bits."""


def offsets_of(lengths: Ints | Bools) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """For each value, the sequence that holds it."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def first_seen(keys: Ints) -> Ints:
    """For each key, the position of the first one equal to it.

    This is a hash table, filled for all keys at once. It is several times as fast as sorting them.
    """
    hashes = keys.astype(np.uint64, copy=False) * MIXER
    bits = max(len(keys).bit_length(), 4)
    slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int32)
    table[slots[::-1]] = np.arange(len(keys) - 1, -1, -1, dtype=np.int32)
    first = table.take(slots)
    displaced = np.flatnonzero(hashes.take(first) != hashes)
    if len(displaced):
        first[displaced] = displaced[first_seen(hashes[displaced])]
    return first


def factorize(keys: Ints) -> tuple[Ints, Ints]:
    """The position of each distinct key, in order of appearance, and each key's number among them."""
    first = first_seen(keys)
    distinct = np.flatnonzero(first == np.arange(len(keys), dtype=np.int32))
    numbers = np.empty(len(keys), np.int32)
    numbers[distinct] = np.arange(len(distinct))
    return distinct, numbers.take(first)


def passages(values: Ints, offsets: Ints, length: int) -> tuple[Ints, Ints]:
    """The start and the hash of every run of `length` values that lies within one sequence."""
    starts = ranges(offsets[:-1], np.maximum(np.diff(offsets) - length + 1, 0))
    hashes = np.zeros(max(len(values) - length + 1, 0), np.uint64)
    wide = values.astype(np.uint64)
    for step in range(length):
        hashes *= MIXER
        hashes += wide[step : step + len(hashes)]
    return starts, hashes.take(starts)


def covered(starts: Ints, length: int, total: int) -> Bools:
    """Which of `total` values lie in a run of `length` that begins at one of the starts."""
    begins = np.zeros(total, bool)
    begins[starts] = True
    inside = begins.copy()
    for step in range(1, length):
        inside[step:] |= begins[:-step]
    return inside
