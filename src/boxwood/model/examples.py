"""Where the user's labels are: in columns of the corpus, in review files, or in a list beside the texts."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from boxwood.arrays import Bools
from boxwood.corpus import Batch, Corpus, open_corpus, read_table
from boxwood.corpus.columns import as_strings
from boxwood.corpus.objects import as_frame
from boxwood.errors import BoxwoodError
from boxwood.model.label_cells import IDS, LabelReader, as_cells, as_written
from boxwood.model.labels import KEY, Labels, text_keys
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy

ANSWER = "correct_path"
"""A review file's column for the user to fill."""
LABELLED_BY, MODEL = "labelled_by", "model"
"""The column that says who gave a row's label, and its value for a language model."""
DRAWN_WHERE = "drawn_where"
"""The column of an audit that holds the conditions under which it was drawn, if there were any."""


def is_blank(texts: pl.Series) -> Bools:
    return (~as_strings(texts).str.contains(r"\S")).fill_null(True).to_numpy()


def joined(batches: Sequence[Batch]) -> Batch:
    vectors = [batch.embeddings for batch in batches if batch.embeddings is not None]
    return Batch(
        pl.concat((batch.rows for batch in batches), how="diagonal_relaxed"),
        pl.concat(batch.texts for batch in batches),
        np.concatenate(vectors) if vectors else None,
    )


@dataclass(frozen=True)
class Examples:
    """A review file overrules a column, and a later one an earlier, but a language model never a person.

    The labels of some rows are a frame with the columns `topics` (of the type `IDS`) and `by_model`.
    """

    taxonomy: Taxonomy
    columns: tuple[str, ...] = ()
    """The corpus's columns of labels."""
    flags: Mapping[str, int] = field(default_factory=dict)
    """The corpus's 0/1 columns, each with its topic's id."""
    reviewed: Labels = field(default_factory=Labels)
    taught: Labels = field(default_factory=Labels)
    """A model's own labels, which all the others overrule."""

    @classmethod
    def find(cls, sources: Any, corpus: Corpus, taxonomy: Taxonomy) -> "Examples":
        """Take one source or a list of them, or else a label, a list of labels or None for each row.

        A source is a column's name, a review file's path, such a file as a data frame, or `Labels`.
        To name one 0/1 column is to name them all.
        """
        reader, found = LabelReader(taxonomy), cls(taxonomy)
        if sources is None or isinstance(sources, Examples):
            return sources or found
        if _is_source(sources):
            sources = [sources]
        elif _is_label_list(sources := list(sources), corpus, reader):
            return cls(taxonomy, reviewed=_beside(corpus, reader.column(as_cells(sources))))
        for source in sources:
            if isinstance(source, Labels):
                found = replace(found, reviewed=found.reviewed | source)
            elif not isinstance(source, str) or (source not in corpus.columns and PurePath(source).suffix):
                answers = read_answers(source, corpus, taxonomy)
                if answers["topics"].null_count() == len(answers):
                    raise BoxwoodError(
                        f"{name_of(source)} has no labels: its column {ANSWER!r} is empty. Write the topics there."
                    )
                found = replace(found, reviewed=found.reviewed | majority(answers))
            elif (column := corpus.column(source)) not in found.flags:
                flags = _flag_columns(corpus, reader) if reader.named_for_topics([column]) else {}
                if column in flags:
                    _note_flags(flags, taxonomy)
                    found = replace(found, flags=flags)
                else:
                    found = replace(found, columns=(*found.columns, column))
        return found

    def over(self, taught: Labels) -> "Examples":
        """These labels, with a model's own for the texts that they leave out."""
        return replace(self, taught=taught)

    def __bool__(self) -> bool:
        return bool(self.columns or self.flags or self.reviewed or self.taught)

    def labels(self, batch: Batch, keys: Sequence[str] | None = None) -> pl.DataFrame:
        """Each row's `topics`, and whether they are `by_model`. The texts' `keys` save hashing them again."""
        in_columns = [self._reader.column(batch.rows[column]) for column in self.columns]
        if self.flags:
            in_columns.insert(0, self._reader.flags(batch.rows, self.flags))
        layers = [
            pl.DataFrame({"topics": topics, "by_model": _by_model(batch.rows, LABELLED_BY)})
            for topics in in_columns
        ]
        if self.taught or self.reviewed:
            keyed = text_keys(batch.texts) if keys is None else pl.Series(KEY, keys, pl.String)
            taught, reviewed = (
                keyed.to_frame().join(table, KEY, "left", maintain_order="left") for table in self._tables
            )
            layers = [taught, *layers, reviewed]
        found = pl.DataFrame(schema={"topics": IDS, "by_model": pl.Boolean}).clear(len(batch.texts))
        for layer in layers:
            by_person = found["topics"].is_not_null() & ~found["by_model"]
            wins = layer["topics"].is_not_null() & ~(layer["by_model"] & by_person)
            found = pl.DataFrame([layer[column.name].zip_with(wins, column) for column in found])
        return found.with_columns(pl.col("by_model").fill_null(False))

    def has_label(self, batch: Batch) -> Bools:
        """Which rows have a label, be it `(none)`."""
        return self.labels(batch)["topics"].is_not_null().to_numpy()

    def collect(self, corpus: Corpus) -> tuple[Batch, Labels]:
        """The distinct texts that have a label and are not blank, in the order of their keys, and the labels."""
        batches, parts = zip(*corpus.map(self._labelled, "Reading the examples"), strict=True)
        votes = pl.concat(parts)
        if votes.is_empty():
            raise BoxwoodError("No text of the corpus has a label in --examples. Fill some in, or omit it.")
        labels = majority(votes)
        if absent := len(self.reviewed.topics.keys() - labels.topics.keys()):
            log.warning(f"{absent:,} of the reviewed texts are not in this corpus, and are left out.")
        firsts = votes.with_row_index().unique(KEY, keep="first").sort(KEY)["index"]
        return joined(batches).take(firsts), labels

    def _labelled(self, batch: Batch) -> tuple[Batch, pl.DataFrame]:
        labels = self.labels(batch)
        rows = np.flatnonzero(labels["topics"].is_not_null().to_numpy() & ~is_blank(batch.texts))
        return batch.take(rows), labels[rows].with_columns(text_keys(batch.texts[rows]))

    @cached_property
    def _reader(self) -> LabelReader:
        return LabelReader(self.taxonomy)

    @cached_property
    def _tables(self) -> list[pl.DataFrame]:
        return [as_table(labels) for labels in (self.taught, self.reviewed)]


def as_table(labels: Labels) -> pl.DataFrame:
    """A row of `text_key`, `topics` and `by_model` for each text."""
    by_model = [key in labels.by_model for key in labels.topics]
    schema = pl.Schema({KEY: pl.String(), "topics": IDS, "by_model": pl.Boolean()})
    return pl.DataFrame([list(labels.topics), list(labels.topics.values()), by_model], schema, orient="col")


def majority(votes: pl.DataFrame) -> Labels:
    """For each `text_key`, the commonest `topics` that people gave it, or else that a language model did."""
    ballots: dict[str, dict[bool, list[tuple[int, ...]]]] = {}
    for key, topics, by_model in votes.select(KEY, "topics", "by_model").drop_nulls().sort(KEY).rows():
        ballots.setdefault(key, {}).setdefault(by_model, []).append(tuple(topics))

    def winner(cast: list[tuple[int, ...]]) -> tuple[int, ...]:
        counts = Counter(map(frozenset, cast))
        # A tie goes by the ids, so that the order of the rows does not matter.
        return min(cast, key=lambda topics: (-counts[frozenset(topics)], not topics, topics))

    return Labels(
        {key: winner(cast.get(False) or cast[True]) for key, cast in ballots.items()},
        frozenset(key for key, cast in ballots.items() if False not in cast),
    )


def read_answers(source: Any, corpus: Corpus, taxonomy: Taxonomy) -> pl.DataFrame:
    """The `text_key`, `topics` and `by_model` of each row of a review or audit file, or of such a frame.

    Without `text_key` the file needs `text` or the corpus's column, and without a filled `correct_path` a 0/1
    column for each topic. `in_review` says whether the file is a review, which shows the model's answers.
    """
    table = read_table(source) if isinstance(source, str | os.PathLike) else as_frame(source, None)
    names = {"_".join(name.casefold().split()): name for name in table.columns}
    # Where the corpus had columns of these names, the file's own are the last, and have a prefix.
    ours = (name.removesuffix(end) for end in (KEY, ANSWER) for name in reversed(names) if name.endswith(end))
    prefix, reader = next(ours, ""), LabelReader(taxonomy)
    answer, flags = names.get(prefix + ANSWER), reader.flag_columns(table)
    topics = None if answer is None else reader.column(table[answer])
    if len(flags) > 1 and (topics is None or topics.null_count() == len(table)):
        topics = reader.flags(table, flags)
        _note_flags(flags, taxonomy)
    has_own = {name.casefold() for name in corpus.text_columns} <= {c.casefold() for c in table.columns}
    texts = corpus.text_columns if has_own else names.get("text")
    if topics is None or not (prefix + KEY in names or texts):
        raise BoxwoodError(
            f"{name_of(source)} lacks the column {ANSWER if topics is None else KEY!r}. "
            "Give a file that `boxwood classify` wrote with --review or --audit."
        )
    if prefix + KEY in names:
        keys = as_written(table[names[prefix + KEY]]).str.strip_chars().str.to_lowercase()
    else:
        keys = _keys(open_corpus(table, text_column=texts))
    answers = pl.DataFrame({KEY: keys, "topics": topics, "by_model": _by_model(table, prefix + LABELLED_BY)})
    where = table[names[DRAWN_WHERE]] if DRAWN_WHERE in names else pl.lit(None, pl.String)
    answers = answers.with_columns(where.alias(DRAWN_WHERE), in_review=prefix + "runner_up" in names)
    return answers.filter(pl.col(KEY) != "")


def name_of(source: Any, frame: str = "The table") -> str:
    """A file or a data frame, as a message calls it."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else frame


def _is_source(source: Any) -> bool:
    return isinstance(source, str | os.PathLike | Labels) or hasattr(source, "columns")


def _is_label_list(items: list[Any], corpus: Corpus, reader: LabelReader) -> bool:
    """Whether a list holds a label for each row, rather than the names of columns and files."""
    if not all(map(_is_source, items)):
        return True
    strings = {item for item in items if isinstance(item, str) and item not in corpus.columns}
    return len(items) > 1 and any(reader.meanings(string.split(";")[0]) for string in strings)


def _beside(corpus: Corpus, topics: pl.Series) -> Labels:
    keys = _keys(corpus)
    if len(keys) != len(topics):
        raise BoxwoodError(
            f"There are {len(keys):,} texts and {len(topics):,} labels. Give each text one, or None."
        )
    return majority(pl.DataFrame({KEY: keys, "topics": topics, "by_model": False}))


def _keys(corpus: Corpus) -> pl.Series:
    """Each row's key, or null if it is blank: one blank's label says nothing of the others."""
    return pl.concat(corpus.map(_keys_of, "Reading the examples"))


def _keys_of(batch: Batch) -> pl.Series:
    return text_keys(batch.texts).set(pl.Series(is_blank(batch.texts)), None)


def _by_model(rows: pl.DataFrame, column: str) -> pl.Series:
    for name in rows.columns:
        if "_".join(name.casefold().split()) == column:
            return as_written(rows[name]).str.strip_chars().str.to_lowercase() == MODEL
    return pl.repeat(False, len(rows), eager=True)


def _flag_columns(corpus: Corpus, reader: LabelReader) -> dict[str, int]:
    found = reader.named_for_topics(corpus.columns)
    for in_batch in corpus.map(partial(_flags_in, reader), "Reading the examples"):
        found = {name: id for name, id in found.items() if name in in_batch}
    return found


def _flags_in(reader: LabelReader, batch: Batch) -> Iterable[str]:
    return reader.flag_columns(batch.rows)


def _note_flags(flags: Mapping[str, int], taxonomy: Taxonomy) -> None:
    log.info(f"The labels are in {len(flags):,} columns of 0 and 1, such as {next(iter(flags))!r}.")
    covered = {below.id for id in flags.values() for below in taxonomy.subtree(id)}
    if others := [leaf.path for leaf in taxonomy.leaves if leaf.id not in covered]:
        log.warning(
            f"{len(others):,} of the topics, such as {others[0]!r}, have no column of only 0 and 1, "
            "so no labelled text is taken to be about them."
        )
