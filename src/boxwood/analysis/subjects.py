"""Every subject of a text. A further topic counts if it explains terms that those before it do not."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints
from boxwood.model import UNFILED, Features, Model
from boxwood.model.lifts import log_lifts
from boxwood.model.scorer import tf_idf

MOST_SUBJECTS = 4
EXPLAINED = 0.5
"""A term with this log lift in one of a text's topics says nothing about another."""
LEAST_GAIN = 1.5
"""In log lift, for a text of one term. Longer texts gain more by chance, and must gain more."""


class Subjects:
    def __init__(self, model: Model) -> None:
        self.scorer, self.lifts = model.scorer, log_lifts(model.tally, background=0.2)
        targets = self.scorer.targets
        within = model.membership.toarray().astype(bool)
        place = {id: position for position, id in enumerate(model.taxonomy.ids)}
        below = np.array([within[place[id]] if id in place else targets == id for id in targets.tolist()])
        self.related = below | below.T
        """Outputs × outputs: whether their topics are the same, or one holds the other."""

    def further(self, features: Features) -> Ints:
        """Documents × subjects: the topic ids after the first, padded with `UNFILED`."""
        weighted, scores = tf_idf(features.counts, self.scorer.idf), self.scorer.scores(features)
        terms, rows = weighted.indices, np.repeat(np.arange(len(features)), np.diff(weighted.indptr))
        chosen = scores.argmax(axis=1)
        explained, barred = self.lifts[terms, chosen[rows]], self.related[chosen]
        favour = _relative(scores - np.median(scores, axis=1, keepdims=True))
        needed = LEAST_GAIN * np.sqrt(weighted.sum(axis=1))
        found, going = [], features.known
        for _ in range(MOST_SUBJECTS - 1):
            rest = csr_array(
                (weighted.data * (explained < EXPLAINED), terms, weighted.indptr), weighted.shape
            )
            chosen = np.where(barred, -np.inf, _relative(rest @ self.lifts) + favour).argmax(axis=1)
            better = np.maximum(explained, self.lifts[terms, chosen[rows]])
            gain = np.bincount(rows, weighted.data * (better - explained), len(features))
            going = going & (gain > needed) & ~barred.all(axis=1)
            found.append(np.where(going, self.scorer.targets[chosen], UNFILED))
            explained, barred = better, barred | self.related[chosen]
        return np.column_stack(found)


def _relative(scores: Floats) -> Floats:
    return scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)


def subject_columns(topics: pl.DataFrame, ids: Ints) -> pl.DataFrame:
    """Each row of ids as one cell of ids, one of paths and one of any codes, separated by semicolons."""
    names = [name for name in ("topic_id", "path", "code") if name in topics]
    cells = topics.select(pl.col(names).cast(pl.String).str.replace_all(";", "%3B"))
    return pl.select(
        pl.concat_str([cells[name][column] for column in ids.T], separator="; ", ignore_nulls=True)
        .replace("", None)
        .alias(f"{name}s")
        for name in names
    )
