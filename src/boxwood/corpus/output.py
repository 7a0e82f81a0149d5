"""A corpus's rows with our columns beside them, as one file or as a folder of Parquet files."""

import io
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import polars as pl

from boxwood.corpus.corpus import Corpus
from boxwood.corpus.partition import Batch
from boxwood.corpus.writers import table_kind, write_table
from boxwood.errors import BoxwoodError
from boxwood.files import Location, absolute, draft_name, failing, filesystem, is_folder, is_url, stored_files

_OURS = re.compile(r"(\.boxwood-\w+\.part/)?part-\d{8}\.parquet|_SUCCESS")


def beside(rows: pl.DataFrame, ours: pl.DataFrame, prefix: str = "") -> pl.DataFrame:
    """The input's columns, then ours. If any of our names is taken, all get a prefix, so that they match."""
    taken = {name.casefold() for name in rows.columns}
    while any((prefix + name).casefold() in taken for name in ours.columns):
        prefix = f"boxwood_{prefix}"
    return rows.hstack([column.alias(prefix + column.name) for column in ours])


def write_batches(
    corpus: Corpus, function: Callable[[Batch], pl.DataFrame], location: Location, doing: str
) -> None:
    """Write the function's rows for each batch. A folder's files are written by the workers themselves."""
    if not is_folder(location):
        write_table(corpus.map(partial(_as_given, function, table_kind(location)), doing), location)
        return
    folder = absolute(location)
    with failing("write", location):
        store, target = filesystem(folder)
        store.invalidate_cache()
        is_new = not store.exists(target)
        if any(not _OURS.fullmatch(file[len(target) + 1 :]) for file in stored_files(store, target)):
            raise BoxwoodError(f"The folder {location} holds other files. Name a new or empty one.")
    # The parts are hidden until all are written, so that a failed run leaves nothing that looks complete.
    # They are made inside the folder, which so keeps its owner and its permissions.
    draft = f"{folder}/{draft_name()}"
    try:
        if not is_url(draft):
            with failing("write", location):
                store.makedirs(draft)
        parts = [*filter(None, corpus.run(partial(_write_part, function, draft), count(), doing))]
        with failing("write", location):
            _publish(draft, folder, parts)
        is_new = False
    finally:
        with suppress(OSError):
            store.invalidate_cache()
            store.rm(draft, recursive=True)
        if is_new and not is_url(folder):
            with suppress(OSError):
                store.rmdir(target)


def _as_given(function: Callable[[Batch], pl.DataFrame], kind: str, batch: Batch) -> pl.DataFrame:
    """The function's rows, with the input's mixed values of their own kinds again, and no 1.0 for a 1."""
    rows = function(batch)
    if rows.height != batch.rows.height:
        return rows
    restored = [] if batch.mixed is None else batch.mixed.get_columns()
    if kind in (".csv", ".tsv"):
        floats = (column for column in batch.rows if column.dtype.is_float())
        restored = [column.cast(pl.String).str.strip_suffix(".0") for column in floats]
    return rows.with_columns(column for column in restored if column.name in rows)


def _write_part(
    function: Callable[[Batch], pl.DataFrame], draft: str, batches: list[Batch], number: int
) -> str | None:
    """A partition that is written again, after its worker has died, takes the place of the first attempt."""
    if not batches:
        return None
    name, rows = f"part-{number:08}.parquet", pl.concat(map(function, batches))
    rows.write_parquet(content := io.BytesIO())
    with failing("write", draft.rpartition("/")[0]):
        store, path = filesystem(f"{draft}/{name}")
        store.pipe_file(path, content.getvalue())
    return name


def _publish(draft: str, folder: str, parts: list[str]) -> None:
    store, target = filesystem(folder)
    store.invalidate_cache()
    # The marker is the first to go and the last to come.
    for file in sorted(stored_files(store, target)):
        if _OURS.fullmatch(file[len(target) + 1 :]) and not file.startswith(filesystem(draft)[1]):
            store.rm_file(file)
    if is_url(folder):
        store.copy([f"{draft}/{part}" for part in parts], [f"{target}/{part}" for part in parts])
    else:
        for part in parts:
            Path(draft, part).rename(Path(folder, part))
    store.touch(f"{target}/_SUCCESS")
