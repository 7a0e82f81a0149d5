"""What the categories' names say of each document, before any has been classified."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, unit
from boxwood.josh.categories import Categories
from boxwood.josh.leftovers import leftovers
from boxwood.josh.space import Space

FAMILY = 0.25
"""How far a name is drawn to its parent and siblings, so that "windows" under "computer" is not glass."""


@dataclass(frozen=True)
class Names:
    terms: csr_array
    """Terms × categories, scaled so that the document that uses a name most scores 1."""
    mentions: csr_array
    """Documents × categories: those scores. A catch-all has 1 for the documents that no name accounts for."""
    directions: Floats
    """Dimensions × categories: where each name points."""

    @classmethod
    def read(
        cls,
        space: Space,
        categories: Categories,
        meanings: Floats,
        examples: csr_array,
        rng: np.random.Generator,
    ) -> "Names":
        """`meanings` is what is known of each name apart from its uses: its own vector, times a weight."""
        mentions = space.weighted @ categories.anchors.T
        scale = 1 / np.maximum(mentions.max(axis=0).toarray(), 1e-9)
        mentions = csr_array(mentions * scale)
        own = unit(unit(_company(space, categories) + meanings) + _shown(space, examples))
        family = categories.families(own)
        family[-1] = 0
        own = np.where(categories.is_leaf[:, None], own, family[:-1])
        if categories.is_catch_all.any():
            unnamed = leftovers(space, categories, mentions, own, rng)
            own, mentions = unit(own + _shown(space, unnamed)), mentions + unnamed
        directions = unit(own + FAMILY * family[categories.parents]) * own.any(axis=1, keepdims=True)
        # Documents vary more along some directions, whose names would otherwise take all the far-flung ones.
        spread = np.sqrt((directions @ space.covariance * directions).sum(axis=1).clip(1e-12))
        directions *= np.sqrt(spread.sum() / max(own.any(axis=1).sum(), 1) / spread)[:, None]
        return cls(csr_array(categories.anchors.T * scale), mentions, directions.T)


def _company(space: Space, categories: Categories) -> Floats:
    """For each category, how the documents that use its words differ from the rest. A vague word counts less."""
    used = np.unique(categories.anchors.indices)
    holders = space.weighted[:, used]
    mass = holders.sum(axis=0)
    company = space.centres(holders) * (mass / (mass + 1))[:, None]
    return unit(categories.anchors[:, used] @ (company * np.linalg.norm(company, axis=1)[:, None] ** 0.5))


def _shown(space: Space, examples: csr_array) -> Floats:
    """Where each category's examples lie. The more there are, the longer the vector."""
    return space.centres(examples) * np.sqrt(examples.sum(axis=0))[:, None]
