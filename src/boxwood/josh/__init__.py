"""JoSH: terms and labels for the user's own tree of categories (Meng et al., KDD 2020)."""

from boxwood.josh.mining import mine
from boxwood.josh.settings import Settings

__all__ = ["Settings", "mine"]
