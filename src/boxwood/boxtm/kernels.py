"""The compiled inner loops of BoxTM on a CPU.

With both Gumbel temperatures equal to β, write `a = exp(lower / β)` and `b = exp(-upper / β)` once for each
box. A side of the intersection of two boxes is then `β log1p(C / P)` with `P = (a + a')(b + b')`, so the
loops need no `exp`, and the tensor of topics × words × dimensions never exists.
"""

import math

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.numeric.jit import inline, kernel

F = np.float32
TEMPERATURE = 0.1
C = F(math.exp(-2 * np.euler_gamma))
LANES = 256
"""Words handled together: their factors stay in the cache while every topic passes over them."""
MANTISSA = 23
ONE = 127 << MANTISSA


@inline
def _side(p: F) -> F:
    """`log1p(C / p)` in arithmetic that vectorises: a power of two is split off, and a series does the rest."""
    bits = np.int32(F(p + C).view(np.int32) - F(p).view(np.int32) + (1 << MANTISSA - 1))
    octaves = np.int32(bits >> MANTISSA)
    scale = np.int32((octaves << MANTISSA) + ONE).view(F)
    s = (C + p * (F(1) - scale)) / (C + p * (F(1) + scale))
    z = s * s
    return F(octaves) * F(math.log(2)) + s * (F(2) + z * (F(2 / 3) + z * (F(2 / 5) + z * F(2 / 7))))


@inline
def _load(words: Floats, start: int, width: int, block: Floats) -> None:
    for d in range(words.shape[1]):
        for corner in range(2):
            source, target = words[corner, d, start : start + width], block[corner, d]
            for w in range(width):
                target[w] = source[w]


@kernel
def overlaps_forward(topics: Floats, words: Floats, first: int, last: int, result: Floats) -> None:
    """Fill `result[t, w]`, for words `first` to `last`, with the log volume of the intersection.

    `topics` and `words` hold the factors `a` and `b`, as 2 × dimensions × boxes.
    """
    dimensions = words.shape[1]
    block = np.ones((2, dimensions, LANES), F)
    volume, exponent = np.empty(LANES, F), np.empty(LANES, np.int32)
    for start in range(first, last, LANES):
        width = min(LANES, last - start)
        _load(words, start, width, block)
        for t in range(topics.shape[2]):
            for w in range(width):
                volume[w], exponent[w] = 1, 0
            for d in range(dimensions):
                a, b, word_a, word_b = topics[0, d, t], topics[1, d, t], block[0, d], block[1, d]
                for w in range(width):
                    volume[w] *= _side((a + word_a[w]) * (b + word_b[w]))
                # A side is at least 1e-6, so five of them cannot underflow before the exponent moves aside.
                if d % 5 == 4 or d == dimensions - 1:
                    for w in range(width):
                        bits = F(volume[w]).view(np.int32)
                        exponent[w] += (bits >> MANTISSA) - 127
                        volume[w] = np.int32(bits & (1 << MANTISSA) - 1 | ONE).view(F)
            out, offset = result[t, start : start + width], F(dimensions * math.log(TEMPERATURE))
            for w in range(width):
                out[w] = _side(C / max(volume[w] - F(1), F(1e-9))) + F(exponent[w]) * F(math.log(2)) + offset


@kernel
def overlaps_backward(
    topics: Floats,
    words: Floats,
    first: int,
    last: int,
    gradient: Floats,
    to_topics: Floats,
    to_words: Floats,
) -> None:
    """Add the gradient of the corners to `to_topics`, and write that of these words to `to_words`."""
    dimensions = words.shape[1]
    block, to_a, to_b = np.ones((2, dimensions, LANES), F), np.empty(LANES, F), np.empty(LANES, F)
    rate = C / F(TEMPERATURE)
    for start in range(first, last, LANES):
        width = min(LANES, last - start)
        _load(words, start, width, block)
        for d in range(dimensions):
            word_a, word_b = block[0, d], block[1, d]
            for w in range(width):
                to_a[w], to_b[w] = 0, 0
            for t in range(topics.shape[2]):
                a, b, upstream = topics[0, d, t], topics[1, d, t], gradient[t, start : start + width]
                sum_a, sum_b = F(0), F(0)
                for w in range(width):
                    both_a, both_b = a + word_a[w], b + word_b[w]
                    p = both_a * both_b
                    slope = upstream[w] / (_side(p) * (p + C) * p)
                    to_a[w] += slope * both_b
                    to_b[w] += slope * both_a
                    sum_a += slope * both_b
                    sum_b += slope * both_a
                to_topics[0, d, t] -= rate * a * sum_a
                to_topics[1, d, t] += rate * b * sum_b
            lower, upper = to_words[0, d, start : start + width], to_words[1, d, start : start + width]
            for w in range(width):
                lower[w] = -rate * word_a[w] * to_a[w]
                upper[w] = rate * word_b[w] * to_b[w]


@kernel
def dots_at(starts: Ints, columns: Ints, left: Floats, right: Floats, result: Floats) -> None:
    """`left @ right.T`, at the non-zeros of a sparse matrix alone."""
    for row in range(len(left)):
        a = left[row]
        for at in range(starts[row], starts[row + 1]):
            b, total = right[columns[at]], F(0)
            for k in range(len(a)):
                total += a[k] * b[k]
            result[at] = total
