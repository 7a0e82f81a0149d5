"""What a fitted model is, whichever engine made it, and its file."""

from boxwood.model.features import Features, Inputs, Space
from boxwood.model.file import load_model, save_model
from boxwood.model.geometry import Boxes, Geometry, Sphere
from boxwood.model.labels import Labels
from boxwood.model.model import Model
from boxwood.model.scorer import UNFILED, Scorer
from boxwood.model.tally import Tally

__all__ = [
    "UNFILED",
    "Boxes",
    "Features",
    "Geometry",
    "Inputs",
    "Labels",
    "Model",
    "Scorer",
    "Space",
    "Sphere",
    "Tally",
    "load_model",
    "save_model",
]
