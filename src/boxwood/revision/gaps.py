"""Finding groups of texts that deserve a topic as much as those that have one.

Every cluster that no leaf claims competes with the leaves, and the weakest leave until all are worthy.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.errors import BoxwoodError
from boxwood.numeric.clustering import cluster
from boxwood.numeric.neighbours import graph, neighbours
from boxwood.numeric.sparse import one_hot
from boxwood.revision.contest import NOBODY, Contest
from boxwood.revision.study import Study

LEAST_TEXTS = 10
WORTHY = {"josh": 0.5, "boxtm": 0.9}
"""What a new topic must be worth, where the median leaf is worth 1. Discovery has turned down the lesser ones."""
CLAIMED = 0.4
"""A cluster that has this much of a leaf's claim is that leaf, and no candidate."""
NEIGHBOURS = 15
HOMELESS, APART = 0.75, 0.1
"""A group of any size is worthy if this share of it fits poorly, and under this share of its neighbours is outside."""


def missing_groups(study: Study, count: int | None) -> Bools:
    """Texts × groups, the worthiest first: all that are worthy, or else the best `count`."""
    texts, n = study.homes.shape
    if texts < 2 * LEAST_TEXTS:
        raise BoxwoodError(
            f"{texts} distinct texts are too few to find a topic in. Give {2 * LEAST_TEXTS} or more."
        )
    worthy = WORTHY[study.model.engine]
    contest, claims = Contest(study.centred, study.mentions), _claims(study)
    clusters, nearby = _clustered(study, min(n + max(n, 2 * (count or 2)), texts // LEAST_TEXTS))
    takers, held = _matched(claims.T @ clusters)
    candidates = np.delete(clusters, takers[held > CLAIMED], axis=1)
    # Leaves are measured against each other, before any candidate has cut into them.
    usual = _Standing.of(contest, contest.scores(study.homes), nearby) if n > 1 else None
    shares = np.column_stack([study.homes, 9 * candidates])
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
    while shares.shape[1] > n:
        shares = contest.shares(contest.scores(shares))
        # A candidate that has pushed a leaf off its own subject changes places with it.
        leaves = _matched(claims.T @ shares + CLAIMED * np.eye(n, shares.shape[1]))[0]
        scores = contest.scores(np.column_stack([shares[:, leaves], np.delete(shares, leaves, axis=1)]))
        standing = _Standing.of(contest, scores, nearby)
        worth = standing.worth(usual, study.poor)[n:]
        order = np.argsort(worth, kind="stable")
        weak = max(len(worth) - count, (worth < 0).sum()) if count else (worth < worthy).sum()
        if not weak:
            return np.equal.outer(standing.labels, n + order[::-1])
        hopeless = np.clip((worth < worthy / 2).sum(), 1, min(weak, 1 + len(worth) // 3))
        leaving = standing.unrelated(n + order[:hopeless])
        if len(leaving) == len(worth):
            break
        shares = contest.shares(np.delete(scores, leaving, axis=1))
    return np.zeros((texts, 0), bool)


def _clustered(study: Study, count: int) -> tuple[Floats, csr_array]:
    """Texts × clusters, and a graph of neighbours that is dense enough to hold each cluster together."""
    centred = unit(study.centred)
    labels = cluster(centred, count, study.rng).labels
    nearest = neighbours(centred, min(NEIGHBOURS, len(labels) // count), study.rng)
    return one_hot(labels, labels.max() + 1).toarray(), graph(nearest)


def _claims(study: Study) -> Floats:
    """Texts × leaves: where each leaf's meaning lies, adding up to 1.

    Its name counts for more than the texts filed there, since it may have filled with another subject.
    """
    users = study.mentions * (0.3 + 0.7 * study.homes)
    claims: Floats = users / (users.sum(axis=0) + 3) + 0.3 * study.homes / study.homes.sum(axis=0)
    return claims / claims.sum(axis=0)


def _matched(held: Floats) -> tuple[Ints, Floats]:
    """A different group for each leaf, and how much of its claim that holds, given leaves × groups."""
    leaves, takers = linear_sum_assignment(held, maximize=True)
    return takers, held[leaves, takers]


@dataclass(frozen=True)
class _Standing:
    """The contestant that wins each text, and how each contestant stands. The leaves come first."""

    labels: Ints
    """One past the last contestant for a text that none wins."""
    sizes: Ints
    margins: Floats
    """The mean lead of its texts over their next best."""
    links: Floats
    """Contestants × contestants: how often their texts are neighbours."""
    mentions: Floats
    """Contestants × leaves: its texts that use the leaf's name."""

    @classmethod
    def of(cls, contest: Contest, scores: Floats, nearby: csr_array) -> "_Standing":
        count = scores.shape[1]
        labels = np.where(scores.max(axis=1) > NOBODY, contest.shares(scores).argmax(axis=1), count)
        members, own = one_hot(labels, count + 1)[:, :count], labels[:, None] == np.arange(count)
        sizes, leads = own.sum(axis=0), (scores * own).sum(axis=1) - np.where(own, NOBODY, scores).max(axis=1)
        links = (members.T @ (nearby @ members)).toarray() * (1 - np.eye(count))
        links *= len(labels) / nearby.sum() / np.sqrt(np.outer(sizes + 1, sizes + 1))
        margins = (members.T @ leads).clip(0) / sizes.clip(1)
        return cls(labels, sizes, margins, links, members.T @ contest.mentions)

    def worth(self, usual: "_Standing | None", poor: Bools) -> Floats:
        """1 for a group that is like the usual leaf, or that stands apart and fits nowhere. -1 if too small."""
        homeless = np.bincount(self.labels, poor, len(self.sizes) + 1)[:-1] > HOMELESS * self.sizes
        worth = (homeless & (self.links.sum(axis=1) < APART)).astype(float)
        if usual:
            # Being larger than the leaves is no merit, or a large topic would be cut into its parts.
            size = np.minimum(self.sizes / _median(usual.sizes), 1)
            nearest = self.links[:, : len(usual.sizes)].argmax(axis=1)
            clarity = np.minimum(self.margins / _median(usual.margins), 1)
            distinctness = self._distinctness / _median(usual._distinctness)
            worth = np.maximum(
                worth, size**2 * size[nearest] * clarity * distinctness * self._foreignness(nearest)
            )
        return np.where(self.sizes < LEAST_TEXTS, -1, worth)

    def unrelated(self, weakest: Ints) -> list[int]:
        """Those of these that may leave together. The parts of one subject weaken each other, so one must stay."""
        leaving: list[int] = []
        for contestant in weakest.tolist():
            if contestant not in self.links[leaving].argmax(axis=1):
                leaving.append(contestant)
        return leaving

    @property
    def _distinctness(self) -> Floats:
        return self.margins / (self.links.max(axis=1) + 0.005)

    def _foreignness(self, nearest: Ints) -> Floats:
        """A part of a leaf uses the leaf's name, and a subject that was crowded into it does not. 1 if unknown."""
        expected = self.sizes * self.mentions[nearest, nearest] / (self.sizes[nearest] + 1)
        found = self.mentions[np.arange(len(nearest)), nearest]
        return 5 / (3 + 6 * np.minimum((found + 1) / (expected + 3), 1))


def _median(values: Floats | Ints) -> float:
    return float(np.median(values)) + 1e-9
