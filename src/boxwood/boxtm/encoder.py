"""The variational encoder: from a document to its proportions of the leaves."""

from collections.abc import Callable, Mapping

import numpy as np

from boxwood.arrays import Floats
from boxwood.boxtm.backend import Array, Sparse, backend_of
from boxwood.boxtm.layers import linear, softmax


def new_encoder(terms: int, hidden: int, leaves: int, rng: np.random.Generator) -> dict[str, Floats]:
    shapes = {"hidden": (terms, hidden), "gaussian": (hidden, 2 * leaves), "leaves": (leaves, leaves)}
    weights = {name: rng.uniform(-1, 1, shape) / np.sqrt(shape[0]) for name, shape in shapes.items()}
    biases = {f"{name} bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: array.astype(np.float32) for name, array in (weights | biases).items()}


def encode(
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
    deviation = xp.exp(log_deviation)
    scores, scores_backward = linear(mean + noise * deviation, weights["leaves"], weights["leaves bias"])
    proportions, proportions_backward = softmax(scores)
    divergence = xp.sum((mean * mean + deviation * deviation - 1) / 2 - log_deviation)

    def backward(gradient: Array) -> dict[str, Array]:
        to: dict[str, Array] = {}
        to_latent, to["leaves"], to["leaves bias"] = scores_backward(proportions_backward(gradient))
        to_gaussian = xp.concat([to_latent + mean, (to_latent * noise + deviation) * deviation - 1], axis=1)
        to_hidden, to["gaussian"], to["gaussian bias"] = gaussian_backward(to_gaussian)
        to_hidden = to_hidden * (1 - hidden * hidden)
        to["hidden"] = backend.transposed_product(documents, to_hidden)
        to["hidden bias"] = xp.sum(to_hidden, axis=0)
        return to

    return proportions, divergence, backward
