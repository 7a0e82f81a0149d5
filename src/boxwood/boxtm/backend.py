"""The few primitives that BoxTM's layers rest on, and their form on a CPU.

All else is written against the array API, so another device needs only another `Backend`.
"""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, Protocol

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats
from boxwood.boxtm import kernels
from boxwood.numeric.sparse import product, transposed_product
from boxwood.parallel import each

Array = Any
"""A NumPy array or a PyTorch tensor."""
Sparse = Any
"""A sparse matrix on the device."""


class Backend(Protocol):
    xp: ModuleType

    def array(self, host: np.ndarray) -> Array: ...

    def sparse(self, host: csr_array) -> Sparse: ...

    def host(self, array: Array) -> Floats: ...

    def overlaps(self, left: Array, right: Array) -> tuple[Array, Callable[[Array], tuple[Array, Array]]]:
        """The log volume of every intersection, from Gumbel factors, and its backward to the corners."""

    def product(self, sparse: Sparse, dense: Array) -> Array: ...

    def transposed_product(self, sparse: Sparse, dense: Array) -> Array: ...

    def likelihood(self, target: Sparse, left: Array, right: Array) -> tuple[Array, Sparse]:
        """`sum(target · log(left @ right.T))`, and its gradient with respect to that product."""


class Cpu:
    xp: ModuleType = np
    array = host = staticmethod(np.asarray)
    product = staticmethod(product)
    transposed_product = staticmethod(transposed_product)

    def sparse(self, host: csr_array) -> Sparse:
        return host

    def overlaps(self, left: Array, right: Array) -> tuple[Array, Callable[[Array], tuple[Array, Array]]]:
        left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
        n_left, n_right = left.shape[2], right.shape[2]
        block = kernels.LANES * max(2, n_right // (8 * kernels.LANES) + 1)
        result = np.empty((n_left, n_right), np.float32)
        each(
            lambda part: kernels.overlaps_forward(left, right, part.start, part.stop, result), n_right, block
        )

        def backward(gradient: Array) -> tuple[Array, Array]:
            gradient, to_right = np.ascontiguousarray(gradient, np.float32), np.empty_like(right)

            def run(part: slice) -> Floats:
                to_left = np.zeros_like(left)
                kernels.overlaps_backward(left, right, part.start, part.stop, gradient, to_left, to_right)
                return to_left

            return sum(each(run, n_right, block)), to_right

        return result, backward

    def likelihood(self, target: Sparse, left: Array, right: Array) -> tuple[Array, Sparse]:
        predicted = np.empty(target.nnz, np.float32)
        left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
        kernels.dots_at(target.indptr, target.indices, left, right, predicted)
        predicted += 1e-20
        slope = csr_array((target.data / predicted, target.indices, target.indptr), shape=target.shape)
        return np.sum(target.data * np.log(predicted)), slope


@cache
def backend_for(device: str) -> Backend:
    """`cpu` is Numba. Anything else, such as `cuda` or `cpu:0`, is a PyTorch device."""
    if device == "cpu":
        return Cpu()
    from boxwood.boxtm.tensors import Tensors

    return Tensors(device)


def backend_of(array: Array) -> Backend:
    return backend_for(
        "cpu" if isinstance(array, np.ndarray) else f"{array.device.type}:{array.device.index or 0}"
    )
