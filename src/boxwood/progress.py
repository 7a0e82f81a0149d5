"""How long jobs tell of their progress. The library is silent until someone listens."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

type Tracker = Callable[[Iterable[Any], str, int | None], Iterable[Any]]

log = logging.getLogger("boxwood")
"""Takes `info` for what was chosen on the user's behalf, and `warning` for what they should check."""

_tracker: ContextVar[Tracker | None] = ContextVar("tracker", default=None)


def track[T](steps: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    """The steps themselves, counted off on a progress bar if one is being shown."""
    tracker = _tracker.get()
    return tracker(steps, doing, total) if tracker else steps


@contextmanager
def tracked_by(tracker: Tracker) -> Iterator[None]:
    token = _tracker.set(tracker)
    try:
        yield
    finally:
        _tracker.reset(token)
