"""How every kernel is compiled: once, into a cache, and free of the interpreter's lock."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from boxwood.progress import log

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    return cast(F, numba.njit(function, cache=True, nogil=True, fastmath=True, error_model="numpy"))


def inline(function: F) -> F:
    """For a small helper of kernels, which must melt into their loops for those to be vectorised."""
    return cast(F, numba.njit(function, inline="always", fastmath=True, error_model="numpy"))


class _FirstRunNotice(event.Listener):
    told = False

    def on_start(self, started: event.Event) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("boxwood"):
            self.told = True
            log.info("Compiling for this machine. That takes some seconds, on the first run only.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
