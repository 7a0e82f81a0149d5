"""The two default encoders, which Boxwood runs itself: a text's vector is the mean of its tokens'."""

import hashlib
import threading
from collections.abc import Callable
from functools import cached_property, partial
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from boxwood.arrays import Floats, Ints, unit
from boxwood.encoders import bert
from boxwood.encoders.quantised import Quantised
from boxwood.encoders.weights import Weights
from boxwood.errors import BoxwoodError
from boxwood.parallel import blocks, imap

if TYPE_CHECKING:
    from tokenizers import Encoding

    from boxwood.encoders.tensors import Tensors

type Tokenize = Callable[[list[str]], list[Encoding]]


class Release(NamedTuple):
    revision: str
    megabytes: int
    probe: tuple[float, ...]
    """The start of the vector of `PROBE`, which shows that the processor does the arithmetic rightly."""


ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULTS = {
    ENGLISH: Release(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        91,
        (-0.044, 0.019, 0.001, 0.023, -0.011, -0.042, -0.009, -0.024),
    ),
    MULTILINGUAL: Release(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        480,
        (0.02, 0.012, -0.025, -0.019, 0.036, -0.007, -0.092, 0.046),
    ),
}
FILES = ("model.safetensors", "tokenizer.json")
PROBE = "My card has not arrived yet."


def is_default(name: str, revision: str | None) -> bool:
    return name in DEFAULTS and revision == DEFAULTS[name].revision


def paths(name: str) -> list[Path]:
    """Where Hugging Face's cache keeps the `FILES`. Its client takes longer to import than they take to read."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", DEFAULTS[name].revision)
    return [folder / file for file in FILES]


class MiniLM:
    """Raises `OSError` or `ValueError` if the files are not whole on this machine."""

    dimensions = bert.DIMENSIONS

    def __init__(self, name: str, tokens: int, device: str) -> None:
        self._release, self._tokens, self._device = DEFAULTS[name], tokens, device
        weights, self._vocabulary = paths(name)
        self._weights = Weights(weights)
        with weights.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        digest.update(self._vocabulary.read_bytes())
        self.fingerprint = digest.hexdigest()
        self._starting = threading.Lock()

    def encode(self, texts: list[str]) -> Floats:
        with self._starting:  # Or else each thread would load a tokenizer of its own.
            parts = self._parts
        return self._vectors(*parts, texts)

    def _vectors(self, tokenize: Tokenize, layers: Quantised | Tensors, texts: list[str]) -> Floats:
        ids = [encoding.ids for encoding in tokenize(texts)]
        batches = _of_equal_length(np.array([len(tokens) for tokens in ids]), layers.batch_tokens)
        embeddings = bert.embeddings(self._weights, ids)
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        results = imap(lambda rows: layers.mean_vectors(embeddings(rows)), batches)
        for rows, found in zip(batches, results, strict=True):
            vectors[rows] = found
        return vectors

    @cached_property
    def _parts(self) -> tuple[Tokenize, Quantised | Tensors]:
        tokenize = _tokenizer(self._vocabulary, self._tokens)
        layers: Quantised | Tensors
        if self._device == "cpu":
            layers = Quantised(self._weights)
        else:
            from boxwood.encoders import tensors

            layers = tensors.Tensors(self._weights, self._device)
        found, expected = unit(self._vectors(tokenize, layers, [PROBE]))[0], self._release.probe
        if not np.allclose(found[: len(expected)], expected, atol=0.02):
            raise BoxwoodError(
                "The encoder gives wrong vectors on this processor. Upgrade onnxruntime, or use --encoder none."
            )
        return tokenize, layers


def _tokenizer(path: Path, most: int) -> Tokenize:
    """It pads no text, and keeps each one's first `most` tokens."""
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(path))
    if tokenizers.__version__.startswith("0."):  # Transformers, in the extra `encoders`, takes no later one.
        tokenizer.no_padding()
        tokenizer.enable_truncation(most)
        return tokenizer.encode_batch_fast
    return partial(tokenizer.compile().encode_batch, padding=None, truncation=tokenizers.Truncation(most))


def _of_equal_length(lengths: Ints, tokens: int) -> list[Ints]:
    """Batches of rows that need no padding, each of about that many tokens or fewer."""
    groups = {int(length): np.flatnonzero(lengths == length) for length in np.unique(lengths)}
    return [
        rows[part] for length, rows in groups.items() for part in blocks(len(rows), ceil(tokens / length))
    ]
