"""What can be set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    recipe: str = "default"
    dimensions: int | None = None
    window: int | None = None
    negatives: int = 2
    margin: float = 0.25
    intra_margin: float = 0.9
    learning_rate: float | None = None
    subsampling: float = 0.001
    epochs: int | None = None
    word_vectors: str | None = None
    seed: int = 0
    device: str = "cpu"
