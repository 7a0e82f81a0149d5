"""The review loop with a language model as the labeller, so that a few hundred requests file a whole corpus."""

from boxwood.teaching.loop import teach

__all__ = ["teach"]
