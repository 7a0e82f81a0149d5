"""The losses that give boxes their meaning (section 4.3). Each returns its value and its gradients."""

from boxwood.boxtm.backend import Array, backend_of
from boxwood.boxtm.boxes import log_affinity, log_containment, log_volume
from boxwood.boxtm.layers import cross_entropy

VOLUME_MARGIN = 10 / 50
"""How much larger a parent's log volume should be than its child's, for each dimension."""
KEYWORDS = 5
KEYWORD_MARGIN = 10.0


def word_constraint(words: Array, givens: Array, conditional: Array) -> tuple[Array, Array, Array]:
    """Equation (14), over the pairs that co-occur. `conditional[i, j]` is `P(words[i] | givens[j])`."""
    xp = backend_of(words).xp
    containment, backward = log_containment(words, givens)
    scores = xp.reshape(xp.where(conditional > 0, containment, -1e4), (-1,))
    target = xp.reshape(conditional, (-1,)) / (xp.sum(conditional) + 1e-20)
    loss, gradient = cross_entropy(target, scores, axis=0)
    return loss, *backward(xp.reshape(gradient, containment.shape))


def topic_constraint(children: Array, parents: Array, links: Array) -> tuple[Array, Array, Array]:
    """Equation (16), with its hinge added, not subtracted. `links[c, p]` weighs `p` as the parent of `c`."""
    xp = backend_of(children).xp
    shared, shared_backward = log_affinity(children, parents)
    child_volume, child_backward = log_volume(children)
    parent_volume, parent_backward = log_volume(parents)
    shortfall = VOLUME_MARGIN * children.shape[1] - parent_volume[None, :] + child_volume[:, None]
    short = links * (shortfall > 0)
    to_children, to_parents = shared_backward(-links)
    return (
        xp.sum(short * shortfall - links * shared),
        to_children + child_backward(xp.sum(short, axis=1)),
        to_parents - parent_backward(xp.sum(short, axis=0)),
    )


def keyword_margin(scores: Array) -> tuple[Array, Array]:
    """From the authors' program: each topic's best five words outscore its worst five by a margin."""
    xp, count = backend_of(scores).xp, min(KEYWORDS, scores.shape[1])
    ordered = xp.sort(scores, axis=1, stable=False)
    worst, best = ordered[:, count - 1, None], ordered[:, -count, None]
    signs = (xp.astype(scores <= worst, scores.dtype) - xp.astype(scores >= best, scores.dtype)) / count
    shortfall = KEYWORD_MARGIN + xp.sum(signs * scores, axis=1, keepdims=True)
    return xp.mean(shortfall * (shortfall > 0)), signs * (shortfall > 0) / scores.shape[0]


def side_penalty(boxes: Array) -> tuple[Array, Array]:
    """From the authors' program: the mean squared side, which draws boxes in from their nearly full start."""
    xp = backend_of(boxes).xp
    sides = boxes[1] - boxes[0]
    slope = 2 * sides / (sides.shape[0] * sides.shape[1])
    return xp.mean(sides * sides), xp.stack([-slope, slope])
