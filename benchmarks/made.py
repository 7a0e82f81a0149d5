"""Corpora of any size, made from a real one."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from boxwood.corpus import write_table
from boxwood.parallel import blocks


def write_corpus(source: Path, size: int, path: Path, seed: int = 0) -> Path:
    """Each text is the first half of a real one and the second half of another with its label, with a date."""
    words = pl.col("text").str.split(" ")
    middle = words.list.len() // 2
    rows = pl.read_parquet(source, columns=["text", "label"], n_rows=60_000)
    halves = rows.select(
        "label", first=words.list.head(middle).list.join(" "), second=words.list.slice(middle).list.join(" ")
    )
    random = np.random.default_rng(seed)

    def frames() -> Iterator[pl.DataFrame]:
        for block in blocks(size, 20_000):
            count = block.stop - block.start
            drawn = halves[random.integers(halves.height, size=count)].with_columns(
                order=random.random(count)
            )
            yield drawn.select(
                "label",
                text=pl.col("first") + " " + pl.col("second").sort_by("order").over("label"),
                date=date(2020, 1, 1)
                + pl.duration(days=pl.lit(pl.Series(random.integers(1500, size=count)))),
            )

    write_table(frames(), path)
    return path
