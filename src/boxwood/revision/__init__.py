"""Keeping a taxonomy alive. Each operation takes a model of either engine, and returns a new one.

Those that learn from texts need Numba, so they are imported when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from boxwood.revision.edits import ignore, merge, move, remove, rename
from boxwood.revision.settling import recount

if TYPE_CHECKING:
    from boxwood.revision.branching import add, split
    from boxwood.revision.growing import grow
    from boxwood.revision.updating import Update, update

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
    "split",
    "update",
]
_LEARNERS = {
    "add": "branching",
    "split": "branching",
    "grow": "growing",
    "update": "updating",
    "Update": "updating",
}


def __getattr__(name: str) -> Any:
    if name not in _LEARNERS:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_LEARNERS[name]}"), name)
