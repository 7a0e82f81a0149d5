"""Reading the file in which a person, or a language model, has written the topics of some texts."""

import os
from collections.abc import Iterable
from typing import Any

import polars as pl

from boxwood.corpus import Batch, Corpus, open_corpus, read_table
from boxwood.corpus.columns import is_blank
from boxwood.corpus.objects import as_frame
from boxwood.errors import BoxwoodError
from boxwood.model.label_cells import LabelReader, lower_case
from boxwood.model.labels import KEY, text_keys
from boxwood.taxonomy import Taxonomy

ANSWER = "correct_path"
"""The column to fill in."""
LABELLED_BY, MODEL = "labelled_by", "model"
"""The column that says who gave a row's label, and its value for a language model."""
DRAWN_WHERE = "drawn_where"
"""The column of an audit that holds the conditions under which it was drawn, if there were any."""


def read_answers(source: Any, corpus: Corpus, taxonomy: Taxonomy) -> pl.DataFrame:
    """A filled file or data frame, as the columns `text_key`, `topics`, `by_model`, `drawn_where` and `in_review`.

    The last is true if the file is a review, which showed the model's answers to whoever filled it in.
    """
    table = read_table(source) if isinstance(source, str | os.PathLike) else as_frame(source)
    columns = _by_plain_name(table)
    prefix = _prefix(columns)
    topics = _topics(table, columns.get(prefix + ANSWER), LabelReader(taxonomy))
    keys = None if topics is None else _keys(table, columns.get(prefix + KEY), corpus)
    if topics is None or keys is None:
        raise BoxwoodError(
            f"{name_of(source)} lacks the column {ANSWER if topics is None else KEY!r}. "
            "Give a file that `boxwood classify` wrote with --review or --audit."
        )
    answers = pl.DataFrame({KEY: keys, "topics": topics, "by_model": is_by_model(table, prefix)})
    where = table[columns[DRAWN_WHERE]] if DRAWN_WHERE in columns else pl.lit(None, pl.String)
    answers = answers.with_columns(where.alias(DRAWN_WHERE), in_review=prefix + "runner_up" in columns)
    return answers.filter(pl.col(KEY) != "")


def name_of(source: Any, frame: str = "The table") -> str:
    """A file or a data frame, as a message calls it."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else frame


def is_by_model(rows: pl.DataFrame, prefix: str = "") -> pl.Series:
    """Whether each row's `labelled_by` says that a language model gave its label."""
    if column := _by_plain_name(rows).get(prefix + LABELLED_BY):
        return lower_case(rows[column]) == MODEL
    return pl.repeat(False, len(rows), eager=True)


def row_keys(corpus: Corpus) -> pl.Series:
    """Each row's `text_key`, or null if it is blank: one blank's label says nothing of the others."""
    return pl.concat(corpus.map(_row_keys, "Reading the examples"))


def _row_keys(batch: Batch) -> pl.Series:
    return text_keys(batch.texts).set(pl.Series(is_blank(batch.texts)), None)


def _by_plain_name(table: pl.DataFrame) -> dict[str, str]:
    """Each column under a name such as `correct_path`, although it may have been retyped as "Correct path"."""
    return {"_".join(name.casefold().split()): name for name in table.columns}


def _prefix(columns: Iterable[str]) -> str:
    """What stands before the names of the file's own columns. They come after any that the corpus had."""
    for suffix in (KEY, ANSWER):
        if found := [name for name in columns if name.endswith(suffix)]:
            return found[-1].removesuffix(suffix)
    return ""


def _topics(table: pl.DataFrame, answer: str | None, reader: LabelReader) -> pl.Series | None:
    """The labels in the column `answer` or, if that is missing or empty, in a 0/1 column for each topic."""
    topics = None if answer is None else reader.column(table[answer])
    flags = reader.flag_columns(table)
    if len(flags) > 1 and (topics is None or topics.null_count() == len(table)):
        reader.note_flags(flags)
        return reader.flags(table, flags)
    return topics


def _keys(table: pl.DataFrame, key: str | None, corpus: Corpus) -> pl.Series | None:
    """The column `key`, or else the keys of the texts under the corpus's own heading or under `text`."""
    if key is not None:
        return lower_case(table[key])
    headings = {name.casefold() for name in table.columns}
    has_own = headings.issuperset(name.casefold() for name in corpus.text_columns)
    texts = corpus.text_columns if has_own else _by_plain_name(table).get("text")
    return row_keys(open_corpus(table, text_column=texts)) if texts else None
