"""The user's tree as arrays, and what its names say in the corpus's terms."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.numeric.sparse import product
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import Tokenizer

CATCH_ALL = re.compile(
    r"\W*(?:(?:all )?others?|misc(?:ellaneous)?|(?:every|any|some)thing else|none of the above|uncategori[sz]ed"
    r"|sonstiges?|anderes?|autres?|divers|otr[oa]s?|outr[oa]s?|altr[oi]|overige?|друго[ей]|прочее)(?![\w-])"
    r"|其他|其它|その他|기타",
    re.IGNORECASE,
)
"""How a name starts that stands for whatever its siblings do not."""
PHRASE_WEIGHT = 1.0
SHARING = 0.7
"""A term that `n` categories use counts `n ** -SHARING` in each: it tells them apart that much less."""
DESCRIPTION_WEIGHT = 0.5
LISTED = 10
"""A warning names this many things, and counts the rest."""


def wording(tree: Taxonomy) -> list[str]:
    """The names and seeds, which the tokenizer is to keep."""
    named = (topic.name for topic in tree if not CATCH_ALL.match(topic.name))
    return sorted({*named, *(seed for topic in tree for seed in topic.seeds)})


@dataclass(frozen=True)
class Categories:
    """Topics in the order of their paths, so that the order of siblings in an outline changes nothing."""

    topics: list[Topic]
    parents: Ints
    """Each one's parent's position, or for a top-level category the root's, which is their number."""
    anchors: csr_array
    """Categories × terms: the terms of its name, seeds and description, as a unit vector or as zeros."""

    @classmethod
    def read(cls, tree: Taxonomy, tokenizer: Tokenizer, worth: Floats) -> "Categories":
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
        rows = np.array([at for at, _, terms in pieces for _ in terms], np.int32)
        columns = np.array([term for *_, terms in pieces for term in terms], np.int32)
        values = np.concatenate([np.zeros(0), *(weight * unit(worth[terms]) for _, weight, terms in pieces)])
        anchors = csr_array((values.astype(np.float32), (rows, columns)), shape=(len(topics), len(worth)))
        anchors.data /= np.bincount(anchors.indices)[anchors.indices] ** SHARING
        anchors.data /= np.repeat(np.sqrt(anchors.power(2).sum(axis=1)), np.diff(anchors.indptr))
        return cls(topics, parents, anchors)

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


def _wordings(topic: Topic) -> list[tuple[float, str]]:
    if CATCH_ALL.match(topic.name):
        return [(1.0, seed) for seed in topic.seeds]
    return [(1.0, topic.name), *((1.0, seed) for seed in topic.seeds), (DESCRIPTION_WEIGHT, topic.description)]


def warn_of_unknown_seeds(tree: Taxonomy, tokenizer: Tokenizer) -> None:
    unknown = [(topic, seed) for topic in tree for seed in topic.seeds if not tokenizer.lookup(seed)]
    for topic, seed in unknown[:LISTED]:
        near = did_you_mean(seed, tokenizer.vocabulary.terms)
        log.warning(f"No text has the seed {seed!r} of {topic.path!r}, so it is left out.{near}")
    if unknown[LISTED:]:
        log.warning(f"Nor has any text these seeds: {', '.join(repr(seed) for _, seed in unknown[LISTED:])}.")


def warn_of_empty_leaves(tree: Taxonomy, tokenizer: Tokenizer) -> None:
    empty = [topic for topic in tree.leaves if not topic.size and not CATCH_ALL.match(topic.name)]
    for topic in empty[:LISTED]:
        near = "" if tokenizer.lookup(topic.name) else did_you_mean(topic.name, tokenizer.vocabulary.terms)
        log.warning(
            f"{topic.path!r} is empty: the texts do not seem to be about it. "
            f"If some are, give it seeds that they use.{near}"
        )
    if empty[LISTED:]:
        log.warning(f"These are empty too: {', '.join(repr(topic.path) for topic in empty[LISTED:])}.")


def nothing_to_go_on(tree: Taxonomy, tokenizer: Tokenizer) -> BoxwoodError:
    return BoxwoodError(
        f"The texts have none of the tree's names or seeds, such as {tree.leaves[0].name!r}. Add seeds in their "
        f"own words, which include {', '.join(map(repr, tokenizer.vocabulary.terms[:5]))}, "
        "or check that the right column was read."
    )
