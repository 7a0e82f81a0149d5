"""The one learner, below both engines: texts → features → targets → `Scorer`. `docs/learning.md` describes it."""

from boxwood.learning.trainer import Trainer

__all__ = ["Trainer"]
