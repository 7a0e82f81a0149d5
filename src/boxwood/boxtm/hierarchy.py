"""Levels of topics as a recipe sees them and hands them over: numbered from the leaves up."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.model import Scorer


def spans(sizes: list[int]) -> list[slice]:
    """Where each level lies among all the topics, which are kept in one array."""
    return [slice(start, stop) for start, stop in pairwise(accumulate(sizes, initial=0))]


@dataclass(frozen=True)
class Hierarchy:
    leaves: int
    links: tuple[Floats, ...] = ()
    """For each level but the top, children × parents: 1 where the one is the other's."""

    def topped(self, parents: Ints, count: int) -> Hierarchy:
        """With one more level, of `count` topics."""
        return Hierarchy(self.leaves, (*self.links, np.eye(count, dtype=np.float32)[parents]))

    @property
    def spans(self) -> list[slice]:
        return spans([self.leaves, *(link.shape[1] for link in self.links)])

    @property
    def parents(self) -> Ints:
        """Each topic's parent, or -1 at the top."""
        parents = np.full(self.spans[-1].stop, -1)
        for link, (below, above) in zip(self.links, pairwise(self.spans), strict=True):
            parents[below] = above.start + link.argmax(axis=1)
        return parents

    @property
    def ancestry(self) -> list[Floats]:
        """For each level, leaves × topics: 1 where the leaf lies below the topic."""
        return list(accumulate(self.links, np.matmul, initial=np.eye(self.leaves, dtype=np.float32)))

    def sums(self, rows: Floats) -> list[Floats]:
        """For each level, the sum of the rows of each topic's leaves."""
        return list(accumulate(self.links, lambda below, link: link.T @ below, initial=rows))


@dataclass(frozen=True)
class Trained:
    """What a recipe hands over. `topics` and `words` are boxes."""

    topics: Floats
    words: Floats
    parents: Ints
    """Each topic's parent, or -1 at the top."""
    scorer: Scorer
    """Its targets are the numbers of the leaves that it files under."""
    losses: tuple[float, ...]
    relevance: Floats | None = None
    """Topics × terms, if the recipe ranks terms in its own way."""
