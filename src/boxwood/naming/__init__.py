"""Names and descriptions from a language model."""

from boxwood.naming.names import name_topics

__all__ = ["name_topics"]
