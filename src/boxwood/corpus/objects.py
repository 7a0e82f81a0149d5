"""Python objects as a table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from boxwood.corpus.records import as_column
from boxwood.errors import BoxwoodError


def as_frame(source: Any, vocabulary: Sequence[str] | None = None) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame):
        return source
    if isinstance(source, pl.Series):
        return source.to_frame(source.name or "text")
    if isinstance(source, pl.LazyFrame):
        return source.collect()
    if hasattr(source, "tocsr"):
        return _tokens(source, vocabulary).to_frame()
    if hasattr(source, "iloc"):
        if source.ndim == 2:
            return pl.DataFrame([_from_pandas(str(name), column) for name, column in source.items()])
        return _from_pandas("text" if source.name is None else str(source.name), source).to_frame()
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        raise BoxwoodError(
            f"A corpus is a path, a data frame or an iterable of texts, not a {type(source).__name__}."
        )
    if isinstance(source, np.ndarray):
        source = (source[:, 0] if source.shape[1:] == (1,) else source).tolist()
    return _texts(list(source)).to_frame()


def _texts(values: list[Any]) -> pl.Series:
    # NaN is how pandas and NumPy write a missing text.
    values = [None if isinstance(value, float) and value != value else value for value in values]
    first = next((value for value in values if value is not None), "")
    try:
        return pl.Series("text", values, pl.String if isinstance(first, str) else pl.List(pl.String))
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise BoxwoodError("The texts must all be strings, or all be lists of tokens.") from error


def _from_pandas(name: str, column: Any) -> pl.Series:
    """Polars' own conversion refuses a column of texts that holds a number."""
    if isinstance(column.dtype, np.dtype) and column.dtype != object:
        return pl.Series(name, column.to_numpy(), nan_to_null=True)
    return as_column(column.to_numpy(dtype=object, na_value=None).tolist()).alias(name)


def _tokens(matrix: Any, vocabulary: Sequence[str] | None) -> pl.Series:
    if vocabulary is None or len(vocabulary) != matrix.shape[1]:
        raise BoxwoodError(
            f"This matrix needs a vocabulary of {matrix.shape[1]:,} terms, one for each column."
        )
    counts = matrix.tocsr().sorted_indices()
    if (counts.data < 0).any() or (counts.data % 1).any():
        raise BoxwoodError("The matrix must hold counts of terms, not weights such as TF-IDF.")
    repeats = counts.data.astype(np.int64)
    tokens = pl.Series(list(vocabulary), dtype=pl.String)[np.repeat(counts.indices, repeats)]
    offsets = np.concatenate([[0], repeats.cumsum()])[counts.indptr].tolist()
    return pl.Series("text", [tokens[start:end] for start, end in pairwise(offsets)], pl.List(pl.String))
