"""Pretrained sentence encoders. `docs/encoders.md` says which is used when."""

from boxwood.encoders.choice import AUTO, choose_encoder
from boxwood.encoders.encoder import Encoder

__all__ = ["AUTO", "Encoder", "choose_encoder"]
