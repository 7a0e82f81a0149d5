"""A corpus's rows with their labels."""

import polars as pl

from boxwood.corpus import Batch, beside
from boxwood.model import Model
from boxwood.model.labels import label_columns, topic_columns


def labelled(model: Model, batch: Batch, prefix: str = "") -> pl.DataFrame:
    ids, confidence = model.file(model.features(batch))
    return beside(batch.rows, label_columns(topic_columns(model.taxonomy), ids, confidence), prefix)
