"""Which words count, and which of them are forms of one word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import Stemmer

from boxwood.text.english import IRREGULAR

# Not words: numbers, codes and hashes, and held-down keys.
UNWORDLY = re.compile(r"^[\d-]*$|^.$|\d{5}|\d\D+\d+\D+\d|(\D)\1\1\1|.{31}")


@dataclass(frozen=True)
class Stems:
    languages: tuple[str, ...]
    """None for texts that are already tokenized."""
    stop_words: frozenset[str]
    kept: frozenset[str] = frozenset()
    """The user's own words, which count whatever they look like."""

    def of(self, forms: Sequence[str]) -> list[str]:
        """Each word's stem, or "" if it does not count."""
        if not self.languages:
            return [form if form in self.kept or form not in self.stop_words else "" for form in forms]
        stems = Stemmer.Stemmer("english", 0).stemWords([IRREGULAR.get(form, form) for form in forms])
        return [
            stem if form in self.kept or not (form in self.stop_words or UNWORDLY.search(form)) else ""
            for form, stem in zip(forms, stems, strict=True)
        ]
