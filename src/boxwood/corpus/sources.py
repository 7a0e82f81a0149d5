"""Whatever the user has, opened as a corpus."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, takewhile
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

import numpy as np
import polars as pl

from boxwood.arrays import unit
from boxwood.corpus.cells import without_mixed
from boxwood.corpus.columns import folded
from boxwood.corpus.corpus import Corpus, runner
from boxwood.corpus.dates import ORDERS
from boxwood.corpus.documents import READERS, read_documents
from boxwood.corpus.formats import PARQUET, TABLES, WORKBOOKS, extension, read_frames
from boxwood.corpus.layout import Layout, header_row
from boxwood.corpus.numbers import NUMBERS
from boxwood.corpus.objects import Vocabulary, as_table
from boxwood.corpus.parquet import parquet_partitions
from boxwood.corpus.partition import Partition, Spool, coalesced, in_memory
from boxwood.corpus.schemas import common_schema, conformed
from boxwood.corpus.tables import respellings
from boxwood.corpus.where import Where, filtered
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
    where: Where | None = None,
    sheet: str | None = None,
    header: int | str | None = None,
    encoding: str | None = None,
    date_order: str | None = None,
    decimal: str | None = None,
    vocabulary: Vocabulary | None = None,
    embeddings: Any = None,
) -> Corpus:
    """A file, folder, glob or URL; a data frame or column; texts or their tokens; or a matrix of counts."""
    if isinstance(source, Corpus):
        return source
    conventions = _conventions(date_order, decimal)
    listed = [text_column] if isinstance(text_column, str | int) else text_column
    named = () if listed is None else tuple(map(str, listed))
    if isinstance(source, str | os.PathLike):
        files = _files(os.fspath(source), Layout(sheet, header_row(header), encoding, named))
        partitions = coalesced(chain.from_iterable(files.values()))
    else:
        files, partitions = {}, in_memory(as_table(source, vocabulary))
    if embeddings is not None:
        partitions = _with_embeddings(partitions, embeddings)
    corpus = replace(Corpus.of(partitions, named), conventions=conventions)
    _check_texts(files, corpus.text_columns, bool(named))
    return filtered(corpus, where) if where else corpus


def read_table(location: Location) -> pl.DataFrame:
    """A small table, whole."""
    return without_mixed(_whole(os.fspath(location), Layout(asks=False)))


def _whole(name: str, layout: Layout) -> pl.DataFrame:
    parts = _parsed(name, layout)
    if not parts:
        raise BoxwoodError(f"{name} has no rows.")
    schema = common_schema(parts)
    return pl.concat(conformed(part.read(), schema) for part in parts)


def _parsed(name: str, layout: Layout) -> list[Partition]:
    return [part for frame in read_frames(name, layout) for part in in_memory(frame) if part.height]


def _conventions(date_order: str | None, decimal: str | None) -> dict[str, str]:
    given = {"date_order": (date_order, ORDERS), "decimal": (decimal, NUMBERS.conventions)}
    for keyword, (value, choices) in given.items():
        if value and value not in choices:
            raise BoxwoodError(f"--{keyword.replace('_', '-')} takes {' or '.join(choices)}, not {value!r}.")
    return {keyword: value for keyword, (value, _) in given.items() if value}


def _files(location: str, layout: Layout) -> dict[str, list[Partition]]:
    """The partitions of each file that has rows."""
    found = members(location)
    if found is not None:
        tables, documents = _sorted_out(found, location)
    else:
        tables, documents = ([], [location]) if extension(location) in _ONE_TEXT else ([location], [])
    if layout.sheet and not any(extension(name) in {"", ".json", *WORKBOOKS} for name in tables):
        raise BoxwoodError(f"{location} is not a workbook, so it has no sheets. Leave out --sheet.")
    spool = Spool()
    files = {
        location: spool.keep(read_documents([(name, extension(name)) for name in documents], layout.encoding))
    }
    # On a cluster the workers parse a folder's files. Here it is quicker to parse once, and keep the rows.
    shared = runner.get() is not imap and len(tables) > 1
    run = runner.get() if shared else map
    plans = run(partial(_in_place, layout, shared), map(absolute, tables) if shared else tables)
    spelled: dict[str, str] = {}
    for name, plan in zip(
        tables, track(plans, "Opening files", len(tables)) if tables[1:] else plans, strict=True
    ):
        frames = read_frames(name, layout)
        partitions = plan or spool.keep(
            frames if tables[1:] else track(frames, f"Opening {PurePath(name).name}")
        )
        files[name] = _aligned(partitions, spelled, {} if found is None else _folder_keys(name))
    files = {name: [part for part in partitions if part.height] for name, partitions in files.items()}
    if not any(files.values()):
        raise BoxwoodError(
            f"{'Standard input' if location == '-' else location} is empty. Give a file with texts."
        )
    return files


def _in_place(layout: Layout, shared: bool, name: str) -> list[Partition] | None:
    """The partitions of a file that can be read again and again where it is."""
    if extension(name) in PARQUET:
        return parquet_partitions(name)
    if not shared:
        return None
    with reading(name) as file:
        if file.seek(0, 2) > _WORKER_FILE_BYTES:
            return None
    parts = _parsed(name, layout)
    return [
        Partition(partial(_whole, name, layout), sum(part.height for part in parts), common_schema(parts))
    ]


def _folder_keys(name: str) -> dict[str, Any]:
    """The columns that Spark and PyArrow keep in the names of folders, as in `year=2024/part-0.parquet`."""

    def value(written: str) -> int | str | None:
        if re.fullmatch("0|[1-9][0-9]{0,16}", written):
            return int(written)
        return None if written == "__HIVE_DEFAULT_PARTITION__" else unquote(written)

    folders = takewhile(lambda folder: "=" in folder[1:], reversed(PurePath(name).parts[:-1]))
    pairs = [folder.split("=", 1) for folder in folders]
    return {unquote(key): value(written) for key, written in reversed(pairs)}


def _aligned(
    partitions: list[Partition], spelled: dict[str, str], keys: Mapping[str, Any]
) -> list[Partition]:
    """A file's partitions, with its folders' columns, and its own spelled as the files before it spell them."""
    names = list(dict.fromkeys(name for part in partitions for name in part.schema))
    renamed = respellings(names, spelled)
    for name in names:
        spelled.setdefault(folded(name), name)
    added = {key: value for key, value in keys.items() if key not in names and key not in renamed.values()}
    if not renamed and not added:
        return partitions
    return [
        replace(
            part,
            read=partial(_adjusted, part.read, renamed, added),
            schema=_adjusted(part.schema.to_frame, renamed, added).schema,
        )
        for part in partitions
    ]


def _adjusted(read: Callable[[], Any], renamed: Mapping[str, str], added: Mapping[str, Any]) -> pl.DataFrame:
    rows = read().rename(renamed, strict=False)
    return rows.hstack(
        [pl.Series(name, [value]).new_from_index(0, rows.height) for name, value in added.items()]
    )


def _check_texts(files: Mapping[str, list[Partition]], columns: Sequence[str], are_named: bool) -> None:
    """A file whose texts stand under another name would give rows that all look blank."""
    for name, partitions in files.items():
        own = {column for part in partitions for column in part.schema}
        if own and not any(f"{wanted}.".startswith(f"{column}.") for wanted in columns for column in own):
            cause = f"{name} has no column {columns[0]!r}, which holds the other files' texts."
            if not are_named:
                raise BoxwoodError(f"{cause} Give --text-column once for each name, or leave the file out.")
            log.warning("%s Its rows count as blank.", cause)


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
