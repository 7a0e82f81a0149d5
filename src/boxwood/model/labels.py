"""The topics that texts were given by a person or by a language model. A text is known by its key alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

import polars as pl

from boxwood.corpus.columns import as_strings
from boxwood.text.cleaning import fold, is_answer

KEY = "text_key"
"""The column that ties a row of a review file to its text."""


def text_keys(texts: pl.Series) -> pl.Series:
    """A short name for each text. It starts with a letter, so that a spreadsheet leaves it alone."""
    encoded = as_strings(texts).fill_null("").cast(pl.Binary).to_list()
    return pl.Series(KEY, ["t" + blake2b(text, digest_size=8).hexdigest() for text in encoded], pl.String)


def non_answer_key(text: str) -> str | None:
    """One key for "Nothing" and "nothing at all", another for "Don't know". `None` for an answer or a blank."""
    if is_answer(text) or not (letters := "".join(filter(str.isalpha, fold(text)))):
        return None
    head = re.search("nothing|think|know|sure|comment|answer", letters)
    return str(text_keys(pl.Series([head[0] if head else letters]))[0])


@dataclass(frozen=True)
class Labels:
    topics: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each text's key, the ids of all its topics. None at all says that it fits no topic."""
    by_model: frozenset[str] = frozenset()
    """The keys whose labels came from a language model."""
    horizons: Mapping[str, int] = field(default_factory=dict, compare=False)
    """For each key, the tree's next id when its label was first learned. It says nothing of later topics."""

    def __len__(self) -> int:
        return len(self.topics)

    def __or__(self, newer: "Labels") -> "Labels":
        """Both sets of labels. The newer one wins, unless it is a language model's against a person's."""
        overruled = newer.by_model & (self.topics.keys() - self.by_model)
        taken = {key: ids for key, ids in newer.topics.items() if key not in overruled}
        return Labels({**self.topics, **taken}, (self.by_model - taken.keys()) | (newer.by_model - overruled))

    def dated(self, earlier: "Labels", next_id: int) -> "Labels":
        """These labels, with the horizons that they had among the `earlier` ones, or else this one."""
        horizons = {
            key: earlier.horizons.get(key, next_id) if earlier.topics.get(key) == ids else next_id
            for key, ids in self.topics.items()
        }
        return Labels(self.topics, self.by_model, horizons)

    def passed_to(self, heirs: Mapping[int, int]) -> "Labels":
        """The labels after an edit, given each surviving id's new id. One whose topics have all gone is dropped.

        The new id 0 stands for no topic, which is itself a label.
        """
        topics = {
            key: tuple(filter(None, kept))
            for key, ids in self.topics.items()
            if (kept := tuple(dict.fromkeys(heirs[id] for id in ids if id in heirs))) or not ids
        }
        return Labels(topics, self.by_model.intersection(topics), self.horizons)
