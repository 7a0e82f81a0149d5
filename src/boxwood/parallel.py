"""One pool of threads, for work cut into blocks whose bounds do not depend on its size.

Results come back in order, and BLAS keeps to one thread, so any number of threads gives the same answer.
Idle threads sleep where OpenMP's would spin, which matters when another program holds a core.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import chain, islice

from threadpoolctl import ThreadpoolController

from boxwood.errors import BoxwoodError

_pool: ContextVar[tuple[ThreadPoolExecutor | None, int] | None] = ContextVar("pool", default=None)


def available_cores() -> int:
    return os.process_cpu_count() or 1


@lru_cache(1)
def _blas(modules: int) -> ThreadpoolController:
    """Finding the libraries takes longer than labelling a text, and only an import can add one."""
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def threads(count: int | None = None) -> Iterator[None]:
    """Run `imap` and `each` on this many threads: by default those already in use, or one for each core.

    As in scikit-learn, -1 is every core and -2 is all but one.
    """
    if count is None and _pool.get():
        yield
        return
    if count == 0:
        raise BoxwoodError("The number of threads cannot be 0. Give 1 or more, or -1 for every core.")
    count = int(count or -1)
    count = count if count > 0 else max(1, available_cores() + 1 + count)
    # A worker has no pool, so work nested in a block runs in place and cannot deadlock.
    pool = ThreadPoolExecutor(count, initializer=_pool.set, initargs=(None,)) if count > 1 else None
    token = _pool.set((pool, count))
    try:
        with _blas(len(sys.modules)).limit(limits=1):
            yield
    finally:
        _pool.reset(token)
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)


def imap[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """The function's results in order, with only a few items in flight, so that memory stays flat."""
    pool, count = _pool.get() or (None, 1)
    items = iter(items)
    first = list(islice(items, 2 if pool else 0))
    # A lone item stays on this thread, where its own work can use the pool.
    if pool is None or len(first) < 2:
        yield from map(function, chain(first, items))
    else:
        yield from pool.map(function, chain(first, items), buffersize=count)


def blocks(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def each[R](function: Callable[[slice], R], total: int, size: int) -> list[R]:
    """The function's result for each block of `size` positions in `range(total)`, in order."""
    parts = blocks(total, size)
    pool, _ = _pool.get() or (None, 1)
    return list(pool.map(function, parts) if pool and len(parts) > 1 else map(function, parts))
