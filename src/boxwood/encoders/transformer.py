"""Any sentence-transformers model, through the extra `encoders`."""

import hashlib
import threading

from boxwood.arrays import Floats
from boxwood.errors import BoxwoodError, require


class Transformer:
    """Raises `OSError` or `ValueError` if the model is not on this machine, or cannot be downloaded."""

    def __init__(
        self, name: str, revision: str | None, tokens: int | None, device: str, download: bool = False
    ) -> None:
        library = require("sentence_transformers", "encoders", f"The encoder {name!r}")
        import huggingface_hub.constants as hub
        from transformers.utils import logging

        logging.disable_progress_bar()
        # `local_files_only` is not enough: the hub's client still fetches a list for its telemetry.
        was_offline = hub.HF_HUB_OFFLINE
        hub.HF_HUB_OFFLINE = was_offline or not download
        try:
            self._model = library.SentenceTransformer(
                name, revision=revision, device=device, local_files_only=not download, trust_remote_code=False
            )
        except ValueError as error:
            if "trust_remote_code" not in str(error):
                raise
            raise BoxwoodError(
                f"The encoder {name!r} comes with code of its own, which Boxwood never runs. Use another."
            ) from error
        finally:
            hub.HF_HUB_OFFLINE = was_offline
        if tokens and tokens < (self._model.max_seq_length or 0) < float("inf"):
            self._model.max_seq_length = tokens
        # A model's tokenizer must not be used from two threads at once, and PyTorch has threads of its own.
        self._turn = threading.Lock()
        self.dimensions = self.encode([""]).shape[1]
        digest = hashlib.sha256()
        for weights in self._model.state_dict().values():
            digest.update(weights.cpu().float().contiguous().numpy())
        self.fingerprint = digest.hexdigest()

    def encode(self, texts: list[str]) -> Floats:
        with self._turn:
            return self._model.encode(texts, show_progress_bar=False)
