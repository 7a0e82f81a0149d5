"""A corpus's rows with their labels."""

from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boxwood.analysis.columns import label_columns, subject_columns, topic_columns
from boxwood.analysis.explain import Explainer
from boxwood.analysis.predictions import Predictions, Predictor
from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Batch, Corpus, beside
from boxwood.corpus.columns import as_strings
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, Model
from boxwood.model.examples import Examples


class Labeller:
    """Called with a batch, it gives the rows and their labels. `docs/classifying.md` lists the columns."""

    def __init__(
        self,
        model: Model,
        *,
        min_confidence: float = 0,
        multi: bool = False,
        wide: bool = False,
        explain: bool = False,
        examples: Examples | None = None,
        prefix: str = "",
    ) -> None:
        self.predict = Predictor(model, multi, examples, min_confidence)
        self.model, self.topics = model, topic_columns(model.taxonomy)
        self.wide, self.marks_labels, self.prefix = wide, bool(examples), prefix
        self.explainer = Explainer(model) if explain else None

    def __call__(self, batch: Batch) -> pl.DataFrame:
        found = self.predict(batch)
        ours = label_columns(self.topics, found.ids[:, 0], found.confidence[:, 0])
        if self.predict.multi:
            ours = ours.hstack(subject_columns(self.topics, found.ids, found.confidence))
        if self.explainer:
            ours = ours.with_columns(self.explainer.column(found.features, found.ids[:, 0]))
            if self.predict.multi:
                ours = ours.with_columns(self._passages(batch, found))
        if self.marks_labels:
            ours = ours.with_columns(by_user=found.by_user)
        rows = beside(batch.rows, ours, self.prefix)
        if not self.wide:
            return rows
        paths = [topic.path for topic in self.model.taxonomy]
        flags = pl.DataFrame(dict(zip(paths, found.members.astype(np.int8).toarray("F").T, strict=True)))
        return beside(rows, flags, self.prefix)

    def _passages(self, batch: Batch, found: Predictions) -> pl.Series:
        """For each row a line of `path: passage` for each topic that the model gave it."""
        assert found.subjects is not None
        ids, spans = found.subjects.ids, found.subjects.spans
        kept = (ids[:, :, None] == found.ids[:, None]).any(axis=2)
        texts, lines = pl.lit(as_strings(batch.texts)), []
        for subject in range(ids.shape[1]):
            start, end = (pl.lit(pl.Series(bound)) for bound in spans[:, subject].T)
            passage = texts.str.slice(start, end - start).str.replace_all(r"\s+", " ").str.strip_chars()
            path = self.topics["path"][np.where(kept[:, subject], ids[:, subject], UNFILED)]
            lines.append(pl.lit(path) + ": " + passage)
        cells = pl.concat_str(lines, separator="\n", ignore_nulls=True).replace("", None)
        return pl.select(passages=cells).to_series()


def paths(model: Model, corpus: Corpus) -> NDArray[np.object_]:
    """Each row's path, or an empty string."""
    ids = corpus.map(partial(_best_ids, Predictor(model)), "Classifying")
    return model.paths[np.concatenate(list(ids))]


def proportions(model: Model, corpus: Corpus, level: int | None = None) -> Floats:
    """Rows × topics in outline order: the probabilities of all the topics, or of the tree cut at a level."""
    tree = model.taxonomy
    if level is not None and not 1 <= level <= tree.depth:
        raise BoxwoodError(f"This tree has the levels 1 to {tree.depth}, not {level}.")
    wanted = np.isin(tree.ids, [topic.id for topic in (tree.at_level(level) if level else tree)])
    return np.concatenate(list(corpus.map(partial(_proportions, model, wanted), "Classifying")))


def _best_ids(predict: Predictor, batch: Batch) -> Ints:
    return predict(batch).ids[:, 0]


def _proportions(model: Model, topics: Bools, batch: Batch) -> Floats:
    return model.proportions(model.features(batch))[:, topics]
