"""Finding the groups of texts that deserve a topic as much as the leaves do.

The leaves and the clusters that no leaf claims are the components of a Gaussian mixture. It is fitted by EM, with
backward elimination: the weakest clusters drop out until each that is left has the `LEAST_WORTH`.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints
from boxwood.errors import BoxwoodError
from boxwood.learning.categories import CATCH_ALL, Categories
from boxwood.model import UNFILED
from boxwood.model.model import BARRED
from boxwood.numeric.clustering import cluster
from boxwood.numeric.sparse import one_hot
from boxwood.revision.sample import FiledSample

FEWEST_TEXTS = 10
CLUSTERS_PER_LEAF, PASSES = 1.5, 2
"""A subject that starts in pieces may lose them one by one, so a second clustering adds to what the first gave."""
ROUNDS = 2
"""Of EM before each elimination, in which a cluster grows into its subject."""
SURVIVORS, LEAST_WORTH = (1, 10), (0.46, 0.6)
"""A cluster that is like the usual leaf is worth 1. The more are left, the more each needs, as some pass by luck."""
APART = 0.05
"""A cluster stands apart if less than this share of its links leave it."""
CLAIMED = 0.5
"""A cluster that holds this much of a leaf's claim is that leaf."""
TIE = 0.8
"""The share of a leaf that is fitted to the texts that mention it, so that it does not drift."""


def missing_groups(filed: FiledSample, count: int | None) -> Bools:
    """Texts × groups, the worthiest first: all that are worth a topic, or else the best `count`."""
    if (texts := len(filed.features)) < 2 * FEWEST_TEXTS:
        raise BoxwoodError(
            f"{texts} distinct texts are too few to find a topic in. Give {2 * FEWEST_TEXTS} or more."
        )
    leaves, found = _Leaves.of(filed), np.zeros((texts, 0), bool)
    for _ in range(PASSES):
        wanted = min(
            round(CLUSTERS_PER_LEAF * (leaves.claims.shape[1] + (count or 2))), texts // FEWEST_TEXTS
        )
        clustering = cluster(filed.mixture.inputs.vectors, wanted, filed.rng)
        found = _survivors(filed, leaves, _start(leaves, clustering.labels, found), clustering.links, count)
    return found


def _start(leaves: _Leaves, clusters: Ints, found: Bools) -> Ints:
    """Each text's component: its leaf, or after those a group that was `found`, or a cluster that no leaf claims."""
    held = leaves.held_by(clusters, clusters.max() + 1)
    pairs = linear_sum_assignment(held, maximize=True)
    unclaimed = np.setdiff1d(clusters, pairs[1][held[pairs] > CLAIMED])
    groups = np.hstack([found, np.equal.outer(clusters, unclaimed)])
    labels, inside = leaves.homes.copy(), groups.any(axis=1)
    if inside.any():
        labels[inside] = len(held) + np.unique(groups[inside].argmax(axis=1), return_inverse=True)[1]
    return labels


def _survivors(
    filed: FiledSample, leaves: _Leaves, labels: Ints, nearby: csr_array, count: int | None
) -> Bools:
    """Backward elimination of the components after the leaves."""
    n, components = leaves.claims.shape[1], labels.max() + 1
    while components > n:
        for _ in range(ROUNDS):
            scores = _scores(filed, leaves, labels, components)
            labels = scores.argmax(axis=1)
        members = one_hot(labels, components)
        links = (members.T @ nearby @ members).toarray()
        links = links / links.sum(axis=1, keepdims=True).clip(1) * (1 - np.eye(components))
        worth = _worth(scores, links, n, filed.poor, leaves.labelled)
        least = np.interp(len(worth), SURVIVORS, LEAST_WORTH)
        weak = max(len(worth) - count, int((worth < 0).sum())) if count else int((worth < least).sum())
        order = n + np.argsort(worth, kind="stable")
        if not weak:
            return np.equal.outer(labels, order[::-1])
        # The parts of one subject weaken each other, so of two neighbours only one goes at a time.
        leaving: list[int] = []
        for weakest in order[: np.clip((worth < least / 2).sum(), 1, min(weak, 1 + len(worth) // 3))]:
            leaving += [weakest] * (weakest not in links[leaving].argmax(axis=1))
        if (components := components - len(leaving)) > n:
            labels = np.delete(scores, leaving, axis=1).argmax(axis=1)
    return np.zeros((len(labels), 0), bool)


@dataclass(frozen=True)
class _Leaves:
    """The outputs that stand for a subject of these texts. A parent or an "other" only holds leftovers."""

    homes: Ints
    """Each text's leaf, or -1 if it has none that it fits."""
    labelled: Bools
    """The texts that a label puts in their leaves."""
    mentions: Floats
    """Texts × leaves, from 0 to 1: how much of the user's name or seed a text holds. A label counts as 1."""
    claims: Floats
    """Texts × leaves, adding up to 1: where a leaf belongs, although it may have filled with another subject."""

    @classmethod
    def of(cls, filed: FiledSample) -> _Leaves:
        model, scorer, features = filed.model, filed.model.scorer, filed.features
        labelled = np.isin(np.arange(len(features)), list(model.given(features)))
        homes = one_hot(np.where(filed.poor & ~labelled, -1, filed.outputs), len(scorer.targets))
        subjects = [UNFILED, *(t.id for t in model.taxonomy.leaves if not CATCH_ALL.match(t.name))]
        outputs = np.flatnonzero(np.isin(scorer.targets, subjects) & (homes.sum(axis=0) >= 3))
        homes, ids = homes[:, outputs].toarray(), scorer.targets[outputs]

        categories = Categories.read(model.taxonomy, model.tokenizer, scorer.idf)
        is_named = np.isin(ids, [topic.id for topic in model.taxonomy if topic.named_by_user])
        words = (features.counts.sign() @ categories.words[categories.positions(ids)].T).toarray()
        # A high power, or the many texts that say "information" would outweigh those with "information theory".
        mentions = np.maximum(words.clip(max=1) ** 6 * is_named, homes * labelled[:, None])
        claims = mentions / (mentions.sum(axis=0) + 3)
        if scorer.names is not None:
            nearness = (filed.mixture.inputs.vectors - filed.mixture.mean)[:, : len(scorer.names) - 1]
            nearness = nearness @ scorer.names[:-1, outputs]
            nearest = np.exp(10 * (nearness / nearness.max(axis=0).clip(1e-9) - 1))
            claims += nearest / nearest.sum(axis=0) * nearness.any(axis=0)
        claims += homes / homes.sum(axis=0) * (1 - claims.sum(axis=0)).clip(0)
        places = np.where(homes.any(axis=1), homes @ np.arange(len(ids)), -1).astype(int)
        return cls(places, labelled & (places >= 0), mentions, claims / claims.sum(axis=0))

    def held_by(self, labels: Ints, count: int) -> Floats:
        """Leaves × groups: how much of each leaf's claim the group holds."""
        return (one_hot(labels, count).T @ self.claims).T


def _scores(filed: FiledSample, leaves: _Leaves, labels: Ints, count: int) -> Floats:
    """A round of EM: texts × components, the leaves first."""
    members, n, inputs = one_hot(labels, count), leaves.claims.shape[1], filed.mixture.inputs
    sizes = members.sum(axis=0)
    mentioning = csr_array(members[:, :n] * leaves.mentions, dtype=np.float32)
    mentioning.resize(members.shape)
    ties = TIE / (mentioning.sum(axis=0) + 3)
    shares = members * (1 - ties * mentioning.sum(axis=0)) + mentioning * (ties * sizes)
    coefficients = filed.mixture.fitted(members, csr_array(shares, dtype=np.float32), with_terms=False)
    scores = inputs.vectors @ coefficients[inputs.terms.shape[1] : -1] + coefficients[-1]
    scores[:, sizes == 0] = -BARRED
    # A cluster that has pushed a leaf off its own subject changes places with it, the sooner if it has emptied it.
    is_alive = sizes[:n, None] > np.median(sizes) / 5
    held = np.maximum(leaves.held_by(scores.argmax(axis=1), count), CLAIMED * np.eye(n, count) * is_alive)
    own = linear_sum_assignment(held, maximize=True)[1]
    return scores[:, np.append(own, np.delete(np.arange(count), own))]


def _worth(scores: Floats, links: Floats, n: int, poor: Bools, labelled: Bools) -> Floats:
    """What each component after the `n` leaves is worth, or -1 if it cannot be a topic.

    That is `size² · size of its nearest leaf · lead / √link`, each against the usual leaf's, where `lead` is
    its texts' mean lead over their next best and `link` the share of their neighbours in one other component.
    A group of any size is worth 1 if it stands apart and fits no leaf.
    """
    labels, count = scores.argmax(axis=1), scores.shape[1]
    sizes = np.bincount(labels, minlength=count)
    worth = 1.0 * ((np.bincount(labels, poor, count) > 0.75 * sizes) & (links.sum(axis=1) < APART))
    if np.count_nonzero(sizes[:n]) > 1:

        def relative(values: Floats | Ints) -> Floats:
            usual = np.quantile(values[:n], 0.5, weights=np.sqrt(sizes[:n]), method="inverted_cdf")
            return values / (usual + 1e-9)

        second, first = np.partition(scores, -2, axis=1)[:, -2:].T
        lead = relative(np.bincount(labels, first - second, count) / sizes.clip(1))
        # Being larger than the leaves is no merit, or a large topic would be cut into its parts.
        size, link = relative(sizes).clip(max=1), relative(links.max(axis=1) + 0.01)
        # The more clusters there are, the smaller the leaves that they are measured against.
        crowding = ((n + 1) / count) ** 2
        worth = np.maximum(
            worth, crowding * size**2 * size[links[:, :n].argmax(axis=1)] * lead / np.sqrt(link)
        )
    is_taken = np.bincount(labels, labelled, count) > np.maximum(1, labelled.mean() * sizes / 2)
    return np.where((sizes < FEWEST_TEXTS) | is_taken, -1, worth)[n:]
