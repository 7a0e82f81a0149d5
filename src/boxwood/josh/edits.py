"""What the user changed in an earlier model's tree, and what they left alone."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from boxwood.arrays import Ints
from boxwood.errors import BoxwoodError
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.taxonomy.draft import TERMS_AS_SEEDS

Origins = dict[int, list[Topic]]
"""For a new topic's id, the earlier topics that it continues. Several are a merge, under the first one's id."""


@dataclass(frozen=True)
class Edits:
    tree: Taxonomy
    """The new tree, in which a topic that the earlier one had keeps its id."""
    kept: frozenset[int]
    """The topics that keep their texts: all that were moved, renamed or merged, but not one with new seeds."""
    heirs: Ints
    """For each of the earlier ids, the topic that is to have its texts, or 0."""
    successors: Mapping[int, int]
    """For each earlier id that lives on, even with new seeds, the topic that is to have its labels."""

    @classmethod
    def between(cls, old: Taxonomy, new: Taxonomy) -> Edits:
        origins = _by_likeness(old, new, _by_written_ids(old, new))
        fresh = count(old.next_id)
        ids: dict[int | None, int] = {
            t.id: origins[t.id][0].id if t.id in origins else next(fresh) for t in new
        }
        topics = (
            replace(_continued(t, origins.get(t.id)), id=ids[t.id], parent=ids.get(t.parent)) for t in new
        )
        tree = Taxonomy(topics, old.next_id)
        kept = frozenset(
            ids[id]
            for id, were in origins.items()
            if len(were) > 1 or set(new[id].seeds) in (set(), set(_seeds(were[0])))
        )
        successors = {was.id: ids[id] for id, were in origins.items() for was in were}
        heirs = np.zeros(old.next_id, int)
        for topic in old:
            # Deleting all of a topic's children merges them into it.
            if (above := successors.get(topic.parent or 0)) and not tree.children(above):
                successors.setdefault(topic.id, above)
            if successors.get(topic.id) in kept:
                heirs[topic.id] = successors[topic.id]
        return cls(tree, kept, heirs, successors)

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


def _by_written_ids(old: Taxonomy, new: Taxonomy) -> Origins:
    """What the ids in the file say. One that has left the model since the export says nothing."""
    named = {id: [old[was] for was in written if was in old] for id, written in new.written_ids.items()}
    origins = {id: were for id, were in named.items() if were}
    words = {word for topic in old for word in _seeds(topic)}

    def belongs_elsewhere(topic: Topic, were: list[Topic]) -> bool:
        alike = any(was.name == topic.name or set(topic.seeds) & {*was.seeds, *was.terms} for was in were)
        return not alike and not words.isdisjoint(topic.seeds)

    if 2 * sum(belongs_elsewhere(new[id], were) for id, were in origins.items()) > len(origins):
        log.warning(
            "The tree's ids are another model's, so its topics are recognised by their names and seeds."
        )
        return {}
    for id, written in new.written_ids.items():
        if max(written) >= old.next_id:
            raise BoxwoodError(
                f"{new[id].path!r} has the id #{max(written)}, which the earlier model never had. "
                "Remove the id, or start from the model that the tree was exported from."
            )
    return origins


def _by_likeness(old: Taxonomy, new: Taxonomy, written: Origins) -> Origins:
    """The origins of the topics without ids too. Seeds outrank names, since two names may have been swapped."""
    origins = dict(written)

    def unclaimed() -> list[Topic]:
        taken = {was.id for were in origins.values() for was in were}
        return [topic for topic in old if topic.id not in taken]

    def pair(key: Callable[[Topic], Hashable]) -> None:
        groups = defaultdict[Hashable, tuple[list[Topic], list[Topic]]](lambda: ([], []))
        for topic in unclaimed():
            groups[key(topic)][0].append(topic)
        for topic in new:
            groups[key(topic)][1].extend([topic] * (topic.id not in origins))
        for shared, (before, after) in groups.items():
            if shared and len(before) == len(after) == 1:
                origins[after[0].id] = before

    pair(lambda topic: (topic.path, frozenset(_seeds(topic))))
    pair(lambda topic: _seeds(topic) and (topic.name, frozenset(_seeds(topic))))
    pair(lambda topic: frozenset(_seeds(topic)))
    pair(lambda topic: topic.path)
    pair(lambda topic: topic.name)
    # A topic that was given all the seeds of one that has gone takes its place.
    given = {
        t.id: set(t.seeds)
        for t in new
        if t.id not in written and not (t.id in origins and set(t.seeds) == set(_seeds(origins[t.id][0])))
    }
    for was in filter(_seeds, unclaimed()):
        takers = [id for id, seeds in given.items() if seeds.issuperset(_seeds(was))]
        if len(takers) == 1:
            origins.setdefault(takers[0], []).append(was)
    return origins


def _continued(topic: Topic, were: list[Topic] | None) -> Topic:
    """The topic, with what an outline cannot say of its earlier self."""
    if not were:
        return topic
    return replace(
        topic,
        code=next((one.code for one in (topic, *were) if one.code), ""),
        description=next((one.description for one in (topic, *were) if one.description), ""),
        named_by_user=were[0].named_by_user or topic.name != were[0].name,
    )
