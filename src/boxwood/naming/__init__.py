"""Names and descriptions from a language model, on any server that speaks OpenAI's chat protocol."""

from boxwood.naming.names import Unfinished, name_topics

__all__ = ["Unfinished", "name_topics"]
