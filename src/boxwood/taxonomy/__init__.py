"""The tree of topics, and the forms in which people write one."""

from typing import TYPE_CHECKING, Any

from boxwood.taxonomy.outline import to_outline
from boxwood.taxonomy.tree import SHAKY, Key, Taxonomy, Topic

if TYPE_CHECKING:
    from boxwood.taxonomy.read import read_tree

__all__ = ["SHAKY", "Key", "Taxonomy", "Topic", "read_tree", "to_outline"]


def __getattr__(name: str) -> Any:
    """The readers need Polars, which a command that only writes a tree should not wait for."""
    if name != "read_tree":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from boxwood.taxonomy.read import read_tree

    return read_tree
