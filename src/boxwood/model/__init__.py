"""What a fitted model is, whichever engine made it, and its file."""

from boxwood.model.file import load_model, save_model
from boxwood.model.geometry import Boxes, Geometry, Sphere
from boxwood.model.labels import Labels
from boxwood.model.model import Model
from boxwood.model.scorer import UNFILED, Features, Scorer
from boxwood.model.tally import Tally

__all__ = [
    "UNFILED",
    "Boxes",
    "Features",
    "Geometry",
    "Labels",
    "Model",
    "Scorer",
    "Sphere",
    "Tally",
    "load_model",
    "save_model",
]
