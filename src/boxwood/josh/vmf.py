"""The von Mises-Fisher distribution, and the slides' classifier, `argmax over c of vMF(d; c, κc)`."""

import numpy as np

from boxwood.arrays import Floats

MAX_RESULTANT = 0.99
"""A category with one member would otherwise be infinitely concentrated."""


def concentration(resultant: Floats, dimensions: int) -> Floats:
    """κ, from the members' mean cosine with the centre (Banerjee et al., 2005)."""
    resultant = resultant.clip(0.01, MAX_RESULTANT)
    return resultant * (dimensions - resultant**2) / (1 - resultant**2)


def log_normaliser(kappa: Floats, dimensions: int) -> Floats:
    """`log n_p(κ)`. The scaled Bessel function does not overflow; where it underflows, its series is used."""
    from scipy.special import gammaln, ive

    order, kappa = dimensions / 2 - 1, kappa.astype(float)
    series = order * np.log(kappa / 2) - gammaln(order + 1) + kappa**2 / (4 * order + 4)
    scaled = ive(order, kappa)
    bessel = np.where(scaled > 0, np.log(np.maximum(scaled, 1e-320)) + kappa, series)
    return order * np.log(kappa) - dimensions / 2 * np.log(2 * np.pi) - bessel


def classifier(documents: Floats, centres: Floats) -> tuple[Floats, Floats]:
    """The weights and bias of `log vMF(d; c, κc)`, with each κ from the documents nearest its centre."""
    cosines = documents @ centres.T
    nearest, best = cosines.argmax(axis=1), cosines.max(axis=1)
    # One average document in each category, so that an empty one has a κ too.
    sums = np.bincount(nearest, best, len(centres)) + best.mean()
    kappa = concentration(sums / (np.bincount(nearest, minlength=len(centres)) + 1), centres.shape[1])
    bias = log_normaliser(kappa, centres.shape[1])
    return (kappa * centres.T).astype(np.float32), (bias - bias.mean()).astype(np.float32)
