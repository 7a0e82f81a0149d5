"""BERT's layers on a GPU: in 32 bits, on PyTorch."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from boxwood.arrays import Floats
from boxwood.encoders import bert


class Tensors:
    batch_tokens = 16_384

    def __init__(self, weights: Mapping[str, Floats], device: str) -> None:
        self._device = device
        names = (name for name in weights if not name.endswith("_embeddings.weight"))
        self._weights = {name: torch.as_tensor(weights[name], device=device) for name in names}

    def mean_vectors(self, embeddings: Floats) -> Floats:
        given = torch.as_tensor(embeddings, device=self._device)
        return bert.layers(_Operators(), self._weights, given).mean(dim=1).cpu().numpy()


class _Operators:
    def add(self, left: Tensor, right: Tensor) -> Tensor:
        return left + right

    def gelu(self, x: Tensor) -> Tensor:
        return functional.gelu(x)

    def linear(self, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return functional.linear(x, weight, bias)

    def layer_norm(self, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return functional.layer_norm(x, weight.shape, weight, bias, bert.EPSILON)

    def attention(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        heads = (x.unflatten(2, (bert.HEADS, -1)).transpose(1, 2) for x in (query, key, value))
        return functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
