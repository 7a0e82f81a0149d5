"""Choosing the terms that describe each topic."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, top
from boxwood.model.cooccurrence import Cooccurrence
from boxwood.model.model import Model
from boxwood.parallel import imap
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import Vocabulary

TERMS = 20
CANDIDATES = 80
CORE = 10
"""A topic's likeliest terms, which the others are to keep company with."""
COHERENCE, KINSHIP, REUSE = 8.0, 6.0, 1.5
"""Against a term's log relevance: its NPMI with its topic's terms and with its relatives', and each earlier use."""
OVERLAP = 2.0
"""What a term loses by sharing a word with one that its topic already has."""
BREADTH = 0.25
"""A parent's terms are this power mean of its children's. Below 1, it favours the terms that they share."""
BOUND = 0.7
"""A word with this share of its uses in one phrase is a fragment, as "carlo" is."""


def choose_terms(
    taxonomy: Taxonomy, relevance: Floats, vocabulary: Vocabulary, counts: csr_array | None = None
) -> dict[int, list[int]]:
    """Each topic's terms, best first, given their log relevance to each topic in outline order.

    Given documents, a term also gains by occurring beside its topic's other terms and its relatives'.
    """
    relevance = relevance - np.float32(10) * (vocabulary.vague | _fragments(vocabulary))
    candidates = top(relevance, CANDIDATES)
    merit = np.take_along_axis(relevance, candidates, axis=1).astype(float)
    clashes = np.stack([_sharing_a_word(row, vocabulary) for row in candidates])
    together = np.zeros(clashes.shape, np.float32)
    if counts is not None:
        seen = Cooccurrence(counts, candidates)
        # These documents hold each repeated passage once, so the words of signatures lose here.
        merit += np.log((seen.frequency(candidates) + 0.5) / (vocabulary.frequency[candidates] + 0.5))
        merit += KINSHIP * _kinship(taxonomy, candidates, merit, seen)
        together[:] = list(imap(lambda row: seen.npmi(row, row), candidates))
    chosen = _take_turns(candidates, merit, together * ~clashes, clashes)
    return dict(zip(taxonomy.ids, chosen.tolist(), strict=True))


def _kinship(taxonomy: Taxonomy, candidates: Ints, merit: Floats, seen: Cooccurrence) -> Floats:
    """Each candidate's mean NPMI with the likeliest terms of its topic's children, or of a leaf's parent."""
    core = dict(zip(taxonomy.ids, np.take_along_axis(candidates, top(merit, CORE), axis=1), strict=True))

    def of(pair: tuple[Topic, Ints]) -> Floats:
        topic, terms = pair
        kin = [core[other.id] for other in taxonomy.children(topic.id) or taxonomy.lineage(topic.id)[-2:-1]]
        return seen.npmi(terms, np.concatenate(kin)).mean(axis=1) if kin else np.zeros(len(terms))

    return np.stack(list(imap(of, zip(taxonomy, candidates, strict=True))))


def _take_turns(candidates: Ints, merit: Floats, together: Floats, clashes: Bools) -> Ints:
    """Topics pick a term each in turn. A term loses by each use, so it goes to the topic that it describes best."""
    company = 2 * np.take_along_axis(together, top(merit, CORE)[:, None, :], axis=2).mean(axis=2)
    chosen = np.zeros((len(merit), min(TERMS, merit.shape[1])), int)
    merit, uses = merit.copy(), np.zeros(candidates.max() + 1)
    for rank in range(chosen.shape[1]):
        worth = merit + COHERENCE * company / (rank + 2)
        for row in np.argsort(-(worth - REUSE * uses[candidates]).max(axis=1), kind="stable"):
            pick = (worth[row] - REUSE * uses[candidates[row]]).argmax()
            chosen[row, rank] = candidates[row, pick]
            uses[candidates[row, pick]] += 1
            merit[row] -= OVERLAP * clashes[row, pick]
            merit[row, pick] = -np.inf
            company[row] += together[row, pick]
    return chosen


def _fragments(vocabulary: Vocabulary) -> Bools:
    """Which terms seldom stand but as part of a longer one."""
    ids = {parts: term for term, parts in enumerate(vocabulary.parts)}
    frequency, fragments = vocabulary.frequency.tolist(), np.zeros(len(vocabulary), bool)
    for parts, phrase in ids.items():
        for piece in {parts[:1], parts[1:], parts[:-1], parts[-1:]} if len(parts) > 1 else ():
            if piece in ids and frequency[phrase] >= BOUND * frequency[ids[piece]]:
                fragments[ids[piece]] = True
    return fragments


def _sharing_a_word(terms: Ints, vocabulary: Vocabulary) -> Bools:
    parts = np.array([(vocabulary.parts[term] * 3)[:3] for term in terms])
    return np.logical_or.reduce([a[:, None] == b for a in parts.T for b in parts.T])


def rates(model: Model) -> Floats:
    """Topics × terms: the share of each topic's documents that hold each term."""
    sizes = np.maximum(model.membership @ model.tally.documents, 1).astype(np.float32)
    return (model.membership @ model.tally.terms).astype(np.float32).toarray() / sizes[:, None]


def with_ranked_terms(model: Model, ranked: Mapping[int, Sequence[int]]) -> Model:
    """The model with these terms for these topics."""
    rate, terms = dict(zip(model.taxonomy.ids, rates(model), strict=True)), model.tokenizer.vocabulary.terms
    changes = {
        id: {
            "terms": tuple(terms[t] for t in chosen),
            "weights": tuple(round(float(rate[id][t]), 4) for t in chosen),
        }
        for id, chosen in ranked.items()
    }
    return replace(model, taxonomy=model.taxonomy.changed(changes))


def with_terms(model: Model, ids: Iterable[int] | None = None) -> Model:
    """The model with fresh terms for these topics, or for all, from its tally alone. An empty topic gets none."""
    rate, tally = rates(model), model.tally
    overall = (tally.terms.sum(axis=0).astype(np.float32) + 1) / (int(tally.documents.sum()) + 1)
    own = tally.terms.astype(np.float32).toarray() / np.maximum(tally.documents, 1, dtype=np.float32)[:, None]
    weights = model.membership.multiply(tally.documents).astype(np.float32).tocsr()
    mean = weights @ (own + 0.1 * overall) ** BREADTH / np.maximum(weights.sum(axis=1), 1)[:, None]
    shared = np.maximum(mean ** (1 / BREADTH), 1e-9)
    relevance = np.log(shared * np.maximum(np.log(shared / overall), 0.01) ** 2)
    ranked = choose_terms(model.taxonomy, relevance, model.tokenizer.vocabulary)
    wanted = set(model.taxonomy.ids if ids is None else ids)
    held = {id: [t for t in ranked[id] if rate[row, t]] for row, id in enumerate(ranked) if id in wanted}
    return with_ranked_terms(model, held)
