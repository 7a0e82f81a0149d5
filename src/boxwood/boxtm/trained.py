"""What a recipe hands over."""

from dataclasses import dataclass

from boxwood.arrays import Floats, Ints
from boxwood.model import Scorer


@dataclass(frozen=True)
class Trained:
    """Topics are numbered through the levels, leaves first."""

    topics: Floats
    words: Floats
    parents: Ints
    """Each topic's parent, or -1 at the top."""
    relevance: Floats
    """Topics × terms, in logs: how well each term describes each topic."""
    scorer: Scorer
    """Its targets are the numbers of the leaves that it files under."""
    losses: tuple[float, ...]
