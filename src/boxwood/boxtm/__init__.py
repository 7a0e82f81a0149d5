"""BoxTM (Lu et al., TACL 2024): discovering a taxonomy with box embeddings. Equation numbers are the paper's."""

from boxwood.boxtm.discover import discover
from boxwood.boxtm.settings import Settings

__all__ = ["Settings", "discover"]
