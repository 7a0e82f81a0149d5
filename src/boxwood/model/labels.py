"""The topics that texts were given by a person or by a language model. A text is known by its key alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Any

import polars as pl

from boxwood.corpus.columns import as_strings
from boxwood.text.cleaning import fold, is_answer

KEY = "text_key"
"""The column that ties a row of a review file to its text."""
IDS = pl.List(pl.Int64)
"""The type of a column of labels: each row's topic ids, an empty list for "no topic", and null for no label."""


def text_keys(texts: pl.Series) -> pl.Series:
    """A short name for each text. It starts with a letter, so that a spreadsheet leaves it alone."""
    encoded = as_strings(texts).fill_null("").cast(pl.Binary).to_list()
    return pl.Series(KEY, ["t" + blake2b(text, digest_size=8).hexdigest() for text in encoded], pl.String)


def non_answer_key(text: str) -> str | None:
    """One key for "None" and "nothing at all", another for "Don't know". `None` for an answer or a blank."""
    if is_answer(text) or not (letters := "".join(filter(str.isalpha, fold(text)))):
        return None
    keyword = re.search("nothing|think|know|sure|comment|answer", re.sub("^none", "nothing", letters))
    return str(text_keys(pl.Series([keyword[0] if keyword else letters]))[0])


@dataclass(frozen=True)
class Labels:
    topics: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each text's key, the ids of all its topics. An empty tuple says that it fits no topic."""
    by_model: frozenset[str] = frozenset()
    """The keys whose labels came from a language model."""
    horizons: Mapping[str, int] = field(default_factory=dict, compare=False)
    """For each key, the tree's `next_id` when its label was first learned.

    Topics with that id or a higher one did not exist then, so the label is no evidence against them.
    """

    @classmethod
    def by_majority(cls, votes: pl.DataFrame) -> Labels:
        """For each `text_key`, the commonest `topics` that people gave it, or else that a language model did."""
        by_people: dict[str, list[tuple[int, ...]]] = defaultdict(list)
        by_model: dict[str, list[tuple[int, ...]]] = defaultdict(list)
        votes = votes.select(KEY, "topics", "by_model").drop_nulls()
        for key, topics, is_by_model in votes.rows():
            (by_model if is_by_model else by_people)[key].append(tuple(topics))
        winners = {key: _commonest(cast) for key, cast in sorted((by_model | by_people).items())}
        return cls(winners, frozenset(by_model.keys() - by_people.keys()))

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Labels:
        topics = {key: tuple(ids) for key, ids in saved["topics"].items()}
        return cls(topics, frozenset(saved["by_model"]), saved["horizons"])

    def to_json(self) -> dict[str, Any]:
        return {
            "topics": dict(sorted(self.topics.items())),
            "by_model": sorted(self.by_model),
            "horizons": dict(sorted(self.horizons.items())),
        }

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row of `text_key`, `topics` and `by_model` for each text."""
        columns = [
            list(self.topics),
            list(self.topics.values()),
            [key in self.by_model for key in self.topics],
        ]
        schema = pl.Schema({KEY: pl.String(), "topics": IDS, "by_model": pl.Boolean()})
        return pl.DataFrame(columns, schema, orient="col")

    @property
    def ids(self) -> set[int]:
        """The topics that label any text."""
        return {id for ids in self.topics.values() for id in ids}

    def __len__(self) -> int:
        return len(self.topics)

    def __or__(self, newer: Labels) -> Labels:
        """Both sets of labels. The newer one wins, unless it is a language model's against a person's."""
        overruled = newer.by_model & (self.topics.keys() - self.by_model)
        taken = {key: ids for key, ids in newer.topics.items() if key not in overruled}
        return Labels({**self.topics, **taken}, (self.by_model - taken.keys()) | (newer.by_model - overruled))

    def dated(self, earlier: Labels, next_id: int) -> Labels:
        """These labels with `horizons`. One that is among the `earlier` keeps its own, and the rest get `next_id`."""
        horizons = {
            key: earlier.horizons.get(key, next_id) if earlier.topics.get(key) == ids else next_id
            for key, ids in self.topics.items()
        }
        return Labels(self.topics, self.by_model, horizons)

    def passed_to(self, new_ids: Mapping[int, int]) -> Labels:
        """The labels after an edit, given the new id of each topic that survives it, or 0 for "no topic".

        A label is dropped if none of its topics survives.
        """
        topics = {}
        for key, ids in self.topics.items():
            surviving = dict.fromkeys(new_ids[id] for id in ids if id in new_ids)
            if surviving or not ids:
                topics[key] = tuple(id for id in surviving if id)
        return Labels(topics, self.by_model.intersection(topics), self.horizons)


def _commonest(cast: list[tuple[int, ...]]) -> tuple[int, ...]:
    counts = Counter(map(frozenset, cast))
    # A tie goes by the ids, so that the order of the rows does not matter.
    return min(cast, key=lambda topics: (-counts[frozenset(topics)], not topics, topics))
