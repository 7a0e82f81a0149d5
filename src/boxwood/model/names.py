"""Default names: a few of a topic's terms, which between them pick out its documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats, Ints, top
from boxwood.model.features import Features
from boxwood.model.model import Model
from boxwood.model.terms import rates
from boxwood.taxonomy import Topic
from boxwood.text import Vocabulary

CANDIDATES = 60
PHRASE_BONUS = 1.35
"""A phrase is rarer than its words, and says more."""
BOUND = 0.5
"""A word gives way to a phrase that accounts for this share of its uses in the topic."""
BREADTH = 0.7
LONGEST = 36
WORTHWHILE = (0, 0.1, 0.2)
"""What the first, second and third term must add to a name, against what the first gives."""


def with_names(model: Model, ids: Iterable[int] | None = None, features: Features | None = None) -> Model:
    """The model with fresh names for these topics, or for all. A name that the user gave stays."""
    taxonomy, vocabulary = model.taxonomy, model.tokenizer.vocabulary
    wanted = {id for id in (taxonomy.ids if ids is None else ids) if not taxonomy[id].named_by_user}
    names = {topic.id: topic.name for topic in taxonomy if topic.id not in wanted}
    rate = dict(zip(taxonomy.ids, rates(model), strict=True))
    overall = model.tally.terms.sum(axis=0) + 1.0
    index = {term: id for id, term in enumerate(vocabulary.terms)}
    phrases = np.array(
        [(term, *(parts * 2)[:3]) for term, parts in enumerate(vocabulary.parts) if parts[1:]], int
    )
    for topic in (topic for topic in taxonomy if topic.id in wanted):
        below, children = taxonomy.subtree(topic.id), taxonomy.children(topic.id)
        standing = _standing(below, index, phrases)
        terms = top(standing * rate[topic.id] ** 2 / overall, CANDIDATES)
        precision = np.minimum(rate[topic.id][terms] * topic.size / overall[terms], 1)
        merit = standing[terms] * precision * _charm(terms, rate[topic.id][terms], vocabulary)
        leaves = [one for one in below if not taxonomy.children(one.id)]
        held = np.array([rate[leaf.id][terms] for leaf in leaves])
        sizes = np.array([leaf.size for leaf in leaves])
        relatives = [*taxonomy.children(topic.parent), *taxonomy.lineage(topic.id), *children]
        taken = {_key(names[other.id]) for other in relatives if other.id in names}
        offers = _names(terms, merit, held, sizes, vocabulary, 3 if children else 2)
        names[topic.id] = next((name for name in offers if _key(name) not in taken), f"topic {topic.id}")
    return replace(model, taxonomy=taxonomy.changed({id: {"name": names[id]} for id in wanted}))


def _standing(topics: list[Topic], index: dict[str, int], phrases: Ints) -> Floats:
    """How early each term comes among these topics' terms. A phrase may borrow from the words in it."""
    standing = np.zeros(len(index))
    for topic in topics:
        for rank, term in enumerate(topic.terms):
            standing[index[term]] = max(standing[index[term]], 1 / (1 + rank / 12))
    if len(phrases):
        standing[phrases[:, 0]] = np.maximum(standing[phrases[:, 0]], standing[phrases[:, 1:]].mean(axis=1))
    return standing


def _key(name: str) -> frozenset[str]:
    """Names that list the same terms in another order are the same name."""
    return frozenset(name.casefold().replace(", ", " & ").split(" & "))


def _charm(terms: Ints, rate: Floats, vocabulary: Vocabulary) -> Floats:
    """How well each term reads as a heading: a phrase does, and an abbreviation, a code or a verb's form less so."""
    charm, place = np.ones(len(terms)), {term: i for i, term in enumerate(terms.tolist())}
    for term, i in place.items():
        written, parts = vocabulary.terms[term], vocabulary.parts[term]
        clipped = len(written) < (4 if written.isascii() else 2)
        awkward = clipped or any(map(str.isdigit, written)) or written.endswith(("ed", "ly"))
        charm[i] *= PHRASE_BONUS ** (len(parts) > 1) * 0.7**awkward * 0.1 ** vocabulary.vague[term]
        for word in (place[part] for part in parts if part in place and part != term):
            charm[word] *= 0.5 if rate[i] >= BOUND * rate[word] else 1
    return charm


def _names(
    terms: Ints, merit: Floats, held: Floats, sizes: Ints, vocabulary: Vocabulary, most: int
) -> Iterator[str]:
    """A name for each first term, best first. Each further term is the one that covers most of what is left.

    `held` is the share of each leaf's documents that hold each term. Taking its root makes a term that
    reaches every leaf worth more than one that fills a few, so a parent's name is broad.
    """

    def gains(covered: Floats) -> Floats:
        return merit * (sizes @ ((covered + (1 - covered) * held) ** BREADTH - covered**BREADTH))

    written = [vocabulary.terms[term] for term in terms]
    alone = gains(np.zeros((len(held), 1)))
    for first in np.argsort(-alone, kind="stable")[: np.count_nonzero(alone)]:
        chosen, covered = [first], held[:, [first]]
        while len(chosen) < most:
            room = LONGEST - sum(len(written[i]) + 2 for i in chosen)
            words = {part for i in chosen for part in vocabulary.parts[terms[i]]}
            starts = {word[:5] for i in chosen for word in written[i].split()}
            fits = [
                len(text) <= room
                and words.isdisjoint(vocabulary.parts[term])
                and starts.isdisjoint(word[:5] for word in text.split())
                for term, text in zip(terms, written, strict=True)
            ]
            gain = gains(covered) * fits
            if gain.max() <= WORTHWHILE[len(chosen)] * alone[first]:
                break
            chosen.append(gain.argmax())
            covered = covered + (1 - covered) * held[:, [chosen[-1]]]
        *others, last = (written[i] for i in chosen)
        yield f"{', '.join(others)} & {last}" if others else last
