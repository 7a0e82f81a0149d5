"""Pretrained sentence encoders. `docs/encoders.md` says which is used when."""

from boxwood.encoders.choice import AUTO, NONE, choose_encoder, encoder_for
from boxwood.encoders.encoder import Encoder

__all__ = ["AUTO", "NONE", "Encoder", "choose_encoder", "encoder_for"]
