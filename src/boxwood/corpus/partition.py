"""A partition is a few thousand rows that any thread or worker can read, as often as it needs to."""

import io
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from boxwood.arrays import Floats, Ints
from boxwood.files import failing

PARTITION_ROWS = 16_384
PARTITION_BYTES = 4_000_000
_HELD_BYTES = 48_000_000


@dataclass(frozen=True)
class Batch:
    rows: pl.DataFrame
    """The input's columns, unchanged."""
    texts: pl.Series
    """Strings, or lists of tokens. A text may be null."""
    embeddings: Floats | None = None
    mixed: pl.DataFrame | None = None
    """The columns whose values are of several kinds, as they were read. In `rows` they are text."""

    @staticmethod
    def joined(batches: Sequence[Batch]) -> Batch:
        """The rows of several batches, one below another."""
        embeddings = [batch.embeddings for batch in batches if batch.embeddings is not None]
        return Batch(
            pl.concat((batch.rows for batch in batches), how="diagonal_relaxed"),
            pl.concat(batch.texts for batch in batches),
            np.concatenate(embeddings) if embeddings else None,
        )

    def take(self, rows: pl.Series | Ints) -> Batch:
        """Some rows, which can be kept without keeping much more of the batch in memory."""
        copied = compact if len(rows) < 0.9 * len(self.texts) else pl.DataFrame.clone
        taken, name = copied(self.rows[rows]), self.texts.name
        # The texts are nearly always one of the columns, and a second copy would double a sample's memory.
        is_column = name in self.rows and self.rows[name].equals(self.texts, check_dtypes=True)
        texts = taken[name] if is_column else copied(self.texts[rows].to_frame()).to_series()
        return Batch(taken, texts, None if self.embeddings is None else self.embeddings[np.asarray(rows)])


def compact(frame: pl.DataFrame) -> pl.DataFrame:
    """Rows picked from a frame point into its strings, and so keep them all alive. These have their own."""
    if pl.Object in frame.dtypes:
        return frame
    return pl.read_ipc(frame.write_ipc(None).getvalue())


@dataclass(frozen=True)
class Partition:
    read: Callable[[], pl.DataFrame]
    height: int
    schema: pl.Schema
    size: float = PARTITION_BYTES
    """About how many bytes its rows take."""
    embeddings: Floats | None = None


def spans(height: int, size: float) -> list[slice]:
    """Equal runs of the rows of a table of `size` bytes, each of a partition's size."""
    count = max(1, -(-height // PARTITION_ROWS), min(height, round(size / PARTITION_BYTES)))
    return [slice(*ends) for ends in pairwise(height * part // count for part in range(count + 1))]


def in_memory(frame: pl.DataFrame) -> list[Partition]:
    size, schema = frame.estimated_size(), frame.schema
    cuts = spans(frame.height, size)
    parts = [frame[cut] for cut in cuts] if cuts[1:] else [frame]
    return [Partition(part.clone, part.height, schema, size / len(cuts)) for part in parts]


def coalesced(partitions: Iterable[Partition]) -> list[Partition]:
    """Neighbours with the same columns as one, up to a partition's size. Each costs a pass some milliseconds."""
    runs: list[list[Partition]] = []
    height, size = 0, 0.0
    for part in partitions:
        height, size = height + part.height, size + part.size
        if not runs or height > PARTITION_ROWS or size > PARTITION_BYTES or part.schema != runs[-1][0].schema:
            runs.append([])
            height, size = part.height, part.size
        runs[-1].append(part)
    return [
        Partition(partial(_read_all, run), sum(part.height for part in run), run[0].schema)
        if run[1:]
        else run[0]
        for run in runs
    ]


def _read_all(partitions: list[Partition]) -> pl.DataFrame:
    return pl.concat((part.read() for part in partitions), rechunk=True)


def grouped[T](items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """A stream's items, a partition's worth at a time."""
    group, held = [], 0
    for item in items:
        group.append(item)
        held += size(item)
        if held >= PARTITION_BYTES or len(group) == PARTITION_ROWS:
            yield group
            group, held = [], 0
    if group:
        yield group


class Spool:
    """Holds the rows of files that can only be parsed from start to end, so that they are parsed once.

    Beyond a small size they go to a temporary file with no name, which cannot outlive the process.
    """

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1)  # noqa: SIM115
        self._held = 0.0
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def keep(self, frames: Iterable[pl.DataFrame]) -> list[Partition]:
        partitions = []
        for frame in frames:
            self._held += frame.estimated_size()
            if self._held < _HELD_BYTES:
                partitions += in_memory(frame)
                continue
            for span in spans(frame.height, frame.estimated_size()):
                part = frame[span]
                data = part.write_ipc(None).getvalue()
                with self._lock, failing("write", tempfile.gettempdir()):
                    spooled = _Spooled(self, self._file.seek(0, 2), self._file.write(data))
                partitions.append(Partition(spooled, part.height, frame.schema, len(data)))
        return partitions

    def fetch(self, start: int, length: int) -> io.BytesIO:
        with self._lock:
            self._file.seek(start)
            return io.BytesIO(self._file.read(length))


@dataclass(frozen=True)
class _Spooled:
    spool: Spool
    start: int
    length: int

    def __call__(self) -> pl.DataFrame:
        return pl.read_ipc(self.spool.fetch(self.start, self.length))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot reach the spool, so it is sent the rows."""
        return partial, (pl.read_ipc, self.spool.fetch(self.start, self.length).getvalue())
