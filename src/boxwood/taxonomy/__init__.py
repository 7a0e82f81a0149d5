"""The tree of topics, and the forms in which people write one."""

from boxwood.taxonomy.outline import to_outline
from boxwood.taxonomy.read import read_tree
from boxwood.taxonomy.tree import Taxonomy, Topic

__all__ = ["Taxonomy", "Topic", "read_tree", "to_outline"]
