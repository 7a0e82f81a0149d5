"""Choosing each topic's parent, by average linkage."""

from dataclasses import dataclass

import numpy as np

from boxwood.arrays import Floats, Ints, unit
from boxwood.boxtm.hierarchy import Hierarchy
from boxwood.boxtm.settings import Settings
from boxwood.model import Inputs, Space
from boxwood.numeric.sparse import one_hot, transposed_product

EMBEDDING_WEIGHT = 0.5
"""What the cosine of two leaves' embeddings counts, beside that of their terms."""
AKIN, FEWEST_TOPS = 0.1, 4
"""Topics of the top level that are so alike are joined too, while there are more than so many."""


@dataclass(frozen=True)
class Profiles:
    """What each leaf's documents hold, in all."""

    terms: Floats
    """Leaves × terms: TF-IDF."""
    embeddings: Floats
    sizes: Ints

    @classmethod
    def of(cls, inputs: Inputs, space: Space, labels: Ints) -> Profiles:
        members = one_hot(labels, labels.max() + 1)
        own = space.dimensions if space.centre is None else space.dimensions - len(space.centre)
        terms = (members.T @ inputs.terms).toarray()
        return cls(
            terms + np.float32(1e-6),
            transposed_product(members, inputs.vectors[:, own:]),
            np.bincount(labels),
        )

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


def group_levels(profiles: Profiles, settings: Settings) -> Hierarchy:
    """The levels above some leaves."""
    likeness, hierarchy = profiles.likeness, Hierarchy(len(profiles.sizes))
    counts = settings.sizes_above(len(likeness))
    for level, count in enumerate(counts, 1):
        members = hierarchy.ancestry[-1] * profiles.sizes[:, None]
        if count < members.shape[1]:
            sizes = members.sum(axis=0)
            between = (members / sizes).T @ likeness @ (members / sizes)
            is_free = level == len(counts) and not settings.levels
            clusters = _linked(between, sizes, count, min(count, FEWEST_TOPS) if is_free else count)
            if settings.levels:
                clusters = _paired(between, clusters)
            hierarchy = hierarchy.topped(clusters, int(clusters.max()) + 1)
    return hierarchy


def _linked(likeness: Floats, sizes: Floats, most: int, fewest: int) -> Ints:
    """Each row's cluster, from joining the two whose documents are most alike on average. SciPy's has no weights."""
    likeness, sizes, labels = likeness.astype(np.float32), sizes.copy(), np.arange(len(sizes))
    np.fill_diagonal(likeness, -np.inf)
    for left in range(len(sizes), fewest, -1):
        kept, gone = pair = list(divmod(int(likeness.argmax()), len(sizes)))
        if left <= most and likeness[kept, gone] < AKIN:
            break
        likeness[kept] = likeness[:, kept] = np.average(likeness[pair], axis=0, weights=sizes[pair])
        likeness[gone] = likeness[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        labels[labels == gone] = kept
    return np.unique(labels, return_inverse=True)[1]


def _paired(likeness: Floats, clusters: Ints) -> Ints:
    """The clusters after each lone row has been joined by the most like it of those that can be spared."""
    clusters = clusters.copy()
    while (sizes := np.bincount(clusters)[clusters]).min() < 2 < sizes.max():
        lone = sizes.argmin()
        clusters[np.where(sizes > 2, likeness[lone], -np.inf).argmax()] = clusters[lone]
    return clusters
