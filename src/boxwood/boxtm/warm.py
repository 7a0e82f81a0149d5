"""The default recipe: boxes that start from a clustering of the documents, and train by generalised EM.

A topic's box covers a share `Ra(topic | word)` of a word's, which is read as the probability of the topic
given the word. Bayes' rule then gives Φ, so the boxes need not spend themselves on how common each word is.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from boxwood.arrays import Floats
from boxwood.boxtm.adam import Adam
from boxwood.boxtm.backend import Array, backend_for, backend_of
from boxwood.boxtm.boxes import log_containment, within_bounds
from boxwood.boxtm.constraints import topic_constraint
from boxwood.boxtm.grouping import group_levels
from boxwood.boxtm.hierarchy import Hierarchy, Trained, spans
from boxwood.boxtm.layers import cross_entropy, log_softmax
from boxwood.boxtm.levels import soft_union, widened
from boxwood.boxtm.mixture import Mixture
from boxwood.boxtm.settings import Settings
from boxwood.model import Space
from boxwood.progress import track

STEPS, ROUNDS = 15, 3
TOPIC_SIDE, WORD_SIDE, TOPIC_SPREAD = 0.3, 0.1, 0.035
CURVATURE = 30.0
"""How fast a word's log containment in a topic changes with the product of their offsets from the middle."""
NESTING = 0.4
"""The weight of the topic constraint, for all the leaves together."""
GROWTH = 0.1
"""A soft union is no larger than its members, and a few steps would not make it so. Its sides get this much more."""
ANCESTRY = 0.5
"""How much a leaf's ancestors count, beside the leaf itself, when a document is filed."""


@dataclass(frozen=True)
class _State:
    topics: Floats
    words: Floats
    hierarchy: Hierarchy
    losses: tuple[float, ...] = ()


def train_from_clusters(
    mixture: Mixture, space: Space, settings: Settings, rng: np.random.Generator
) -> Trained:
    steps, leaves = STEPS if settings.steps is None else settings.steps, len(mixture.shares)
    # With a few dimensions less than leaves, twin leaves fuse. Chosen sizes leave no room for that.
    dimensions = settings.dimensions or int(np.clip((1 if settings.levels else 0.9) * leaves, 16, 128))
    state = _State(*_placed(mixture, dimensions, rng), Hierarchy(leaves))
    for round in track(range(ROUNDS), "Training boxes", ROUNDS):
        state = _fitted(state, mixture, (steps + ROUNDS - 1 - round) // ROUNDS, settings)
        lifts = _lifts(state, mixture)
        if round == 0:
            state = _with_parents(state, mixture, lifts[0], settings)
        elif round < ROUNDS - 1:
            mixture = mixture.reassigned(_filing(lifts, state.hierarchy))
    scorer = mixture.scorer(_filing(lifts, state.hierarchy), space)
    described = relevance(np.concatenate(lifts), mixture.background)
    return Trained(state.topics, state.words, state.hierarchy.parents, described, scorer, state.losses)


def relevance(lift: Floats, background: Floats) -> Floats:
    """High for a term that is both common in a topic and telling: the log of its part in their divergence."""
    return np.log(background * np.maximum(np.expm1(lift), 1e-4) * np.maximum(lift, 1e-4) ** 0.5)


def _placed(mixture: Mixture, dimensions: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Boxes near the middle of the cube, where containment is like a dot product, so an SVD can place them."""
    lift, weights = mixture.lift - mixture.lift.mean(axis=0), np.sqrt(mixture.background)
    squares, axes = np.linalg.eigh((lift * weights) @ lift.T / weights.sum())
    scales, axes = np.maximum(squares[::-1][:dimensions], 1e-6) ** 0.25, axes[:, ::-1][:, :dimensions]
    # A random rotation spreads the strong directions over all the sides.
    rotation = np.linalg.qr(rng.standard_normal((dimensions, len(scales)), dtype=np.float32))[0]
    topics, words = rotation @ (axes * scales).T, rotation @ (axes / scales).T @ lift
    stretch = TOPIC_SPREAD / np.sqrt(np.mean(topics**2))

    def around(offsets: Floats, side: float) -> Floats:
        return within_bounds(np.stack([0.5 + offsets - side / 2, 0.5 + offsets + side / 2]))

    return around(topics * stretch, TOPIC_SIDE), around(words / stretch / CURVATURE, WORD_SIDE)


def _with_parents(state: _State, mixture: Mixture, lift: Floats, settings: Settings) -> _State:
    """Group the leaves by what their boxes say, and start each parent from the soft union of its children."""
    hierarchy = group_levels(mixture.likeness(lift), settings)
    levels = [state.topics]
    for link, below in zip(hierarchy.links, hierarchy.means(lift, mixture.shares), strict=False):
        wide = widened(levels[-1], state.words, relevance(below, mixture.background))
        union = soft_union(wide, link.argmax(axis=1))
        levels.append(within_bounds(union + GROWTH * (union - union.mean(axis=0))))
    return replace(state, topics=np.concatenate(levels, axis=2), hierarchy=hierarchy)


def _lifts(state: _State, mixture: Mixture) -> list[Floats]:
    """Each level's lift, as the boxes give it."""
    scores, lifts = log_containment(state.topics, state.words)[0], []
    for place, shares in zip(state.hierarchy.spans, state.hierarchy.sums(mixture.shares), strict=True):
        given_word = log_softmax(scores[place] + np.log(shares)[:, None], axis=0).clip(-60)
        lifts.append(given_word - np.log(np.exp(given_word) @ mixture.background)[:, None])
    return lifts


def _filing(lifts: list[Floats], hierarchy: Hierarchy) -> Floats:
    """Every level reconstructs a document, so a leaf's score takes in those of its ancestors."""
    above = [ancestry @ lift for ancestry, lift in zip(hierarchy.ancestry[1:], lifts[1:], strict=True)]
    return lifts[0] + ANCESTRY * np.mean(above, axis=0) if above else lifts[0]


def _fitted(state: _State, mixture: Mixture, steps: int, settings: Settings) -> _State:
    """The M-step: move the boxes towards each level's share of each word."""
    backend, hierarchy = backend_for(settings.device), state.hierarchy
    weights, targets, priors = np.sqrt(mixture.background), [], []
    for ratio, shares in zip(mixture.ratios(hierarchy), hierarchy.sums(mixture.shares), strict=True):
        joint = ratio * shares[:, None]
        targets.append(backend.array(joint * (weights / weights.sum() / joint.sum(axis=0))))
        priors.append(backend.array(np.log(shares)[:, None]))
    links = [backend.array(link) for link in hierarchy.links]
    boxes = {"topics": backend.array(state.topics.copy()), "words": backend.array(state.words.copy())}
    optimiser, losses = Adam(settings.learning_rate, momentum=0.7), []
    for step in range(steps):
        loss, gradients = mixture_loss(boxes, targets, priors, links, NESTING / hierarchy.leaves)
        optimiser.rate = settings.learning_rate * min(1, 1.5 * (1 - step / steps))
        optimiser.step(boxes, gradients)
        boxes = {name: within_bounds(array) for name, array in boxes.items()}
        losses.append(float(loss))
    return _State(
        backend.host(boxes["topics"]), backend.host(boxes["words"]), hierarchy, (*state.losses, *losses)
    )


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
