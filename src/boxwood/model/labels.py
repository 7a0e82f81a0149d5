"""The topics that texts were given by hand or by a language model. A text is known by its key alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Labels:
    topics: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each text's key, the ids of all its topics. None at all says that it fits no topic."""
    by_model: frozenset[str] = frozenset()
    """The keys whose labels came from a language model."""

    def __len__(self) -> int:
        return len(self.topics)

    def __or__(self, newer: "Labels") -> "Labels":
        """Both sets of labels. The newer one wins, unless it is a language model's against a person's."""
        overruled = newer.by_model & (self.topics.keys() - self.by_model)
        taken = {key: ids for key, ids in newer.topics.items() if key not in overruled}
        return Labels({**self.topics, **taken}, (self.by_model - taken.keys()) | (newer.by_model - overruled))

    def passed_to(self, heirs: Mapping[int, int]) -> "Labels":
        """The labels after an edit, given each surviving id's new id. One whose topics have all gone is dropped."""
        topics = {
            key: kept
            for key, ids in self.topics.items()
            if (kept := tuple(dict.fromkeys(heirs[id] for id in ids if id in heirs))) or not ids
        }
        return Labels(topics, self.by_model.intersection(topics))
