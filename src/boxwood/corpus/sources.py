"""Whatever the user has, opened as a corpus."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from boxwood.arrays import unit
from boxwood.corpus.corpus import Corpus, runner
from boxwood.corpus.documents import READERS, read_documents
from boxwood.corpus.formats import PARQUET, TABLES, WORKBOOKS, extension, read_frames
from boxwood.corpus.objects import as_frame
from boxwood.corpus.parquet import parquet_partitions
from boxwood.corpus.partition import Partition, Spool, in_memory
from boxwood.errors import BoxwoodError
from boxwood.files import Location, absolute, members, reading
from boxwood.parallel import imap
from boxwood.progress import log, track

_WORKER_FILE_BYTES = 64_000_000
_ONE_TEXT = {".md", ".markdown", ".html", ".htm", ".pdf", ".docx"}


def open_corpus(
    source: Any,
    *,
    text_column: str | Sequence[str] | None = None,
    where: str | Sequence[str] | Mapping[str, Any] | None = None,
    sheet: str | None = None,
    header: int | str | None = None,
    encoding: str | None = None,
    vocabulary: Sequence[str] | None = None,
    embeddings: Any = None,
) -> Corpus:
    """A file, folder, glob or URL; a data frame or column; texts or their tokens; or a matrix of counts."""
    if isinstance(source, Corpus):
        return source
    is_file = isinstance(source, str | os.PathLike)
    partitions = _partitions(os.fspath(source), sheet) if is_file else in_memory(as_frame(source, vocabulary))
    if embeddings is not None:
        partitions = _with_embeddings(partitions, embeddings)
    named = [text_column] if isinstance(text_column, str) else text_column or []
    if where and not isinstance(where, Mapping):
        conditions = [where] if isinstance(where, str) else where
        if wrong := [condition for condition in conditions if "=" not in condition]:
            raise BoxwoodError(f"--where takes COLUMN=VALUE, and {wrong[0]!r} has no '='.")
        where = dict(condition.split("=", 1) for condition in conditions)
    return Corpus(partitions, _schema(partitions)).choosing(named, dict(where or {}))  # type: ignore[arg-type]


def read_table(location: Location, sheet: str | None = None) -> pl.DataFrame:
    """A small table, whole."""
    frames = list(read_frames(os.fspath(location), sheet))
    if not frames:
        raise BoxwoodError(f"{location} has no rows.")
    return pl.concat(frames, how="diagonal_relaxed")


def _partitions(location: str, sheet: str | None) -> list[Partition]:
    found = members(location)
    if found is not None:
        tables, documents = _sorted_out(found, location)
    else:
        tables, documents = ([], [location]) if extension(location) in _ONE_TEXT else ([location], [])
    if sheet and not any(extension(name) in {"", *WORKBOOKS} for name in tables):
        raise BoxwoodError(f"{location} is not a workbook, so it has no sheets. Leave out --sheet.")
    spool = Spool()
    partitions = spool.keep(read_documents([(name, extension(name)) for name in documents]))
    # On a cluster the workers parse a folder's files. Here it is quicker to parse once, and keep the rows.
    shared = runner.get() is not imap and len(tables) > 1
    run = runner.get() if shared else map
    plans = run(partial(_in_place, sheet, shared), map(absolute, tables) if shared else tables)
    for name, plan in zip(tables, plans, strict=True):
        partitions += plan or spool.keep(track(read_frames(name, sheet), f"Opening {PurePath(name).name}"))
    partitions = [partition for partition in partitions if partition.height]
    if not partitions:
        raise BoxwoodError(
            f"{'Standard input' if location == '-' else location} is empty. Give a file with texts."
        )
    return partitions


def _in_place(sheet: str | None, shared: bool, name: str) -> list[Partition] | None:
    """The partitions of a file that can be read again and again where it is."""
    if extension(name) in PARQUET:
        return parquet_partitions(name)
    if not shared:
        return None
    with reading(name) as file:
        if file.seek(0, 2) > _WORKER_FILE_BYTES:
            return None
    frames = [Partition(frame.clone, frame.height, frame.schema) for frame in read_frames(name, sheet)]
    return [
        Partition(partial(read_table, name, sheet), sum(frame.height for frame in frames), _schema(frames))
    ]


def _sorted_out(files: list[str], location: str) -> tuple[list[str], list[str]]:
    """A folder's tables, or its documents."""
    tables = [name for name in files if extension(name) in TABLES]
    documents = [name for name in files if extension(name) in READERS]
    if tables:
        documents = [name for name in documents if PurePath(name).stem.lower() not in ("readme", "license")]
    if tables and documents:
        raise BoxwoodError(
            f"{location} holds both tables, such as {tables[0]}, and documents, such as {documents[0]}. "
            f"Choose with a pattern in quotes, such as 'FOLDER/**/*{PurePath(documents[0]).suffix}'."
        )
    if not tables and not documents:
        raise BoxwoodError(f"Found no table or document in {location}. Check the path.")
    if others := [name for name in files if extension(name) not in TABLES | READERS.keys()]:
        log.warning(
            "Left out %s files of a kind that Boxwood does not read, such as %s.", len(others), others[0]
        )
    log.info(
        "Reading %s files, each %s.", f"{len(tables or documents):,}", "a table" if tables else "one text"
    )
    return tables, documents


def _schema(partitions: Sequence[Partition]) -> pl.Schema:
    """Every partition's columns, each with a type that holds all of its values."""
    if len(partitions) == 1:
        return partitions[0].schema
    distinct = {str(partition.schema): partition.schema for partition in partitions}
    try:
        empty = [pl.DataFrame(), *(schema.to_frame() for schema in distinct.values())]
        return pl.concat(empty, how="diagonal_relaxed").schema
    except pl.exceptions.PolarsError as error:
        raise BoxwoodError(f"A column holds different kinds of value in different rows: {error}") from error


def _with_embeddings(partitions: list[Partition], embeddings: Any) -> list[Partition]:
    vectors = np.asarray(embeddings, dtype=np.float32)
    ends = list(accumulate(partition.height for partition in partitions))
    if vectors.ndim != 2 or len(vectors) != ends[-1]:
        raise BoxwoodError(
            f"The embeddings need a row for each of {ends[-1]:,} texts, not the shape {vectors.shape}."
        )
    if not np.isfinite(vectors).all():
        raise BoxwoodError("The embeddings hold NaN or infinity. Give a text that has none a row of zeros.")
    return [
        replace(partition, embeddings=unit(vectors[end - partition.height : end]))
        for partition, end in zip(partitions, ends, strict=True)
    ]
