"""Parquet files, whose partitions are read where they are needed."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import IO, Any

import polars as pl

from boxwood.corpus.partition import PARTITION_BYTES, PARTITION_ROWS, Partition, spans
from boxwood.errors import BoxwoodError
from boxwood.files import absolute, failing, is_url, reading

_GROUP_BYTES = 200_000_000
"""A row group is held whole while any of it is read, so a larger one must be streamed."""
_SMALL_BYTES = 64_000_000
_SLICES = 4
"""Each slice of a row group decodes all that stands before it, so a large group gets few slices."""
_COMPRESSION = 3
_ODD_ZONE = re.compile(rb"[+-]\d\d:(15|30|45)")
"""Polars panics at a time zone such as India's "+05:30", so those times are read as text."""


def parquet_partitions(name: str) -> list[Partition] | None:
    """None where the file must be streamed, as when its row groups are too large to be read on demand."""
    with _damage(name), reading(name) as file:
        size = file.seek(0, 2) * _COMPRESSION
        file.seek(0)
        stated = {} if is_url(name) else pl.read_parquet_metadata(file)
        if _ODD_ZONE.search(b64decode(stated.get("ARROW:schema", ""))):
            return None
        groups = []
        # Only PyArrow tells the sizes of row groups, but a small file is read in the time that it imports.
        if is_url(name) or size > _SMALL_BYTES:
            parquet = _arrow(file)
            groups = list(map(parquet.metadata.row_group, range(parquet.num_row_groups)))
        if any(group.total_byte_size > _GROUP_BYTES for group in groups):
            return None
        if is_url(name):
            if _ODD_ZONE.search(str(parquet.schema_arrow.types).encode()):
                return None
            schema = pl.DataFrame(parquet.schema_arrow.empty_table()).schema
            return [
                Partition(partial(_row_group, name, index), group.num_rows, schema)
                for index, group in enumerate(groups)
            ]
        path = absolute(name)
        table = pl.scan_parquet(path, glob=False)
        schema, height = table.collect_schema(), table.select(pl.len()).collect().item()
    cuts = _cuts(groups) if groups else spans(height, min(size, _SLICES * PARTITION_BYTES))
    return [Partition(partial(_slice, table, path, cut), cut.stop - cut.start, schema, size) for cut in cuts]


def _cuts(groups: list[Any]) -> list[slice]:
    """Slices that end where row groups do: of several small ones, or a part of a large one."""
    ends, top, size = [0], 0, 0
    for group in groups:
        parts = min(_SLICES, len(spans(group.num_rows, group.total_byte_size)))
        size += group.total_byte_size
        if (
            2 * size > PARTITION_BYTES
            or 2 * (top + group.num_rows - ends[-1]) > PARTITION_ROWS
            or group is groups[-1]
        ):
            ends += [top + group.num_rows * part // parts for part in range(1, parts + 1)]
            size = 0
        top += group.num_rows
    return [slice(*pair) for pair in pairwise(ends)]


def stream_parquet(file: IO[bytes], name: str) -> Iterator[pl.DataFrame]:
    with _damage(name):
        parquet = _arrow(file)
        size = sum(
            parquet.metadata.row_group(index).total_byte_size for index in range(parquet.num_row_groups)
        )
        rows = min(PARTITION_ROWS, 1 + parquet.metadata.num_rows * PARTITION_BYTES // (size + 1))
        for batch in parquet.iter_batches(rows, use_threads=False):
            for place, field in enumerate(batch.schema):
                if _ODD_ZONE.search(str(getattr(field.type, "tz", "")).encode()):
                    batch = batch.set_column(place, field.name, batch[place].cast("string"))
            yield pl.DataFrame(batch)


def _arrow(file: IO[bytes]) -> Any:
    from pyarrow.parquet import ParquetFile

    return ParquetFile(file, buffer_size=PARTITION_BYTES, pre_buffer=False)


def _slice(table: pl.LazyFrame, path: str, span: slice) -> pl.DataFrame:
    """The `table` keeps the file's footer, whose size grows with the file, so that no slice parses it again."""
    with failing("read", path), _damage(path):
        return table.slice(span.start, span.stop - span.start).collect()


def _row_group(name: str, index: int) -> pl.DataFrame:
    with reading(name) as file, _damage(name):
        return pl.DataFrame(_arrow(file).read_row_group(index, use_threads=False))


@contextmanager
def _damage(name: str) -> Iterator[None]:
    try:
        yield
    except BoxwoodError:
        raise
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        ValueError,
        NotImplementedError,
    ) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise BoxwoodError(
            f"{name} is damaged, or is not a Parquet file that can be read: {cause:.200}. Save it again, or as CSV."
        ) from error
