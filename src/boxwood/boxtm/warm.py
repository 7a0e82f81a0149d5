"""The default recipe: boxes that start from a clustering of the documents, and train by generalised EM.

A topic's box covers a share `Ra(topic | word)` of a word's, which is read as the probability of the topic given
the word. Bayes' rule then gives Φ, so the boxes need not spend themselves on how common each word is.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from boxwood.arrays import Floats, Ints, top
from boxwood.boxtm.adam import Adam
from boxwood.boxtm.backend import Array, backend_for, backend_of
from boxwood.boxtm.boxes import log_containment, within_bounds
from boxwood.boxtm.constraints import topic_constraint
from boxwood.boxtm.grouping import merged, refined
from boxwood.boxtm.layers import cross_entropy, log_softmax
from boxwood.boxtm.levels import clusters_of, soft_union, widened
from boxwood.boxtm.mixture import Mixture, log_lift
from boxwood.boxtm.objective import spans
from boxwood.boxtm.settings import Settings
from boxwood.boxtm.trained import Trained
from boxwood.progress import track

STEPS = 32
ROUNDS = 4
TOPIC_SIDE, WORD_SIDE, SPREAD, CURVATURE = 0.3, 0.1, 0.018, 30.0
GROUPING_TERMS = 2000
DIMS = 0.6
NEST = 0.005
AP = 0
UP = 0.0


def train_from_clusters(
    mixture: Mixture, idf: Floats, settings: Settings, rng: np.random.Generator
) -> Trained:
    steps, leaves = STEPS if settings.steps is None else settings.steps, len(mixture.shares)
    background, counts = mixture.background, mixture.term_counts()
    dimensions = settings.dimensions or int(np.clip(DIMS * leaves, 16, 100))
    topics, words = _placed(log_lift(counts, background), background, dimensions, rng)
    links: list[Floats] = []
    losses: list[float] = []
    for round in track(range(ROUNDS), "Training boxes", ROUNDS):
        if round:
            lift = _decoded(topics, words, mixture.shares, background, links)[0]
            mixture = mixture.reassigned(lift)
            counts = mixture.term_counts()
        if round == 1:
            clusters = group_levels(lift, mixture.shares, background, settings, topics, words)
            links = [np.eye(parents.max() + 1, dtype=np.float32)[parents] for parents in clusters]
            topics = _with_parents(topics, words, lift, background, links)
        own = (steps + ROUNDS - 1 - round) // ROUNDS
        topics, words = _fitted(
            topics, words, log_lift(counts, background), mixture, links, own, settings, losses
        )
    lifts = _decoded(topics, words, mixture.shares, background, links)
    starts = [place.stop for place in spans([len(lift) for lift in lifts])]
    parents = [start + link.argmax(axis=1) for start, link in zip(starts, links, strict=False)]
    parents.append(np.full(len(lifts[-1]), -1))
    total, path = lifts[0], np.eye(leaves, dtype=np.float32)
    for link, above in zip(links, lifts[1:]):
        path = path @ link
        total = total + UP * path @ above
    scorer = mixture.scorer(total, idf)
    return Trained(
        topics, words, np.concatenate(parents), relevance(np.concatenate(lifts), background), scorer, losses
    )


def relevance(lift: Floats, background: Floats) -> Floats:
    """The log of a term's part in a topic's divergence from the corpus: it is both common there and telling."""
    return np.log(background * np.maximum(np.expm1(lift), 1e-4) * np.maximum(lift, 1e-4))


def group_levels(lift, shares, background, settings, topics=None, words=None) -> list[Ints]:
    """For each level but the top, its topics' parents."""
    counts = (shares[:, None] * background * np.exp(lift))[:, top(background, GROUPING_TERMS)].astype(
        np.float64
    )
    levels = []
    for size in settings.sizes_above(len(counts)):
        if size >= len(counts):
            continue
        if AP:
            topics = widened(topics, words, relevance(lift, background))
            start = clusters_of(topics, size)
        else:
            start = merged(counts, size)
        levels.append(refined(counts, start, 2 if settings.levels else 1))
        if AP:
            topics = soft_union(topics, levels[-1])
            lift = np.eye(size)[levels[-1]].T @ lift
        counts = np.eye(size)[levels[-1]].T @ counts
    return levels


def _placed(
    lift: Floats, background: Floats, dimensions: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Boxes around the middle of the cube, where their overlap is near a dot product of their offsets."""
    lift, weights = lift - lift.mean(axis=0), np.sqrt(background)
    squares, axes = np.linalg.eigh((lift * weights) @ lift.T / weights.sum())
    scales, axes = np.maximum(squares[::-1][:dimensions], 1e-6) ** 0.25, axes[:, ::-1][:, :dimensions]
    # A random rotation spreads the strong directions over all the sides.
    rotation = np.linalg.qr(rng.standard_normal((dimensions, dimensions)))[0][:, : len(scales)].astype(
        np.float32
    )
    topics, words = rotation @ (axes * scales).T, rotation @ (axes / scales).T @ lift
    stretch = SPREAD / topics.std()

    def around(offsets: Floats, side: float) -> Floats:
        return within_bounds(
            np.stack([0.5 + offsets - side / 2, 0.5 + offsets + side / 2]).astype(np.float32)
        )

    return around(topics * stretch, TOPIC_SIDE), around(words / stretch / CURVATURE, WORD_SIDE)


def _with_parents(
    leaves: Floats, words: Floats, lift: Floats, background: Floats, links: list[Floats]
) -> Floats:
    levels = [leaves]
    for link in links:
        levels.append(
            soft_union(widened(levels[-1], words, relevance(lift, background)), link.argmax(axis=1))
        )
        lift = link.T @ lift / link.sum(axis=0)[:, None]
    return np.concatenate(levels, axis=2)


def _summed_upwards(rows: Floats, links: list[Floats]) -> list[Floats]:
    levels = [rows]
    for link in links:
        levels.append(link.T @ levels[-1])
    return levels


def _decoded(
    topics: Floats, words: Floats, shares: Floats, background: Floats, links: list[Floats]
) -> list[Floats]:
    """Each level's log lift, as the boxes give it."""
    priors, (scores, _) = _summed_upwards(shares, links), log_containment(topics, words)
    return [
        log_lift(
            np.exp(log_softmax(scores[place] + np.log(prior)[:, None], axis=0).clip(-60)) * background,
            background,
        )
        for place, prior in zip(spans([len(prior) for prior in priors]), priors, strict=True)
    ]


def _fitted(topics, words, lift, mixture, links, steps, settings, losses) -> tuple[Floats, Floats]:
    """The M-step."""
    backend, shares = backend_for(settings.device), mixture.shares
    joint, weights = np.exp(lift) * shares[:, None], np.sqrt(mixture.background)
    targets = [
        backend.array(t)
        for t in _summed_upwards(joint * (weights / weights.sum() / joint.sum(axis=0)), links)
    ]
    priors = [backend.array(np.log(prior)[:, None]) for prior in _summed_upwards(shares, links)]
    links = [backend.array(link) for link in links]
    boxes = {"topics": backend.array(topics), "words": backend.array(words)}
    optimiser = Adam(settings.learning_rate, momentum=0.7)
    for step in range(steps):
        loss, gradients = mixture_loss(boxes, targets, priors, links, NEST / len(shares))
        optimiser.rate = settings.learning_rate * min(1, 1.5 * (1 - step / steps))
        optimiser.step(boxes, gradients)
        boxes = {name: within_bounds(array) for name, array in boxes.items()}
        losses.append(float(loss))
    return backend.host(boxes["topics"]), backend.host(boxes["words"])


def mixture_loss(
    boxes: Mapping[str, Array],
    targets: list[Array],
    priors: list[Array],
    links: list[Array],
    topic_weight: float,
) -> tuple[Array, dict[str, Array]]:
    """The cross-entropy of each level's topics given each word, and the topic constraint."""
    topics, places = boxes["topics"], spans([target.shape[0] for target in targets])
    scores, backward = log_containment(topics, boxes["words"])
    parts = [
        cross_entropy(t, scores[place] + p, axis=0)
        for t, p, place in zip(targets, priors, places, strict=True)
    ]
    loss = sum(part for part, _ in parts)
    to_topics, to_words = backward(backend_of(topics).xp.concat([gradient for _, gradient in parts]))
    for link, (below, above) in zip(links, pairwise(places), strict=True):
        nesting, to_children, to_parents = topic_constraint(topics[..., below], topics[..., above], link)
        loss = loss + topic_weight * nesting
        to_topics[..., below] += topic_weight * to_children
        to_topics[..., above] += topic_weight * to_parents
    return loss, {"topics": to_topics, "words": to_words}
