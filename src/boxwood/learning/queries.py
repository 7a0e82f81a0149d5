"""Active learning: which texts to label next. Margin sampling finds a pool, and k-means spreads the choice over it."""

from collections import Counter

import numpy as np
import polars as pl

from boxwood.arrays import Floats, Ints, lead, top, unit
from boxwood.model import UNFILED, Features, Model
from boxwood.model.fingerprints import text_hashes
from boxwood.model.labels import non_answer_key
from boxwood.model.subjects import Subjects
from boxwood.numeric.kmeans import kmeans

POOL = 25
"""The pool has this many times the texts that are asked for, or a third of all."""
CHANCE = 0.25
"""The range of the random part of a text's merit."""
BALANCE, PSEUDO_COUNT = 0.5, 3
"""A topic's doubtful texts count by this negative power of its labels, with so many added."""
COMMON, WORDINGS = 0.005, 3
"""A kind of non-answer that is this share of the rows may mean something, so a few of its wordings are asked."""


def merit(model: Model, features: Features, subjects: Subjects | None = None) -> Floats:
    """How close the two likeliest outputs are or, with `subjects`, the summed variance of the topics.

    Topics with few labels come first. A model is surest where it has misread a name, so chance has a part, and
    before any label a large one.
    """
    chance = text_hashes(pl.Series(features.texts)) / 2**64 * (CHANCE if model.labels else 1)
    counts = model.membership @ _label_counts(model) + PSEUDO_COUNT
    if subjects:
        probabilities = subjects.probabilities
        weights = counts**-BALANCE / np.average(counts**-BALANCE, weights=counts)
        return (probabilities * (1 - probabilities)) @ weights + chance
    probabilities = model.probabilities(features)
    # A parent counts the labels below it, and `UNFILED` as the commonest topic.
    rows = [model.taxonomy.positions.get(id, int(counts.argmax())) for id in model.scorer.targets.tolist()]
    plenty = BALANCE * np.log(counts[rows])[top(probabilities, 2)].min(axis=1)
    return chance - lead(np.pad(probabilities, ((0, 0), (1, 0)))) - plenty


def _label_counts(model: Model) -> Floats:
    """For each output, its topic's labels or, before any, those that a hundred random texts would give it."""
    if not model.labels:
        return 100 * model.tally.documents / model.tally.documents.sum().clip(1)
    counts = Counter(id for ids in model.labels.topics.values() for id in ids or (UNFILED,))
    return np.array([counts[id] for id in model.scorer.targets.tolist()], float)


def pool_size(n: int, available: int) -> int:
    return max(n, min(POOL * n, available // 3))


def spread(model: Model, pool: Features, n: int) -> Ints:
    """The most central text of each of `n` clusters, larger clusters first. The pool is in order of merit."""
    if len(pool) <= n:
        return np.arange(len(pool))
    vectors = model.scorer.space.inputs(pool).vectors
    vectors = unit(vectors if vectors.size else model.scorer.scores(pool).astype(np.float32))
    clusters, centres = kmeans(vectors, n, np.random.default_rng(0))
    order = np.lexsort(
        (-(vectors * centres[clusters]).sum(axis=1), clusters, -np.bincount(clusters)[clusters])
    )
    central = order[np.diff(clusters[order], prepend=-1) != 0]
    return np.concatenate([central, np.setdiff1d(np.arange(len(pool)), central)])[:n]


def open_non_answers(model: Model, texts: pl.Series, copies: Ints, total: int) -> Ints:
    """Among texts with nothing to go on, the commonest wordings of each common kind that no label has settled."""
    kinds = pl.Series([non_answer_key(text) for text in texts.fill_null("")], dtype=pl.String)
    rows = pl.DataFrame({"kind": kinds, "copies": copies}).with_row_index().drop_nulls()
    return (
        rows.filter(
            ~pl.col("kind").is_in(list(model.non_answers.topics)),
            pl.col("copies").sum().over("kind") >= max(COMMON * total, 2),
        )
        .sort("copies", descending=True, maintain_order=True)
        .filter(pl.int_range(pl.len()).over("kind") < WORDINGS)["index"]
        .to_numpy()
        .astype(int)
    )
