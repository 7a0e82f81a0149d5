"""All of a model's figures on a corpus."""

from collections import Counter
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from boxwood.analysis import Audit, read_audit
from boxwood.analysis.predictions import one_label
from boxwood.arrays import Bools, Floats
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.evaluation import agreement, terms
from boxwood.evaluation.accuracy import accuracy_figures, count_outcomes
from boxwood.evaluation.agreement import Table
from boxwood.evaluation.counts import LEADING, Counts, TermCounter
from boxwood.model import Model
from boxwood.progress import log


def evaluate(
    model: Model, corpus: Corpus, label_column: str | None = None, *, audit: Any = None, multi: bool = False
) -> dict[str, Any]:
    """The figures for a model's terms and for any column of true labels, or else those for an audit."""
    if audit is None:
        column = None if label_column is None else corpus.column(label_column)
        return _corpus_figures(TermCounter(model, column, multi), corpus)
    if label_column is not None:
        raise BoxwoodError("The true labels come from --audit or from --label-column. Give one of them.")
    return _audit_figures(model, read_audit(audit, model, corpus), multi)


def _audit_figures(model: Model, checked: Audit, multi: bool) -> dict[str, Any]:
    found, labels = checked.compared(model, multi)
    ids = checked.checked_as[found.ids]
    if not multi:
        _warn_of_several(np.count_nonzero(labels[:, 1:2]))
        labels = one_label(labels, ids)
    scored = ~found.labelled
    if not scored.any():
        raise BoxwoodError(
            "A language model taught the model every text of the audit, so none can measure it."
        )
    if taught := np.count_nonzero(found.labelled):
        log.info(
            f"A language model taught the model {taught:,} of the audited texts, so they are not scored."
        )
    outcomes = count_outcomes(labels[scored], ids[scored], found.confidence[scored])
    return {"audited": outcomes.total()} | accuracy_figures(outcomes, model.taxonomy, checked.skipped)


def _corpus_figures(counter: TermCounter, corpus: Corpus) -> dict[str, Any]:
    taxonomy, counted = counter.model.taxonomy, iter(corpus.map(counter, "Evaluating"))
    first = next(counted, None)
    if first is None or not (counts := reduce(add, counted, first)).documents:
        raise BoxwoodError("The corpus is empty. Give one with texts.")

    scores, levels = terms.npmi(counter, counts), np.array([topic.level for topic in taxonomy])
    figures: dict[str, Any] = {
        "texts": counts.documents,
        "topics_per_level": np.bincount(levels)[1:].tolist(),
        "leaves": len(taxonomy.leaves),
        "tops": len(taxonomy.children()),
        "depth": taxonomy.depth,
        **_term_figures(counter, scores, levels > 0),
        "term_coherence": float(terms.coherence(scores, LEADING).mean()),
        "term_reach": counts.reached / counts.documents,
        "assigned": 1 - counts.unfiled / counts.documents,
    }
    by_level = [
        {"level": level, "topics": size, **_term_figures(counter, scores, levels == level)}
        for level, size in enumerate(figures["topics_per_level"], 1)
    ]
    if counter.label_column is not None:
        table = _scored(counter, counts)
        figures["labelled"] = table.total()
        if not counter.multi:
            figures |= {f"leaf_{name}": value for name, value in _clustering_figures(table).items()}
            figures["top_nmi"] = agreement.nmi(agreement.cut(table, 1))
            for level, row in enumerate(by_level, 1):
                row |= _clustering_figures(agreement.cut(table, level))
        if counter.labels_are_topics:
            figures |= _label_figures(counter, counts, table)
    return figures | {"levels": by_level}


def _term_figures(counter: TermCounter, scores: Floats, topics: Bools) -> dict[str, float]:
    coherence = float(np.mean([terms.coherence(scores[topics], n) for n in terms.CUTOFFS]))
    diversity = terms.diversity(counter, topics)
    children = topics & np.array([topic.parent is not None for topic in counter.model.taxonomy])
    edges = terms.hierarchical_coherence(counter, scores)[children]
    return {
        "coherence": coherence,
        "diversity": diversity,
        "coherence_x_diversity": coherence * diversity,
        "hierarchical_coherence": float(edges.mean()) if len(edges) else 0.0,
    }


def _scored(counter: TermCounter, counts: Counts) -> Table:
    if counts.taught and not counts.table:
        raise BoxwoodError(
            f"The model was taught every text that has a label in {counter.label_column!r}, so they cannot "
            "measure it. Draw others with `boxwood classify --audit N`, label them, and give them to --audit."
        )
    if not counts.table:
        raise BoxwoodError(f"The column {counter.label_column!r} holds no labels. Name one that does.")
    if counts.taught:
        log.info(f"The model was taught {counts.taught:,} of the labelled texts, so they are not scored.")
    # Sorted, so that the order of the sums does not depend on the batches.
    return Counter(dict(sorted(counts.table.items())))


def _clustering_figures(table: Table) -> dict[str, float]:
    return {"nmi": agreement.nmi(table), "ari": agreement.ari(table), "pair_f1": agreement.pair_f1(table)}


def _label_figures(counter: TermCounter, counts: Counts, table: Table) -> dict[str, Any]:
    """Those that need the labels to be the tree's own topics."""
    taxonomy = counter.model.taxonomy
    if unknown := sorted({label for label, _ in table if label and label not in taxonomy}):
        log.warning(
            f"{len(unknown):,} of the labels name no single topic of the tree, such as {unknown[0]!r}. "
            "They count as mistakes in the accuracy."
        )
    if not counts.patterns.nnz:
        return {}
    term_accuracy, term_reach = terms.accuracy_and_reach(counter, counts)
    figures = accuracy_figures(counts.outcomes, taxonomy)
    figures |= {"term_accuracy": term_accuracy, "term_reach": term_reach}
    if counter.multi:
        return figures
    _warn_of_several(counts.several)
    levels = {"leaf": (table, taxonomy.leaves), "top": (agreement.cut(table, 1), taxonomy.children())}
    for name, (pairs, topics) in levels.items():
        labels = {"", *(topic.path for topic in topics)}
        within = Counter({pair: texts for pair, texts in pairs.items() if pair[0] in labels})
        figures[f"{name}_micro_f1"] = agreement.accuracy(within)
        figures[f"{name}_macro_f1"] = agreement.macro_f1(within)
    # The leaves' two F1 scores above stand for these.
    del figures["micro_f1"], figures["macro_f1"]
    return figures | {"path_accuracy": figures["accuracy"]}


def _warn_of_several(texts: int | np.integer) -> None:
    if texts:
        log.warning(
            f"{texts:,} texts have several labels, and any one of them counts as right. Give --multi."
        )
