"""What a user may choose about mining, and what each recipe chooses when they do not."""

from dataclasses import dataclass

from boxwood.errors import BoxwoodError

BOUNDS = {
    "dimensions": (2, 1000),
    "window": (1, 100),
    "negatives": (1, 20),
    "margin": (0, 4),
    "intra_margin": (0, 1),
    "learning_rate": (0, 1),
    "subsampling": (1e-7, 1),
    "epochs": (0, 1000),
    "tree_weight": (0, 100),
    "rounds": (1, 100),
    "sample_size": (4, 10**8),
}
TRAINING_TERMS = 3_000_000
"""The default recipe reads about this many terms, so that a small corpus gets more epochs."""


@dataclass(frozen=True)
class Settings:
    """`None` leaves a setting to the recipe and the corpus. `docs/josh.md` explains each."""

    recipe: str = "default"
    dimensions: int | None = None
    window: int | None = None
    negatives: int = 2
    margin: float = 0.25
    intra_margin: float = 0.9
    learning_rate: float = 0.025
    subsampling: float = 0.001
    epochs: int | None = None
    tree_weight: float | None = None
    rounds: int = 6
    word_vectors: str | None = None
    sample_size: int = 60_000
    seed: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.recipe not in ("default", "paper"):
            raise BoxwoodError(f"The recipe is 'default' or 'paper', not {self.recipe!r}.")
        for name, (least, most) in BOUNDS.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise BoxwoodError(f"{name} must be from {least} to {most:,}, not {value}.")

    @property
    def as_published(self) -> bool:
        return self.recipe == "paper"

    @property
    def reach(self) -> int:
        """The window, in terms on each side."""
        return self.window or (5 if self.as_published else 2)

    @property
    def tree_step(self) -> float:
        """The tree objective's step against the text objective's. It adds nothing to the default's labels or terms."""
        return float(self.as_published) if self.tree_weight is None else self.tree_weight

    def dimensions_for(self, documents: int, leaves: int) -> int:
        """With nearly as many dimensions as documents, related words would be no nearer than others."""
        return self.dimensions or (
            100 if self.as_published else min(128, max(documents // 16, 2 * leaves, 8))
        )

    def epochs_for(self, terms: int) -> float:
        """How often to read a sample of this many terms: whole times, or else only a part of it."""
        if self.epochs is not None:
            return self.epochs
        return 10 if self.as_published else min(TRAINING_TERMS // terms or TRAINING_TERMS / terms, 10)
