"""Which texts a model's sizes count, by their hashes alone."""

from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Ints
from boxwood.corpus.columns import as_strings

SKETCH_SIZE = 2**19
"""So many hashes take 4 MB of a model's file."""


def text_hashes(texts: pl.Series) -> Ints:
    """64 bits for each text, whatever space it is padded with. Polars's own hash changes between versions."""
    encoded = as_strings(texts).cast(pl.String).fill_null("").str.strip_chars().cast(pl.Binary).to_list()
    return np.frombuffer(b"".join([blake2b(text, digest_size=8).digest() for text in encoded]), "<u8")


@dataclass(frozen=True)
class Fingerprints:
    """A bottom-k sketch: the `SKETCH_SIZE` lowest hashes of some texts, which are a random sample of them."""

    hashes: Ints = field(default_factory=lambda: np.zeros(0, "<u8"))
    """Distinct, and in order."""

    @classmethod
    def of(cls, hashes: Ints) -> Fingerprints:
        return cls(pl.Series(hashes).sort().unique(maintain_order=True).head(SKETCH_SIZE).to_numpy())

    def __or__(self, other: Fingerprints) -> Fingerprints:
        """The sketch of both sets of texts."""
        return self.of(np.concatenate([self.hashes, other.hashes[self.covers(other.hashes)]]))

    def covers(self, hashes: Ints) -> Bools:
        """Whether the sketch can tell if each hash is among its texts'. A full one cannot, above its highest."""
        return hashes <= self.hashes[-1] if len(self.hashes) == SKETCH_SIZE else np.ones(len(hashes), bool)

    def may_hold(self, hashes: Ints) -> Bools:
        """Whether each hash is in the sketch, or is too high for it to tell."""
        return np.isin(hashes, self.hashes) | ~self.covers(hashes)
