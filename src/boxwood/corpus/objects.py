"""Python objects as a table."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

from boxwood.corpus.cells import as_column, as_string, without_mixed
from boxwood.corpus.header import Header
from boxwood.corpus.records import as_rows
from boxwood.errors import BoxwoodError

type Vocabulary = Sequence[str] | Mapping[str, int]

_HALF_PAIR = re.compile("[\ud800-\udfff]")


def as_frame(source: Any) -> pl.DataFrame:
    """A small table of the user's, such as a codebook, with values of several kinds as text."""
    return without_mixed(as_table(source))


def as_table(source: Any, vocabulary: Vocabulary | None = None) -> pl.DataFrame:
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    if isinstance(source, pl.Series):
        source = source.to_frame(source.name or "text")
    if isinstance(source, pl.DataFrame):
        if pl.Object not in source.dtypes:
            return source
        return source.with_columns(
            _column(cells).alias(cells.name) for cells in source if cells.dtype == pl.Object
        )
    if hasattr(source, "tocsr") or (vocabulary is not None and np.ndim(source) == 2):
        return _tokens(source, vocabulary).to_frame()
    if hasattr(source, "iloc") and source.ndim == 2:
        given = [
            " ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in source.columns
        ]
        names = Header(given, 0).names(range(len(given)))
        return pl.DataFrame(
            {name: _from_pandas(cells) for name, (_, cells) in zip(names, source.items(), strict=True)}
        )
    if hasattr(source, "iloc"):
        return _from_pandas(source).to_frame("text" if source.name in (None, "") else str(source.name))
    if hasattr(source, "to_pylist"):
        return as_table(pl.from_arrow(source))
    if isinstance(source, Mapping) and source and all(map(_is_collection, source.values())):
        columns = {str(name): _column(cells) for name, cells in source.items()}
        if len(set(map(len, columns.values()))) == 1:
            return pl.DataFrame(columns)
    if not _is_collection(source):
        raise BoxwoodError(
            f"A corpus is a path, a data frame or an iterable of texts, not a {type(source).__name__}."
        )
    if isinstance(source, np.ndarray):
        source = (source[:, 0] if source.shape[1:] == (1,) else source).tolist()
    return _items(list(source))


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _items(items: list[Any]) -> pl.DataFrame:
    """Texts, their tokens, or records. A number among texts is one, as it is in a column."""
    if (strings := _strings(items)) is not None:
        return strings.to_frame("text")
    values = list(map(_plain, items))
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {dict}:
        return as_rows([value or {} for value in values], "The list")
    if not kinds or (str in kinds and not kinds & {list, dict, bytes}):
        return pl.Series("text", map(as_string, values), pl.String).to_frame()
    if kinds == {list} and all(isinstance(token, str | None) for tokens in values for token in tokens or ()):
        return pl.Series("text", values, pl.List(pl.String)).to_frame()
    raise BoxwoodError("The texts must all be strings, or all be lists of tokens.")


def _plain(value: Any) -> Any:
    """A value in Python's own types, with None for each way in which pandas and NumPy write a missing one."""
    if isinstance(value, str):
        # A text that was cut in the middle of an emoji ends in half a pair, which is no character.
        return _HALF_PAIR.sub("\ufffd", str(value))
    if isinstance(value, np.ndarray | np.generic | pl.Series):
        value = value.to_list() if isinstance(value, pl.Series) else value.tolist()
    if isinstance(value, list | tuple | set):
        return list(map(_plain, sorted(value, key=str) if isinstance(value, set) else value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    pandas = sys.modules.get("pandas")
    is_missing = pandas and (value is pandas.NA or value is pandas.NaT)
    return None if is_missing or (isinstance(value, float | Decimal) and value != value) else value


def _strings(items: list[Any]) -> pl.Series | None:
    """The usual case, which needs no Python call for each item."""
    with suppress(UnicodeError):
        if set(map(type, items)) <= {str, type(None)}:
            return pl.Series(items, dtype=pl.String)
    return None


def _column(cells: Iterable[Any]) -> pl.Series:
    items = list(cells)
    return as_column(list(map(_plain, items))) if (strings := _strings(items)) is None else strings


def _from_pandas(cells: Any) -> pl.Series:
    """Polars' own conversion refuses a column of texts that holds a number."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf":
        return pl.Series(cells.to_numpy(), nan_to_null=True)
    if cells.dtype.kind in "mM" or cells.dtype.name in ("str", "string"):
        # Polars knows no time zone that is half an hour off, as India's "+05:30" is.
        if not re.search(r"[+-]\d\d:(?!00)", str(cells.dtype)):
            return pl.Series("", cells)
        return pl.Series("", cells.astype("string"))
    return _column(cells.tolist())


def _tokens(matrix: Any, vocabulary: Vocabulary | None) -> pl.Series:
    """A matrix of counts as lists of tokens. A mapping gives each term's column, as `vocabulary_` does."""
    import pyarrow as pa
    from scipy.sparse import csr_array

    counts = csr_array(matrix).sorted_indices()
    width = counts.shape[1]
    if isinstance(vocabulary, Mapping):
        vocabulary = _by_column(vocabulary)
    if vocabulary is None or isinstance(vocabulary, str | set | frozenset) or len(vocabulary) != width:
        raise BoxwoodError(f"This matrix needs a vocabulary of {width:,} terms, in the order of its columns.")
    if (counts.data < 0).any() or (counts.data % 1).any():
        raise BoxwoodError("The matrix must hold counts of terms, not weights such as TF-IDF.")
    repeats = counts.data.astype(np.int64)
    tokens = pl.Series(map(str, vocabulary), dtype=pl.String)[np.repeat(counts.indices, repeats)]
    offsets = np.concatenate([[0], repeats.cumsum()])[counts.indptr]
    return pl.Series("text", pa.LargeListArray.from_arrays(offsets, tokens.to_arrow()))


def _by_column(vocabulary: Mapping[Any, Any]) -> list[str] | None:
    """gensim's dictionaries map the other way, from columns to terms."""
    columns = set(range(len(vocabulary)))
    terms = (
        vocabulary if set(vocabulary) == columns else {column: term for term, column in vocabulary.items()}
    )
    return [terms[column] for column in sorted(columns)] if set(terms) == columns else None
