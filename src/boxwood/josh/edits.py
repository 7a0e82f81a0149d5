"""What the user changed in an earlier model's tree, and what they left alone."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np

from boxwood.arrays import Ints
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.taxonomy.draft import TERMS_AS_SEEDS


@dataclass(frozen=True)
class Edits:
    tree: Taxonomy
    """The new tree, in which a topic that the earlier one had keeps its id."""
    kept: frozenset[int]
    """The topics that still mean what they did. One that was moved or renamed does, and one with new seeds not."""
    heirs: Ints
    """For each of the earlier ids, the topic that is to have its texts, or 0."""

    @classmethod
    def between(cls, old: Taxonomy, new: Taxonomy) -> "Edits":
        same = _matches(old, new)
        fresh = iter(range(old.next_id, old.next_id + len(new)))
        ids: dict[int | None, int] = {t.id: same[t.id].id if t.id in same else next(fresh) for t in new}
        topics = (replace(_continued(t, same.get(t.id)), id=ids[t.id], parent=ids.get(t.parent)) for t in new)
        tree = Taxonomy(topics, old.next_id)
        kept = {was.id for id, was in same.items() if set(new[id].seeds) in (set(), set(_seeds(was)))}
        heirs = np.zeros(old.next_id, int)
        for topic in old:
            if topic.id in kept:
                heirs[topic.id] = topic.id
            elif topic.id not in tree and topic.parent and (above := int(heirs[topic.parent])):
                # Deleting all of a topic's children merges them into it.
                heirs[topic.id] = 0 if tree.children(above) else above
        return cls(tree, frozenset(kept), heirs)

    def branches(self) -> dict[int, int]:
        """The top of the largest branch without a change that each topic is in.

        A leaf beside a new topic is not in one, since that is where the new topic's texts must come from.
        """
        tops: dict[int, int] = {}
        changed = {above.id for t in self.tree if t.id not in self.kept for above in self.tree.lineage(t.id)}
        rivalled = {topic.parent for topic in self.tree if topic.id not in self.kept} - {None}
        for topic in self.tree:
            if topic.id not in changed and (topic.parent not in rivalled or self.tree.children(topic.id)):
                tops[topic.id] = tops.get(topic.parent or 0, topic.id)
        return tops


def _seeds(topic: Topic) -> tuple[str, ...]:
    """What an exported outline lists beside the topic."""
    return topic.seeds or topic.terms[:TERMS_AS_SEEDS]


def _matches(old: Taxonomy, new: Taxonomy) -> dict[int, Topic]:
    """For a new topic's id, the old one with its path, or else the only one with its name or its seeds."""
    same: dict[int, Topic] = {}

    def pair(key: Callable[[Topic], Hashable]) -> None:
        taken = {was.id for was in same.values()}
        groups = defaultdict[Hashable, tuple[list[Topic], list[Topic]]](lambda: ([], []))
        for topic in old:
            groups[key(topic)][0].extend([topic] * (topic.id not in taken))
        for topic in new:
            groups[key(topic)][1].extend([topic] * (topic.id not in same))
        for shared, (before, after) in groups.items():
            if shared and len(before) == len(after) == 1:
                same[after[0].id] = before[0]

    pair(lambda topic: topic.path)
    pair(lambda topic: (topic.name, frozenset(_seeds(topic))))
    pair(lambda topic: topic.name)
    pair(lambda topic: frozenset(_seeds(topic)))
    return same


def _continued(topic: Topic, was: Topic | None) -> Topic:
    """The topic, with what an outline cannot say of its earlier self."""
    if was is None:
        return topic
    return replace(
        topic,
        code=topic.code or was.code,
        description=topic.description or was.description,
        named_by_user=was.named_by_user or topic.name != was.name,
    )
