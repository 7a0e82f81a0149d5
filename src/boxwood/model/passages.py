"""Texts cut into passages: the clauses of a short text, and runs of them in a long one."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from boxwood.arrays import Ints, maxima
from boxwood.corpus.columns import as_strings
from boxwood.model.features import Features
from boxwood.text import Tokenizer

BREAK = r"[.!?;,:]+\s+|[。！？；，\n]+\s*|\s+(?i:and|but|although|however|und|aber|et|mais|pero|и|но)\s+"
"""What stands between clauses."""
SHORT = 400
"""A text of more characters has passages of ten times the root of its length, since many chances make many errors."""


@dataclass(frozen=True)
class Passages:
    rows: Ints
    """The text that each is in. Every text has at least one."""
    spans: Ints
    """Where each starts and ends, in characters."""
    counts: csr_array

    @classmethod
    def of(cls, tokenizer: Tokenizer, features: Features) -> Passages:
        texts = as_strings(pl.Series(features.texts)).cast(pl.String).fill_null("")
        # Clauses and breaks take turns.
        marked = texts.str.replace_all("\0", " ", literal=True).str.replace_all(BREAK, "\0${0}\0")
        split = marked.str.split("\0")
        sizes, pieces = _integers(texts.str.len_chars()), _integers(split.list.len())
        rows, lengths = np.repeat(np.arange(len(texts)), pieces), _integers(split.explode().str.len_chars())
        ends = lengths.cumsum() - (sizes.cumsum() - sizes)[rows]
        places = np.arange(len(rows)) - (pieces.cumsum() - pieces)[rows]
        clauses = (places % 2 == 0) & ((lengths > 0) | (places == 0))
        rows, starts, ends = rows[clauses], (ends - lengths)[clauses], ends[clauses]
        parts = starts // np.where(sizes > SHORT, 10 * np.sqrt(sizes), 1)[rows]
        first = np.flatnonzero((np.diff(rows, prepend=-1) != 0) | (np.diff(parts, prepend=-1) != 0))
        rows, starts, ends = rows[first], starts[first], np.maximum.reduceat(ends, first)

        # A text of one passage has been counted already.
        cut = np.bincount(rows)[rows] > 1
        some = texts[rows[cut]].str.slice(pl.Series(starts[cut]), pl.Series((ends - starts)[cut]))
        counts = vstack([features.counts, tokenizer.encode(some).counts()], format="csr")
        return cls(
            rows, np.column_stack([starts, ends]), counts[np.where(cut, len(texts) - 1 + cut.cumsum(), rows)]
        )

    def best(self, values: np.ndarray) -> np.ndarray:
        """For each text, the highest values of its passages."""
        return maxima(values, np.bincount(self.rows))


def _integers(column: pl.Series) -> Ints:
    return column.to_numpy().astype(int)
