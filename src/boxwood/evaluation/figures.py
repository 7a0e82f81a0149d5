"""All of a model's figures on a corpus."""

from collections import Counter
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from boxwood.arrays import Bools, Floats
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.evaluation import agreement, terms
from boxwood.evaluation.agreement import Table
from boxwood.evaluation.counting import LEADING, Census, Counts
from boxwood.model import UNFILED, Model
from boxwood.progress import log


def evaluate(model: Model, corpus: Corpus, label_column: str | None = None) -> dict[str, Any]:
    """The figures for a model's terms and, given a column of true labels, for how it files the texts."""
    taxonomy = model.taxonomy
    census = Census(model, None if label_column is None else corpus.column(label_column))
    counted = iter(corpus.map(census, "Evaluating"))
    first = next(counted, None)
    if first is None or not (counts := reduce(add, counted, first)).documents:
        raise BoxwoodError("The corpus is empty. Give one with texts.")

    scores, levels = terms.npmi(census, counts), np.array([topic.level for topic in taxonomy])
    unfiled = sum(count for (_, id), count in counts.outcomes.items() if id == UNFILED)
    figures: dict[str, Any] = {
        "texts": counts.documents,
        "topics_per_level": np.bincount(levels)[1:].tolist(),
        "leaves": len(taxonomy.leaves),
        "tops": len(taxonomy.children()),
        "depth": taxonomy.depth,
        **_term_figures(census, scores, levels > 0),
        "term_coherence": float(terms.coherence(scores, LEADING).mean()),
        "term_reach": counts.reached / counts.documents,
        "assigned": 1 - unfiled / counts.documents,
    }
    by_level = [
        {"level": level, "topics": size, **_term_figures(census, scores, levels == level)}
        for level, size in enumerate(figures["topics_per_level"], 1)
    ]
    if census.label_column is not None:
        table = _table(census, counts)
        figures |= {
            "labelled": table.total(),
            "leaf_nmi": agreement.nmi(table),
            "leaf_ari": agreement.ari(table),
            "leaf_pair_f1": agreement.pair_f1(table),
            "top_nmi": agreement.nmi(agreement.cut(table, 1)),
        }
        for level, row in enumerate(by_level, 1):
            shallow = agreement.cut(table, level)
            row |= {
                "nmi": agreement.nmi(shallow),
                "ari": agreement.ari(shallow),
                "pair_f1": agreement.pair_f1(shallow),
            }
        if model.engine == "josh":
            figures |= _mining_figures(census, counts, table)
    return figures | {"levels": by_level}


def _term_figures(census: Census, scores: Floats, topics: Bools) -> dict[str, float]:
    coherence = float(np.mean([terms.coherence(scores[topics], n) for n in terms.CUTOFFS]))
    diversity = terms.diversity(census, topics)
    children = topics & np.array([topic.parent is not None for topic in census.model.taxonomy])
    edges = terms.hierarchical_coherence(census, scores)[children]
    return {
        "coherence": coherence,
        "diversity": diversity,
        "coherence_x_diversity": coherence * diversity,
        "hierarchical_coherence": float(edges.mean()) if len(edges) else 0.0,
    }


def _table(census: Census, counts: Counts) -> Table:
    taxonomy = census.model.taxonomy
    table = Counter(
        {
            (label, "" if id == UNFILED else taxonomy[id].path): count
            for (label, id), count in sorted(counts.outcomes.items())
            if label
        }
    )
    if not table:
        raise BoxwoodError(f"The column {census.label_column!r} holds no labels. Name one that does.")
    return table


def _mining_figures(census: Census, counts: Counts, table: Table) -> dict[str, Any]:
    """Those that need the labels to be the tree's own categories."""
    taxonomy = census.model.taxonomy
    unknown = sorted({label for label, _ in table if label not in taxonomy})
    if unknown:
        log.warning(
            "%d of the labels name no single category of the tree, such as %r. They count as mistakes.",
            len(unknown),
            unknown[0],
        )
    if not counts.patterns.nnz:
        return {}
    leaves = {topic.path for topic in taxonomy.leaves}
    at_leaves = Counter({(label, path): count for (label, path), count in table.items() if label in leaves})
    tops = agreement.cut(table, 1)
    term_accuracy, term_reach = terms.accuracy_and_reach(census, counts)
    return {
        "leaf_micro_f1": agreement.accuracy(at_leaves),
        "leaf_macro_f1": agreement.macro_f1(at_leaves, sorted(leaves)),
        "path_accuracy": agreement.accuracy(table),
        "top_micro_f1": agreement.accuracy(tops),
        "top_macro_f1": agreement.macro_f1(tops),
        "term_accuracy": term_accuracy,
        "term_reach": term_reach,
        "confusions": agreement.confusions(table, 10),
    }
