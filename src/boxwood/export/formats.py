"""The table of formats. `docs/exports.md` describes each."""

from pathlib import PurePath

import polars as pl

from boxwood.corpus import write_table
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.export.mermaid import to_mermaid
from boxwood.export.research import to_word2vec, write_weshclass
from boxwood.export.skos import to_skos
from boxwood.files import Location, writing
from boxwood.model import Model
from boxwood.taxonomy import Taxonomy, to_outline
from boxwood.taxonomy.nodes import to_json

FORMATS = {
    "json": (".json",),
    "outline": (".txt",),
    "csv": (".csv", ".tsv", ".xlsx", ".parquet"),
    "skos": (".ttl",),
    "mermaid": (".mmd", ".mermaid"),
    "weshclass": (),
    "word2vec": (".vec",),
}
"""Each format, with the extensions that imply it."""


def export(
    model: Model, format: str | None = None, location: Location = "-", base: str | None = None
) -> None:
    """Write the model in a format, by default the one that the extension implies. `base` is for SKOS."""
    format = _chosen(format, location)
    if base and format != "skos":
        raise BoxwoodError(f"A base address is for the skos format, and this is {format}. Leave it out.")
    if format == "csv":
        write_table([to_table(model.taxonomy)], location)
    elif format == "weshclass":
        write_weshclass(model.taxonomy, location)
    else:
        text = {
            "json": lambda: to_json(model.taxonomy),
            "outline": lambda: to_outline(model.taxonomy),
            "skos": lambda: to_skos(model.taxonomy, model.tokenizer.stems.language, base),
            "mermaid": lambda: to_mermaid(model.taxonomy),
            "word2vec": lambda: to_word2vec(model),
        }[format]()
        with writing(location) as file:
            file.write(f"{text.rstrip()}\n".encode())


def _chosen(format: str | None, location: Location) -> str:
    choices = f"Give --format with one of {', '.join(FORMATS)}."
    if format:
        if format.lower() not in FORMATS:
            raise BoxwoodError(f"No format is called {format!r}.{did_you_mean(format, FORMATS)} {choices}")
        return format.lower()
    extension = ".json" if location == "-" else PurePath(location).suffix.lower()
    for name, extensions in FORMATS.items():
        if extension in extensions:
            return name
    raise BoxwoodError(f"The name {location} does not say which format to write. {choices}")


def to_table(taxonomy: Taxonomy) -> pl.DataFrame:
    """A row for each topic. `topic_id` and `path` are those that `classify` writes, so the tables join."""
    schema = {"topic_id": int, "parent_id": int, "path": str, "name": str, "level": int, "size": int}
    schema |= {"terms": str, "code": str, "description": str}
    rows = [
        (
            t.id,
            t.parent,
            t.path,
            t.name,
            t.level,
            t.size,
            ", ".join(t.terms),
            t.code or None,
            t.description or None,
        )
        for t in taxonomy
    ]
    return pl.DataFrame(rows, schema, orient="row")
