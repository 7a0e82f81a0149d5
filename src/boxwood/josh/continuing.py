"""Mining from an earlier model: the topics that the user left alone keep their texts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Batch
from boxwood.josh.edits import Edits
from boxwood.learning.categories import Categories
from boxwood.learning.logistic import Prior, Targets, correction
from boxwood.model import UNFILED, Inputs, Model
from boxwood.model.model import BARRED
from boxwood.numeric.sparse import one_hot

HANDICAP = 3.0
"""By how much a new category must beat a text's earlier one, to take it."""
MOST_LEAVING = 0.05
"""The share of a branch that was left alone which new categories may take."""
LOOSE = Prior(terms=300, vectors=100)
"""The earlier model's choices are to be followed, not weighed."""


@dataclass(frozen=True)
class Continuation:
    categories: Categories
    edits: Edits
    places: Ints
    """For each document the category that is to keep it, or -1."""
    is_ignored: Bools
    """Whether the earlier model gave each document no topic, as after `ignore`."""
    is_taught: bool
    """Whether labels had a part in that."""

    @classmethod
    def of(
        cls, start: Model, sample: Batch, rows: Ints, categories: Categories, edits: Edits
    ) -> Continuation:
        """For these rows of the sample."""
        outputs = start.outputs(start.features(sample))[rows]
        targets = start.scorer.targets[outputs]
        places = categories.positions(np.where(outputs >= 0, edits.heirs[targets], UNFILED))
        return cls(categories, edits, places, (outputs >= 0) & (targets == UNFILED), bool(start.labels))

    @cached_property
    def is_new(self) -> Bools:
        return ~np.isin(self.categories.ids, list(self.edits.kept))

    @cached_property
    def examples(self) -> csr_array:
        """Documents × categories: 1 where a document is to stay in exactly that category."""
        exact = self._within.sum(axis=1) == 1
        return one_hot(np.where(exact[self.places], self.places, -1), len(self.categories))

    def offsets(self, rows: slice) -> Floats:
        """What these documents' scores lose outside their earlier categories."""
        places = self.places[rows]
        elsewhere = ~self._within[places] & (places >= 0)[:, None]
        return -np.where(self.is_new, HANDICAP, BARRED).astype(np.float32) * elsewhere

    def enforced(self, inputs: Inputs, coefficients: Floats, temperature: float, live: Bools) -> Floats:
        """The coefficients of the `live` categories, corrected until documents stay where they are to stay.

        If any are ignored, a last column takes those that no new category does.
        """
        scores = inputs @ coefficients
        free = temperature * scores + self.offsets(slice(None))
        staying = free - BARRED * ~self._within[self.places]
        best, gains, tops = free.argmax(axis=1), free.max(axis=1) - staying.max(axis=1), self.edits.branches()
        branches = np.array([*(tops.get(id, -1) for id in self.categories.ids.tolist()), -1])[self.places]
        for branch in np.unique(branches[branches >= 0]):
            members = np.flatnonzero(branches == branch)
            stayers = members[np.argsort(-gains[members], kind="stable")[int(MOST_LEAVING * len(members)) :]]
            best[stayers] = staying[stayers].argmax(axis=1)
        wanted, coefficients = best[:, None] == np.flatnonzero(live), coefficients[:, live]
        if self.is_ignored.any():
            ignored = self.is_ignored & ~self.is_new[best]
            wanted = np.column_stack([wanted & ~ignored[:, None], ignored])
            coefficients = np.column_stack([coefficients, coefficients.mean(axis=1)])
        rows = np.flatnonzero(wanted.any(axis=1))
        targets, inputs = Targets(wanted[rows], np.ones(len(rows))), inputs[rows]
        return coefficients + correction(inputs, targets, inputs @ coefficients, LOOSE)

    @cached_property
    def _within(self) -> Bools:
        """Categories × categories: where a document of the first may go. A leaf that got children shares it out."""
        below = self.categories.below[:-1].astype(bool).toarray()
        own = np.eye(len(below), dtype=bool)
        refined = (below & ~own)[:, np.unique(self.places[self.places >= 0])].any(axis=1)
        nameless = ~(below & ~own & self.categories.is_named).any(axis=1)
        return np.where((refined | nameless)[:, None], own, below)
