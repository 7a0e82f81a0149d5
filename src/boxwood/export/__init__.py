"""A model's tree and vectors, in the forms that other programs read."""

from boxwood.export.formats import export, export_saved

__all__ = ["export", "export_saved"]
