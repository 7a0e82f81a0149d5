"""The columns that `classify` adds to each row."""

import numpy as np
import polars as pl

from boxwood.arrays import Floats, Ints
from boxwood.taxonomy import Taxonomy


def topic_columns(taxonomy: Taxonomy) -> pl.DataFrame:
    """`topic_id`, `path`, `level_1` and so on, and any `code`. Row `i` is topic `i`; other rows are null."""
    lineages = [taxonomy.lineage(id) if id in taxonomy else [] for id in range(taxonomy.next_id)]
    topics = [lineage[-1] if lineage else None for lineage in lineages]
    columns = [
        pl.Series("topic_id", [topic and topic.id for topic in topics], pl.Int64),
        pl.Series("path", [topic and topic.path for topic in topics], pl.String),
    ]
    for level in range(taxonomy.depth):
        names = [lineage[level].name if level < len(lineage) else None for lineage in lineages]
        columns.append(pl.Series(f"level_{level + 1}", names, pl.String))
    if any(topic.code for topic in taxonomy):
        columns.append(pl.Series("code", [(topic and topic.code) or None for topic in topics], pl.String))
    return pl.DataFrame(columns)


def label_columns(topics: pl.DataFrame, ids: Ints, confidence: Floats) -> pl.DataFrame:
    """For each document its topic's row of `topic_columns`, and its confidence."""
    rounded = pl.Series("confidence", np.round(confidence.astype(float), 3), nan_to_null=True)
    return topics[ids].with_columns(rounded)


def subject_columns(topics: pl.DataFrame, ids: Ints, confidence: Floats | None = None) -> pl.DataFrame:
    """Each row of ids as a cell of ids, one of paths, and those of any codes and confidences, joined by `; `."""
    names = [name for name in ("topic_id", "path", "code") if name in topics]
    cells = topics.select(pl.col(names).cast(pl.String).str.replace_all(";", "%3B"))
    subjects = [
        cells[column] if confidence is None else label_columns(cells, column, confidence[:, place])
        for place, column in enumerate(ids.T)
    ]
    return pl.select(
        pl.concat_str([subject[name] for subject in subjects], separator="; ", ignore_nulls=True)
        .replace("", None)
        .alias(f"{name}s")
        for name in subjects[0].columns
    )
