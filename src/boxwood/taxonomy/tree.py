"""The tree of topics. It never changes: an edit makes a new one."""

import html
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from boxwood.errors import PRINTABLE, BoxwoodError, did_you_mean

MAX_TOPICS = 10_000
MAX_DEPTH = 32
SHAKY = 0.5
"""A topic whose stability is below this is marked as shaky."""


@dataclass(frozen=True)
class Topic:
    """One topic of a `Taxonomy`.

    id: 1 or more, and never given to another topic of the same model.
    parent: The parent's id, or None at the top level.
    name, path: Such as "breakfast" and "food/breakfast". The taxonomy sets the path.
    terms, weights: Best first; and for each term, the share of the topic's documents that hold it.
    size, estimated: The documents filed here or below; and whether that is a guess, after an edit without them.
    seeds, excluded: The user's words and phrases that draw a text to this topic, and that rule it out.
    code, description: As in the user's codebook.
    named_by_user: Whether the name stays when the terms change.
    stability: From 0 to 1, how well a discovered topic comes back in other samples. None if not measured.

    >>> topic = model.taxonomy_["breakfast"]
    >>> topic.path, topic.level
    ('food/breakfast', 2)
    """

    id: int
    parent: int | None
    name: str
    terms: tuple[str, ...] = ()
    weights: tuple[float, ...] = field(default=(), repr=False)
    size: int = 0
    estimated: bool = field(default=False, repr=False)
    seeds: tuple[str, ...] = field(default=(), repr=False)
    code: str = field(default="", repr=False)
    description: str = field(default="", repr=False)
    named_by_user: bool = field(default=False, repr=False)
    path: str = ""
    excluded: tuple[str, ...] = field(default=(), repr=False)
    stability: float | None = field(default=None, repr=False)

    @property
    def shaky(self) -> bool:
        """Whether another sample of the texts might well not give this topic."""
        return self.stability is not None and self.stability < SHAKY

    @property
    def level(self) -> int:
        """1 for a top-level topic."""
        return self.path.count("/") + 1


type Key = int | str | Topic
"""A topic, its id, its path, or a name that no other topic has."""


def written_size(topic: Topic) -> str:
    """Such as "1,557", or "~1,557" for an estimate."""
    return f"~{topic.size:,}" if topic.estimated else f"{topic.size:,}"


def _escaped(name: str) -> str:
    """A name as it stands in a path."""
    return name.replace("%", "%25").replace("/", "%2F")


class Taxonomy:
    """Topics in outline order, without the root. Index it by id, by path, or by a name that only one has.

    topics: Each with its parent's id. Siblings keep their order.
    next_id: The lowest id that a new topic may have.
    written_ids: In a tree that was exported and read again, the ids beside each topic. Several ask for a merge.

    >>> tree = model.taxonomy_
    >>> tree["dinner"] == tree["food/dinner"]
    True
    >>> sizes = {topic.path: topic.size for topic in tree}
    """

    def __init__(
        self,
        topics: Iterable[Topic],
        next_id: int = 1,
        written_ids: Mapping[int, tuple[int, ...]] | None = None,
    ) -> None:
        self.written_ids = written_ids or {}
        given = list(topics)
        if len(given) > MAX_TOPICS:
            raise BoxwoodError(f"A tree can have {MAX_TOPICS:,} topics, and this one has {len(given):,}.")
        self._children: dict[int | None, list[int]] = {}
        for topic in given:
            self._children.setdefault(topic.parent, []).append(topic.id)
        self._by_id: dict[int, Topic] = {}
        self._by_path: dict[str, Topic] = {}
        self._adopt(None, "", {topic.id: topic for topic in given})
        if len(self._by_id) != len(given):
            raise BoxwoodError("The topics are not a tree: an id is repeated, or a parent is missing.")
        self.next_id = max(next_id, max(self._by_id, default=0) + 1)

    def _adopt(self, parent: int | None, prefix: str, given: Mapping[int, Topic]) -> None:
        """Take in the topics below a parent, depth first, and give each its path."""
        for child in self._children.get(parent, []):
            topic = replace(given[child], path=prefix + _escaped(given[child].name))
            if not topic.name.strip():
                raise BoxwoodError("A topic's name cannot be blank.")
            if topic.path in self._by_path:
                raise BoxwoodError(f"Two topics would be called {topic.path!r}. Give one another name.")
            if topic.level > MAX_DEPTH:
                raise BoxwoodError(f"A tree can have {MAX_DEPTH} levels, and this one has more.")
            self._by_id[child] = self._by_path[topic.path] = topic
            self._adopt(child, topic.path + "/", given)

    def __iter__(self) -> Iterator[Topic]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def __contains__(self, key: object) -> bool:
        return key in self._by_id or key in self._by_path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Taxonomy) and list(self) == list(other)

    def __getitem__(self, key: Key) -> Topic:
        if isinstance(key, str):
            return self._by_path.get(key) or self._called(key)
        id = key.id if isinstance(key, Topic) else key
        if id not in self._by_id:
            raise BoxwoodError(f"No topic has the id {id}.")
        return self._by_id[id]

    def _called(self, key: str) -> Topic:
        """The topic that a user means by "#4", "4", a name or the end of a path, in any letter case."""
        if (number := key.removeprefix("#")).isdecimal() and int(number) in self._by_id:
            return self._by_id[int(number)]
        wanted = key.strip().casefold()
        found = [
            topic
            for topic in self
            if topic.name.casefold() == wanted or f"/{topic.path.casefold()}".endswith(f"/{wanted}")
        ]
        if len(found) > 1:
            choices = ", ".join(f"{topic.path!r} (id {topic.id})" for topic in found)
            raise BoxwoodError(f"{key!r} could be {choices}. Give the path or the id.")
        if not found:
            near = did_you_mean(key, [*self._by_path, *(topic.name for topic in self)])
            raise BoxwoodError(f"No topic is called {key!r}.{near or ' `boxwood show` lists them.'}")
        return found[0]

    def children(self, parent: Key | None = None) -> list[Topic]:
        """The topics directly below one.

        parent: Its id, path or name. By default, the top-level topics are given.

        >>> [topic.name for topic in model.taxonomy_.children("food")]
        ['breakfast', 'dinner']
        """
        ids = self._children.get(None if parent is None else self[parent].id, [])
        return [self._by_id[id] for id in ids]

    def lineage(self, id: Key) -> list[Topic]:
        """The topics from the top level down to one.

        id: Its id, path or name.

        >>> [topic.name for topic in model.taxonomy_.lineage("dinner")]
        ['food', 'dinner']
        """
        topic = self[id]
        return [topic] if topic.parent is None else [*self.lineage(topic.parent), topic]

    def subtree(self, id: Key) -> list[Topic]:
        """A topic and all below it, in outline order.

        id: Its id, path or name.

        >>> [topic.path for topic in model.taxonomy_.subtree("food")]
        ['food', 'food/breakfast', 'food/dinner']
        """
        return [self[id], *(below for child in self.children(id) for below in self.subtree(child.id))]

    def at_level(self, level: int) -> list[Topic]:
        """The tree cut at a level: its topics there, and the leaves of the branches that end above it.

        level: 1 for the top.

        >>> [topic.name for topic in model.taxonomy_.at_level(1)]
        ['room', 'food', 'service', 'facilities', 'price']
        """
        return [t for t in self if t.level == level or (t.level < level and t.id not in self._children)]

    def narrowest(self, ids: Iterable[int]) -> tuple[int, ...]:
        """Some topics' ids, each once, and without any that is above another of them.

        ids: The ids, whose order is kept.

        >>> tree = model.taxonomy_
        >>> tree.narrowest([tree["food"].id, tree["dinner"].id]) == (tree["dinner"].id,)
        True
        """
        distinct = dict.fromkeys(ids)
        above = {topic.id for id in distinct for topic in self.lineage(id)[:-1]}
        return tuple(id for id in distinct if id not in above)

    @property
    def ids(self) -> list[int]:
        """The topics' ids, in outline order."""
        return list(self._by_id)

    @cached_property
    def positions(self) -> dict[int, int]:
        """For each id, the topic's position in outline order: its row or column in a model's arrays."""
        return {id: position for position, id in enumerate(self._by_id)}

    @property
    def leaves(self) -> list[Topic]:
        """The topics that have no children."""
        return [topic for topic in self if topic.id not in self._children]

    @property
    def depth(self) -> int:
        """The number of levels."""
        return max((topic.level for topic in self), default=0)

    def changed(self, changes: Mapping[int, Mapping[str, Any]]) -> Taxonomy:
        """The tree with new values in some topics' fields.

        changes: For a topic's id, its new fields.

        >>> tree = model.taxonomy_
        >>> tree.changed({tree["dinner"].id: {"name": "supper"}})["supper"].path
        'food/supper'
        """
        topics = (replace(topic, **changes.get(topic.id, {})) for topic in self)
        return Taxonomy(topics, self.next_id, self.written_ids)

    def __repr__(self) -> str:
        lines = []
        for topic in self:
            indent = "  " * (topic.level - 1)
            mark = " shaky" if topic.shaky else ""
            terms = f": {', '.join(topic.terms[:6])}" if topic.terms else ""
            lines.append(f"{indent}{topic.name} ({written_size(topic)}){mark}{terms}")
        return "\n".join(lines).translate(PRINTABLE)

    def _repr_html_(self, parent: int | None = None) -> str:
        """The tree as a notebook shows it: a list whose branches fold."""
        rows = []
        for topic in self.children(parent):
            mark = " <i>shaky</i>" if topic.shaky else ""
            terms = f"<span style='opacity:.7'>{html.escape(', '.join(topic.terms[:6]))}</span>"
            line = f"<b>{html.escape(topic.name)}</b> ({written_size(topic)}){mark} {terms}"
            if self.children(topic.id):
                opened = " open" if parent is None else ""
                line = f"<details{opened}><summary>{line}</summary>{self._repr_html_(topic.id)}</details>"
            rows.append(f"<li dir='auto'>{line}</li>")
        return f"<ul style='list-style:none;margin:0'>{''.join(rows)}</ul>"
