"""A corpus's rows with our columns beside them, as one file or as a folder of Parquet files."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import polars as pl

from boxwood.corpus.corpus import Corpus
from boxwood.corpus.partition import Batch
from boxwood.corpus.writers import write_table
from boxwood.errors import BoxwoodError
from boxwood.files import Location, absolute, draft_name, failing, filesystem, is_folder, is_url

_OURS = re.compile(r"part-\d{8}\.parquet|_SUCCESS")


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
        write_table(corpus.map(function, doing), location)
        return
    folder = absolute(location)
    with failing("write", location):
        store, target = filesystem(folder)
        store.invalidate_cache()
        if any(not _OURS.fullmatch(file[len(target) + 1 :]) for file in store.find(target)):
            raise BoxwoodError(f"The folder {location} holds other files. Name a new or empty one.")
    # The parts are hidden until all are written, so that a failed run leaves nothing that looks complete.
    draft = f"{folder}/{draft_name()}" if is_url(folder) else str(Path(folder).with_name(draft_name()))
    try:
        if not is_url(draft):
            with failing("write", location):
                Path(draft).mkdir()
        parts = [*filter(None, corpus.run(partial(_write_part, function, draft), count(), doing))]
        with failing("write", location):
            _publish(draft, folder, parts)
    finally:
        with suppress(OSError):
            store.invalidate_cache()
            store.rm(draft, recursive=True)


def _write_part(
    function: Callable[[Batch], pl.DataFrame], draft: str, batches: list[Batch], number: int
) -> str | None:
    """A partition that is written again, after its worker has died, takes the place of the first attempt."""
    if not batches:
        return None
    name, rows = f"part-{number:08}.parquet", pl.concat(map(function, batches))
    with failing("write", draft):
        store, path = filesystem(f"{draft}/{name}")
        with store.open(path, "wb") as file:
            rows.write_parquet(file)
    return name


def _publish(draft: str, folder: str, parts: list[str]) -> None:
    store, target = filesystem(folder)
    store.invalidate_cache()
    # The marker is the first to go and the last to come.
    for file in sorted(file for file in store.find(target) if _OURS.fullmatch(file[len(target) + 1 :])):
        store.rm_file(file)
    if is_url(folder):
        store.makedirs(target, exist_ok=True)
        store.copy([f"{draft}/{part}" for part in parts], [f"{target}/{part}" for part in parts])
    else:
        with suppress(FileNotFoundError):
            Path(folder).rmdir()
        Path(draft).rename(folder)
    store.touch(f"{target}/_SUCCESS")
