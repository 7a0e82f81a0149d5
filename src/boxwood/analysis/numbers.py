"""See `boxwood.corpus.numbers`."""

from boxwood.corpus.numbers import NUMBERS

__all__ = ["NUMBERS"]
