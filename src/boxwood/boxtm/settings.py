"""What a user may choose about discovery, and what follows from the corpus when they do not."""

import math
from dataclasses import dataclass
from itertools import pairwise

from boxwood.errors import BoxwoodError

MAX_LEAVES = 2000
MAX_LEVELS = 8
SMALL_LEVEL = 10
"""A level of this many topics needs none above it."""
BRANCHING = 5.5
"""The most children that a parent has on average, when the depth is left to adapt."""


@dataclass(frozen=True)
class Settings:
    """`None` leaves a setting to the recipe and the corpus. `docs/boxtm.md` explains each."""

    leaves: int | None = None
    depth: int | None = None
    levels: tuple[int, ...] | None = None
    ignore_by: str | None = None
    recipe: str = "default"
    steps: int | None = None
    dimensions: int | None = None
    learning_rate: float = 0.005
    batch_size: int = 1024
    hidden_units: int = 256
    word_weight: float = 3.0
    topic_weight: float = 0.005
    recluster_share: float = 0.25
    sample_size: int = 40_000
    seed: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.recipe not in ("default", "paper"):
            raise BoxwoodError(f"The recipe is 'default' or 'paper', not {self.recipe!r}.")
        bounds = {
            "leaves": (2, MAX_LEAVES),
            "depth": (1, MAX_LEVELS),
            "steps": (0, 10**8),
            "dimensions": (2, 1000),
        }
        bounds |= {"batch_size": (1, 10**8), "hidden_units": (1, 10**4), "sample_size": (4, 10**8)}
        for name, (least, most) in bounds.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise BoxwoodError(f"{name} must be from {least} to {most:,}, not {value}.")
        if self.leaves and self.depth and self.leaves < 2 * self.depth:
            raise BoxwoodError(
                f"{self.leaves} leaves cannot fill {self.depth} levels. "
                f"Ask for {2 * self.depth} leaves or more, or for fewer levels."
            )
        if self.levels is not None:
            self._check_levels(self.levels)

    def _check_levels(self, levels: tuple[int, ...]) -> None:
        if not (1 <= len(levels) <= MAX_LEVELS and levels[0] >= 2 and levels[-1] <= MAX_LEAVES):
            raise BoxwoodError(f"levels takes 1 to {MAX_LEVELS} sizes, each from 2 to {MAX_LEAVES:,}.")
        if any(below < 2 * above for above, below in pairwise(levels)):
            raise BoxwoodError(
                "levels runs from the top down, as in 7,18,50. Every parent has two children or more, "
                "so each size must be at least twice the one before."
            )
        if self.leaves not in (None, levels[-1]) or self.depth not in (None, len(levels)):
            raise BoxwoodError(
                "levels already sets the leaves and the depth. Give it, or them, but not both."
            )

    @property
    def leaves_asked(self) -> int | None:
        return self.levels[-1] if self.levels else self.leaves

    def leaves_for(self, documents: int, distinct: int) -> int:
        asked = self.leaves_asked
        if asked and asked > distinct:
            raise BoxwoodError(f"{distinct:,} distinct texts cannot fill {asked:,} leaves. Ask for fewer.")
        natural = min(round(1.5 * documents ** (1 / 3)), 120)
        return asked or max(2, min(max(natural, 2 * (self.depth or 1)), distinct // 3))

    def sizes_above(self, leaves: int) -> list[int]:
        """How many topics each level above the leaves has, from the bottom up."""
        if self.levels:
            return list(self.levels[-2::-1])
        top = max(2, min(max(7, round(1.1 * math.sqrt(leaves))), leaves // 3, SMALL_LEVEL))
        depth = self.depth or 1 + (leaves > SMALL_LEVEL) * math.ceil(math.log(leaves / top, BRANCHING))
        # A deep tree of few leaves needs a narrower top, to leave room for the levels between.
        top = max(2, min(top, int(leaves / 1.8 ** (depth - 1))))
        return [round(leaves * (top / leaves) ** (level / (depth - 1))) for level in range(1, depth)]
