"""The workbench: a server on this computer, whose page reads, edits, labels and checks the real model."""

from boxwood.workbench.server import serve

__all__ = ["serve"]
