"""The paper's variational autoencoder (section 4.1), its loss (section 4.4), and the gradient of that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from boxwood.arrays import Floats
from boxwood.boxtm.backend import Array, Sparse, backend_of
from boxwood.boxtm.boxes import log_containment
from boxwood.boxtm.constraints import keyword_margin, side_penalty, topic_constraint, word_constraint
from boxwood.boxtm.hierarchy import spans
from boxwood.boxtm.layers import Backward, linear, softmax

SHARPNESS = 2.0
"""The authors' program doubles the scores of equation (7)."""
KEYWORD_WEIGHT, WORD_SIDE_WEIGHT, TOPIC_SIDE_WEIGHT = 0.05, 1.0, 0.5


@dataclass(frozen=True)
class Minibatch:
    documents: Sparse
    """TF-IDF: both what the encoder reads and what each level must reconstruct."""
    noise: Array
    words: Array
    givens: Array
    """Two sets of ids, whose pairs the word constraint sees."""
    conditional: Array
    """Words × givens: the probability of the one given the other."""


def new_encoder(terms: int, hidden: int, leaves: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Random weights for the variational encoder, which gives a document's proportions of the leaves."""
    shapes = {"hidden": (terms, hidden), "gaussian": (hidden, 2 * leaves), "leaves": (leaves, leaves)}
    weights = {name: rng.uniform(-1, 1, shape) / np.sqrt(shape[0]) for name, shape in shapes.items()}
    biases = {f"{name} bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: array.astype(np.float32) for name, array in (weights | biases).items()}


def _encode(
    weights: Mapping[str, Array], documents: Sparse, noise: Array
) -> tuple[Array, Array, Callable[[Array], dict[str, Array]]]:
    """Equations (4) to (6): `π1`, and the KL divergence of (17), summed over the documents.

    The backward function takes the gradient of `π1`, and adds that of the divergence.
    """
    backend, leaves = backend_of(noise), noise.shape[1]
    xp = backend.xp
    hidden = xp.tanh(backend.product(documents, weights["hidden"]) + weights["hidden bias"])
    gaussian, gaussian_backward = linear(hidden, weights["gaussian"], weights["gaussian bias"])
    mean, log_deviation = gaussian[:, :leaves], gaussian[:, leaves:]
    variance = xp.exp(2 * log_deviation)
    # The authors' program scales the noise by half the variance, where (5) has the deviation.
    scores, scores_backward = linear(mean + noise * variance / 2, weights["leaves"], weights["leaves bias"])
    proportions, proportions_backward = softmax(scores)
    divergence = xp.sum((mean * mean + variance - 1) / 2 - log_deviation)

    def backward(gradient: Array) -> dict[str, Array]:
        to: dict[str, Array] = {}
        to_latent, to["leaves"], to["leaves bias"] = scores_backward(proportions_backward(gradient))
        to_gaussian = xp.concat([to_latent + mean, (to_latent * noise + 1) * variance - 1], axis=1)
        to_hidden, to["gaussian"], to["gaussian bias"] = gaussian_backward(to_gaussian)
        to_hidden = to_hidden * (1 - hidden * hidden)
        to["hidden"] = backend.transposed_product(documents, to_hidden)
        to["hidden bias"] = xp.sum(to_hidden, axis=0)
        return to

    return proportions, divergence, backward


def _every_level(leaves: Array, thetas: list[Array]) -> tuple[list[Array], list[Backward]]:
    """Equation (7): each level's proportions from those below, and the backward function of each softmax."""
    proportions, backwards = [leaves], []
    for theta in thetas:
        above, backward = softmax(SHARPNESS * proportions[-1] @ theta)
        proportions.append(above)
        backwards.append(backward)
    return proportions, backwards


def _decode(
    documents: Sparse, proportions: list[Array], phis: list[Array]
) -> tuple[Array, list[Array], list[Array]]:
    """Equation (8): the log likelihood, and the gradients of its negative for each level's `π` and `Φ`.

    Each level reconstructs the documents by itself, and its sharpening passes no gradient.
    """
    backend, total, to_proportions, to_phis = backend_of(phis[0]), 0, [], []
    for pi, phi in zip(proportions, phis, strict=True):
        likelihood, slope = backend.likelihood(documents, pi, phi.T)
        total = total + likelihood
        to_proportions.append(-backend.product(slope, phi.T))
        to_phis.append(-backend.transposed_product(slope, pi).T)
    return total, to_proportions, to_phis


def paper_loss(
    parameters: Mapping[str, Array],
    sizes: list[int],
    batch: Minibatch,
    word_weight: float,
    topic_weight: float,
) -> tuple[Array, dict[str, Array]]:
    """Equations (17) to (19) for one batch: the negative ELBO of its mean document, plus the constraints.

    `parameters` holds the encoder's weights, and the boxes of the `words` and the `topics`. Those of the
    topics run from the leaves up, in levels of these `sizes`. The gradients come under the same names.
    """
    words, topics = parameters["words"], parameters["topics"]
    xp, levels = backend_of(words).xp, spans(sizes)
    # Equation (9). A topic's own volume is the same for every word, so it cancels in the softmax.
    scores, scores_backward = log_containment(topics, words)
    phi, phi_backward = softmax(scores)
    # Equation (3).
    thetas = [log_containment(topics[..., below], topics[..., above]) for below, above in pairwise(levels)]

    leaves, loss, encoder_backward = _encode(parameters, batch.documents, batch.noise)
    proportions, proportions_backward = _every_level(leaves, [theta for theta, _ in thetas])
    likelihood, to_proportions, to_phi = _decode(
        batch.documents, proportions, [phi[level] for level in levels]
    )
    loss = loss - likelihood

    # From the top level down, each passes its gradient to the one below, and adds the topic constraint.
    count = batch.noise.shape[0]
    margin, to_scores = keyword_margin(scores)
    to_topics, to_words = scores_backward(
        phi_backward(xp.concat(to_phi) / count) + KEYWORD_WEIGHT * to_scores
    )
    loss = loss / count + KEYWORD_WEIGHT * margin
    for k, (theta, theta_backward) in reversed(list(enumerate(thetas))):
        to_mixed = SHARPNESS * proportions_backward[k](to_proportions[k + 1])
        to_proportions[k] = to_proportions[k] + to_mixed @ theta.T
        to_children, to_parents = theta_backward(proportions[k].T @ to_mixed / count)
        links = xp.astype(theta == xp.max(theta, axis=1, keepdims=True), theta.dtype)  # (13)
        # The authors' program takes each level's mean, where (16) has the sum.
        nesting, pull_children, pull_parents = topic_constraint(
            topics[..., levels[k]], topics[..., levels[k + 1]], links / sizes[k]
        )
        loss = loss + topic_weight * nesting
        to_topics[..., levels[k]] += to_children + topic_weight * pull_children
        to_topics[..., levels[k + 1]] += to_parents + topic_weight * pull_parents

    scope, to_rows, to_givens = word_constraint(
        words[..., batch.words], words[..., batch.givens], batch.conditional
    )
    to_words[..., batch.words] += word_weight * to_rows
    to_words[..., batch.givens] += word_weight * to_givens
    word_sides, shrink_words = side_penalty(words)
    topic_sides, shrink_topics = side_penalty(topics)
    loss = loss + word_weight * scope + WORD_SIDE_WEIGHT * word_sides + TOPIC_SIDE_WEIGHT * topic_sides
    return loss, {
        "words": to_words + WORD_SIDE_WEIGHT * shrink_words,
        "topics": to_topics + TOPIC_SIDE_WEIGHT * shrink_topics,
        **{name: gradient / count for name, gradient in encoder_backward(to_proportions[0]).items()},
    }
