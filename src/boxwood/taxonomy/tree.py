"""The tree of topics. It never changes: an edit makes a new one."""

import html
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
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
    name, path: Such as "refunds" and "billing/refunds". The taxonomy sets the path.
    terms, weights: Best first; and for each term, the share of the topic's documents that hold it.
    size, estimated: The documents filed here or below; and whether that is a guess, after an edit without them.
    seeds, excluded: The user's words and phrases that draw a text to this topic, and that rule it out.
    code, description: As in the user's codebook.
    named_by_user: Whether the name stays when the terms change.
    stability: From 0 to 1, how well a discovered topic comes back in other samples. None if not measured.

    >>> model.taxonomy_["billing/refunds"].terms[:3]
    ('refund', 'charged twice', 'money back')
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


def escape(name: str) -> str:
    """A name as it stands in a path."""
    return name.replace("%", "%25").replace("/", "%2F")


class Taxonomy:
    """Topics in outline order, without the root. Index it by id, by path, or by a name that only one has.

    topics: Each with its parent's id. Siblings keep their order.
    next_id: The lowest id that a new topic may have.
    written_ids: In a tree that was exported and read again, the ids beside each topic. Several are a merge.

    >>> [topic.path for topic in model.taxonomy_ if topic.size > 100]
    ['billing', 'billing/refunds']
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
        for child in self._children.get(parent, []):
            topic = replace(given[child], path=prefix + escape(given[child].name))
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

    def __getitem__(self, key: int | str) -> Topic:
        if not isinstance(key, str):
            if key not in self._by_id:
                raise BoxwoodError(f"No topic has the id {key}.")
            return self._by_id[key]
        if key in self._by_path:
            return self._by_path[key]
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

    def children(self, parent: int | None = None) -> list[Topic]:
        """The topics directly below one.

        parent: Its id. By default, the top-level topics are given.

        >>> tree.children(tree["billing"].id)
        """
        return [self._by_id[child] for child in self._children.get(parent, [])]

    def lineage(self, id: int) -> list[Topic]:
        """The topics from the top level down to one.

        id: Its id.

        >>> [topic.name for topic in tree.lineage(4)]
        ['billing', 'refunds']
        """
        topic = self[id]
        return [topic] if topic.parent is None else [*self.lineage(topic.parent), topic]

    def subtree(self, id: int) -> list[Topic]:
        """A topic and all below it, in outline order.

        id: Its id.

        >>> len(tree.subtree(tree["billing"].id))
        """
        return [self[id], *(below for child in self.children(id) for below in self.subtree(child.id))]

    def at_level(self, level: int) -> list[Topic]:
        """The tree cut at a level: its topics there, and the leaves of the branches that end above it.

        level: 1 for the top.

        >>> {topic.name: topic.size for topic in tree.at_level(1)}
        """
        return [t for t in self if t.level == level or (t.level < level and t.id not in self._children)]

    @property
    def ids(self) -> list[int]:
        return list(self._by_id)

    @property
    def leaves(self) -> list[Topic]:
        return [topic for topic in self if topic.id not in self._children]

    @property
    def depth(self) -> int:
        return max((topic.level for topic in self), default=0)

    def changed(self, changes: Mapping[int, Mapping[str, Any]]) -> "Taxonomy":
        """The tree with new values in some topics' fields.

        changes: For a topic's id, its new fields.

        >>> tree.changed({4: {"name": "space"}})
        """
        topics = (replace(topic, **changes.get(topic.id, {})) for topic in self)
        return Taxonomy(topics, self.next_id, self.written_ids)

    def __repr__(self) -> str:
        return "\n".join(
            f"{'  ' * (topic.level - 1)}{topic.name} ({'~' * topic.estimated}{topic.size:,})"
            + " shaky" * topic.shaky
            + (f": {', '.join(topic.terms[:6])}" if topic.terms else "")
            for topic in self
        ).translate(PRINTABLE)

    def _repr_html_(self, parent: int | None = None) -> str:
        """The tree as a notebook shows it: a list whose branches fold."""
        rows = []
        for topic in self.children(parent):
            line = f"<b>{html.escape(topic.name)}</b> ({topic.size:,}){' <i>shaky</i>' * topic.shaky} "
            line += f"<span style='opacity:.7'>{html.escape(', '.join(topic.terms[:6]))}</span>"
            if self.children(topic.id):
                opened = " open" if parent is None else ""
                line = f"<details{opened}><summary>{line}</summary>{self._repr_html_(topic.id)}</details>"
            rows.append(f"<li dir='auto'>{line}</li>")
        return f"<ul style='list-style:none;margin:0'>{''.join(rows)}</ul>"
