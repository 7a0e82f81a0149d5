"""How every kernel is compiled: once, into a cache, and free of the interpreter's lock."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from boxwood.progress import log


class _QuickCache(FunctionCache):
    """Numba readies its whole compiler, and imports SciPy's LAPACK, before it looks in its cache.

    That is a third of a second of every command. Kernels of plain numbers and arrays need only its allocator.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except AttributeError, TypeError, OSError:
            # These are Numba's private parts. If they change, the kernel still loads, in the slow way.
            return super().load_overload(sig, target_context)


def kernel[F: Callable[..., Any]](function: F) -> F:
    compiled: Any = numba.njit(function, cache=True, nogil=True, fastmath=True, error_model="numpy")
    compiled._cache = _QuickCache(function)
    return cast(F, compiled)


def inline[F: Callable[..., Any]](function: F) -> F:
    """For a small helper of kernels, which must melt into their loops for those to be vectorised."""
    return cast(F, numba.njit(function, inline="always", fastmath=True, error_model="numpy"))


def _prefetch(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # For reading, into the nearest cache, of data.
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), number(0), number(3), number(1)])

    return numba.void(numba.intp), generate


prefetch = cast(Callable[[Any], None], intrinsic(_prefetch))
"""In a kernel, ask the processor to start loading an address. It is only a hint, so any address is safe."""


class _FirstRunNotice(event.Listener):
    told = False

    def on_start(self, started: event.Event) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("boxwood"):
            self.told = True
            log.info("Compiling for this machine. That takes some seconds, on the first run only.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
