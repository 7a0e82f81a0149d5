"""BERT's layers on a CPU: in 8 bits, on ONNX Runtime, which needs no PyTorch.

Each token has its own scale, and integer sums are exact, so a text's vector does not depend on its batch.
"""

import os
from collections.abc import Mapping

import numpy as np

from boxwood.arrays import Floats
from boxwood.encoders import bert
from boxwood.encoders.graph import Graph

LARGEST_INPUT, ZERO = 127, np.uint8(128)
LARGEST_WEIGHT = 64
"""Without VNNI a processor adds two products in 16 bits, which larger weights would overflow."""


class Quantised:
    batch_tokens = 256
    """Enough to repay reading the weights, and few enough to stay in the processor's cache."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.enable_mem_pattern = False  # It would keep a plan for each shape of batch.
        graph = _Operators()
        model = graph.model(bert.layers(graph, weights, Graph.INPUT))
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def mean_vectors(self, embeddings: Floats) -> Floats:
        return self._session.run(None, {Graph.INPUT: embeddings})[0].mean(axis=1)


class _Operators(Graph):
    def __init__(self) -> None:
        super().__init__()
        self._rounded: dict[str, tuple[str, str]] = {}

    def add(self, left: str, right: str) -> str:
        return self.apply("Add", left, right)

    def gelu(self, x: str) -> str:
        return self.apply("Gelu", x)

    def linear(self, x: str, weight: Floats, bias: Floats) -> str:
        """`x @ weight.T + bias`, with each row of `x` and of `weight` rounded to multiples of its own step."""
        if x not in self._rounded:  # The query, key and value share their input.
            self._rounded[x] = self._round(x, weight.shape[1])
        levels, step = self._rounded[x]
        steps = np.abs(weight).max(axis=1) / LARGEST_WEIGHT
        rounded = np.rint(weight / steps[:, None]).astype(np.int8).T
        product = self.apply(
            "com.microsoft.MatMulIntegerToFloat", levels, rounded, np.float32(1), steps, ZERO
        )
        return self.apply("Add", self.apply("Mul", product, step), bias)

    def layer_norm(self, x: str, weight: Floats, bias: Floats) -> str:
        return self.apply("LayerNormalization", x, weight, bias, epsilon=bert.EPSILON)

    def attention(self, query: str, key: str, value: str) -> str:
        return self.apply("Attention", query, key, value, q_num_heads=bert.HEADS, kv_num_heads=bert.HEADS)

    def _round(self, x: str, features: int) -> tuple[str, str]:
        """`x / step + ZERO` in 8 bits, and each token's `step`."""
        largest = self.apply("ReduceMax", self.apply("Abs", x), np.array([-1], np.int64))
        step = self.apply("Div", largest, np.float32(LARGEST_INPUT))
        zeros = self.apply("Expand", ZERO, self.apply("Shape", step))
        return self.apply("QuantizeLinear", x, step, zeros, axis=2, block_size=features), step
