"""Default names: one or two of a topic's terms, which between them pick out its documents."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats, top
from boxwood.model.model import Model
from boxwood.model.terms import rates
from boxwood.taxonomy import Topic

CANDIDATES = 30
PHRASE_BONUS = 1.5
"""A phrase is rarer than its words, and says more."""
LONGEST = 40


def with_names(model: Model, ids: Iterable[int] | None = None) -> Model:
    """The model with fresh names for these topics, or for all. A name that the user gave stays."""
    taxonomy, vocabulary = model.taxonomy, model.tokenizer.vocabulary
    wanted = {id for id in (taxonomy.ids if ids is None else ids) if not taxonomy[id].named_by_user}
    names = {topic.id: topic.name for topic in taxonomy if topic.id not in wanted}
    rate = dict(zip(taxonomy.ids, rates(model), strict=True))
    overall = model.tally.terms.sum(axis=0) + 1.0
    charm = np.array(
        [_charm(term, len(parts)) for term, parts in zip(vocabulary.terms, vocabulary.parts, strict=True)]
    )
    index = {term: id for id, term in enumerate(vocabulary.terms)}
    for topic in taxonomy:
        if topic.id not in wanted:
            continue
        precision = np.minimum(rate[topic.id] * topic.size / overall, 1)
        merit = charm * precision * rate[topic.id] ** 0.8
        merit[[index[term] for term in topic.terms if term in index]] *= 1.5
        candidates = top(merit, CANDIDATES)
        children = taxonomy.children(topic.id)
        spread = np.array([rate[child.id][candidates] * child.size for child in children or [topic]])
        terms = [(vocabulary.terms[t], set(vocabulary.parts[t])) for t in candidates]
        relatives = [*taxonomy.children(topic.parent), *taxonomy.lineage(topic.id), *children]
        taken = {names[other.id].casefold() for other in relatives if other.id in names}
        names[topic.id] = _name(topic, terms, merit[candidates], spread, taken)
    return replace(model, taxonomy=taxonomy.changed({id: {"name": names[id]} for id in wanted}))


def _charm(term: str, words: int) -> float:
    """How well a term reads as a heading: a phrase does, and an abbreviation, a code or a verb's form less so."""
    awkward = (len(term) < 4 and term.isascii()) or any(map(str.isdigit, term)) or term.endswith(("ed", "ly"))
    return PHRASE_BONUS ** (words > 1) * 0.7**awkward


def _name(
    topic: Topic, terms: list[tuple[str, set[int]]], merit: Floats, spread: Floats, taken: set[str]
) -> str:
    """The best term, and beside it the best for the children that the first leaves out."""
    spread = spread / np.maximum(spread.sum(axis=0), 1e-9)
    for first, (head, head_words) in enumerate(terms):
        apart = 1 - np.minimum(spread, spread[:, [first]]).sum(axis=0)
        options = [
            f"{head} & {terms[second][0]}"
            for second in np.argsort(-merit * (0.2 + apart), kind="stable")
            if merit[second] > 0.2 * merit[first]
            and not head_words & terms[second][1]
            and head[:5] != terms[second][0][:5]
            and len(head) + len(terms[second][0]) < LONGEST
        ]
        for name in [*options[:3], head]:
            if merit[first] and not {name.casefold(), " & ".join(name.casefold().split(" & ")[::-1])} & taken:
                return name
    return f"topic {topic.id}"
