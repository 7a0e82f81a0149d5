"""Choosing each topic's parent, by average linkage."""

from dataclasses import dataclass

import numpy as np

from boxwood.arrays import Floats, Ints, unit
from boxwood.boxtm.hierarchy import Hierarchy
from boxwood.boxtm.settings import Settings
from boxwood.model import Inputs, Space
from boxwood.numeric.clustering import average_linkage
from boxwood.numeric.sparse import one_hot, transposed_product

EMBEDDING_WEIGHT = 0.5
"""What the cosine of two leaves' embeddings counts, beside that of their terms."""


@dataclass(frozen=True)
class Profiles:
    """What each leaf's documents hold, in all."""

    terms: Floats
    """Leaves × terms: TF-IDF."""
    embeddings: Floats

    @classmethod
    def of(cls, inputs: Inputs, space: Space, labels: Ints) -> Profiles:
        members = one_hot(labels, labels.max() + 1)
        own = space.dimensions if space.centre is None else space.dimensions - len(space.centre)
        terms = (members.T @ inputs.terms).toarray()
        return cls(terms + np.float32(1e-6), transposed_product(members, inputs.vectors[:, own:]))

    @property
    def shares(self) -> Floats:
        return self.terms.sum(axis=1) / self.terms.sum()

    @property
    def likeness(self) -> Floats:
        """Leaves × leaves: the cosine of how their damped terms, and their embeddings, differ from the mean."""

        def cosines(rows: Floats) -> Floats:
            differences = unit(unit(rows) - self.shares @ unit(rows))
            return differences @ differences.T

        return cosines(self.terms**0.4) + EMBEDDING_WEIGHT * cosines(self.embeddings)


def group_levels(likeness: Floats, settings: Settings) -> Hierarchy:
    """The levels above some leaves, given how alike each two are."""
    hierarchy = Hierarchy(len(likeness))
    for size in settings.sizes_above(len(likeness)):
        members = hierarchy.ancestry[-1]
        if size < members.shape[1]:
            distances = (likeness.max() - likeness + 1) * (members @ members.T == 0)
            clusters = average_linkage(distances, size)[members.argmax(axis=0)]
            if settings.levels:
                shares = members / members.sum(axis=0)
                clusters = _paired(shares.T @ likeness @ shares, clusters)
            hierarchy = hierarchy.topped(clusters, size)
    return hierarchy


def _paired(likeness: Floats, clusters: Ints) -> Ints:
    """The clusters after each lone row has been joined by the most like it of those that can be spared."""
    clusters = clusters.copy()
    while (sizes := np.bincount(clusters)[clusters]).min() < 2 < sizes.max():
        lone = sizes.argmin()
        clusters[np.where(sizes > 2, likeness[lone], -np.inf).argmax()] = clusters[lone]
    return clusters
