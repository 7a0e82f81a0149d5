"""How labelling is going, so that the user knows when to stop.

Cross-validation alone would mislead: the queue picks the hardest texts, so its figure stays low and flat while the
model improves. Less its standard error, it is a floor under the mean confidence on other texts, which the labels
calibrate. The sign to stop is that predictions stabilise, since no more texts can have been put right than have moved.
"""

from dataclasses import replace
from operator import ne
from typing import Any

import numpy as np

from boxwood.learning import Trainer
from boxwood.model import UNFILED, Labels
from boxwood.model.subjects import subjects_of

PROBED = 2_000
"""This many texts of the sample, which is in random order, stand for the corpus."""
STRETCH = 50
"""Predictions are compared with those of at least this many labels ago."""


class LearningCurve:
    def __init__(self) -> None:
        self._choices: tuple[list[int], bool] | None = None
        self._filed: dict[int, list[set[int]]] = {}
        """The probed texts' topics, at each number of labels since the choice of topics last changed."""

    def point(self, trainer: Trainer, multi: bool) -> dict[str, Any] | None:
        """The `labels`, the main topic's `accuracy`, and the share of texts `moved` `since` there were fewer."""
        # A labelled text would be sure of its topic.
        model, n = replace(trainer.model, labels=Labels()), len(trainer.model.labels)
        probe = trainer.features[np.flatnonzero(trainer.features.known)[:PROBED]]
        if not len(probe):
            return None
        if self._choices != (choices := (model.taxonomy.ids, multi)):
            self._choices, self._filed = choices, {}
        chances = model.probabilities(probe)
        ids = subjects_of(model, probe).ids if multi else model.scorer.targets[chances.argmax(axis=1), None]
        filed = [set(row) - {UNFILED} for row in ids.tolist()]
        since = max((then for then in self._filed if then <= n - STRETCH), default=None)
        moved = (
            None
            if since is None
            else round(sum(map(ne, self._filed[since], filed, strict=False)) / len(filed), 3)
        )
        self._filed = {then: old for then, old in self._filed.items() if (since or 0) <= then < n}
        self._filed[n] = filed
        if model.accuracy is None:
            return None
        floor = model.accuracy - (model.accuracy * (1 - model.accuracy) / max(n, 1)) ** 0.5
        accuracy = round(max(float(chances.max(axis=1).mean()), floor), 3)
        return {"labels": n, "accuracy": accuracy, "since": since, "moved": moved}
