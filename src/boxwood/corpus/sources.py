"""Whatever the user has, opened as a corpus."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from boxwood.corpus.corpus import Corpus
from boxwood.corpus.objects import as_frame
from boxwood.corpus.partition import in_memory
from boxwood.files import Location, reading


def open_corpus(
    source: Any,
    *,
    text_column: str | Sequence[str] | None = None,
    where: Mapping[str, str] | None = None,
    sheet: str | None = None,
    vocabulary: Sequence[str] | None = None,
    embeddings: Any = None,
) -> Corpus:
    if isinstance(source, Corpus):
        return source
    frame = read_table(source) if isinstance(source, str | os.PathLike) else as_frame(source, vocabulary)
    corpus = Corpus(in_memory(frame), frame.schema, ())
    names = [text_column] if isinstance(text_column, str) else text_column or []
    default = "text" if "text" in frame.columns else frame.columns[0]
    return replace(corpus, text_columns=tuple(map(corpus.column, names or [default])))


def read_table(location: Location, sheet: str | None = None) -> pl.DataFrame:
    with reading(location) as file:
        match Path(location).suffix.lower():
            case ".parquet":
                return pl.read_parquet(file)
            case ".csv":
                return pl.read_csv(file, infer_schema=False)
            case ".jsonl":
                return pl.read_ndjson(file)
    return pl.DataFrame({"text": read_text(location).splitlines()}, {"text": pl.String})


def read_text(location: Location) -> str:
    with reading(location) as file:
        return file.read().decode("utf-8-sig")
