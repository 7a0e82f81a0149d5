"""The tree as a table."""

import polars as pl

from boxwood.corpus import write_table
from boxwood.files import Location
from boxwood.taxonomy import Taxonomy


def write_topics(taxonomy: Taxonomy, location: Location) -> None:
    """A row for each topic. `topic_id` and `path` are those that `classify` writes, so the tables join."""
    schema = {"topic_id": int, "parent_id": int, "path": str, "name": str, "level": int, "size": int}
    schema |= {"terms": str, "code": str, "description": str}
    rows = [
        (t.id, t.parent, t.path, t.name, t.level, t.size, ", ".join(t.terms), t.code, t.description)
        for t in taxonomy
    ]
    table = pl.DataFrame(rows, schema, orient="row")
    if any(topic.excluded for topic in taxonomy):
        table = table.with_columns(excluded=pl.Series([", ".join(topic.excluded) for topic in taxonomy]))
    if any(topic.stability is not None for topic in taxonomy):
        table = table.with_columns(
            stability=pl.Series([t.stability for t in taxonomy], dtype=pl.Float64).round(3)
        )
    write_table([table.with_columns(pl.col(pl.String).replace("", None))], location)
