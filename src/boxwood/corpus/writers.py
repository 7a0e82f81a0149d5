"""Tables are written as they are made, whole or not at all."""

from collections.abc import Callable, Iterable
from pathlib import Path

import polars as pl

from boxwood.corpus.corpus import Corpus
from boxwood.corpus.partition import Batch
from boxwood.files import Location, writing


def write_batches(
    corpus: Corpus, function: Callable[[Batch], pl.DataFrame], location: Location, doing: str
) -> None:
    write_table(corpus.map(function, doing), location)


def write_table(frames: Iterable[pl.DataFrame], location: Location) -> None:
    frame = pl.concat(frames)
    if str(location) == "-":
        print(frame.write_csv(), end="")
        return
    with writing(location) as file:
        match Path(location).suffix.lower():
            case ".parquet":
                frame.write_parquet(file)
            case ".jsonl":
                frame.write_ndjson(file)
            case _:
                frame.write_csv(file)


def beside(rows: pl.DataFrame, ours: pl.DataFrame, prefix: str = "") -> pl.DataFrame:
    """The input's columns, then ours. If any of ours is taken, all get a prefix, so that they still match."""
    taken = {name.casefold() for name in rows.columns}
    while any((prefix + name).casefold() in taken for name in ours.columns):
        prefix = f"boxwood_{prefix}"
    return rows.hstack(ours.rename(lambda name: prefix + name))
