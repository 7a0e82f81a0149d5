"""A language model's answers, in a review file that is saved after each of them."""

from collections.abc import Iterable

import polars as pl

from boxwood.analysis.answer_sheets import choices
from boxwood.corpus import Corpus, read_table, write_table
from boxwood.corpus.writers import table_kind
from boxwood.errors import BoxwoodError
from boxwood.files import Location, failing, filesystem
from boxwood.model import Labels
from boxwood.model.label_cells import as_written, cell_of
from boxwood.model.labels import KEY
from boxwood.model.review_file import ANSWER, LABELLED_BY, MODEL, read_answers
from boxwood.taxonomy import Taxonomy

AS_GIVEN = "llm_answer"
"""A copy of the answer, by which a person's correction is known."""
_SCHEMA = dict.fromkeys(["text", ANSWER, LABELLED_BY, AS_GIVEN, KEY], pl.String)

type Answer = tuple[str, str, tuple[int, ...] | None]
"""A text, its key, and its topics' ids, or None if it got no usable answer."""


class AnswerFile:
    """With no location, the answers are only held in memory."""

    def __init__(self, location: Location | None, corpus: Corpus, taxonomy: Taxonomy) -> None:
        self.location, self.corpus, self.taxonomy = location, corpus, taxonomy
        self.table = pl.DataFrame(schema=_SCHEMA)
        self._version: str | None = None
        if location:
            table_kind(location)
            self._take_in_changes(location)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def keys(self) -> set[str]:
        """Those of the texts that have been asked about, with or without an answer."""
        return set(self.table[KEY].drop_nulls().str.strip_chars().str.to_lowercase())

    def labels(self) -> Labels:
        if self.table.is_empty():
            return Labels()
        return Labels.by_majority(read_answers(self.table, self.corpus, self.taxonomy))

    def add(self, answers: Iterable[Answer]) -> None:
        rows = []
        for text, key, ids in answers:
            cell = None if ids is None else cell_of([self.taxonomy[id].path for id in ids])
            rows.append((text, cell, cell and MODEL, cell, key))
        if self.location:
            self._take_in_changes(self.location)
        self.table = pl.concat(
            [self.table, pl.DataFrame(rows, _SCHEMA, orient="row")], how="diagonal_relaxed"
        )
        if self.location:
            write_table([self.table], self.location, {ANSWER: choices(self.taxonomy)})
            self._version = _version(self.location)

    def _take_in_changes(self, location: Location) -> None:
        """A person may have corrected the file since it was saved, even while the run goes on."""
        if _version(location) in (None, self._version):
            return
        self._version, table = _version(location), read_table(location)
        if lacking := [name for name in _SCHEMA if name not in table.columns]:
            raise BoxwoodError(
                f"{location} lacks the column {lacking[-1]!r}, so it is not a file of answers that `boxwood teach` "
                "wrote. Name another with --answers. Your own labels go in --examples."
            )
        table = table.with_columns(as_written(table[name]).replace("", None) for name in _SCHEMA)
        corrected = pl.col(ANSWER).ne_missing(pl.col(AS_GIVEN)) & (pl.col(LABELLED_BY) == MODEL)
        self.table = table.with_columns(
            pl.when(corrected).then(None).otherwise(LABELLED_BY).alias(LABELLED_BY)
        )


def _version(location: Location) -> str | None:
    """What changes when the file does, or None if there is no file."""
    with failing("read", location):
        store, path = filesystem(location)
        store.invalidate_cache()
        return store.ukey(path) if store.exists(path) else None
