"""What the categories' names say of each document, before any has been classified."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, unit
from boxwood.josh.categories import Categories
from boxwood.josh.space import Space

FAMILY = 0.25
"""How far a name is drawn to its parent and siblings, so that "windows" under "computer" is not glass."""
CATCH = 0.5
"""A text starts in "Other" if it is not this share as near to a name as the texts that use the name are."""


@dataclass(frozen=True)
class Names:
    terms: csr_array
    """Terms × categories, scaled so that the document that uses a name most scores 1."""
    mentions: csr_array
    """Documents × categories: those scores."""
    directions: Floats
    """Dimensions × categories: where each name points."""
    offsets: Floats
    """Added to a vector's product with the directions, so that the average document scores 0."""

    @classmethod
    def read(cls, space: Space, categories: Categories, meanings: Floats, examples: csr_array) -> "Names":
        """`meanings` is what is known of each name apart from its uses: its embedding, times a weight."""
        mentions = space.weighted @ categories.anchors.T
        scale = 1 / np.maximum(mentions.max(axis=0).toarray(), 1e-9)
        shown = space.centres(examples) * np.sqrt(examples.sum(axis=0))[:, None]
        own = unit(unit(_company(space, categories) + meanings) + shown)
        family = categories.families(own)
        family[-1] = 0
        own = np.where(categories.is_leaf[:, None], own, family[:-1])
        pointed = own.any(axis=1)
        directions = own + FAMILY * family[categories.parents]
        directions[pointed] = unit(directions[pointed])
        # Documents vary more along some directions, whose names would otherwise take all the far-flung ones.
        spread = np.sqrt((directions @ space.covariance * directions).sum(axis=1).clip(1e-12))[pointed]
        directions[pointed] *= np.sqrt(spread.sum() / max(len(spread), 1) / spread)[:, None]
        nearness = (space.centres(mentions + examples) * own).sum(axis=1)
        offsets = CATCH * np.median(nearness) * ~pointed - directions @ space.mean
        return cls(
            csr_array(categories.anchors.T * scale), csr_array(mentions * scale), directions.T, offsets
        )


def _company(space: Space, categories: Categories) -> Floats:
    """For each category, how the documents that use its words differ from the rest. A vague word counts less."""
    used = np.unique(categories.anchors.indices)
    holders = space.weighted[:, used]
    mass = holders.sum(axis=0)
    company = space.centres(holders) * (mass / (mass + 1))[:, None]
    return unit(categories.anchors[:, used] @ (company * np.linalg.norm(company, axis=1)[:, None] ** 0.5))
