"""BERT (Devlin et al., 2019) at the size of MiniLM, written once for the CPU and the GPU."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.encoders.weights import Weights

DIMENSIONS, HEADS, EPSILON = 384, 12, 1e-12


class Operators(Protocol):
    """Each takes and gives arrays of texts × tokens × features."""

    def add(self, left: Any, right: Any) -> Any: ...

    def gelu(self, x: Any) -> Any: ...

    def linear(self, x: Any, weight: Any, bias: Any) -> Any: ...

    def layer_norm(self, x: Any, weight: Any, bias: Any) -> Any: ...

    def attention(self, query: Any, key: Any, value: Any) -> Any: ...


def embeddings(weights: Weights, texts: list[list[int]]) -> Callable[[Ints], Floats]:
    """For texts as token ids: a function from some rows, of one length, to the input of `layers`."""
    ids = np.unique(np.concatenate(texts))
    words = weights.rows("embeddings.word_embeddings.weight", ids)
    places = weights.rows("embeddings.position_embeddings.weight", np.arange(max(map(len, texts))))
    places += weights["embeddings.token_type_embeddings.weight"][0]
    return lambda rows: words[ids.searchsorted([texts[row] for row in rows])] + places[: len(texts[rows[0]])]


def layers(ops: Operators, weights: Mapping[str, Any], x: Any) -> Any:
    """Each token's vector in its context. The texts are of one length, so there is no padding to mask."""

    def of(name: str) -> tuple[Any, Any]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    x = ops.layer_norm(x, *of("embeddings.LayerNorm"))
    for number in range(sum(name.endswith("query.weight") for name in weights)):
        layer = f"encoder.layer.{number}"
        views = (ops.linear(x, *of(f"{layer}.attention.self.{part}")) for part in ("query", "key", "value"))
        change = ops.linear(ops.attention(*views), *of(f"{layer}.attention.output.dense"))
        x = ops.layer_norm(ops.add(x, change), *of(f"{layer}.attention.output.LayerNorm"))
        hidden = ops.gelu(ops.linear(x, *of(f"{layer}.intermediate.dense")))
        change = ops.linear(hidden, *of(f"{layer}.output.dense"))
        x = ops.layer_norm(ops.add(x, change), *of(f"{layer}.output.LayerNorm"))
    return x
