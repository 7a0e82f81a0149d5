"""The one ranker of terms. A term's merit is `a·log(rate in the topic) + b·log(log(lead over other texts))`.

Topics then pick terms in turn, so that a term goes to the topic that it describes best.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, top
from boxwood.model.cooccurrence import Cooccurrence
from boxwood.model.model import Model
from boxwood.parallel import imap
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import Documents, Vocabulary

TERMS, CANDIDATES = 20, 80
CORE = 10
"""A topic's likeliest terms, which the others are to keep company with."""
JUDGED = 20_000
"""Documents enough to tell which terms go together."""
RATE_WEIGHTS, LEAD_WEIGHT = {"boxtm": 0.95, "josh": 3.2}, 1.5
"""`a` and `b`. Discovered topics may be near twins, so the lead is over the whole corpus. A user's categories are
meant to differ, so it is over the closest rival, which leaves rarer terms unless the rate counts more."""
BREADTH = 0.25
"""A parent's rate is this power mean of its leaves'. Below 1, it favours the terms that they share."""
RIVAL_MARGIN, LEAST_RATE = 1.5, 3e-4
"""A rival's rate is multiplied by the first. The second is added to any rate that a lead is taken over."""
COHERENCE, KINSHIP, REUSE, OVERLAP = 8.0, 12.0, 2.2, 2.0
"""Against the merit: a term's NPMI with its topic's terms and with its relatives', each earlier use of it, and a
word in common with a term that its topic already has."""
BOUND = 0.7
"""A word with this share of its uses in one phrase is a fragment, as "carlo" is."""
VAGUE, BARRED = np.float32(30), 1e3
"""What a fragment or a vague word loses, and a term that the topic cannot have."""


def with_terms(model: Model, ids: Iterable[int] | None = None, documents: Documents | None = None) -> Model:
    """The model with fresh terms for these topics, or for all. A topic gets only terms that its documents hold.

    The tally is enough. With some of the corpus's `documents`, terms that occur together are preferred.
    """
    tree, vocabulary, rate = model.taxonomy, model.tokenizer.vocabulary, rates(model)
    merit = _merit(model, rate) - VAGUE * _unfit(vocabulary)
    merit[given_names(model)] = -2 * BARRED
    counts = documents.take(slice(JUDGED)).without_repeats().counts() if documents else None
    chosen, wanted = _choose(tree, merit, rate, vocabulary, counts), set(tree.ids if ids is None else ids)
    held = (np.take_along_axis(merit, chosen, axis=1) > -BARRED) & (
        np.take_along_axis(rate, chosen, axis=1) > 0
    )
    ranked = {id: chosen[row, held[row]].tolist() for row, id in enumerate(tree.ids) if id in wanted}
    return with_ranked_terms(model, ranked, rate)


def with_ranked_terms(model: Model, ranked: Mapping[int, Sequence[int]], rate: Floats | None = None) -> Model:
    """The model with these terms for these topics. `rate` saves working out its `rates` again."""
    rows = dict(zip(model.taxonomy.ids, rates(model) if rate is None else rate, strict=True))
    terms = model.tokenizer.vocabulary.terms
    changes = {
        id: {
            "terms": tuple(terms[t] for t in chosen),
            "weights": tuple(round(float(rows[id][t]), 4) for t in chosen),
        }
        for id, chosen in ranked.items()
    }
    return replace(model, taxonomy=model.taxonomy.changed(changes))


def rates(model: Model, power: float = 1) -> Floats:
    """Topics × terms: the share of each topic's documents that hold each term.

    With a `power`, it is the mean of that power of the share in each of the topic's leaves.
    """
    tally = model.tally
    own = tally.terms.astype(np.float32)
    own.data /= np.repeat(np.maximum(tally.documents, 1), np.diff(own.indptr))
    weights = model.membership.multiply(tally.documents).astype(np.float32).tocsr()
    return weights @ own.power(power).toarray() / np.maximum(weights.sum(axis=1), 1)[:, None]


def _merit(model: Model, rate: Floats) -> Floats:
    if model.engine == "josh":
        others = RIVAL_MARGIN * _rival_rates(model.taxonomy, rate)
    else:
        others = (model.tally.terms.sum(axis=0) / max(model.tally.documents.sum(), 1)).astype(np.float32)
    lead = np.log((rate + 1e-20) / (others + LEAST_RATE))
    shared = RATE_WEIGHTS[model.engine] / BREADTH * np.log(rates(model, BREADTH) + 1e-3)
    return shared + LEAD_WEIGHT * np.log(np.maximum(lead, 0.01)) + np.minimum(lead, 0)


def _rival_rates(tree: Taxonomy, rate: Floats) -> Floats:
    """Each term's highest rate among a leaf's fellow leaves, or among the others on a parent's level."""
    rivals = np.zeros_like(rate)
    levels = np.array([topic.level for topic in tree])
    is_leaf = np.array([not tree.children(id) for id in tree.ids])
    for group in [*(levels == level for level in np.unique(levels[~is_leaf])), is_leaf]:
        others, columns = rate[group], np.arange(rate.shape[1])
        best, rivals[group] = others.argmax(axis=0), others.max(axis=0)
        others[best, columns] = 0
        rivals[np.flatnonzero(group)[best], columns] = others.max(axis=0)
    return rivals


def given_names(model: Model) -> tuple[Ints, Ints]:
    """The rows and terms of the user's names that are one term. They know those already."""
    tokenizer, pairs = model.tokenizer, []
    for row, topic in enumerate(model.taxonomy):
        terms = tokenizer.lookup(topic.name) if topic.named_by_user else []
        words = sum(len(tokenizer.vocabulary.parts[term]) == 1 for term in terms)
        pairs += [(row, term) for term in terms if len(tokenizer.vocabulary.parts[term]) == words]
    rows, terms = np.array(pairs, int).reshape(-1, 2).T
    return rows, terms


def _choose(
    taxonomy: Taxonomy, merit: Floats, rate: Floats, vocabulary: Vocabulary, counts: csr_array | None
) -> Ints:
    """Topics × `TERMS`, best first."""
    candidates = top(merit, CANDIDATES)
    merit = np.take_along_axis(merit, candidates, axis=1).astype(float)
    clashes = np.stack([_sharing_a_word(row, vocabulary) for row in candidates])
    together = np.zeros(clashes.shape, np.float32)
    if counts is not None:
        seen = Cooccurrence(counts, candidates)
        # These documents hold each repeated passage once, so the words of signatures lose here.
        merit += np.log((seen.frequency(candidates) + 0.5) / (vocabulary.frequency[candidates] + 0.5))
        merit += KINSHIP * _kinship(taxonomy, candidates, merit, seen)
        together[:] = list(imap(lambda row: seen.npmi(row, row), candidates))
    reuse = REUSE * (1 - np.take_along_axis(rate, candidates, axis=1) ** 3)
    return _take_turns(candidates, merit, reuse, together * ~clashes, clashes)


def _kinship(taxonomy: Taxonomy, candidates: Ints, merit: Floats, seen: Cooccurrence) -> Floats:
    """Each candidate's mean NPMI with the likeliest terms of its topic's children, or of a leaf's parent."""
    core = dict(zip(taxonomy.ids, np.take_along_axis(candidates, top(merit, CORE), axis=1), strict=True))

    def of(pair: tuple[Topic, Ints]) -> Floats:
        topic, terms = pair
        kin = [core[other.id] for other in taxonomy.children(topic.id) or taxonomy.lineage(topic.id)[-2:-1]]
        return seen.npmi(terms, np.concatenate(kin)).mean(axis=1) if kin else np.zeros(len(terms))

    return np.stack(list(imap(of, zip(taxonomy, candidates, strict=True))))


def _take_turns(candidates: Ints, merit: Floats, reuse: Floats, together: Floats, clashes: Bools) -> Ints:
    """Topics pick a term each in turn. Earlier uses cost little to a term that nearly all of a topic holds."""
    company = 2 * np.take_along_axis(together, top(merit, CORE)[:, None, :], axis=2).mean(axis=2)
    chosen = np.zeros((len(merit), min(TERMS, merit.shape[1])), int)
    merit, uses = merit.copy(), np.zeros(candidates.max() + 1)
    for rank in range(chosen.shape[1]):
        worth = merit + COHERENCE * company / (rank + 2)
        for row in np.argsort(-(worth - reuse * uses[candidates]).max(axis=1), kind="stable"):
            pick = (worth[row] - reuse[row] * uses[candidates[row]]).argmax()
            chosen[row, rank] = candidates[row, pick]
            uses[candidates[row, pick]] += 1
            merit[row] -= OVERLAP * clashes[row, pick]
            merit[row, pick] = -np.inf
            company[row] += together[row, pick]
    return chosen


@lru_cache(1)
def _unfit(vocabulary: Vocabulary) -> Bools:
    """Which terms are vague, or seldom stand but as part of a longer one."""
    ids = {parts: term for term, parts in enumerate(vocabulary.parts)}
    frequency, fragments = vocabulary.frequency.tolist(), vocabulary.vague.copy()
    for parts, phrase in ids.items():
        for piece in {parts[:1], parts[1:], parts[:-1], parts[-1:]} if len(parts) > 1 else ():
            if piece in ids and frequency[phrase] >= BOUND * frequency[ids[piece]]:
                fragments[ids[piece]] = True
    return fragments


def _sharing_a_word(terms: Ints, vocabulary: Vocabulary) -> Bools:
    parts = np.array([(vocabulary.parts[term] * 3)[:3] for term in terms])
    return np.logical_or.reduce([a[:, None] == b for a in parts.T for b in parts.T])
