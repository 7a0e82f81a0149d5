"""The user's tree as arrays, and what its names say in the corpus's terms."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.numeric.sparse import product
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import Tokenizer

CATCH_ALL = re.compile(
    r"\W*(?:(?:all )?others?|misc(?:ellaneous)?|(?:every|any|some)thing else|none of the above|uncategori[sz]ed"
    r"|sonstiges?|anderes?|autres?|divers|otr[oa]s?|outr[oa]s?|altr[oi]|overige?|друго[ей]|прочее)(?![\w-])"
    r"|其他|其它|その他|기타",
    re.IGNORECASE,
)
"""How a name starts that stands for whatever its siblings do not."""
SHARING = 0.7
"""A term that `n` categories use counts `n ** -SHARING` in each: it tells them apart that much less."""
DESCRIPTION_WEIGHT = 0.5


def wording(tree: Taxonomy) -> list[str]:
    """The names, seeds and excluded words, which the tokenizer is to keep."""
    named = (topic.name for topic in tree if not CATCH_ALL.match(topic.name))
    return sorted({*named, *(words for topic in tree for words in (*topic.seeds, *topic.excluded))})


@dataclass(frozen=True)
class Categories:
    """Topics in the order of their paths, so that the order of siblings in an outline changes nothing."""

    topics: list[Topic]
    parents: Ints
    """Each one's parent's position, or for a top-level category the root's, which is their number."""
    anchors: csr_array
    """Categories × terms: the terms of its name, seeds and description, as a unit vector or as zeros."""
    words: csr_array
    """Categories × terms: each word's share of the name or seed that it is in."""

    @classmethod
    def read(cls, tree: Taxonomy, tokenizer: Tokenizer, worth: Floats) -> Categories:
        """`worth` says how much each term tells of a text's subject."""
        topics = sorted(tree, key=lambda topic: topic.path.split("/"))
        position: dict[int | None, int] = {topic.id: at for at, topic in enumerate(topics)}
        parents = np.array([position.get(topic.parent, len(topics)) for topic in topics])
        pieces = [
            (at, weight, terms)
            for at, topic in enumerate(topics)
            for weight, text in _wordings(topic)
            if (terms := sorted({term for term in tokenizer.lookup(text) if worth[term]}))
        ]
        words = [
            (at, weight, [term for term in terms if len(tokenizer.vocabulary.parts[term]) == 1])
            for at, weight, terms in pieces
        ]
        anchors = _spread(pieces, worth, len(topics), 1)
        anchors.data /= np.bincount(anchors.indices)[anchors.indices] ** SHARING
        anchors.data /= np.repeat(np.sqrt(anchors.power(2).sum(axis=1)), np.diff(anchors.indptr))
        return cls(topics, parents, anchors, _spread(words, worth, len(topics), 2))

    def __len__(self) -> int:
        return len(self.topics)

    @cached_property
    def ids(self) -> Ints:
        return np.array([topic.id for topic in self.topics])

    @cached_property
    def levels(self) -> Ints:
        return np.array([topic.level for topic in self.topics])

    @cached_property
    def is_leaf(self) -> Bools:
        return ~np.isin(np.arange(len(self)), self.parents)

    @cached_property
    def is_catch_all(self) -> Bools:
        return self.is_leaf & np.array([bool(CATCH_ALL.match(topic.name)) for topic in self.topics])

    @cached_property
    def is_named(self) -> Bools:
        """Whether the corpus has any of its words."""
        return np.diff(self.anchors.indptr) > 0

    @cached_property
    def is_fork(self) -> Bools:
        """Whether it has several children, so that a text could fit it and none of them."""
        return np.bincount(self.parents, minlength=len(self) + 1)[:-1] > 1

    @cached_property
    def below(self) -> csr_array:
        """Categories and then the root × categories: 1 for each that is the row's own or lies under it."""
        pairs = [(len(self), at) for at in range(len(self))]
        for at in range(len(self)):
            above = at
            while above < len(self):
                pairs.append((above, at))
                above = self.parents[above]
        return csr_array((np.ones(len(pairs), np.float32), tuple(np.array(pairs, np.int32).T)))

    def positions(self, ids: Ints) -> Ints:
        """Where these topics stand, and -1 for any other id."""
        position = np.full(max(self.ids.max(), ids.max(initial=0)) + 1, -1)
        position[self.ids] = np.arange(len(self))
        return position[ids]

    def families(self, directions: Floats) -> Floats:
        """For each category and then the root, the direction of its whole subtree."""
        return unit(product(self.below, directions))


def _spread(pieces: list[tuple[int, float, list[int]]], worth: Floats, height: int, power: int) -> csr_array:
    """Each piece's weight, spread over its terms by their worth, in its category's row."""
    rows = np.array([at for at, _, terms in pieces for _ in terms], np.int32)
    columns = np.array([term for *_, terms in pieces for term in terms], np.int32)
    values = np.concatenate([[], *(weight * unit(worth[terms]) ** power for _, weight, terms in pieces)])
    return csr_array((values.astype(np.float32), (rows, columns)), shape=(height, len(worth)))


def _wordings(topic: Topic) -> list[tuple[float, str]]:
    if CATCH_ALL.match(topic.name):
        return [(1.0, seed) for seed in topic.seeds]
    return [
        (1.0, topic.name),
        *((1.0, seed) for seed in topic.seeds),
        (DESCRIPTION_WEIGHT, topic.description),
    ]
