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
    sharpness: float
    """Categories are fitted to beliefs raised to this power, and so to their surer documents."""


@dataclass(frozen=True)
class Reliance:
    """How far to rely on the documents' vectors, which depends on where they come from."""

    meaning: float
    """What a name's own vector counts, against the texts that use the name."""
    named: float
    """What a document gains by using a leaf's name."""
    shrinkage: float
    """The share by which the covariance is made spherical, which keeps the vectors' own distances."""
    synonyms: float
    """The share of a category's texts that count as using its name, whatever their words."""


ON_SPHERE, ENCODED = Reliance(0.15, 8, 0.25, 0), Reliance(3, 1, 1, 0.12)
FIRST = 25.0
"""What nearness to a name counts at the start, when there is nothing else."""
EARLY, LATE = Stage(5, 1.1, 0, 0.15, 4), Stage(2, 0.125, 1.5, 0.08, 5)
EVEN, CAUTION = 0.35, 7.0
"""Where the logs of the leaves' sizes vary by more than `EVEN`, early beliefs are softer by `CAUTION` times the
excess. Sharp ones let a small category live on a corner of a large one.
"""
LATE_ROUNDS = 3
FAINT = 0.03
"""A belief this much weaker than a document's strongest is dropped."""
STOPPING = 5.0
"""By how much a parent must beat its children, for a text to stop there."""
PARENT_TIE, PARENT_OWN = 0.5, 0.25
"""A parent is fitted to its whole branch, but with these shares for its name and the texts that stop at it."""
CATCH_ALL_TIE = 0.7
"""Left free, "Other" would gather every short or chatty text."""
TRUST, HALF_TRUSTED = 0.4, 10
"""The most of a category that its examples decide beyond their number, and how many decide half of that."""
PRIOR_FLOOR = 0.07
"""Each category's size is taken to be greater by this share of the mean, so that none dwindles away."""
SWAY = 0.3
"""Categories are told from a background in which each counts by this power of its size.

The corpus itself resembles its largest categories, whose terms would then tell nothing.
"""
SMOOTHING, BACKGROUND = 0.01, 0.7
"""Naive Bayes adds the corpus's terms to a category's: so much for each term, and this share of its own."""
TELLING = 1.15
"""A term's weights are scaled by this power of its highest, so that many vague terms do not outvote a few clear."""
DOUBT, LEAST_DOUBT, MOST_DOUBT = 0.75, 3, 10
"""Scores are divided by this times the root of the number of categories, so that confidence is near accuracy.

The kinds of evidence overlap, which overstates the odds, and the more names there are, the more are misread.
"""


def self_train(
    space: Space,
    categories: Categories,
    names: Names,
    guidance: Guidance,
    reliance: Reliance,
    live: Bools,
    rounds: int,
) -> tuple[Linear, Bools]:
    """The classifier, and which of the `live` categories turn out to be present."""
    learner = _Learner(space, categories, names, guidance, reliance, live)
    early = max(rounds - LATE_ROUNDS, 0)
    for _ in range(early):
        learner.learn(EARLY)
    learner.drop(absent(space, categories, learner.linear, live, guidance.vouched, reliance.synonyms))
    for _ in range(rounds - early):
        learner.learn(LATE)
    sharp, temperature = learner.linear, float(np.clip(DOUBT * live.sum() ** 0.5, LEAST_DOUBT, MOST_DOUBT))
    calibrated = Linear(*(part / temperature for part in (sharp.weights, sharp.vector_weights, sharp.bias)))
    return enforced(space, calibrated, guidance.outcomes(space, sharp), learner.live), learner.live


@dataclass
class _Learner:
    space: Space
    categories: Categories
    names: Names
    guidance: Guidance
    reliance: Reliance
    live: Bools
    counted: tuple[csr_array, Floats] | None = None
    """The documents' shares in each category, and the term counts that naive Bayes took from them."""

    def __post_init__(self) -> None:
        nearness = FIRST * self.names.directions
        self.linear = Linear(0 * self.named, nearness, -self.space.mean @ nearness - self.handicaps())

    @cached_property
    def named(self) -> csr_array:
        return csr_array(self.names.terms * (self.reliance.named * self.categories.is_leaf), dtype=np.float32)

    @cached_property
    def is_last_resort(self) -> Bools:
        """Parents, and each catch-all that was found nothing to take."""
        unprompted = (self.names.mentions + self.guidance.examples).sum(axis=0) == 0
        return ~self.categories.is_leaf | (self.categories.is_catch_all & unprompted)

    def handicaps(self) -> Floats:
        return STOPPING * self.is_last_resort + BARRED * ~self.live

    def drop(self, gone: Bools) -> None:
        self.live = self.live & ~gone
        self.linear = replace(self.linear, bias=self.linear.bias - BARRED * gone)

    def learn(self, stage: Stage) -> None:
        beliefs = vstack(self.space.scored(self.linear, self._believe), format="csr")
        below = self.categories.below[:-1]
        # A parent counts as one of its leaves, on average, so that its scores compare with theirs.
        sizes = below @ beliefs.sum(axis=0) / np.maximum(below @ (self.categories.is_leaf & self.live), 1)
        shares = _scaled(self._shares(beliefs, stage), sizes)
        slopes, intercepts = _discriminant(self.space, beliefs, shares, self.reliance.shrinkage)
        prior = np.log(sizes + PRIOR_FLOOR * len(self.space) / self.live.sum())
        weight = stage.vectors if stage.terms else stage.vectors / (1 + CAUTION * self._skew(sizes))
        nearness, evened = stage.nearness * self.names.directions, _evened(beliefs)
        centre = evened @ self.space.vectors
        self.linear = Linear(
            self._naive_bayes(shares, evened, stage.terms) if stage.terms else self.named,
            weight * slopes + nearness,
            weight * intercepts - centre @ nearness + prior - self.handicaps(),
        )

    def _skew(self, sizes: Floats) -> float:
        leaves = sizes[self.live & ~self.is_last_resort]
        return max(float(np.log(leaves + leaves.mean() / 20).std()) - EVEN, 0) if leaves.any() else 0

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
        odds /= np.bincount(row, odds)[row]
        return csr_array((odds, (row, column)), scores.shape)

    def _shares(self, beliefs: csr_array, stage: Stage) -> csr_array:
        """Documents × categories: what each category is fitted to."""
        is_parent, given = ~self.categories.is_leaf, self.guidance.examples.sum(axis=0)
        own = beliefs.power(stage.sharpness)
        branch = own @ self.categories.below[:-1].T
        ties = np.select([is_parent, self.categories.is_catch_all], [PARENT_TIE, CATCH_ALL_TIE], stage.tie)
        shares = _mixed(branch, branch * self.names.mentions, ties)
        shares = _mixed(shares, own, PARENT_OWN * is_parent)
        return _mixed(shares, self.guidance.examples, TRUST * given / (given + HALF_TRUSTED))

    def _naive_bayes(self, shares: csr_array, evened: Floats, weight: float) -> Floats:
        mass = evened @ self.space.weighted + np.float32(1e-10)
        background = (mass / mass.sum())[:, None]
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


def _evened(beliefs: csr_array) -> Floats:
    """Each document's share of the background."""
    sizes = beliefs.sum(axis=0)
    weights = beliefs @ (sizes + sizes.mean() / 20) ** (SWAY - 1)
    return np.asarray(weights / weights.sum(), np.float32)


def _discriminant(
    space: Space, beliefs: csr_array, shares: csr_array, shrinkage: float
) -> tuple[Floats, Floats]:
    """The slopes and intercepts of normal distributions that share one covariance."""
    means, plain = space.centres(shares), space.centres(beliefs)
    within = space.covariance - (plain.T * beliefs.sum(axis=0) / len(space)) @ plain
    sphere = np.eye(len(within)) * (np.trace(within) / len(within) + 1e-4)
    slopes = np.linalg.solve((1 - shrinkage) * within + shrinkage * sphere, means.T)
    return slopes, -((means / 2 + space.mean).T * slopes).sum(axis=0)


def _scaled(shares: csr_array, totals: Floats) -> csr_array:
    """The shares, with each column summing to its total, unless it is empty."""
    scale = (totals / (shares.sum(axis=0) + 1e-20)).astype(np.float32)
    return csr_array((shares.data * scale[shares.indices], shares.indices, shares.indptr), shares.shape)


def _mixed(main: csr_array, other: csr_array, parts: Floats) -> csr_array:
    return _scaled(main, 1 - parts) + _scaled(other, parts)
