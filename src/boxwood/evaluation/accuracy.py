"""How often a model files texts where their labels say: in all, by topic, and by its confidence."""

from collections import Counter
from itertools import product
from typing import Any

import numpy as np

from boxwood.analysis import wilson
from boxwood.arrays import Floats, Ints
from boxwood.model import UNFILED
from boxwood.taxonomy import Taxonomy

type Ids = frozenset[int]
type Outcomes = Counter[tuple[Ids, frozenset[tuple[int, int]]]]
"""Texts by their true topics, and by those that they were filed in, each with its confidence in whole tenths."""
UNKNOWN = -1
"""The id of a label that names no topic."""
CONFUSIONS = 10


def count_outcomes(labels: Ints, ids: Ints, confidence: Floats) -> Outcomes:
    """From each text's labels, its topics and their confidence, all padded with `UNFILED`."""
    tenths = (np.nan_to_num(confidence) * 1000).round().astype(int) // 100
    first, second = labels.shape[1], labels.shape[1] + ids.shape[1]
    found: Outcomes = Counter()
    for row, texts in Counter(map(tuple, np.hstack([labels, ids, tenths]).tolist())).items():
        filed = frozenset(
            pair for pair in zip(row[first:second], row[second:], strict=True) if pair[0] != UNFILED
        )
        found[frozenset(row[:first]) - {UNFILED}, filed] += texts
    return found


def accuracy_figures(outcomes: Outcomes, taxonomy: Taxonomy, skipped: float = 0) -> dict[str, Any]:
    """`skipped` is the share of a random sample that got no label, and so could be right or wrong."""
    pairs = _pairs(outcomes, 0)
    accuracy = _exact(pairs) or 0.0
    low, high = map(float, wilson(accuracy, pairs.total()))
    topics = _by_topic(pairs, taxonomy)
    leaves = [row for row in topics if row["labelled"] and not taxonomy.children(row["topic_id"])]
    right, filed, labelled = _totals(pairs)
    return {
        "accuracy": accuracy,
        "accuracy_low": low * (1 - skipped),
        "accuracy_high": high + (1 - high) * skipped,
        "precision": _share(right, filed),
        "recall": _share(right, labelled),
        "micro_f1": _share(2 * right, filed + labelled),
        "macro_f1": _share(
            sum(2 * row["right"] / (row["filed"] + row["labelled"]) for row in leaves), len(leaves)
        ),
        "topics": topics,
        "confusions": _confusions(pairs, taxonomy),
        "thresholds": [_at_threshold(outcomes, tenths) for tenths in range(10)],
    }


def _pairs(outcomes: Outcomes, tenths: int) -> Counter[tuple[Ids, Ids]]:
    """Texts by their true topics, and by those that they were given with at least this confidence."""
    pairs: Counter[tuple[Ids, Ids]] = Counter()
    for (true, filed), texts in outcomes.items():
        pairs[true, frozenset(id for id, confidence in filed if confidence >= tenths)] += texts
    return pairs


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _exact(pairs: Counter[tuple[Ids, Ids]]) -> float | None:
    return _share(sum(texts for (true, filed), texts in pairs.items() if true == filed), pairs.total())


def _totals(pairs: Counter[tuple[Ids, Ids]]) -> list[int]:
    """How many topics were given rightly, how many were given, and how many were true."""
    sizes = [[len(true & filed), len(filed), len(true)] for true, filed in pairs]
    return (np.array(list(pairs.values())) @ sizes).tolist()


def _at_threshold(outcomes: Outcomes, tenths: int) -> dict[str, float | None]:
    pairs = _pairs(outcomes, tenths)
    assigned = Counter({pair: texts for pair, texts in pairs.items() if pair[1]})
    right, filed, labelled = _totals(pairs)
    return {
        "min_confidence": tenths / 10,
        "assigned": assigned.total() / pairs.total(),
        "accuracy": _exact(assigned),
        "precision": _share(right, filed),
        "recall": _share(right, labelled),
    }


def _by_topic(pairs: Counter[tuple[Ids, Ids]], taxonomy: Taxonomy) -> list[dict[str, Any]]:
    """A text counts once in each topic that holds any of its own."""
    lineages = {id: {topic.id for topic in taxonomy.lineage(id)} for id in taxonomy.ids}
    counts: dict[str, Counter[int]] = {"labelled": Counter(), "filed": Counter(), "right": Counter()}
    for pair, texts in pairs.items():
        true, filed = ({above for id in ids for above in lineages.get(id, ())} for ids in pair)
        for counted, ids in zip(counts.values(), (true, filed, true & filed), strict=True):
            counted.update(dict.fromkeys(ids, texts))
    return [
        {
            "topic_id": topic.id,
            "path": topic.path,
            **{name: counted[topic.id] for name, counted in counts.items()},
            "precision": _share(counts["right"][topic.id], counts["filed"][topic.id]),
            "recall": _share(counts["right"][topic.id], counts["labelled"][topic.id]),
        }
        for topic in taxonomy
    ]


def _confusions(pairs: Counter[tuple[Ids, Ids]], taxonomy: Taxonomy) -> list[dict[str, str | int]]:
    """Each topic that a text lacks, with each that it was wrongly given. An empty path stands for neither."""
    paths = {topic.id: topic.path for topic in taxonomy} | {UNFILED: ""}
    wrong: Counter[tuple[str, str]] = Counter()
    for (true, filed), texts in pairs.items():
        if true != filed and UNKNOWN not in true:
            for label, id in product(true - filed or [UNFILED], filed - true or [UNFILED]):
                wrong[paths[label], paths[id]] += texts
    commonest = sorted(wrong.items(), key=lambda item: (-item[1], item[0]))[:CONFUSIONS]
    return [{"label": label, "path": path, "texts": texts} for (label, path), texts in commonest]
