"""A partition is a few thousand rows that any thread or worker can read, as often as it needs to."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from boxwood.arrays import Floats

PARTITION_ROWS = 16_384
PARTITION_BYTES = 4_000_000


@dataclass(frozen=True)
class Batch:
    rows: pl.DataFrame
    """The input's columns, unchanged."""
    texts: pl.Series
    """Strings, or lists of tokens. A text may be null."""
    embeddings: Floats | None = None


@dataclass(frozen=True)
class Partition:
    read: Callable[[], pl.DataFrame]
    height: int
    embeddings: Floats | None = None


def spans(height: int, size: float) -> list[tuple[int, int]]:
    """The first row and the length of each partition of a table of `size` bytes."""
    count = max(1, -(-height // PARTITION_ROWS), min(height, round(size / PARTITION_BYTES)))
    bounds = [height * part // count for part in range(count + 1)]
    return [(bounds[part], bounds[part + 1] - bounds[part]) for part in range(count)]


def in_memory(frame: pl.DataFrame) -> list[Partition]:
    return [
        Partition(frame.slice(start, height).clone, height)
        for start, height in spans(frame.height, frame.estimated_size())
    ]
