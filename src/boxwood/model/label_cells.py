"""Labels as people write them in a table: paths, names or codes in one cell, or a 0/1 column for each topic."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from boxwood.corpus.cells import MISSING
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.model.labels import IDS
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy, Topic

NO_TOPIC = "(none)"
"""The label of a text that fits no topic."""
SEPARATOR = re.compile(r"[;；\n]")
"""What stands between the labels in a cell."""
YES = {"1", "1.0", "x", "y", "yes", "true", "✓", "✔"}
NO = {"0", "0.0", "n", "no", "false"}


class LabelReader:
    """Reads the labels of one tree."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy, self._spellings = taxonomy, _spellings(taxonomy)

    def meanings(self, label: str) -> list[Topic]:
        """The topics that one label could mean, by path, end of a path, name or code."""
        if label in self.taxonomy:
            return [self.taxonomy[label]]
        plain = plain_label(label)
        return self._spellings.get(plain) or self._spellings.get(_as_number(plain), [])

    def cell(self, cell: str, column: str) -> tuple[int, ...] | None:
        """The topic ids in a cell of labels joined by semicolons, or None if it holds no label."""
        parts = [cell] if self.meanings(cell) else SEPARATOR.split(cell)
        # A topic may itself be called "N/A" or "(none)".
        written = [part.strip() for part in parts if self.meanings(part) or plain_label(part) not in MISSING]
        named = [label for label in written if self.meanings(label) or plain_label(label) != NO_TOPIC]
        if named and named != written:
            raise BoxwoodError(f"{cell!r} in {column!r} has both a topic and {NO_TOPIC}. Keep one of them.")
        return self.taxonomy.narrowest(self._id(label, column) for label in named) if written else None

    def column(self, cells: pl.Series) -> pl.Series:
        """A column of labels, or of lists of them, as a column of `IDS`."""
        return read_each(as_written(cells), lambda cell: self.cell(cell, cells.name))

    def flag_columns(self, table: pl.DataFrame) -> dict[str, int]:
        """The columns that are named for a topic and hold only 0, 1 or the like, each with its topic's id."""
        return {
            name: id
            for name, id in self.named_for_topics(table.columns).items()
            if lower_case(table[name]).is_in(YES | NO | MISSING).all()
        }

    def named_for_topics(self, columns: Iterable[str]) -> dict[str, int]:
        """The columns whose names mean one topic, each with its id. `classify --wide` may have added a prefix."""
        found = {name: self.meanings(re.sub(r"^(boxwood_)+", "", name)) for name in columns}
        return {name: topics[0].id for name, topics in found.items() if len(topics) == 1}

    def flags(self, table: pl.DataFrame, columns: Mapping[str, int]) -> pl.Series:
        """0/1 columns as a column of `IDS`. A row with all of them blank has no label."""
        ticks = [lower_case(table[name]) for name in columns]
        yes = np.column_stack([cells.is_in(YES) for cells in ticks])
        filled = np.flatnonzero(np.any([~cells.is_in(MISSING) for cells in ticks], axis=0))
        # Each distinct pattern of ticks is read once, and a last entry stands for the blank rows.
        patterns, pattern_of_row = np.unique(yes[filled], axis=0, return_inverse=True)
        ids = np.array(list(columns.values()))
        sets = pl.Series([*(self.taxonomy.narrowest(ids[row].tolist()) for row in patterns), None], dtype=IDS)
        places = np.full(len(table), len(patterns))
        places[filled] = pattern_of_row
        return sets[places]

    def note_flags(self, columns: Mapping[str, int]) -> None:
        """Say that the labels are in these 0/1 columns, and warn of the leaves that have none."""
        log.info(f"The labels are in {len(columns):,} columns of 0 and 1, such as {next(iter(columns))!r}.")
        covered = {below.id for id in columns.values() for below in self.taxonomy.subtree(id)}
        if others := [leaf.path for leaf in self.taxonomy.leaves if leaf.id not in covered]:
            log.warning(
                f"{len(others):,} of the topics, such as {others[0]!r}, have no column of only 0 and 1, "
                "so no labelled text is taken to be about them."
            )

    def _id(self, label: str, column: str) -> int:
        found = self.meanings(label)
        if len(found) > 1:
            choices = " or ".join(repr(topic.path) for topic in found)
            raise BoxwoodError(f"The label {label!r} in {column!r} could be {choices}. Write the path.")
        if found:
            return found[0].id
        if all(map(self.meanings, re.split(r"[,|+&]", label))):
            remedy = " Join several labels with ';'."
        else:
            known = [name for topic in self.taxonomy for name in (topic.path, topic.name)]
            remedy = did_you_mean(label, known) or f" Correct it, leave it blank, or write {NO_TOPIC}."
            remedy += " If the topic was renamed or merged, replace it in the file."
        raise BoxwoodError(f"The label {label!r} in {column!r} is no topic's path, name or code.{remedy}")


def read_each(cells: pl.Series, read: Callable[[str], tuple[int, ...] | None]) -> pl.Series:
    """Strings as a column of `IDS`, with each distinct one read once."""
    distinct = cells.unique(maintain_order=True)
    ids = pl.Series([read(cell) for cell in distinct], dtype=IDS)
    return ids[cells.cast(pl.Enum(distinct)).to_physical()]


def as_written(cells: pl.Series) -> pl.Series:
    """A column as strings, with "" for a missing value. A list's labels are joined by semicolons."""
    if cells.dtype == pl.Struct:
        raise BoxwoodError(f"The column {cells.name!r} holds records. Give one of labels.")
    if cells.dtype.is_nested() or cells.dtype == pl.Object:
        return as_cells(cells.to_list(), cells.name)
    return cells.cast(pl.String).fill_null("")


def as_cells(labels: Iterable[Any], name: str = "examples") -> pl.Series:
    """A label, a list of labels or a missing value for each row, as the strings that a file would hold."""

    def written(label: Any) -> str:
        if isinstance(label, Iterable) and not isinstance(label, str):
            return cell_of([written(one) for one in label])
        return "" if label is None or str(label) in ("<NA>", "NaT") else str(label)

    return pl.Series(name, [written(label) for label in labels], pl.String)


def cell_of(labels: Sequence[str]) -> str:
    """All of a text's labels as one cell, which `LabelReader.cell` reads back."""
    return "; ".join(label.replace(";", "%3B") for label in labels) if labels else NO_TOPIC


def lower_case(cells: pl.Series) -> pl.Series:
    """A column as strings in lower case, without padding."""
    return as_written(cells).str.strip_chars().str.to_lowercase()


def plain_label(label: str) -> str:
    """A label without what varies as people type it: letter case, spaces, and the mark between levels."""
    folded = unicodedata.normalize("NFKC", label).casefold().replace("_", " ")
    # A CSV file guards a cell that looks like a formula with an apostrophe.
    folded = re.sub(r"^\s*'(?=[=+@-])", "", folded)
    for escape, character in {"%3b": ";", "%2f": "/", "%25": "%"}.items():
        folded = folded.replace(escape, character)
    return re.sub(r" ?[/>›→\\] ?", "/", " ".join(folded.split())).strip("/")


def _as_number(code: str) -> str:
    """A code as it is after a spreadsheet or a data frame has taken it for a number: 007 and 7.0 are 7."""
    return f"={float(code)}" if re.fullmatch(r"\d+(\.\d+)?", code) else code


def _spellings(taxonomy: Taxonomy) -> dict[str, list[Topic]]:
    """The topics that each spelling could mean. A whole path outranks a code, and a code a path's end."""
    ends: dict[str, list[Topic]] = {}
    codes: dict[str, list[Topic]] = {}
    paths: dict[str, list[Topic]] = {}
    for topic in taxonomy:
        names = [above.name for above in taxonomy.lineage(topic.id)]
        for start in range(len(names)):
            index = ends if start else paths
            index.setdefault(plain_label("/".join(names[start:])), []).append(topic)
        for code in {plain_label(topic.code), _as_number(plain_label(topic.code))}:
            codes.setdefault(code, []).append(topic)
    return {spelling: topics for spelling, topics in (ends | codes | paths).items() if spelling}
