"""How good a model is on a corpus. `docs/evaluation.md` defines each figure."""

from boxwood.evaluation.figures import evaluate

__all__ = ["evaluate"]
