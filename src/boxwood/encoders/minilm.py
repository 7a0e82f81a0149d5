"""The default encoder for English: all-MiniLM-L6-v2 in 8 bits, on ONNX Runtime, which needs no PyTorch."""

import hashlib
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from boxwood.arrays import Floats, unit
from boxwood.errors import BoxwoodError
from boxwood.parallel import each

NAME, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
"""These weights lie within ±64, so their products cannot saturate on a processor without VNNI."""
PROBE, PROBE_VECTOR = (
    "My card has not arrived yet.",
    (-0.052, 0.02, 0.004, 0.034, -0.009, -0.042, -0.003, -0.027),
)
"""A text and the start of its vector, which show that the processor does the arithmetic rightly."""


class MiniLM:
    """Raises `OSError` if the files are not on this machine."""

    dimensions = 384

    def __init__(self, revision: str | None, tokens: int) -> None:
        from huggingface_hub import try_to_load_from_cache

        paths = [try_to_load_from_cache(NAME, file, revision=revision) for file in FILES]
        if not all(isinstance(path, str) for path in paths):
            raise FileNotFoundError(NAME)
        self._weights, self._vocabulary = (Path(str(path)).read_bytes() for path in paths)
        self._tokens = tokens
        self.fingerprint = hashlib.sha256(self._weights + self._vocabulary).hexdigest()

    def encode(self, texts: list[str]) -> Floats:
        # One text at a time: in a batch, the scale of the 8-bit numbers would depend on the other texts.
        started = self._started
        blocks = each(lambda rows: [_vector(*started, text) for text in texts[rows]], len(texts), 16)
        return np.array([vector for block in blocks for vector in block])

    @cached_property
    def _started(self) -> tuple[Any, Any]:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        session = onnxruntime.InferenceSession(self._weights, options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_buffer(self._vocabulary)
        tokenizer.no_padding()
        tokenizer.enable_truncation(self._tokens)
        if not np.allclose(
            unit(_vector(session, tokenizer, PROBE))[: len(PROBE_VECTOR)], PROBE_VECTOR, atol=0.02
        ):
            raise BoxwoodError(
                "The encoder gives wrong vectors on this processor. Upgrade onnxruntime, or use --encoder none."
            )
        return session, tokenizer


def _vector(session: Any, tokenizer: Any, text: str) -> Floats:
    ids = np.array([tokenizer.encode(text).ids], np.int64)
    given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return session.run(None, given)[0][0].mean(axis=0)
