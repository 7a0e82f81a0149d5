"""The table of formats. `docs/exports.md` describes each. Only some import a heavy library."""

from pathlib import PurePath
from typing import TYPE_CHECKING

from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.export.research import to_word2vec, write_weshclass
from boxwood.export.trees import to_mermaid, to_skos, write_topics
from boxwood.files import Location, check_output, writing
from boxwood.taxonomy import Taxonomy, to_outline
from boxwood.taxonomy.nested import to_json
from boxwood.taxonomy.stored import load_taxonomy

if TYPE_CHECKING:
    from boxwood.model import Model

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
NEED_THE_MODEL = ("skos", "word2vec")
"""The tree alone is enough for the other formats."""


def export(
    model: Model, format: str | None = None, location: Location = "-", base: str | None = None
) -> None:
    """Write the model in a format, by default the one that the extension implies. `base` is for SKOS."""
    format = _chosen_format(format, location, base)
    if format == "skos":
        _write(to_skos(model.taxonomy, model.tokenizer.stems.language, base), location)
    elif format == "word2vec":
        _write(to_word2vec(model), location)
    else:
        export_tree(model.taxonomy, format, location)


def export_saved(saved: Location, format: str | None, location: Location, base: str | None) -> None:
    """`export` for a model's file. Where its tree is enough, only that is read, which needs no numerical library."""
    format = _chosen_format(format, location, base)
    check_output(location, saved, folder=format == "weshclass")
    if format in NEED_THE_MODEL:
        from boxwood.model import load_model

        export(load_model(saved), format, location, base)
    else:
        export_tree(load_taxonomy(saved), format, location)


def export_tree(taxonomy: Taxonomy, format: str, location: Location) -> None:
    """Write one of the formats for which the tree is enough."""
    if format == "csv":
        write_topics(taxonomy, location)
    elif format == "weshclass":
        write_weshclass(taxonomy, location)
    else:
        _write({"json": to_json, "outline": to_outline, "mermaid": to_mermaid}[format](taxonomy), location)


def _chosen_format(format: str | None, location: Location, base: str | None) -> str:
    """The format that was named, or else the one that the extension implies."""
    choices = f"Give --format with one of {', '.join(FORMATS)}."
    extension = ".json" if location == "-" else PurePath(location).suffix.lower()
    implied = next((name for name, extensions in FORMATS.items() if extension in extensions), None)
    chosen = format.lower() if format else implied
    if chosen is None:
        raise BoxwoodError(f"The name {location} does not say which format to write. {choices}")
    if chosen not in FORMATS:
        raise BoxwoodError(f"No format is called {format!r}.{did_you_mean(chosen, FORMATS)} {choices}")
    if base and chosen != "skos":
        raise BoxwoodError(f"A base address is for the skos format, and this is {chosen}. Leave it out.")
    return chosen


def _write(text: str, location: Location) -> None:
    with writing(location) as file:
        file.write(f"{text.rstrip()}\n".encode())
