"""Pretrained sentence encoders, through the extra `encoders`."""

import shlex
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from boxwood.arrays import Floats, unit
from boxwood.errors import BoxwoodError, require
from boxwood.text.cleaning import is_answer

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

    def __post_init__(self) -> None:
        # The model records this name, and may be opened from another folder.
        if self.download and Path(self.name).expanduser().is_dir():
            object.__setattr__(self, "name", str(Path(self.name).expanduser().resolve()))

    def embed(self, texts: pl.Series) -> Floats:
        """A unit vector for each text, and zeros for one without a letter or that is a non-answer."""
        if texts.dtype == pl.List:
            texts = texts.list.join(" ")
        strings = [(text or "")[:MAX_CHARACTERS] for text in texts.cast(pl.String)]
        rows = [row for row, text in enumerate(strings) if any(map(str.isalpha, text)) and is_answer(text)]
        with _turn:
            model = _load(self.name, self.device, self.download)
            # The blank text gives the result its width even where there are no others.
            found = model.encode([*(strings[row] for row in rows), ""], show_progress_bar=False)
        vectors = np.zeros((len(strings), found.shape[1]), np.float32)
        vectors[rows] = found[:-1]
        return unit(vectors)


@cache
def _load(name: str, device: str, download: bool) -> Any:
    # On Windows even looking for such a folder calls the host that it names.
    if not download and name.replace("\\", "/").startswith(("//", "/??/")):
        raise BoxwoodError(
            f"This model's encoder is on another machine, at {name}. Fit it with a local copy."
        )
    library = require("sentence_transformers", "encoders", "A pretrained encoder")
    import huggingface_hub.constants as hub
    from transformers.utils import logging

    logging.disable_progress_bar()
    # `local_files_only` is not enough: the hub's client still fetches a list for its telemetry.
    was_offline = hub.HF_HUB_OFFLINE
    hub.HF_HUB_OFFLINE = was_offline or not download
    try:
        return library.SentenceTransformer(
            name, device=device, local_files_only=not download, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        if "trust_remote_code" in str(error):
            raise BoxwoodError(
                f"The encoder {name!r} comes with code of its own, which Boxwood never runs. Use another."
            ) from error
        if download:
            reason = str(error).partition("\n")[0]
            raise BoxwoodError(
                f"The encoder {name!r} could not be loaded. Give the name of a sentence-transformers model, "
                f"or a folder that holds one. ({reason})"
            ) from error
        raise BoxwoodError(
            f"This model needs the encoder {name!r}, which is not on this machine. If that is a folder, "
            f"put it back. If it is a model that you trust, fetch it with: hf download {shlex.quote(name)}"
        ) from error
    finally:
        hub.HF_HUB_OFFLINE = was_offline
