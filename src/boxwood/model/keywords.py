"""Which texts hold the words that the user gave each topic: its name, its seeds and those that it excludes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Ints
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import Tokenizer


@dataclass(frozen=True)
class Phrases:
    """A text holds a phrase if it holds all of the phrase's terms."""

    terms: csr_array
    """Terms × phrases."""
    owners: csr_array
    """Phrases × owners."""

    @classmethod
    def of(cls, by_owner: list[Iterable[str]], tokenizer: Tokenizer) -> Phrases:
        found = [
            (owner, terms)
            for owner, phrases in enumerate(by_owner)
            for phrase in phrases
            if (terms := set(tokenizer.lookup(phrase)))
        ]
        places = [(term, phrase) for phrase, (_, terms) in enumerate(found) for term in terms]
        owners = [(phrase, owner) for phrase, (owner, _) in enumerate(found)]
        return cls(
            _ones(places, (len(tokenizer.vocabulary), len(found))), _ones(owners, (len(found), len(by_owner)))
        )

    def __call__(self, counts: csr_array) -> Bools:
        """Documents × owners: whether the document holds any of the owner's phrases."""
        if not self.terms.nnz:
            return np.zeros((counts.shape[0], self.owners.shape[1]), bool)
        held = counts.sign() @ self.terms
        held.data = (held.data == self.terms.sum(axis=0)[held.indices]).astype(np.float32)
        return np.asarray((held @ self.owners).toarray() > 0)


class Keywords:
    """Each of its members gives documents × outputs for some counts."""

    def __init__(self, topics: list[list[Topic]], tokenizer: Tokenizer) -> None:
        """`topics` has the lineage of each output."""
        self._lineages, self._tokenizer = topics, tokenizer
        self.excluded = Phrases.of(
            [[word for t in line for word in t.excluded] for line in topics], tokenizer
        )

    @classmethod
    def of(cls, tree: Taxonomy, tokenizer: Tokenizer, targets: Ints) -> Keywords:
        return cls([tree.lineage(id) if id in tree else [] for id in targets.tolist()], tokenizer)

    @cached_property
    def seeds(self) -> Phrases:
        return self._own(lambda topic: topic.seeds)

    @cached_property
    def names(self) -> Phrases:
        """A name such as "food & drink" counts in its parts."""
        return self._own(
            lambda topic: re.split(r"[&,/]| and | or ", topic.name) if topic.named_by_user else ()
        )

    def _own(self, phrases: Callable[[Topic], Iterable[str]]) -> Phrases:
        return Phrases.of([phrases(line[-1]) if line else () for line in self._lineages], self._tokenizer)


def _ones(places: list[tuple[int, int]], shape: tuple[int, int]) -> csr_array:
    return csr_array(
        (np.ones(len(places), np.float32), tuple(np.array(places, np.int32).reshape(-1, 2).T)), shape
    )
