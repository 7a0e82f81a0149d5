"""A corpus's rows with their labels."""

import numpy as np
import polars as pl

from boxwood.analysis.explain import Explainer
from boxwood.analysis.subjects import find_subjects
from boxwood.corpus import Batch, beside
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, Model
from boxwood.model.columns import label_columns, subject_columns, topic_columns
from boxwood.model.examples import Examples


class Labeller:
    """Called with a batch, it gives the rows and their labels. `docs/classifying.md` lists the columns."""

    def __init__(
        self,
        model: Model,
        *,
        min_confidence: float = 0,
        multi: bool = False,
        explain: bool = False,
        examples: Examples | None = None,
        prefix: str = "",
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise BoxwoodError(f"--min-confidence is from 0 to 1, such as 0.8; not {min_confidence:g}.")
        self.model, self.topics = model, topic_columns(model.taxonomy)
        self.min_confidence, self.examples, self.prefix = min_confidence, examples, prefix
        self.multi = multi
        self.explainer = Explainer(model) if explain else None

    def __call__(self, batch: Batch) -> pl.DataFrame:
        features = self.model.features(batch)
        ids, confidence = self.model.file(features)
        given = self.examples.ids(batch) if self.examples else np.full(len(ids), UNFILED)
        by_user = given != UNFILED
        # Rounded as it is shown, so that the threshold agrees with the column.
        unsure = np.round(confidence.astype(float), 3) < self.min_confidence
        by_model = (ids != UNFILED) & ~unsure & ~by_user
        ids = np.where(by_model, ids, given)
        confidence = np.select([by_model, by_user], [confidence, 1], np.nan)
        ours = label_columns(self.topics, ids, confidence)
        if self.multi:
            further = np.where(
                (by_user | unsure)[:, None], UNFILED, find_subjects(self.model, batch).ids[:, 1:]
            )
            ours = ours.hstack(subject_columns(self.topics, np.column_stack([ids, further])))
        if self.explainer:
            ours = ours.with_columns(self.explainer.column(features).set(pl.Series(~by_model), None))
        if self.examples:
            ours = ours.with_columns(by_user=by_user)
        return beside(batch.rows, ours, self.prefix)
