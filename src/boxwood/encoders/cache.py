"""Vectors kept between runs, in the folder that `BOXWOOD_CACHE` names. Without it, nothing is kept."""

import hashlib
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from boxwood.arrays import Floats
from boxwood.errors import BoxwoodError


def cached(encode: Callable[[list[str]], Floats], texts: list[str], encoder: str) -> Floats:
    """`encode(texts)`, which is called only for the texts that this encoder has not met."""
    if not (folder := os.environ.get("BOXWOOD_CACHE")):
        return encode(texts)
    keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
    try:
        Path(folder).mkdir(0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(Path(folder, f"{encoder}.sqlite"), timeout=60)) as store, store:
            store.execute("create table if not exists vectors (key blob primary key, vector blob)")
            rows = (
                store.execute("select vector from vectors where key = ?", [key]).fetchone() for key in keys
            )
            found = [row and row[0] for row in rows]
            if missing := [at for at, vector in enumerate(found) if vector is None]:
                for at, vector in zip(missing, encode([texts[at] for at in missing]), strict=True):
                    found[at] = vector.astype("<f4").tobytes()
                new = [(keys[at], found[at]) for at in missing]
                store.executemany("insert or ignore into vectors values (?, ?)", new)
    except (OSError, sqlite3.Error) as error:
        raise BoxwoodError(f"The cache in {folder} cannot be used ({error}). Unset BOXWOOD_CACHE.") from error
    return np.frombuffer(b"".join(found), "<f4").reshape(len(texts), -1)
