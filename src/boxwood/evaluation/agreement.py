"""Figures for how well the topics that texts were given agree with their labels."""

from collections import Counter
from collections.abc import Collection, Iterable
from math import comb, log

type Table = Counter[tuple[str, str]]
"""Documents by their label and by their topic's path. Either is empty for no topic."""


def cut(table: Table, depth: int) -> Table:
    """The table with labels and paths cut to their first levels."""
    shallow: Table = Counter()
    for (label, path), count in table.items():
        shallow["/".join(label.split("/")[:depth]), "/".join(path.split("/")[:depth])] += count
    return shallow


def _margins(table: Table) -> tuple[Counter[str], Counter[str]]:
    labels: Counter[str] = Counter()
    paths: Counter[str] = Counter()
    for (label, path), count in table.items():
        labels[label] += count
        paths[path] += count
    return labels, paths


def _entropy(counts: Collection[int]) -> float:
    total = sum(counts)
    return -sum(count / total * log(count / total) for count in counts)


def _pairs(counts: Iterable[int]) -> int:
    return sum(comb(count, 2) for count in counts)


def nmi(table: Table) -> float:
    """Mutual information, over the mean of the two entropies."""
    apart = sum(_entropy(margin.values()) for margin in _margins(table))
    return 2 * max(apart - _entropy(table.values()), 0) / apart if apart else 1.0


def ari(table: Table) -> float:
    """The Rand index, adjusted so that chance scores 0."""
    labels, paths = (_pairs(margin.values()) for margin in _margins(table))
    chance, best = labels * paths / max(comb(table.total(), 2), 1), (labels + paths) / 2
    return (_pairs(table.values()) - chance) / (best - chance) if best != chance else 1.0


def pair_f1(table: Table) -> float:
    """F1 over pairs of texts, where a pair in one topic is right if it has one label."""
    either = sum(_pairs(margin.values()) for margin in _margins(table))
    return 2 * _pairs(table.values()) / either if either else 1.0


def accuracy(table: Table) -> float:
    """The share of texts filed at their label, which with one label for each text is micro F1."""
    return sum(count for (label, path), count in table.items() if label == path) / max(table.total(), 1)


def macro_f1(table: Table) -> float:
    """The mean F1 of the topics that label a text."""
    labels, paths = _margins(table)
    scores = [2 * table[label, label] / (labels[label] + paths[label]) for label in labels if label]
    return sum(scores) / max(len(scores), 1)
