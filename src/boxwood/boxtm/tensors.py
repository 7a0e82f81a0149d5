"""BoxTM's primitives on PyTorch tensors, for a GPU.

`torch.compile` fuses each sum over topics × words × dimensions into a loop, so that tensor never exists.
A batch of documents is small enough to be made dense there, and dense products give the same sum every time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from types import ModuleType

import numpy as np
import torch
from array_api_compat import torch as xp
from scipy.sparse import csr_array
from torch import Tensor

from boxwood.arrays import Floats
from boxwood.boxtm import kernels

C, TEMPERATURE = float(kernels.C), kernels.TEMPERATURE
FUSED_FROM = 1 << 24
"""Elements of that tensor from which fusing repays the compiling."""


def _fused(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """A function of two sets of boxes, compiled where they are many.

    PyTorch compiles anew for sizes that are 1 or equal and for other strides, eight times at most. Large and
    contiguous arguments seldom need a second time, and past the eighth the function still runs, unfused.
    """
    compiled = torch.compile(function, dynamic=True)

    def run(left: Tensor, right: Tensor, *rest: Tensor) -> Tensor:
        chosen = compiled if left[0].numel() * right.shape[2] >= FUSED_FROM else function
        return chosen(*(tensor.contiguous() for tensor in (left, right, *rest)))

    return run


def _sums(left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
    """`a + a'` and `b + b'`, as dimensions × left × right."""
    return left[0, :, :, None] + right[0, :, None, :], left[1, :, :, None] + right[1, :, None, :]


@_fused
def _overlaps(left: Tensor, right: Tensor) -> Tensor:
    a, b = _sums(left, right)
    return torch.log(TEMPERATURE * torch.log1p(C / (a * b))).sum(0)


@_fused
def _to_left(left: Tensor, right: Tensor, gradient: Tensor) -> Tensor:
    """The gradient of the left corners. Swapping the arguments gives the right's, with nothing stored."""
    a, b = _sums(left, right)
    slope = gradient * (C / TEMPERATURE) / (torch.log1p(C / (a * b)) * (a * b + C))
    return torch.stack([-left[0] * (slope / a).sum(2), left[1] * (slope / b).sum(2)])


@dataclass(frozen=True)
class _Sparse:
    """Unlike PyTorch's sparse tensors, this is made dense without waiting for the device."""

    places: Tensor
    values: Tensor
    shape: tuple[int, int]

    def to_dense(self) -> Tensor:
        return self.values.new_zeros(prod(self.shape)).scatter_(0, self.places, self.values).view(self.shape)


class Tensors:
    xp: ModuleType = xp

    def __init__(self, device: str) -> None:
        self.device = torch.device(device)

    def array(self, host: np.ndarray) -> Tensor:
        return torch.as_tensor(host, device=self.device)

    def sparse(self, host: csr_array) -> _Sparse:
        places = np.ravel_multi_index(host.tocoo().coords, host.shape)
        return _Sparse(self.array(places), self.array(host.data), host.shape)

    def host(self, array: Tensor) -> Floats:
        return array.cpu().numpy()

    def overlaps(
        self, left: Tensor, right: Tensor
    ) -> tuple[Tensor, Callable[[Tensor], tuple[Tensor, Tensor]]]:
        def backward(gradient: Tensor) -> tuple[Tensor, Tensor]:
            return _to_left(left, right, gradient), _to_left(right, left, gradient.T)

        return _overlaps(left, right), backward

    def product(self, sparse: _Sparse | Tensor, dense: Tensor) -> Tensor:
        return sparse.to_dense() @ dense

    def transposed_product(self, sparse: _Sparse | Tensor, dense: Tensor) -> Tensor:
        return sparse.to_dense().T @ dense

    def likelihood(self, target: _Sparse, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        dense, predicted = target.to_dense(), left @ right.T + 1e-20
        return (dense * torch.log(predicted)).sum(), dense / predicted
