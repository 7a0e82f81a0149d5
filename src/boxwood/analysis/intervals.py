"""Shares with 95% intervals: from an audit alone, and from an audit together with the model's predictions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from boxwood.arrays import Floats

Z = 1.959964
"""The normal quantile of a 95% interval."""
PRIOR_ERRORS = 1.0
"""A squared error added to those of the audit, so that seeing none in a few texts does not give certainty."""


def wilson(share: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's score interval for a share of `n` random rows. With no rows it is 0 to 1."""
    share, n = np.asarray(share, float), np.asarray(n, float)
    centre, reach = n * share + Z**2 / 2, Z * np.sqrt(n * share * (1 - share) + Z**2 / 4)
    return np.clip((centre - reach) / (n + Z**2), 0, share), np.clip((centre + reach) / (n + Z**2), share, 1)


@dataclass(frozen=True)
class AuditedRows:
    """Rows drawn at random, with the truth and the prediction for each."""

    truth: Floats
    """Rows × topics: 0 or 1."""
    predicted: Floats
    """Rows × topics: the model's probabilities."""
    weights: csr_array
    """Groups × rows: what each row weighs in each group."""
    skipped: float = 0
    """The share of the draw that got no answer, and so could be about anything."""


def corrected_sums(weight: Floats, predicted: Floats, audit: AuditedRows) -> tuple[Floats, Floats, Floats]:
    """Groups × topics: the estimated weight of the rows that are about each topic, and its interval.

    `weight` (groups) and `predicted` (groups × topics) are the sums of w and of w·f over all the rows that the
    audit was drawn from. The audited rows count at their truth y. The share among the rest is that of
    power-tuned prediction-powered inference (Angelopoulos, Duchi and Zrnic, PPI++, 2023):

        λ · mean(f over the rest) + mean(y − λ·f over the audit),  λ = cov(y, f) / var(f) within 0 to 1.

    λ is found for each topic from the whole audit, and the means within each group. The interval is Wilson's,
    which suits rare topics as the normal one does not, at the size of a plain sample of the same variance.
    """
    y, f, w = audit.truth, audit.predicted, audit.weights
    spread = f - f.mean(axis=0)
    power = np.clip(_ratio((spread * y).sum(axis=0), (spread**2).sum(axis=0)), 0, 1)
    errors = y - power * f

    # Each group also gets one average row of the whole audit, so that one without any has an estimate.
    audited, each = w.sum(axis=1)[:, None], w.sum(axis=0)
    bias = _ratio(w @ errors + each @ errors / len(y), audited + each.mean())
    rest = np.maximum(weight[:, None] - audited, 0)
    share = np.clip(power * _ratio(predicted - w @ f, rest) + bias, 0, 1)

    squared = w.power(2)
    squares = squared.sum(axis=1)[:, None]
    size = _ratio(audited**2, squares)
    variance = _ratio(squared @ errors**2 - 2 * bias * (squared @ errors), squares) + bias**2
    plain = share * (1 - share)
    gain = (size * plain + PRIOR_ERRORS) / (size * variance + PRIOR_ERRORS)
    # The rest are a finite sample too, which adds their own variance.
    low, high = wilson(share, size * gain * _ratio(rest, weight[:, None]))
    low, high = low * (1 - audit.skipped), high + (1 - high) * audit.skipped
    seen = w @ y
    return seen + rest * share, seen + rest * low, seen + rest * high


def _ratio(above: Floats, below: Floats) -> Floats:
    """The quotient, or 0 where there is nothing to divide by."""
    return above / np.where(below > 1e-12, below, np.inf)
