"""See `boxwood.corpus.notation`."""

from boxwood.corpus.notation import Reader, blanked

__all__ = ["Reader", "blanked"]
