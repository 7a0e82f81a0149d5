"""Small differentiable layers. Each returns its value and its backward function."""

from collections.abc import Callable

from boxwood.boxtm.backend import Array, backend_of

Backward = Callable[[Array], Array]


def log_softmax(scores: Array, axis: int) -> Array:
    xp = backend_of(scores).xp
    shifted = scores - xp.max(scores, axis=axis, keepdims=True)
    return shifted - xp.log(xp.sum(xp.exp(shifted), axis=axis, keepdims=True))


def softmax(scores: Array) -> tuple[Array, Backward]:
    xp = backend_of(scores).xp
    # The floor keeps products of probabilities clear of subnormal numbers, which are slow.
    odds = xp.exp(xp.clip(scores - xp.max(scores, axis=1, keepdims=True), -30.0, None))
    result = odds / xp.sum(odds, axis=1, keepdims=True)
    return result, lambda gradient: result * (gradient - xp.sum(gradient * result, axis=1, keepdims=True))


def cross_entropy(target: Array, scores: Array, axis: int) -> tuple[Array, Array]:
    """`-sum(target · log softmax(scores))`, and its gradient. The target need not add up to 1."""
    xp = backend_of(scores).xp
    log_probabilities = log_softmax(scores, axis)
    expected = xp.exp(log_probabilities) * xp.sum(target, axis=axis, keepdims=True)
    return -xp.sum(target * log_probabilities), expected - target


def linear(
    inputs: Array, weights: Array, bias: Array
) -> tuple[Array, Callable[[Array], tuple[Array, Array, Array]]]:
    xp = backend_of(inputs).xp
    return inputs @ weights + bias, lambda g: (g @ weights.T, inputs.T @ g, xp.sum(g, axis=0))
