"""The terms that a tokenizer knows."""

from dataclasses import dataclass

from boxwood.arrays import Ints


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

    def __len__(self) -> int:
        return len(self.terms)
