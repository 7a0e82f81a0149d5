"""The tree's leaves and some newcomers compete for texts: EM on Gaussians that share one covariance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boxwood.arrays import Floats, softmax
from boxwood.parallel import each

SHRINKAGE = 0.3
"""The share of the covariance that is a sphere's, so that directions of little variance count for little."""
TEMPER = 0.6
TIE = 0.65
"""How far a centre is drawn towards the texts that use its name, so that it does not drift."""
NAME_ODDS = 3.0
"""The log odds that a text gives to a topic whose name it uses."""
NOBODY = -1.5
"""The score of the average text, which takes those that suit no contestant, so that they blur none."""
BLOCK = 4096


@dataclass(frozen=True)
class Contest:
    vectors: Floats
    """Less their mean."""
    mentions: Floats
    """Texts × contestants: how much each text uses each name. Those without a name come last, with no column."""

    def scores(self, shares: Floats) -> Floats:
        """Each text's log likelihood under each contestant, given their shares, which add up to 1 at most."""
        named, sizes = self.mentions.shape[1], shares.sum(axis=0) + 1e-3
        centres = self._sums(shares) / sizes[:, None]
        within = self._second_moment - (centres.T * sizes / len(shares)) @ centres
        sphere = np.eye(len(within)) * (np.trace(within) / len(within) + 1e-6)
        users = shares[:, :named] * self.mentions
        weight = users.sum(axis=0)[:, None]
        centres[:named] += TIE * (self._sums(users) - weight * centres[:named]) / (weight + 3)
        slopes = np.linalg.solve((1 - SHRINKAGE) * within + SHRINKAGE * sphere, TEMPER * centres.T)
        slopes, bias = slopes.astype(np.float32), (centres.T * slopes).sum(axis=0).astype(np.float32) / 2
        return np.concatenate(each(lambda rows: self.vectors[rows] @ slopes - bias, len(shares), BLOCK))

    def shares(self, scores: Floats) -> Floats:
        """Each text's belief in each contestant, with the names that it uses counted in."""
        odds = np.pad(scores, ((0, 0), (0, 1)), constant_values=NOBODY)
        odds[:, : self.mentions.shape[1]] += NAME_ODDS * self.mentions
        shares = softmax(odds)[:, :-1]
        # Subnormal numbers would slow the products down many times.
        return shares * (shares > 1e-6)

    def _sums(self, shares: Floats) -> Floats:
        return np.sum(each(lambda rows: shares[rows].T @ self.vectors[rows], len(shares), BLOCK), axis=0)

    @cached_property
    def _second_moment(self) -> Floats:
        return self._sums(self.vectors) / len(self.vectors)
