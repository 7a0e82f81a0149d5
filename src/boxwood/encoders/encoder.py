"""An encoder as a model records it. Using one never touches the network."""

import shlex
import threading
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from boxwood.arrays import Floats, unit
from boxwood.corpus.columns import as_strings
from boxwood.devices import check_device
from boxwood.encoders import minilm
from boxwood.encoders.cache import cached
from boxwood.encoders.transformer import Transformer
from boxwood.errors import BoxwoodError
from boxwood.parallel import blocks
from boxwood.progress import track
from boxwood.text.cleaning import is_answer

TOKENS = 128
"""How much of a text is read."""
CHARACTERS_PER_TOKEN = 16
"""More than a token has. Cutting a huge text first spares the tokenizer the rest of it."""
BLOCK = 2048
"""Texts given to the model at once. Among so many, most have others of their length to share a batch."""

_loading = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    """It is loaded when first used, once in a process."""

    name: str
    """A model on Hugging Face, or a folder."""
    revision: str | None = None
    fingerprint: str | None = None
    """The SHA-256 of the weights. An encoder with other weights is refused."""
    prefix: str = ""
    """What the model expects before each text."""
    tokens: int | None = TOKENS
    """`None` reads texts as format version 1 did: to the model's own limit, and knowing fewer non-answers."""
    device: str = "cpu"

    def embed(self, texts: pl.Series) -> Floats:
        """A unit vector for each text, and zeros for one without a letter or that is a non-answer."""
        model, is_version_1 = self.loaded(), self.tokens is None
        characters = CHARACTERS_PER_TOKEN * self.tokens if self.tokens else 50_000
        strings = as_strings(texts).cast(pl.String).fill_null("").str.head(characters).to_list()
        distinct = [
            text
            for text in dict.fromkeys(strings)
            if any(map(str.isalpha, text)) and is_answer(text, listed_only=is_version_1)
        ]
        vectors = np.zeros((len(distinct) + 1, model.dimensions), np.float32)
        key = f"{model.fingerprint[:16]}-{self.tokens}-{self.device.replace(':', '')}"
        parts = blocks(len(distinct), BLOCK)
        for rows in track(parts, "Encoding", len(parts)) if len(parts) > 1 else parts:
            given = [self.prefix + text for text in distinct[rows]]
            vectors[rows] = unit(cached(model.encode, given, key))
        row = {text: at for at, text in enumerate(distinct)}
        return vectors[[row.get(text, -1) for text in strings]]

    def loaded(self) -> minilm.MiniLM | Transformer:
        # On Windows even looking for such a folder calls the host that it names.
        if self.name.replace("\\", "/").startswith(("//", "/??/")):
            raise BoxwoodError(f"The encoder is on another machine, at {self.name}. Use a local copy.")
        try:
            with _loading:
                model = _load(self.name, self.revision, self.tokens, self.device)
        except BoxwoodError:
            raise
        except (OSError, ValueError) as error:
            raise EncoderMissing(
                f"This model needs the encoder {self.name!r}, which is not on this machine. If that is a folder, "
                f"put it back. If it is a model that you trust, run: {self._fetching}"
            ) from error
        if self.fingerprint not in (None, model.fingerprint):
            raise BoxwoodError(
                f"The encoder {self.name!r} here has other weights than this model was fitted with, and would "
                f"give other labels. Fit the model again, or put back the folder, or run: {self._fetching}"
            )
        return model

    @property
    def _fetching(self) -> str:
        return shlex.join(["boxwood", "fetch", self.name, "--revision", self.revision or "main"])


class EncoderMissing(BoxwoodError):
    """The encoder's files are not on this machine."""


@cache
def _load(name: str, revision: str | None, tokens: int | None, device: str) -> minilm.MiniLM | Transformer:
    check_device(device)
    if minilm.is_default(name, revision):
        return minilm.MiniLM(name, tokens or TOKENS, device)
    return Transformer(name, revision, tokens, device)
