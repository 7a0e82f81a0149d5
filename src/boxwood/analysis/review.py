"""The texts that are most worth a person's look."""

from functools import partial

import numpy as np
import polars as pl

from boxwood.analysis.top_texts import Accumulator, best_texts
from boxwood.arrays import softmax
from boxwood.corpus import Batch, Corpus, beside
from boxwood.corpus.columns import as_strings
from boxwood.model import UNFILED, Model
from boxwood.model.columns import label_columns, topic_columns
from boxwood.model.examples import ANSWER, Examples, text_keys


def for_review(
    model: Model, corpus: Corpus, n: int, examples: Examples | None = None, prefix: str = ""
) -> pl.DataFrame:
    """The closest calls of each topic in turn, without those that the user has labelled already.

    Taking turns keeps one pair of look-alike topics from filling the file.
    """
    pile = Accumulator(partial(best_texts, n=n))
    for part in corpus.map(partial(_closest_calls, model, n, examples), "Classifying"):
        pile.add(part)
    best, topics = pile.total(), topic_columns(model.taxonomy)
    ours = label_columns(topics, best["strand"].to_numpy(), best["confidence"].to_numpy()).select(
        "path",
        "confidence",
        topics["path"][best["runner_up"]].alias("runner_up"),
        pl.lit(None, pl.String).alias(ANSWER),
        text_keys(best["text"]),
    )
    return beside(best["row"].struct.unnest(), ours, prefix)


def _closest_calls(model: Model, n: int, examples: Examples | None, batch: Batch) -> pl.DataFrame:
    features, targets = model.features(batch), model.scorer.targets
    ids, confidence = model.file(features)
    rivals = softmax(model.scorer.scores(features)) * (targets != ids[:, None])
    calls = pl.DataFrame(
        {
            "row": batch.rows.to_struct(),
            "text": batch.texts,
            "hash": as_strings(batch.texts).hash(),
            "strand": ids,
            "confidence": confidence,
            "runner_up": np.where(rivals.any(axis=1), targets[rivals.argmax(axis=1)], UNFILED),
            # Highest where two topics share the text evenly, and low where it fits none.
            "merit": rivals.max(axis=1),
        }
    )
    unlabelled = examples.ids(batch) == UNFILED if examples else True
    return best_texts(calls.filter((ids != UNFILED) & unlabelled), n)
