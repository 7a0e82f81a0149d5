"""Keeping a taxonomy alive. Each operation takes a model of either engine, and returns a new one.

Those that learn from texts need Numba, so they are imported when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from boxwood.revision.edits import ignore, merge, move, remove, rename
from boxwood.revision.sizes import recount

if TYPE_CHECKING:
    from boxwood.revision.growth import grow
    from boxwood.revision.trained_edits import add, reseed, split
    from boxwood.revision.updates import Update, update

__all__ = [
    "Update",
    "add",
    "grow",
    "ignore",
    "merge",
    "move",
    "recount",
    "remove",
    "rename",
    "reseed",
    "split",
    "update",
]
_LEARNERS = {
    "add": "trained_edits",
    "reseed": "trained_edits",
    "split": "trained_edits",
    "grow": "growth",
    "update": "updates",
    "Update": "updates",
}


def __getattr__(name: str) -> Any:
    if name not in _LEARNERS:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_LEARNERS[name]}"), name)
