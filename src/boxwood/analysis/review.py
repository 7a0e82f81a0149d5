"""The texts that are most worth a label, from a corpus of any size."""

from functools import partial

import numpy as np
import polars as pl

from boxwood.analysis.columns import label_columns, subject_columns, topic_columns
from boxwood.analysis.top_texts import Accumulator, best_texts
from boxwood.corpus import Batch, Corpus, beside
from boxwood.corpus.columns import as_strings
from boxwood.learning import queries
from boxwood.model import UNFILED, Features, Model
from boxwood.model.examples import Examples
from boxwood.model.labels import text_keys
from boxwood.model.review_file import ANSWER
from boxwood.model.subjects import subjects_of


def for_review(
    model: Model,
    corpus: Corpus,
    n: int,
    examples: Examples | None = None,
    prefix: str = "",
    multi: bool = False,
) -> pl.DataFrame:
    """Close calls that are unlike each other, after any common non-answers, and none that has a label already."""
    examples = (examples or Examples(model.taxonomy)).over(model.labels)
    calls = Accumulator(partial(best_texts, n=queries.POOL * n))
    unanswered, total = Accumulator(partial(_commonest, n=100)), 0
    for close, blank, rows in corpus.map(partial(_candidates, model, n, examples, multi), "Classifying"):
        calls.add(close)
        unanswered.add(blank)
        total += rows
    pool, others = calls.total().head(queries.pool_size(n, total)), unanswered.total()
    first = others[
        queries.open_non_answers(model, as_strings(others["text"]), others["copies"].to_numpy(), total)[:n]
    ]
    chosen = (
        pool[queries.spread(model, _features(model, pool), n - len(first))] if n > len(first) else pool[:0]
    )
    chosen = pl.concat([first, chosen], how="vertical_relaxed")

    features, topics, targets = _features(model, chosen), topic_columns(model.taxonomy), model.scorer.targets
    ids, confidence = model.file(features)
    shown = label_columns(topics, ids, confidence).select("path", "confidence")
    taken = targets == ids[:, None]
    if multi:
        found = subjects_of(model, features).ids
        shown = shown.with_columns(path=subject_columns(topics, found)["paths"])
        taken = (targets == found[..., None]).any(axis=1)
    rivals = model.probabilities(features) * ~taken
    runner_up = topics["path"][np.where(rivals.any(axis=1), targets[rivals.argmax(axis=1)], UNFILED)]
    ours = shown.with_columns(
        runner_up.alias("runner_up"), pl.lit(None, pl.String).alias(ANSWER), text_keys(chosen["text"])
    )
    return beside(chosen["row"].struct.unnest(), ours, prefix)


def _candidates(
    model: Model, n: int, examples: Examples, multi: bool, batch: Batch
) -> tuple[pl.DataFrame, pl.DataFrame, int]:
    """The batch's closest calls, its commonest texts with nothing to go on, and its number of rows."""
    features = model.features(batch, exact=multi)
    rows = pl.DataFrame(
        {
            "row": batch.rows.to_struct(),
            "text": batch.texts,
            "hash": as_strings(batch.texts).hash(),
            "merit": queries.merit(model, features, subjects_of(model, features) if multi else None),
            "vector": np.zeros((len(features), 1)) if features.embeddings is None else features.embeddings,
        }
    ).with_columns(strand=0, copies=1)
    unlabelled = ~examples.has_label(batch)
    close = best_texts(rows.filter(unlabelled & features.known), queries.POOL * n)
    return close, _commonest(rows.filter(unlabelled & ~features.known), 100), len(rows)


def _commonest(rows: pl.DataFrame, n: int) -> pl.DataFrame:
    counted = rows.with_columns(pl.col("copies").sum().over("hash"))
    distinct = counted.unique("hash", keep="first", maintain_order=True)
    return distinct.sort("copies", "hash", descending=True).head(n)


def _features(model: Model, rows: pl.DataFrame) -> Features:
    embeddings = None if model.scorer.space.centre is None else rows["vector"].to_numpy()
    return Features(model.tokenizer.encode(rows["text"]).counts(), embeddings, rows["text"])
