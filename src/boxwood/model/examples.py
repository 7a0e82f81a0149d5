"""Labels that the user gave: a partly filled column of the corpus, or a review file that they corrected."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from boxwood.arrays import Floats, Ints
from boxwood.corpus import Batch, Corpus, read_table
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.model.scorer import UNFILED
from boxwood.taxonomy import Taxonomy, Topic

ANSWER, KEY = "correct_path", "text_key"
"""A review file's column for the user to fill, and the column that ties each row to its text."""
MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
"""What people and their programs write in a cell that has no value."""


def as_strings(texts: pl.Series) -> pl.Series:
    """Texts as they are, and lists of tokens joined with spaces."""
    return texts.list.join(" ") if texts.dtype == pl.List else texts


def text_keys(texts: pl.Series) -> pl.Series:
    """A short name for each text. It starts with a letter, so that a spreadsheet leaves it alone."""
    digests = (hashlib.blake2b((text or "").encode(), digest_size=8) for text in as_strings(texts))
    return pl.Series(KEY, [f"t{digest.hexdigest()}" for digest in digests], pl.String)


def topic_ids(taxonomy: Taxonomy, labels: pl.Series) -> Ints:
    """The topic that each label means by its path, its code or a name of its own. `UNFILED` for a blank."""
    written = labels.cast(pl.String).fill_null("")
    spellings = _spellings(taxonomy)

    def meant(label: str) -> int:
        if label in taxonomy:
            return taxonomy[label].id
        found = spellings.get(_plain(label)) or spellings.get(_as_number(_plain(label)), [])
        if len(found) > 1:
            choices = " or ".join(repr(topic.path) for topic in found)
            raise BoxwoodError(f"The label {label!r} in {labels.name!r} could be {choices}. Write the path.")
        if not found and _plain(label) not in MISSING:
            near = did_you_mean(label, [known for topic in taxonomy for known in (topic.path, topic.name)])
            raise BoxwoodError(
                f"The label {label!r} in {labels.name!r} is no topic's path, name or code."
                + (near or " Correct it, or leave it blank.")
            )
        return found[0].id if found else UNFILED

    ids = {label: meant(label) for label in written.unique(maintain_order=True)}
    return written.replace_strict(ids, default=UNFILED, return_dtype=pl.Int64).to_numpy()


def _plain(label: str) -> str:
    """A label without what varies as people type it: letter case, spaces, and the mark between levels."""
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r" ?[/>›→\\] ?", "/", folded).strip("/")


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
            (ends if start else paths).setdefault(_plain("/".join(names[start:])), []).append(topic)
        for code in {_plain(topic.code), _as_number(_plain(topic.code))} - {""}:
            codes.setdefault(code, []).append(topic)
    return ends | codes | paths


@dataclass(frozen=True)
class Examples:
    """Where the user's labels are. A review file overrules a column, and a later one an earlier."""

    taxonomy: Taxonomy
    columns: tuple[str, ...]
    by_key: dict[str, int]

    @classmethod
    def find(cls, sources: str | Sequence[str], corpus: Corpus, taxonomy: Taxonomy) -> "Examples":
        """Each source is a column of the corpus, or a file that `classify --review` wrote."""
        columns: list[str] = []
        by_key: dict[str, int] = {}
        for source in [sources] if isinstance(sources, str) else sources:
            if source in corpus.columns or not Path(source).suffix:
                columns.append(corpus.column(source))
            else:
                by_key |= _reviewed(source, taxonomy)
        return cls(taxonomy, tuple(columns), by_key)

    def ids(self, batch: Batch) -> Ints:
        """The user's topic for each row, or `UNFILED` where they gave none."""
        given = [topic_ids(self.taxonomy, batch.rows[column]) for column in self.columns]
        if self.by_key:
            given.append(text_keys(batch.texts).replace_strict(self.by_key, default=UNFILED).to_numpy())
        ids = np.full(len(batch.texts), UNFILED)
        for labels in given:
            ids = np.where(labels == UNFILED, ids, labels)
        return ids

    def collect(self, corpus: Corpus) -> tuple[Batch, Ints]:
        """The rows that have a label, and each one's topic."""
        rows, texts, embeddings, ids = zip(*corpus.map(self._labelled, "Reading the examples"), strict=True)
        if not sum(map(len, ids)):
            raise BoxwoodError("No text of the corpus has a label in --examples. Fill some in, or omit it.")
        vectors = None if embeddings[0] is None else np.concatenate(embeddings)
        return Batch(pl.concat(rows, how="diagonal_relaxed"), pl.concat(texts), vectors), np.concatenate(ids)

    def _labelled(self, batch: Batch) -> tuple[pl.DataFrame, pl.Series, Floats | None, Ints]:
        ids = self.ids(batch)
        rows = np.flatnonzero(ids != UNFILED)
        embeddings = None if batch.embeddings is None else batch.embeddings[rows]
        return batch.rows[rows], batch.texts[rows], embeddings, ids[rows]


def _reviewed(location: str, taxonomy: Taxonomy) -> dict[str, int]:
    columns = {"_".join(cells.name.casefold().split()): cells for cells in read_table(location)}
    # Where the corpus had columns of these names, the file's own are the last, and have a prefix.
    prefix = next((name.removesuffix(KEY) for name in reversed(columns) if name.endswith(KEY)), "")
    if not {prefix + ANSWER, prefix + KEY} <= set(columns):
        raise BoxwoodError(
            f"{location} lacks the column {ANSWER!r} or {KEY!r}. --examples takes a column of the corpus, "
            "or a file that `boxwood classify --review` wrote."
        )
    answers = zip(columns[prefix + KEY], topic_ids(taxonomy, columns[prefix + ANSWER]).tolist(), strict=True)
    by_key = {key.strip(): id for key, id in answers if key and id != UNFILED}
    if not by_key:
        raise BoxwoodError(f"The column {ANSWER!r} of {location} is empty. Write the right topics there.")
    return by_key
