"""What the page needs to find the topics that `analysis.find` does, for any common word of the vocabulary."""

from typing import Any

import numpy as np
import polars as pl

from boxwood.analysis.search import LEAST_SHARE
from boxwood.model import Model
from boxwood.text.masking import mask

LEAST_TEXTS = 5
"""A rarer word may be someone's name, and stays out of the page."""
COMMON_TERMS, TOPICS_OF_COMMON, TOPICS_OF_RARE = 1500, 60, 10
"""A common term is spread over many topics, and each counts in a query of several words."""


def word_index(model: Model) -> dict[str, Any]:
    """`terms` has each term's stems, its spelling, its weight in a query, and its topics' ids and scores in turn.

    A score is the share of a topic's texts that use the term, in thousandths of the best topic's.
    """
    tokenizer, vocabulary = model.tokenizer, model.tokenizer.vocabulary
    held = (model.membership @ model.tally.terms).tocoo()
    sizes = model.membership @ model.tally.documents + 5
    wanted = vocabulary.frequency >= LEAST_TEXTS
    wanted &= [vocabulary.bylines.isdisjoint(words) for words in vocabulary.parts]
    room = np.full(len(vocabulary), TOPICS_OF_RARE)
    room[np.argsort(-vocabulary.frequency, kind="stable")[:COMMON_TERMS]] = TOPICS_OF_COMMON
    score, best = pl.col("score"), pl.col("score").max()
    terms = (
        pl.DataFrame({"term": held.col, "id": np.array(model.taxonomy.ids)[held.row]})
        .with_columns(score=held.data / sizes[held.row], room=room[held.col])
        .filter(wanted[held.col])
        .sort("term", "score", "id", descending=[False, True, False])
        .filter(pl.int_range(pl.len()).over("term") < pl.col("room"))
        .with_columns(pair=pl.concat_list("id", (1000 * score / best.over("term")).round().cast(pl.Int64)))
        .group_by("term", maintain_order=True)
        .agg(best, pl.col("pair").explode())
    )
    stem_of = {term: stem for stem, term in tokenizer.word_ids.items()}
    weights = terms["score"] * model.scorer.idf[terms["term"].to_numpy()]
    entries = [
        (" ".join(stem_of[word] for word in vocabulary.parts[term]), vocabulary.terms[term], weight, pairs)
        for term, weight, pairs in zip(
            terms["term"], weights.round_sig_figs(3), terms["pair"].to_list(), strict=True
        )
    ]
    stems = tokenizer.stems.reduced_to({entry[0] for entry in entries})
    return {
        "terms": [entry for entry in entries if entry[1].isalpha() or mask(entry[1]) == entry[1]],
        "exceptions": stems.exceptions,
        "least": LEAST_SHARE,
    }
