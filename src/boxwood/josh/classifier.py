"""The default classifier, which teaches itself from the categories' names.

Each round fits the categories to the documents that they are believed to hold, and then believes afresh.
The first rounds see only the documents' vectors, by linear discriminant analysis. The last add naive Bayes
on the terms, which is sharper but would only confirm a poor start.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from boxwood.arrays import Bools, Floats
from boxwood.josh import kernels
from boxwood.josh.categories import Categories
from boxwood.josh.guidance import Guidance, enforced
from boxwood.josh.names import Names
from boxwood.josh.presence import absent
from boxwood.josh.space import BARRED, Linear, Space


@dataclass(frozen=True)
class Stage:
    """How much each kind of evidence counts in a round."""

    nearness: float
    vectors: float
    terms: float
    tie: float
    """The share of a leaf that is fitted to the documents that use its name, which keeps it from drifting."""


FIRST = 25.0
"""What nearness to a name counts at the start, when there is nothing else."""
EARLY, LATE = Stage(6, 0.55, 0, 0.2), Stage(2, 0.15, 2.3, 0.1)
GROWTH = 1.2
"""Vectors count this much more in each early round. Soft beliefs let a small category shrink to its size."""
LATE_ROUNDS = 3
NAMED = 8.0
"""What a document gains by using a leaf's name."""
SHARPNESS = 3
"""Categories are fitted to beliefs raised to this power, and so to their surer documents."""
FAINT = 0.03
"""A belief this much weaker than a document's strongest is dropped."""
STOPPING = 5.0
"""By how much a parent must beat its children, for a text to stop there."""
PARENT_TIE, PARENT_OWN = 0.5, 0.25
"""A parent is fitted to its whole branch, but with these shares for its name and the texts that stop at it."""
TRUST, HALF_TRUSTED = 0.4, 10
"""The most of a category that its examples decide beyond their number, and how many decide half of that."""
PRIOR, PRIOR_FLOOR = 1.2, 0.1
SHRINKAGE = 0.15
SMOOTHING, BACKGROUND = 0.01, 0.7
"""Naive Bayes adds the corpus's terms to a category's: so much for each term, and this share of its own."""
TELLING = 0.9
"""A term's weights are scaled by this power of its highest, so that many vague terms do not outvote a few clear."""
TEMPERATURE = 3.0
"""The evidence overlaps, and so overstates the odds. Dividing by this makes confidence match accuracy."""


def self_train(
    space: Space, categories: Categories, names: Names, guidance: Guidance, live: Bools, rounds: int
) -> tuple[Linear, Bools]:
    """The classifier, and which of the `live` categories turn out to be present."""
    learner = _Learner(space, categories, names, guidance, live)
    early = max(rounds - LATE_ROUNDS, 0)
    for round in range(early):
        learner.learn(replace(EARLY, vectors=EARLY.vectors * GROWTH ** (min(round, 4) - 1.5)))
    learner.drop(absent(space, categories, learner.linear, live) & ~guidance.vouched)
    for _ in range(rounds - early):
        learner.learn(LATE)
    sharp = learner.linear
    calibrated = Linear(*(part / TEMPERATURE for part in (sharp.weights, sharp.vector_weights, sharp.bias)))
    return enforced(space, calibrated, guidance.outcomes(space, sharp)), learner.live


@dataclass
class _Learner:
    space: Space
    categories: Categories
    names: Names
    guidance: Guidance
    live: Bools
    counted: tuple[csr_array, Floats] | None = None
    """The documents' shares in each category, and the term counts that naive Bayes took from them."""

    def __post_init__(self) -> None:
        directions, offsets = FIRST * self.names.directions, FIRST * self.names.offsets
        self.linear = Linear(0 * self.named, directions, offsets - self.handicaps())

    @cached_property
    def named(self) -> csr_array:
        return csr_array(self.names.terms * (NAMED * self.categories.is_leaf), dtype=np.float32)

    def handicaps(self) -> Floats:
        return STOPPING * ~self.categories.is_leaf + BARRED * ~self.live

    def drop(self, gone: Bools) -> None:
        self.live = self.live & ~gone
        self.linear = replace(self.linear, bias=self.linear.bias - BARRED * gone)

    def learn(self, stage: Stage) -> None:
        beliefs = vstack(self.space.scored(self.linear, self._believe), format="csr")
        below = self.categories.below[:-1]
        # A parent counts as one of its leaves, on average, so that its scores compare with theirs.
        sizes = below @ beliefs.sum(axis=0) / np.maximum(below @ (self.categories.is_leaf & self.live), 1)
        shares = _scaled(self._shares(beliefs, stage.tie), sizes)
        slopes, intercepts = _discriminant(self.space, beliefs, shares)
        prior = PRIOR * np.log(sizes + PRIOR_FLOOR * len(self.space) / self.live.sum())
        self.linear = Linear(
            self._naive_bayes(shares, stage.terms) if stage.terms else self.named,
            stage.vectors * slopes + stage.nearness * self.names.directions,
            stage.vectors * intercepts + stage.nearness * self.names.offsets + prior - self.handicaps(),
        )

    def _believe(self, rows: slice, scores: Floats) -> csr_array:
        if self.counted:
            (shares, counts), weighted = self.counted, self.space.weighted
            bounds = slice(rows.start, rows.stop + 1)
            terms, held = ((one.indptr[bounds], one.indices, one.data) for one in (weighted, shares))
            kernels.leave_out(*terms, *held, counts, np.float32(LATE.terms), scores)
        self.guidance.restrict(rows, scores)
        scores -= scores.max(axis=1, keepdims=True)
        row, column = (part.astype(np.int32) for part in np.nonzero(scores > np.log(FAINT)))
        odds = np.exp(scores[row, column])
        return csr_array(
            ((odds / np.bincount(row, odds)[row]).astype(np.float32), (row, column)), scores.shape
        )

    def _shares(self, beliefs: csr_array, tie: float) -> csr_array:
        """Documents × categories: what each category is fitted to."""
        is_parent, given = ~self.categories.is_leaf, self.guidance.examples.sum(axis=0)
        own = beliefs.power(SHARPNESS)
        branch = own @ self.categories.below[:-1].T
        shares = _mixed(branch, branch * self.names.mentions, np.where(is_parent, PARENT_TIE, tie))
        shares = _mixed(shares, own, PARENT_OWN * is_parent)
        return _mixed(shares, self.guidance.examples, TRUST * given / (given + HALF_TRUSTED))

    def _naive_bayes(self, shares: csr_array, weight: float) -> Floats:
        background = self.space.background[:, None]
        counts = (csr_array(shares.T) @ self.space.weighted).T.toarray(order="C")
        totals = counts.sum(axis=0)
        added = SMOOTHING * len(counts) + BACKGROUND * totals
        counts += background * added
        self.counted = shares, counts
        lifts = np.log(counts / (totals + added) / background)
        lifts *= weight * (lifts.max(axis=1, keepdims=True).clip(0.05) / 1.5) ** TELLING
        named = self.named.tocoo()
        lifts[named.coords] += named.data
        return lifts


def _discriminant(space: Space, beliefs: csr_array, shares: csr_array) -> tuple[Floats, Floats]:
    """The slopes and intercepts of normal distributions that share one covariance."""
    means, plain = space.centres(shares), space.centres(beliefs)
    within = space.covariance - (plain.T * beliefs.sum(axis=0) / len(space)) @ plain
    sphere = np.eye(len(within)) * (np.trace(within) / len(within) + 1e-4)
    slopes = np.linalg.solve((1 - SHRINKAGE) * within + SHRINKAGE * sphere, means.T)
    return slopes, -((means / 2 + space.mean).T * slopes).sum(axis=0)


def _scaled(shares: csr_array, totals: Floats) -> csr_array:
    """The shares, with each column summing to its total, unless it is empty."""
    scale = (totals / (shares.sum(axis=0) + 1e-20)).astype(np.float32)
    return csr_array((shares.data * scale[shares.indices], shares.indices, shares.indptr), shares.shape)


def _mixed(main: csr_array, other: csr_array, parts: Floats) -> csr_array:
    return _scaled(main, 1 - parts) + _scaled(other, parts)
