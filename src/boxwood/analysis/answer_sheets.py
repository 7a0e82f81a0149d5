"""A review or an audit as a file for a person to fill in."""

from contextlib import suppress

import polars as pl

from boxwood.corpus import read_table, write_table
from boxwood.corpus.writers import table_kind
from boxwood.corpus.xlsx import MAX_CELL
from boxwood.errors import BoxwoodError
from boxwood.files import Location
from boxwood.model import Model
from boxwood.model.label_cells import NO_TOPIC, LabelReader, as_written, cell_of
from boxwood.model.labels import KEY
from boxwood.model.review_file import ANSWER
from boxwood.taxonomy import Taxonomy


def choices(taxonomy: Taxonomy) -> list[str]:
    """What Excel's drop-down list offers."""
    return [*(cell_of([topic.path]) for topic in taxonomy), NO_TOPIC]


def write_for_labelling(rows: pl.DataFrame, output: Location, model: Model) -> str:
    """Write the rows, but never over labels that the model does not hold. Gives the column to fill in."""
    if lost := _unlearned(output, model):
        raise BoxwoodError(
            f"{output} has {lost:,} filled-in rows, which would be lost. Choose another name, or delete it."
        )
    column = _ours(rows, ANSWER).name
    if table_kind(output) == ".xlsx":
        rows = rows.with_columns(_fitting_a_cell(pl.col(pl.String)))
    write_table([rows], output, {column: choices(model.taxonomy)})
    return column


def _fitting_a_cell(texts: pl.Expr) -> pl.Expr:
    """The texts are only there to be read, and are known by their keys, so a very long one can be cut."""
    ending = " [cut short]"
    cut = texts.str.head(MAX_CELL - len(ending)) + ending
    return pl.when(texts.str.len_chars() > MAX_CELL).then(cut).otherwise(texts)


def _unlearned(location: Location, model: Model) -> int:
    """How many of a file's answers the model was not taught. Any other file has none."""
    reader, taught = LabelReader(model.taxonomy), model.labels.topics

    def is_learned(key: str, answer: str) -> bool:
        # An answer may have been corrected since. One that cannot be read names a topic as it was then called.
        with suppress(BoxwoodError):
            return key in taught and set(reader.cell(answer, ANSWER) or ()) == set(taught[key])
        return True

    with suppress(BoxwoodError, IndexError):
        if str(location) != "-":
            table = read_table(location)
            rows = zip(as_written(_ours(table, KEY)), as_written(_ours(table, ANSWER)), strict=True)
            return sum(not is_learned(key, answer) for key, answer in rows if answer)
    return 0


def _ours(table: pl.DataFrame, name: str) -> pl.Series:
    """Where the corpus has a column of this name, ours is the last, and has a prefix."""
    return [column for column in table if column.name.endswith(name)][-1]
