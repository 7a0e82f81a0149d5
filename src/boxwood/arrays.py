"""Array types, and the few operations that every layer uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def unit(vectors: Floats) -> Floats:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def softmax(scores: Floats) -> Floats:
    """Each row's scores as probabilities."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def sigmoid(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def maxima(values: np.ndarray, lengths: Ints) -> np.ndarray:
    """The highest values in each run of rows. Over short runs, `np.maximum.reduceat` is many times as slow."""
    first = lengths.cumsum() - lengths
    best, longer = values[first], np.arange(len(lengths))
    for place in range(1, lengths.max(initial=0)):
        longer = longer[lengths[longer] > place]
        best[longer] = np.maximum(best[longer], values[first[longer] + place])
    return best


def top(scores: Floats, n: int) -> Ints:
    """The positions of the `n` highest scores in each row, best first."""
    n = min(n, scores.shape[-1])
    best = np.sort(np.argpartition(-scores, n - 1, axis=-1)[..., :n], axis=-1)
    order = np.argsort(-np.take_along_axis(scores, best, axis=-1), axis=-1, kind="stable")
    return np.take_along_axis(best, order, axis=-1)


def lead(scores: Floats) -> Floats:
    """By how much each row's highest score beats its second. There must be two columns or more."""
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    return first - second
