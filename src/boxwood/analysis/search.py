"""The topics that a query is about."""

import numpy as np
import polars as pl

from boxwood.corpus import Batch
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.model import Model
from boxwood.taxonomy import Topic

LEAST_SHARE = 0.1
"""A topic that scores less than this share of the best is no match."""


def find(model: Model, query: str, limit: int = 10) -> list[tuple[Topic, float]]:
    """Topics with their scores from 0 to 1, best first.

    The score is how much of the query the topic's average text holds, rare terms counting most. With an
    encoder it is at least the topic's probability. Topics that have the query in their names come first.
    """
    topics, terms = list(model.taxonomy), model.tokenizer.lookup(query)
    rarity = model.scorer.idf[terms]
    held = model.membership @ (model.tally.terms[:, terms] @ rarity) / max(rarity.sum(), 1e-9)
    # A few texts more, so that a tiny topic does not win on one of its own.
    scores = held / (model.membership @ model.tally.documents + 5)
    if model.encoder:
        features = model.features(Batch(pl.DataFrame(), pl.Series([query])))
        is_leaf = [not model.taxonomy.children(topic.id) for topic in topics]
        scores = np.maximum(scores, model.proportions(features)[0] * is_leaf)
    wanted = set(query.casefold().split())
    named = np.array([bool(wanted) and wanted <= set(topic.name.casefold().split()) for topic in topics])
    order = np.lexsort((-scores, ~named))
    matches = order[(named | (scores > LEAST_SHARE * scores.max()))[order]][:limit]
    if not len(matches):
        near = did_you_mean(query, model.tokenizer.vocabulary.terms)
        raise BoxwoodError(f"No topic's name or texts have {query!r}.{near or ' Try other words.'}")
    return [(topics[place], float(scores[place])) for place in matches]
