"""The paper's loss, equations (17) to (19), and its gradient."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from boxwood.boxtm.backend import Array, Sparse, backend_of
from boxwood.boxtm.boxes import log_containment
from boxwood.boxtm.constraints import keyword_margin, side_penalty, topic_constraint, word_constraint
from boxwood.boxtm.encoder import encode
from boxwood.boxtm.hierarchy import spans
from boxwood.boxtm.layers import softmax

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


def paper_loss(
    parameters: Mapping[str, Array],
    sizes: list[int],
    batch: Minibatch,
    word_weight: float,
    topic_weight: float,
) -> tuple[Array, dict[str, Array]]:
    words, topics = parameters["words"], parameters["topics"]
    backend, levels = backend_of(words), spans(sizes)
    xp = backend.xp
    # Equation (9). A topic's own volume is the same for every word, so it cancels in the softmax.
    scores, scores_backward = log_containment(topics, words)
    phi, phi_backward = softmax(scores)
    thetas = [
        log_containment(topics[..., below], topics[..., above]) for below, above in pairwise(levels)
    ]  # (3)

    leaves, loss, encoder_backward = encode(parameters, batch.documents, batch.noise)
    upper = []
    proportions = [leaves]
    for theta, _ in thetas:
        above, backward = softmax(SHARPNESS * proportions[-1] @ theta)  # (7)
        proportions.append(above)
        upper.append(backward)

    # Equation (8). Each level reconstructs the document by itself, and its sharpening passes no gradient.
    to_phi, to_proportions = [], []
    for level, pi in zip(levels, proportions, strict=True):
        likelihood, slope = backend.likelihood(batch.documents, pi, phi[level].T)
        loss = loss - likelihood
        to_proportions.append(-backend.product(slope, phi[level].T))
        to_phi.append(-backend.transposed_product(slope, pi).T)

    count = batch.noise.shape[0]
    margin, to_scores = keyword_margin(scores)
    to_topics, to_words = scores_backward(
        phi_backward(xp.concat(to_phi) / count) + KEYWORD_WEIGHT * to_scores
    )
    loss = loss / count + KEYWORD_WEIGHT * margin
    for k, (theta, theta_backward) in reversed(list(enumerate(thetas))):
        to_mixed = SHARPNESS * upper[k](to_proportions[k + 1])
        to_proportions[k] = to_proportions[k] + to_mixed @ theta.T
        to_children, to_parents = theta_backward(proportions[k].T @ to_mixed / count)
        links = xp.astype(theta == xp.max(theta, axis=1, keepdims=True), theta.dtype)  # (13)
        nesting, pull_children, pull_parents = topic_constraint(
            topics[..., levels[k]], topics[..., levels[k + 1]], links
        )
        loss = loss + topic_weight * nesting
        to_topics[..., levels[k]] += to_children + topic_weight * pull_children
        to_topics[..., levels[k + 1]] += to_parents + topic_weight * pull_parents

    scope, to_rows, to_givens = word_constraint(
        words[..., batch.words], words[..., batch.givens], batch.conditional
    )
    to_words[..., batch.words] += word_weight * to_rows
    to_words[..., batch.givens] += word_weight * to_givens
    (word_sides, shrink_words), (topic_sides, shrink_topics) = side_penalty(words), side_penalty(topics)
    loss = loss + word_weight * scope + WORD_SIDE_WEIGHT * word_sides + TOPIC_SIDE_WEIGHT * topic_sides
    return loss, {
        "words": to_words + WORD_SIDE_WEIGHT * shrink_words,
        "topics": to_topics + TOPIC_SIDE_WEIGHT * shrink_topics,
        **{name: gradient / count for name, gradient in encoder_backward(to_proportions[0]).items()},
    }
