"""Gumbel boxes and their measures. Each layer returns its value and its backward function.

Boxes are arrays of 2 × dimensions × boxes: the lower corners, then the upper, all within [0, 1].
"""

from collections.abc import Callable

import numpy as np

from boxwood.arrays import Floats
from boxwood.boxtm.backend import Array, backend_of
from boxwood.boxtm.kernels import TEMPERATURE, C

SHORTEST_SIDE = 0.01


def log_volume(boxes: Array) -> tuple[Array, Callable[[Array], Array]]:
    xp = backend_of(boxes).xp
    stretch = float(C) * xp.exp((boxes[1] - boxes[0]) / TEMPERATURE)
    sides = TEMPERATURE * xp.log1p(stretch)

    def backward(gradient: Array) -> Array:
        slope = gradient * stretch / ((1 + stretch) * sides)
        return xp.stack([-slope, slope])

    return xp.sum(xp.log(sides), axis=0), backward


def _factors(boxes: Array) -> Array:
    xp = backend_of(boxes).xp
    exponents = boxes / TEMPERATURE
    exponents[1] *= -1
    return xp.exp(exponents)


def log_affinity(left: Array, right: Array) -> tuple[Array, Callable[[Array], tuple[Array, Array]]]:
    """`log Rs`, equation (1), for every pair: the volume that two boxes share."""
    return backend_of(left).overlaps(_factors(left), _factors(right))


def log_containment(left: Array, right: Array) -> tuple[Array, Callable[[Array], tuple[Array, Array]]]:
    """`log Ra(left | right)`, equation (2), for every pair: the share of the right box that the left covers."""
    backend = backend_of(left)
    xp = backend.xp
    # Factors of zero are a box without bounds, so the kernel's last row is each right box's own volume.
    factors = xp.concat([_factors(left), xp.zeros_like(left[..., :1])], axis=2)
    shared, shared_backward = backend.overlaps(factors, _factors(right))

    def backward(gradient: Array) -> tuple[Array, Array]:
        to_left, to_right = shared_backward(xp.concat([gradient, -xp.sum(gradient, axis=0, keepdims=True)]))
        return to_left[..., :-1], to_right

    return shared[:-1] - shared[-1], backward


def within_bounds(boxes: Array) -> Array:
    """The nearest boxes that lie in the unit cube and are not inside out."""
    xp = backend_of(boxes).xp
    lower = xp.clip(boxes[0], 0.0, 1 - SHORTEST_SIDE)
    return xp.stack([lower, xp.maximum(xp.clip(boxes[1], 0.0, 1.0), lower + SHORTEST_SIDE)])


def nearly_full(count: int, dimensions: int, rng: np.random.Generator) -> Floats:
    """The paper's random start."""
    lower = rng.uniform(0.0001, 0.01, (dimensions, count))
    return within_bounds(np.stack([lower, lower + rng.uniform(0.9, 0.999, lower.shape)]).astype(np.float32))


def as_rows(boxes: Floats) -> Floats:
    """The layout that a model stores: a row for each box."""
    return np.ascontiguousarray(boxes.reshape(-1, boxes.shape[2]).T)
