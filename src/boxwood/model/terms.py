"""Choosing the terms that describe each topic."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, top
from boxwood.model.model import Model
from boxwood.taxonomy import Taxonomy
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


class Cooccurrence:
    """Which documents hold some terms, a bit for each, to measure how those terms go together."""

    def __init__(self, counts: csr_array, terms: Ints) -> None:
        self._terms, self._documents = np.unique(terms), counts.shape[0]
        holders = counts[:, self._terms].tocoo()
        words = -(-self._documents // 32)
        places = holders.col.astype(np.int64) * words + holders.row // 32
        bits = np.bincount(places, 2.0 ** (holders.row % 32), len(self._terms) * words).astype(np.uint32)
        self._bits = np.pad(bits.reshape(-1, words), ((0, 0), (0, words % 2))).view(np.uint64)
        self._frequency = np.bitwise_count(self._bits).sum(axis=1)

    def frequency(self, terms: Ints) -> Ints:
        return self._frequency[np.searchsorted(self._terms, terms)]

    def npmi(self, left: Ints, right: Ints) -> Floats:
        """Less one meeting of each pair, so that rare terms do not seem close by chance. Never negative."""
        a, b = (self._bits[np.searchsorted(self._terms, terms)] for terms in (left, right))
        joint = (np.bitwise_count(a[:, None] & b).sum(axis=2, dtype=np.int32) - 1).clip(
            1e-9
        ) / self._documents
        apart = np.outer(self.frequency(left) + 1, self.frequency(right) + 1) / self._documents**2
        return np.maximum(np.log(joint / apart) / -np.log(joint), 0)


def choose_terms(
    taxonomy: Taxonomy,
    relevance: Floats,
    vocabulary: Vocabulary | None = None,
    counts: csr_array | None = None,
) -> dict[int, list[int]]:
    """Each topic's terms, best first, given their log relevance to each topic in outline order.

    Without a vocabulary, that is all that counts. With one, topics take turns to pick, and a term loses by each use, so it goes to the topic that it describes best.
    With documents too, a term gains by occurring beside the topic's other terms and its relatives'.
    """
    if vocabulary is None:
        return dict(zip(taxonomy.ids, top(relevance, TERMS).tolist(), strict=True))
    relevance = relevance - np.float32(10) * (vocabulary.vague | _fragments(vocabulary))
    candidates = top(relevance, CANDIDATES)
    merit = np.take_along_axis(relevance, candidates, axis=1).astype(float)
    n, c = candidates.shape
    clash = np.stack([_sharing_a_word(row, vocabulary) for row in candidates])
    together = np.zeros((n, c, c))
    if counts is not None:
        seen = Cooccurrence(counts, candidates)
        # These documents hold each repeated passage once, so the words of signatures lose here.
        merit += np.log((seen.frequency(candidates) + 0.5) / (vocabulary.frequency[candidates] + 0.5))
        together = np.stack([seen.npmi(row, row) for row in candidates]) * ~clash
        core = np.take_along_axis(candidates, top(merit, CORE), axis=1)
        row_of = {id: row for row, id in enumerate(taxonomy.ids)}
        for row, topic in enumerate(taxonomy):
            children = taxonomy.children(topic.id)
            kin = [row_of[t.id] for t in children] or ([row_of[topic.parent]] if topic.parent else [])
            if kin:
                merit[row] += KINSHIP * seen.npmi(candidates[row], core[kin].ravel()).mean(axis=1)
    rows = np.arange(n)
    company = 2 * np.take_along_axis(together, top(merit, CORE)[:, None, :], axis=2).mean(axis=2)
    uses = np.zeros(relevance.shape[1])
    chosen: list[list[int]] = [[] for _ in rows]
    for rank in range(min(TERMS, c)):
        worth = merit + COHERENCE * company / (rank + 2)
        for row in sorted(rows, key=lambda r: -(worth[r] - REUSE * uses[candidates[r]]).max()):
            pick = (worth[row] - REUSE * uses[candidates[row]]).argmax()
            chosen[row].append(int(candidates[row, pick]))
            uses[candidates[row, pick]] += 1
            merit[row] -= OVERLAP * clash[row, pick]
            merit[row, pick] = -np.inf
            company[row] += together[row, pick]
    return dict(zip(taxonomy.ids, chosen, strict=True))


def _fragments(vocabulary: Vocabulary) -> Bools:
    """Which terms seldom stand but as part of a longer one."""
    ids = {parts: term for term, parts in enumerate(vocabulary.parts)}
    frequency, fragments = vocabulary.frequency.tolist(), np.zeros(len(vocabulary), bool)
    for parts, phrase in ids.items():
        for piece in {parts[:1], parts[1:], parts[:-1], parts[-1:]} if len(parts) > 1 else ():
            if piece in ids and frequency[phrase] >= BOUND * frequency[ids[piece]]:
                fragments[ids[piece]] = True
    return fragments


def _sharing_a_word(terms: Ints, vocabulary: Vocabulary) -> Floats:
    parts = np.array([(vocabulary.parts[term] * 3)[:3] for term in terms])
    return (parts[:, None, :, None] == parts[None, :, None, :]).any(axis=(2, 3))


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
