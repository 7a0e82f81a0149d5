"""Where a document lies among the words on the sphere."""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, unit
from boxwood.numeric.sparse import product


def projection(weighted: csr_array, words: Floats) -> Floats:
    """What places a text: the `d` that maximises `Σ u·d − u'·d` lies along its words less the mean word."""
    mass = weighted.sum(axis=0)
    return (words - mass @ words / max(mass.sum(), 1e-9)).astype(np.float32)


def placed(weighted: csr_array, words: Floats) -> Floats:
    """The documents' unit vectors among these words."""
    return unit(product(weighted, projection(weighted, words)))
