"""Figures for the topics' terms: whether they belong together, differ, and fit the labels."""

import numpy as np

from boxwood.arrays import Bools, Floats
from boxwood.evaluation.counts import LEADING, LISTED, Counts, TermCounter
from boxwood.text import Tokenizer

CUTOFFS = (5, 10, 15)
LEAST_LIFT = 1.5
"""A term is right for a category if it is this much commoner there than in any rival."""


def npmi(counter: TermCounter, counts: Counts) -> Floats:
    """Topics × a topic's terms × its terms and then its parent's: `log(P(a, b) / P(a) P(b)) / -log P(a, b)`.

    A pair that never meets scores 0, and so does one that must, such as "space" and "space shuttle".
    """
    families, total = counter.families, max(counts.documents, 1)
    joint, alone = counts.together / total, counts.holding[families] / total
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(joint / (alone[:, :LISTED, None] * alone[:, None])) / -np.log(joint)
    parts = counter.model.tokenizer.vocabulary.parts
    words = [set(parts[term]) if term >= 0 else set() for term in counter.terms]
    apart = [
        [[words[a].isdisjoint(words[b]) for b in family] for a in family[:LISTED]]
        for family in families.tolist()
    ]
    return np.where((joint > 0) & (joint < 1) & np.array(apart), scores, 0.0)


def coherence(scores: Floats, n: int) -> Floats:
    """For each topic, the mean NPMI of the pairs of its first `n` terms."""
    first, second = np.triu_indices(n, 1)
    return scores[:, first, second].mean(axis=1)


def diversity(counter: TermCounter, topics: Bools) -> float:
    """The share of the places in these topics' lists that different terms fill."""
    lists = counter.families[topics]
    return float(np.mean([np.count_nonzero(np.unique(lists[:, :n])) / (n * len(lists)) for n in CUTOFFS]))


def hierarchical_coherence(counter: TermCounter, scores: Floats) -> Floats:
    """For each topic, CLNPMI: the NPMI between its terms and its parent's, leaving out those that both list.

    As in the BoxTM paper's figures, a negative pair counts as 0 and the divisor grows over the cut-offs.
    """
    totals, pairs = [], []
    for n in CUTOFFS:
        own, parents = counter.families[:, :n, None], counter.families[:, None, LISTED : LISTED + n]
        same = own == parents
        counted = (
            (own > 0) & (parents > 0) & ~same.any(axis=2, keepdims=True) & ~same.any(axis=1, keepdims=True)
        )
        totals.append((scores[:, :n, LISTED : LISTED + n].clip(min=0) * counted).sum(axis=(1, 2)))
        pairs.append(counted.sum(axis=(1, 2)))
    return np.mean(totals / np.maximum(np.cumsum(pairs, axis=0), 1), axis=0)


def accuracy_and_reach(counter: TermCounter, counts: Counts) -> tuple[float, float]:
    """Over the categories with labelled texts: the share of right terms, and of the texts that hold one.

    A leaf's rivals are the other leaves, and a parent's the others of its level. Its own name is no find.
    """
    model, sizes = counter.model, counts.patterns.sum(axis=1)
    levels = np.array([topic.level for topic in model.taxonomy])
    is_leaf = np.array([not model.taxonomy.children(id) for id in model.taxonomy.ids])
    holding = counts.labelled_holding.tocsc()
    accuracies, reaches = [], []
    for row, topic in enumerate(model.taxonomy):
        if not sizes[row]:
            continue
        terms = counter.families[row, :LEADING]
        rates = holding[:, terms].toarray() / np.maximum(sizes, 1)[:, None]
        rivals = (is_leaf if is_leaf[row] else levels == topic.level) & (np.arange(len(sizes)) != row)
        right = rates[row] > LEAST_LIFT * rates[rivals].max(axis=0, initial=0)
        right &= counter.terms[terms] != _whole_term(model.tokenizer, topic.name)
        patterns = counts.patterns[[row]]
        accuracies.append(right.mean())
        reaches.append(
            patterns.data[patterns.indices & right @ (1 << np.arange(LEADING)) > 0].sum() / sizes[row]
        )
    return float(np.mean(accuracies)), float(np.mean(reaches))


def _whole_term(tokenizer: Tokenizer, name: str) -> int:
    """The term that is the whole of a name, or -1."""
    terms, parts = tokenizer.lookup(name), tokenizer.vocabulary.parts
    n_words = sum(len(parts[term]) == 1 for term in terms)
    return next((term for term in terms if len(parts[term]) == n_words), -1)
