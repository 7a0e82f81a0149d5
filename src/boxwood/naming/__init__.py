"""Names and descriptions from a language model."""

from boxwood.chat import Unfinished
from boxwood.naming.names import name_topics

__all__ = ["Unfinished", "name_topics"]
