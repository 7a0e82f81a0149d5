"""Pretrained sentence encoders, through the extra `encoders`."""

import threading
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from boxwood.arrays import Floats
from boxwood.errors import BoxwoodError, require

MAX_CHARACTERS = 50_000
"""More than an encoder reads. Cutting here spares its tokenizer the rest of a huge text."""

# A model's tokenizer must not be used from two threads at once, and PyTorch has threads of its own.
_turn = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    """A sentence-transformers model, by name or folder. It is loaded when first used, once in a process."""

    name: str
    device: str = "cpu"
    download: bool = False
    """Whether to fetch the model if it is not on this machine. Otherwise the network is never used."""

    def embed(self, texts: pl.Series) -> Floats:
        """A unit vector for each text, and zeros for a blank one."""
        if isinstance(texts.dtype, pl.List):
            texts = texts.list.join(" ")
        texts = texts.cast(pl.String).fill_null("").str.strip_chars().str.head(MAX_CHARACTERS)
        with _turn:
            model = self._model()
            # The blank text at the end gives the result its width even where there are no others.
            vectors = model.encode([*texts, ""], normalize_embeddings=True, show_progress_bar=False)[:-1]
        return vectors.astype(np.float32) * (texts != "").to_numpy()[:, None]

    def _model(self) -> Any:
        try:
            return _load(self.name, self.device, self.download)
        except (OSError, ValueError) as error:
            if isinstance(error, BoxwoodError):
                raise
            if self.download:
                reason = str(error).partition("\n")[0]
                raise BoxwoodError(
                    f"The encoder {self.name!r} could not be loaded: {reason} "
                    "Give the name of a sentence-transformers model, or a folder that holds one."
                ) from error
            raise BoxwoodError(
                f"This model needs the encoder {self.name!r}, which is not on this machine. "
                "If that is a folder, put it back. If it is a name that you trust, fetch it with: "
                "hf download NAME"
            ) from error


@cache
def _load(name: str, device: str, download: bool) -> Any:
    library = require("sentence_transformers", "encoders", "A pretrained encoder")
    return library.SentenceTransformer(
        name, device=device, local_files_only=not download, trust_remote_code=False
    )
