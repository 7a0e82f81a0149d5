"""Tests and intervals for many topics at once. SciPy is slow to import, and is kept to the t distribution."""

from math import lgamma

import numpy as np

from boxwood.analysis.intervals import wilson
from boxwood.arrays import Bools, Floats, Ints


def holm(p_values: Floats, level: float) -> Bools:
    """Which tests pass, such that the chance of any false one is at most `level` (Holm, 1979). NaN is no test."""
    order = np.argsort(p_values, axis=None)
    ranked = p_values.ravel()[order]
    left = np.count_nonzero(~np.isnan(ranked)) - np.arange(len(ranked))
    passed = np.zeros(len(ranked), bool)
    passed[order] = np.logical_and.accumulate(ranked * left <= level)
    return passed.reshape(p_values.shape)


def fisher(a: Ints, n: Ints, b: Ints, m: Ints) -> Floats:
    """Fisher's exact test of `a` in `n` against `b` in `m`: twice the tail beyond what was seen."""
    a, n, b, m = (np.asarray(part, float) for part in (a, n, b, m))
    # The larger share comes first, so that the tail is the upper one.
    a, n, b, m = np.where(a * m >= b * n, [a, n, b, m], [b, m, a, n])
    term = np.exp(_log_choose(n, a) + _log_choose(m, b) - _log_choose(n + m, a + b))
    tail, going = term.copy(), np.arange(len(term))
    while len(going):
        # The next table has one more in the first group, and one fewer in the second.
        term = term * (n - a) * b / ((a + 1) * (m - b + 1))
        tail[going] += term
        matters = term > 1e-12 * tail[going]
        going, term, a, n, b, m = (part[matters] for part in (going, term, a + 1, n, b - 1, m))
    return np.minimum(2 * tail, 1)


def newcombe(a: Ints, n: Ints, b: Ints, m: Ints) -> tuple[Floats, Floats]:
    """The 95% interval of `a / n - b / m`, from the two shares' Wilson intervals (Newcombe, 1998)."""
    first, second = a / n, b / m
    (low, high), (other_low, other_high) = wilson(first, n), wilson(second, m)
    return (
        first - second - np.hypot(first - low, other_high - second),
        first - second + np.hypot(high - first, second - other_low),
    )


def t_margin(variance: Floats, freedom: Floats) -> Floats:
    """Half the width of a 95% interval, for an estimate with this variance."""
    from scipy.special import stdtrit

    return stdtrit(freedom, 0.975) * np.sqrt(variance)


def t_test(estimate: Floats, variance: Floats, freedom: Floats) -> Floats:
    """The two-sided p-value that an estimate is of zero."""
    from scipy.special import stdtr

    return 2 * stdtr(freedom, -np.abs(estimate) / np.sqrt(variance))


def _log_choose(n: Floats, k: Floats) -> Floats:
    distinct, places = np.unique([n, k, n - k], return_inverse=True)
    whole, chosen, left = np.array([lgamma(count + 1) for count in distinct])[places]
    return whole - chosen - left
