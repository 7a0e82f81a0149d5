"""The terms that a tokenizer knows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boxwood.arrays import Bools, Ints
from boxwood.text.english import FILLER


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A term's id is its position in each of the lists."""

    terms: list[str]
    """Each term in the form that the corpus uses most."""
    parts: list[tuple[int, ...]]
    """For a phrase the ids of its words, and for a word its own id."""
    frequency: Ints
    """How many of the documents hold each term."""
    documents: int
    """How many documents the terms were learned from."""
    bylines: frozenset[int] = frozenset()
    """The words that mostly say who is writing, or who is quoted."""

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def ids(self) -> dict[str, int]:
        """Each term's id."""
        return {term: id for id, term in enumerate(self.terms)}

    @cached_property
    def vague(self) -> Bools:
        """Which terms help to file a text but describe no topic: "how much", or a writer's name."""
        filler = np.array([FILLER.issuperset(term.split(" ")) for term in self.terms], bool)
        return filler | np.array([not self.bylines.isdisjoint(words) for words in self.parts], bool)
