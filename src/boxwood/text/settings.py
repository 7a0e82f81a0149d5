"""What a user may choose about tokenising."""

from dataclasses import dataclass

from boxwood.errors import BoxwoodError


@dataclass(frozen=True)
class TextSettings:
    language: str | None = None
    """A name or a two-letter code, or several with commas between. It is detected if left out."""
    stop_words: tuple[str, ...] = ()
    """Words to leave out, beside the language's own."""
    tokenized: bool = False
    """Take whatever stands between spaces as a term, unchanged."""
    max_terms: int = 20_000

    def __post_init__(self) -> None:
        if self.max_terms < 1:
            raise BoxwoodError(f"The number of terms must be 1 or more, not {self.max_terms}.")
