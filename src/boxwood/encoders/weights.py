"""A safetensors file, read as it is needed. Most of it is the vectors of words that a corpus never uses."""

import json
from collections.abc import Iterator, Mapping
from math import prod
from pathlib import Path

import numpy as np

from boxwood.arrays import Floats, Ints


class Weights(Mapping[str, Floats]):
    """The file's arrays of 32-bit numbers, by name. Raises `ValueError` if it is cut short."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            entries = json.loads(file.read(min(length, path.stat().st_size)))
        arrays = {name: entry for name, entry in entries.items() if entry.get("dtype") == "F32"}
        self._path, self._shapes = path, {name: entry["shape"] for name, entry in arrays.items()}
        self._starts = {name: 8 + length + entry["data_offsets"][0] for name, entry in arrays.items()}
        if any(self._starts[name] + 4 * prod(self._shapes[name]) > path.stat().st_size for name in arrays):
            raise ValueError(f"{path} is cut short.")

    def __getitem__(self, name: str) -> Floats:
        shape = self._shapes[name]
        return np.fromfile(self._path, "<f4", prod(shape), offset=self._starts[name]).reshape(shape)

    def __iter__(self) -> Iterator[str]:
        return iter(self._shapes)

    def __len__(self) -> int:
        return len(self._shapes)

    def rows(self, name: str, rows: Ints) -> Floats:
        """`self[name][rows]`, without reading the rest."""
        found = np.empty((len(rows), self._shapes[name][1]), "<f4")
        with self._path.open("rb", buffering=0) as file:
            for row, target in zip(rows.tolist(), found, strict=True):
                file.seek(self._starts[name] + row * target.nbytes)
                file.readinto(target.data)
        return found
