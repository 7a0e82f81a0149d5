"""The default recipe: the levels above the leaves, and boxes that are fitted to every topic's terms.

A topic's box covers a share `Ra(topic | word)` of a word's, which is read as the probability of the topic
given the word. Bayes' rule then gives Φ, so the boxes need not spend themselves on how common each word is.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from boxwood.arrays import Floats
from boxwood.boxtm.adam import Adam
from boxwood.boxtm.backend import Array, backend_for, backend_of
from boxwood.boxtm.boxes import log_containment, within_bounds
from boxwood.boxtm.constraints import topic_constraint
from boxwood.boxtm.grouping import Profiles, group_levels
from boxwood.boxtm.hierarchy import Hierarchy, Trained, spans
from boxwood.boxtm.layers import cross_entropy
from boxwood.boxtm.levels import soft_union, widened
from boxwood.boxtm.settings import Settings
from boxwood.model import Scorer
from boxwood.progress import track

STEPS, HASTE = 3, 2.4
"""The boxes start near their places, so they take few steps, at so many times the learning rate."""
TOPIC_SIDE, WORD_SIDE, TOPIC_SPREAD = 0.3, 0.1, 0.035
CURVATURE = 30.0
"""How fast a word's log containment in a topic changes with the product of their offsets from the middle."""
NESTING = 0.4
"""The weight of the topic constraint, for all the leaves together."""
GROWTH = 0.1
"""A soft union is no larger than its members, and a few steps would not make it so. Its sides get this much more."""
SMOOTHING = 0.5
"""The share of a leaf's Φ that is the corpus's at large, so that chance counts little."""


def train_from_leaves(
    profiles: Profiles, scorer: Scorer, settings: Settings, rng: np.random.Generator
) -> Trained:
    """Group the leaves into levels, place the boxes, and fit those of every level together."""
    shares, hierarchy = profiles.shares, group_levels(profiles, settings)
    background = profiles.terms.sum(axis=0) / profiles.terms.sum()
    phi = SMOOTHING * background + (1 - SMOOTHING) * profiles.terms / profiles.terms.sum(
        axis=1, keepdims=True
    )
    dimensions = settings.dimensions or int(np.clip(len(shares), 16, 64))
    leaves, words = _placed(np.log(phi / background), background, dimensions, rng)
    boxes = {"topics": _with_parents(leaves, words, hierarchy, phi - background), "words": words}
    boxes, losses = _fitted(boxes, hierarchy, phi * shares[:, None], settings)
    return Trained(boxes["topics"], boxes["words"], hierarchy.parents, scorer, losses)


def _placed(
    lift: Floats, background: Floats, dimensions: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Boxes near the middle of the cube, where containment is like a dot product, so an SVD can place them."""
    lift, weights = lift - lift.mean(axis=0), np.sqrt(background)
    squares, axes = np.linalg.eigh((lift * weights) @ lift.T / weights.sum())
    scales, axes = np.maximum(squares[::-1][:dimensions], 1e-6) ** 0.25, axes[:, ::-1][:, :dimensions]
    # A random rotation spreads the strong directions over all the sides.
    rotation = np.linalg.qr(rng.standard_normal((dimensions, len(scales)), dtype=np.float32))[0]
    topics, words = rotation @ (axes * scales).T, rotation @ (axes / scales).T @ lift
    stretch = TOPIC_SPREAD / np.sqrt(np.mean(topics**2))

    def around(offsets: Floats, side: float) -> Floats:
        return within_bounds(np.stack([0.5 + offsets - side / 2, 0.5 + offsets + side / 2]))

    return around(topics * stretch, TOPIC_SIDE), around(words / stretch / CURVATURE, WORD_SIDE)


def _with_parents(leaves: Floats, words: Floats, hierarchy: Hierarchy, relevance: Floats) -> Floats:
    """Every level's boxes. A parent is the soft union (12) of its children, widened by their top words (10)."""
    levels = [leaves]
    for link, below in zip(hierarchy.links, hierarchy.sums(relevance), strict=False):
        union = soft_union(widened(levels[-1], words, below), link.argmax(axis=1))
        levels.append(within_bounds(union + GROWTH * (union - union.mean(axis=0))))
    return np.concatenate(levels, axis=2)


def _fitted(
    start: dict[str, Floats], hierarchy: Hierarchy, joint: Floats, settings: Settings
) -> tuple[dict[str, Floats], tuple[float, ...]]:
    """The boxes, moved towards each level's share of each word given `p(leaf, word)`, and each step's loss."""
    backend, background = backend_for(settings.device), joint.sum(axis=0)
    steps = STEPS if settings.steps is None else settings.steps
    weights = np.sqrt(background) / np.sqrt(background).sum() / background
    targets = [backend.array(level * weights) for level in hierarchy.sums(joint)]
    priors = [backend.array(np.log(level)) for level in hierarchy.sums(joint.sum(axis=1, keepdims=True))]
    links = [backend.array(link) for link in hierarchy.links]
    boxes = {name: backend.array(array) for name, array in start.items()}
    optimiser, losses = Adam(settings.learning_rate, momentum=0.7), []
    for step in track(range(steps), "Training boxes", steps):
        loss, gradients = mixture_loss(boxes, targets, priors, links, NESTING / hierarchy.leaves)
        optimiser.rate = HASTE * settings.learning_rate * min(1, 1.5 * (1 - step / steps))
        optimiser.step(boxes, gradients)
        boxes = {name: within_bounds(array) for name, array in boxes.items()}
        losses.append(float(loss))
    return {name: backend.host(array) for name, array in boxes.items()}, tuple(losses)


def mixture_loss(
    boxes: Mapping[str, Array], targets: list[Array], priors: list[Array], links: list[Array], nesting: float
) -> tuple[Array, dict[str, Array]]:
    """The cross-entropy of each level's topics given each word, and the topic constraint."""
    topics, places = boxes["topics"], spans([target.shape[0] for target in targets])
    scores, backward = log_containment(topics, boxes["words"])
    levels = zip(targets, places, priors, strict=True)
    parts = [cross_entropy(target, scores[place] + prior, axis=0) for target, place, prior in levels]
    loss = sum(part for part, _ in parts)
    to_topics, to_words = backward(backend_of(topics).xp.concat([gradient for _, gradient in parts]))
    for link, (below, above) in zip(links, pairwise(places), strict=True):
        value, to_children, to_parents = topic_constraint(topics[..., below], topics[..., above], link)
        loss = loss + nesting * value
        to_topics[..., below] += nesting * to_children
        to_topics[..., above] += nesting * to_parents
    return loss, {"topics": to_topics, "words": to_words}
