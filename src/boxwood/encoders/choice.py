"""Which encoder to fit a model with, and fetching it: the only use of the network."""

import os
import re
from dataclasses import replace
from pathlib import Path

from boxwood.corpus import Batch
from boxwood.encoders import minilm
from boxwood.encoders.encoder import Encoder, EncoderMissing
from boxwood.encoders.transformer import Transformer
from boxwood.errors import BoxwoodError
from boxwood.files import local
from boxwood.progress import log
from boxwood.text import Tokenizer

AUTO, NONE = "auto", "none"
PATIENCE = 3
"""Seconds to wait for the hub, before going on without it."""


def choose_encoder(
    asked: str | None, tokenizer: Tokenizer, sample: Batch, device: str = "cpu"
) -> Encoder | None:
    """As `encoder_for`, but texts that come with embeddings, or as tokens, get no encoder unasked."""
    if asked == AUTO and (sample.embeddings is not None or tokenizer.settings.tokenized):
        return None
    return encoder_for(asked, tokenizer.stems.language, device)


def encoder_for(asked: str | None, language: str | None, device: str = "cpu") -> Encoder | None:
    """The encoder of that name, or for `auto` the default one for the language, if it can be had."""
    if asked == AUTO:
        asked = os.environ.get("BOXWOOD_ENCODER") or AUTO
    if asked is None or asked.casefold() == NONE:
        return None
    if asked != AUTO:
        return _recorded(asked, device)
    name = minilm.ENGLISH if language in ("en", None) else minilm.MULTILINGUAL
    try:
        return _recorded(name, device)
    except EncoderMissing:
        log.warning(
            "The encoder could not be fetched, so only the words of these texts are known, and short texts are "
            f"filed much less well. With a network, run `boxwood fetch {name}`, and fit again."
        )
        return None


def fetch(name: str, revision: str | None = None) -> None:
    """Download an encoder into Hugging Face's cache."""
    import huggingface_hub as hub

    revision = revision or _pinned_revision(name)
    try:
        if not minilm.is_default(name, revision):
            log.info(f"Fetching the encoder {name} from Hugging Face, this once.")
            Transformer(name, revision, None, "cpu", download=True)
            return
        # A download retries for a long time, and this does not.
        hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json", revision=revision), timeout=PATIENCE)
        size = minilm.DEFAULTS[name].megabytes
        log.info(f"Fetching the encoder {name} ({size} MB) from Hugging Face, this once.")
        for file in minilm.FILES:
            hub.hf_hub_download(name, file, revision=revision, force_download=True)
    except BoxwoodError:
        raise
    except Exception as error:  # The hub's client passes on those of whichever HTTP library it uses.
        reason = str(error).partition("\n")[0]
        raise EncoderMissing(
            f"The encoder {name!r} could not be fetched. Check the network, and give the name of a "
            f"sentence-transformers model, or a folder that holds one. ({reason})"
        ) from error


def _recorded(name: str, device: str) -> Encoder:
    """The encoder with all that a model needs to find the same one again."""
    prefix = "query: " if re.search(r"(?<![a-z0-9])e5-", Path(name).name.casefold()) else ""
    if local(name).is_dir():
        name = str(local(name).resolve())
    encoder = Encoder(name, _pinned_revision(name), prefix=prefix, device=device)
    try:
        model = encoder.loaded()
    except EncoderMissing:
        fetch(name)
        model = encoder.loaded()
    return replace(
        encoder, revision=encoder.revision or _cached_revision(name), fingerprint=model.fingerprint
    )


def _pinned_revision(name: str) -> str | None:
    return minilm.DEFAULTS[name].revision if name in minilm.DEFAULTS else None


def _cached_revision(name: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    path = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json")
    return Path(path).parent.name if isinstance(path, str) else None
