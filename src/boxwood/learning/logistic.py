"""Logistic regression that corrects a scorer: the MAP estimate under a Gaussian prior around its scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from boxwood.arrays import Bools, Floats, Ints
from boxwood.model import Inputs
from boxwood.parallel import each

FOLDS, MOST_HELD_OUT = 4, 2000
NOISE = 0.02
"""The share of labels that a blend takes for slips, so that a few cannot flatten every score."""
STEPS, HISTORY, PROGRESS = 60, 5, 1e-3
"""L-BFGS stops after so many steps, or at one that lowers the objective by less than this share."""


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
class Prior:
    """The variance of each change to a coefficient. That of the bias is 1."""

    terms: float
    vectors: float


def correction(
    inputs: Inputs,
    targets: Targets,
    scores: Floats,
    prior: Prior,
    free: Bools | None = None,
    start: Floats | None = None,
) -> Floats:
    """The `C` that minimises `targets.loss(scores + inputs @ C) + Σ C² / 2·variance`, in the `free` outputs."""
    used, terms = np.unique(inputs.terms.indices), inputs.terms.shape[1]
    rows = np.concatenate([used, np.arange(terms, inputs.width)])
    deviations = np.sqrt([prior.terms, prior.vectors, 1], dtype=np.float32)
    scale = np.repeat(deviations, [len(used), inputs.vectors.shape[1], 1])[:, None]
    compact, scores = Inputs(inputs.terms[:, used], inputs.vectors), scores.astype(np.float32)
    columns = slice(None) if free is None else np.flatnonzero(free)
    parts = each(lambda block: (compact[block], targets[block], scores[block]), len(inputs), 4096)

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
    found[np.ix_(rows, np.arange(scores.shape[1])[columns])] = scale * minimise(objective, begun)
    return found


def held_out(
    inputs: Inputs, targets: Targets, scores: Floats, prior: Prior, groups: Ints
) -> tuple[Ints, Floats]:
    """Cross-validation: some rows, and the correction of their scores by a fit to the other groups of rows."""
    folds = max(FOLDS, len(np.unique(groups)) * 2 // MOST_HELD_OUT)
    tried = [fold for fold in range(FOLDS if folds == FOLDS else 2) if (groups % folds == fold).any()]

    def without(at: slice) -> tuple[Ints, Floats]:
        held = groups % folds == tried[at.start]
        if held.all():
            return np.flatnonzero(held), np.zeros_like(scores)
        return np.flatnonzero(held), inputs[held] @ correction(
            inputs[~held], targets[~held], scores[~held], prior
        )

    rows, changes = zip(*each(without, len(tried), 1), strict=True)
    return np.concatenate(rows), np.concatenate(changes)


def blend(parts: Sequence[Floats], targets: Targets, expected: Floats, variance: float) -> Floats:
    """Stacking: the weights under which a sum of scores best predicts the targets, given a Gaussian prior."""
    stacked = np.stack(parts, dtype=np.float32)

    def objective(change: Floats) -> tuple[float, Floats]:
        value, slopes = targets.loss(np.tensordot(np.float32(expected) + change, stacked, 1), NOISE)
        return value + float(change @ change) / (2 * variance), np.tensordot(
            stacked, slopes, 2
        ) + change / variance

    return np.float32(expected) + minimise(objective, np.zeros(len(parts), np.float32), progress=1e-5)


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]], point: Floats, progress: float = PROGRESS
) -> Floats:
    """L-BFGS (Nocedal, 1980) in single precision. SciPy's spent more time on itself than on the objective."""
    (value, gradient), history = objective(point), list[tuple[Floats, Floats, np.floating]]()
    for _ in range(STEPS):
        step, shares = -gradient, []
        for moved, turned, curvature in reversed(history):
            shares.append(np.vdot(moved, step) / curvature)
            step -= shares[-1] * turned
        last = history[-1] if history else None
        step *= last[2] / np.vdot(last[1], last[1]) if last else 1 / np.maximum(np.linalg.norm(gradient), 1)
        for (moved, turned, curvature), share in zip(history, reversed(shares), strict=True):
            step += (share - np.vdot(turned, step) / curvature) * moved
        while (reached := objective(point + step))[0] > value and np.abs(step).max() > 1e-6:
            step /= 2
        point, turned, gain = point + step, reached[1] - gradient, value - reached[0]
        value, gradient = reached
        if (curvature := np.vdot(step, turned)) <= 1e-9 or (len(history) > 1 and gain < progress * value):
            break
        history = [*history[1 - HISTORY :], (step, turned, curvature)]
    return point
