"""How labelling is going, so that the user knows when to stop.

Cross-validation alone would mislead: the queue picks the hardest texts, so its figure stays low and flat while the
model improves. It is taken as a floor under the mean confidence on other texts, which the labels calibrate. The
sign to stop is that predictions stabilise, since no more texts can have been put right than have moved.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from boxwood.arrays import Ints
from boxwood.learning import Trainer
from boxwood.model import Labels

PROBED = 2_000
"""This many texts of the sample, which is in random order, stand for the corpus."""
STRETCH = 50
"""Predictions are compared with those of at least this many labels ago."""


class LearningCurve:
    def __init__(self) -> None:
        self._tree: list[int] = []
        self._filed: dict[int, Ints] = {}
        """The probed texts' topics, at each number of labels since the topics last changed."""

    def point(self, trainer: Trainer) -> dict[str, Any] | None:
        """The `labels`, the estimated `accuracy`, and the share of texts that have `moved` `since` fewer labels."""
        model, probe, n = trainer.model, trainer.features[:PROBED], len(trainer.model.labels)
        # A labelled text would be sure of its topic.
        chances = replace(model, labels=Labels()).probabilities(probe[probe.known])
        if not len(chances):
            return None
        if self._tree != model.taxonomy.ids:
            self._tree, self._filed = model.taxonomy.ids, {}
        filed = model.scorer.targets[chances.argmax(axis=1)]
        since = max((then for then in self._filed if then <= n - STRETCH), default=None)
        moved = None if since is None else round(float(np.mean(self._filed[since] != filed)), 3)
        self._filed = {then: ids for then, ids in self._filed.items() if (since or 0) <= then < n} | {
            n: filed
        }
        if model.accuracy is None:
            return None
        accuracy = round(max(float(chances.max(axis=1).mean()), model.accuracy), 3)
        return {"labels": n, "accuracy": accuracy, "since": since, "moved": moved}
