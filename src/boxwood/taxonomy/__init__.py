"""The tree of topics, and the forms in which people write one."""

from boxwood.taxonomy.tree import Taxonomy, Topic

__all__ = ["Taxonomy", "Topic"]
