"""BoxTM's primitives on PyTorch tensors, for a GPU.

`torch.compile` fuses each sum over topics × words × dimensions into a loop, so that tensor never exists.
A batch of documents is small enough to be made dense there, and dense products give the same sum every time.
"""

from collections.abc import Callable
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

    PyTorch compiles anew for sizes that are 1 or equal, and for other strides, and gives up after eight
    times. Small and contiguous arguments keep it well short of that, and past it the function runs unfused.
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


class Tensors:
    xp: ModuleType = xp

    def __init__(self, device: str) -> None:
        self.device = torch.device(device)

    def array(self, host: np.ndarray) -> Tensor:
        return torch.as_tensor(host, device=self.device)

    def sparse(self, host: csr_array) -> Tensor:
        places = self.array(np.stack(host.tocoo().coords).astype(np.int64))
        return torch.sparse_coo_tensor(
            places, self.array(host.data), host.shape, check_invariants=True
        ).coalesce()

    def host(self, array: Tensor) -> Floats:
        return array.cpu().numpy()

    def overlaps(
        self, left: Tensor, right: Tensor
    ) -> tuple[Tensor, Callable[[Tensor], tuple[Tensor, Tensor]]]:
        def backward(gradient: Tensor) -> tuple[Tensor, Tensor]:
            return _to_left(left, right, gradient), _to_left(right, left, gradient.T)

        return _overlaps(left, right), backward

    def product(self, sparse: Tensor, dense: Tensor) -> Tensor:
        return sparse.to_dense() @ dense

    def transposed_product(self, sparse: Tensor, dense: Tensor) -> Tensor:
        return sparse.to_dense().T @ dense

    def likelihood(self, target: Tensor, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        target, predicted = target.to_dense(), left @ right.T + 1e-20
        return (target * torch.log(predicted)).sum(), target / predicted
