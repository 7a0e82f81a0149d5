"""Logistic regression that corrects a scorer: the MAP estimate under a Gaussian prior around its scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boxwood.arrays import Bools, Floats, Ints
from boxwood.learning.lbfgs import STEPS, minimise
from boxwood.model import Inputs
from boxwood.parallel import each

FOLDS, MOST_HELD_OUT = 4, 2000
NOISE = 0.02
"""The share of labels that a blend takes for slips, so that a few cannot flatten every score."""


@dataclass(frozen=True)
class Targets:
    """What each of some documents is known to be."""

    outputs: Bools
    """Documents × outputs. If they are `exclusive`, the document is in one of these. Otherwise it is in all."""
    weights: Floats
    exclusive: bool = True
    unknown: Bools | None = None
    """Documents × outputs: those of which nothing is said."""

    def __getitem__(self, rows: Ints | Bools | slice) -> Targets:
        unknown = None if self.unknown is None else self.unknown[rows]
        return Targets(self.outputs[rows], self.weights[rows], self.exclusive, unknown)

    def loss(self, scores: Floats, noise: float = 0) -> tuple[float, Floats]:
        """The negative log likelihood, and its gradient in the scores. A share `noise` of the labels is random."""
        weights = self.weights[:, None].astype(np.float32)
        if self.unknown is not None and self.exclusive:
            scores = np.where(self.unknown, -np.inf, scores)
        elif self.unknown is not None:
            weights = weights * ~self.unknown
        if not self.exclusive:
            odds = np.exp(scores.clip(-30, 30))
            surprise = np.log1p(odds) - scores.clip(-30, 30) * self.outputs
            return float((weights * surprise).sum(dtype=float)), weights * (odds / (1 + odds) - self.outputs)
        odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        wanted = odds * (self.outputs + np.float32(noise / scores.shape[1]))
        total, right = odds.sum(axis=1, keepdims=True), wanted.sum(axis=1, keepdims=True)
        surprise = (weights * np.log(total / right)).sum(dtype=float)
        return float(surprise), odds * (weights / total) - wanted * (weights / right)


@dataclass(frozen=True)
class SoftTargets:
    """Documents × outputs: the probabilities that each document should have."""

    probabilities: Floats

    def __getitem__(self, rows: slice) -> SoftTargets:
        return SoftTargets(self.probabilities[rows])

    def loss(self, scores: Floats) -> tuple[float, Floats]:
        """The cross-entropy, and its gradient in the scores."""
        scores = np.maximum(scores - scores.max(axis=1, keepdims=True), -30)
        odds = np.exp(scores)
        total = odds.sum(axis=1, keepdims=True)
        entropy = np.log(total).sum(dtype=float) - (self.probabilities * scores).sum(dtype=float)
        return float(entropy), odds / total - self.probabilities


@dataclass(frozen=True)
class Prior:
    """The variance of each change to a coefficient. That of the bias is 1."""

    terms: float
    vectors: float


def correction(
    inputs: Inputs,
    targets: Targets | SoftTargets,
    scores: Floats,
    prior: Prior,
    free: Bools | None = None,
    start: Floats | None = None,
    steps: int = STEPS,
) -> Floats:
    """The `C` that minimises `targets.loss(scores + inputs @ C) + Σ C² / 2·variance`, in the `free` outputs."""
    used, terms = np.unique(inputs.terms.indices), inputs.terms.shape[1]
    rows = np.concatenate([used, np.arange(terms, inputs.width)])
    deviations = np.sqrt([prior.terms, prior.vectors, 1], dtype=np.float32)
    scale = np.repeat(deviations, [len(used), inputs.vectors.shape[1], 1])[:, None]
    compact, scores = Inputs(inputs.terms[:, used], inputs.vectors), scores.astype(np.float32)
    columns = slice(None) if free is None else np.flatnonzero(free)
    size = max(512, len(inputs) // 8 + 1)
    parts = each(lambda block: (compact[block], targets[block], scores[block]), len(inputs), size)

    def objective(standard: Floats) -> tuple[float, Floats]:
        change = scale * standard

        def over(block: slice) -> tuple[float, Floats]:
            seen, wanted, total = parts[block.start]
            total = total.copy()
            total[:, columns] += seen @ change
            value, slopes = wanted.loss(total)
            return value, seen.transposed_times(slopes[:, columns])

        values, gradients = zip(*each(over, len(parts), 1), strict=True)
        return sum(values) + float(np.vdot(standard, standard)) / 2, scale * sum(gradients) + standard

    found = np.zeros((inputs.width, scores.shape[1]), np.float32)
    begun = (found if start is None else start)[rows][:, columns] / scale
    found[np.ix_(rows, np.arange(scores.shape[1])[columns])] = scale * minimise(objective, begun, steps=steps)
    return found


def held_out(
    inputs: Inputs, targets: Targets, scores: Floats, prior: Prior, groups: Ints
) -> list[tuple[Ints, Floats]]:
    """Cross-validation: each fold's rows, and the `correction` that the other groups of rows give."""
    folds = max(FOLDS, len(np.unique(groups)) * 2 // MOST_HELD_OUT)
    tried = [fold for fold in range(FOLDS if folds == FOLDS else 2) if (groups % folds == fold).any()]

    def without(at: slice) -> tuple[Ints, Floats]:
        held = groups % folds == tried[at.start]
        if held.all():
            return np.flatnonzero(held), np.zeros((inputs.width, scores.shape[1]), np.float32)
        return np.flatnonzero(held), correction(inputs[~held], targets[~held], scores[~held], prior)

    return each(without, len(tried), 1)


def blend(parts: Sequence[Floats], targets: Targets, expected: Floats, variance: float) -> Floats:
    """Stacking: the weights under which a sum of scores best predicts the targets, given a Gaussian prior."""
    stacked, expected = np.stack(parts, dtype=np.float32), expected.astype(np.float32)

    def objective(change: Floats) -> tuple[float, Floats]:
        value, slopes = targets.loss(np.tensordot(expected + change, stacked, 1), NOISE)
        penalty = float(change @ change) / (2 * variance)
        return value + penalty, np.tensordot(stacked, slopes, 2) + change / variance

    return expected + minimise(objective, np.zeros(len(parts), np.float32), progress=1e-5)
