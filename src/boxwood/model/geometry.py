"""Where topics and terms lie: boxes for BoxTM, unit vectors for JoSH."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints, unit


@dataclass(frozen=True)
class Geometry(ABC):
    """A row of numbers for each topic and each term, in one space."""

    kind: ClassVar[str]
    ids: Ints
    """The topic that each row of `topics` belongs to."""
    topics: Floats
    terms: Floats

    @abstractmethod
    def points(self, rows: Floats) -> Floats:
        """Some rows as unit vectors, whose dot product says how related two are."""

    def blend(self, weights: Floats | csr_array, rows: Floats) -> Floats:
        """For each row of `weights`, the weighted mean of the `rows`, as a row of this geometry."""
        totals = np.maximum(weights.sum(axis=1), 1e-12)
        return np.asarray(weights @ rows / totals[:, None], dtype=np.float32)

    def of(self, ids: Sequence[int]) -> Floats:
        """These topics' rows."""
        row = {int(id): position for position, id in enumerate(self.ids)}
        return self.topics[[row[id] for id in ids]]

    def placed(self, ids: Sequence[int], rows: Floats) -> Self:
        """The geometry with these topics, new or old, at these places."""
        others = ~np.isin(self.ids, ids)
        all_ids = np.concatenate([self.ids[others], np.array(ids, self.ids.dtype)])
        return replace(self, ids=all_ids, topics=np.concatenate([self.topics[others], rows]))


class Boxes(Geometry):
    """A row is a box's lower corner, then its upper corner. A blend is the soft union, equation (12)."""

    kind = "boxes"

    @staticmethod
    def corners(rows: Floats) -> tuple[Floats, Floats]:
        half = rows.shape[-1] // 2
        return rows[..., :half], rows[..., half:]

    def points(self, rows: Floats) -> Floats:
        return unit(rows - self.terms.mean(axis=0))


class Sphere(Geometry):
    """A row is a unit vector."""

    kind = "sphere"

    def points(self, rows: Floats) -> Floats:
        return rows

    def blend(self, weights: Floats | csr_array, rows: Floats) -> Floats:
        return unit(super().blend(weights, rows))
