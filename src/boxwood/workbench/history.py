"""Every version of the tree, and what the user has said of texts in each.

Versions form a tree of their own, as commits do, and none is ever deleted. An answer names topics by their ids
in the version in which it was given, and is carried along the path from there to the current one. So an edit can
be undone without the labels that came after it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from boxwood.model import UNFILED, Labels, Model
from boxwood.taxonomy import Taxonomy
from boxwood.workbench.store import Record, Store

type Kind = Literal["label", "audit"]


@dataclass(frozen=True)
class Step:
    """How topics pass from one version to the next, or back."""

    ids: list[tuple[int, int]]
    """Each topic that lives on, and its id afterwards: `UNFILED` if its texts now have no topic."""
    divided: list[int]
    """The leaves that gain children."""
    widened: bool
    """Whether any other topic appears."""

    @classmethod
    def between(cls, before: Taxonomy, after: Taxonomy, ids: Mapping[int, int]) -> Step:
        leaves = {ids[leaf.id]: leaf.id for leaf in before.leaves if leaf.id in ids}
        kept = set(ids.values())
        parents = {topic.parent for topic in after if topic.id not in kept}
        divided = [old for new, old in leaves.items() if new in parents]
        return cls(list(ids.items()), divided, bool(parents - leaves.keys()))

    @classmethod
    def back(cls, before: Taxonomy, after: Taxonomy, ids: Mapping[int, int]) -> Step:
        """The way back from `after`. A merged topic has none, and the parts of a split go to their parent."""
        sources: dict[int, list[int]] = {}
        for old, new in ids.items():
            sources.setdefault(new, []).append(old)
        back = {new: olds[0] for new, olds in sources.items() if len(olds) == 1 and new != UNFILED}
        for topic in after:
            if topic.id not in sources and topic.parent in back and not before.children(back[topic.parent]):
                back[topic.id] = back[topic.parent]
        return cls.between(after, before, back)


@dataclass(frozen=True)
class Version:
    parent: int | None
    title: str
    """What was done to make it."""
    parts: dict[str, str]
    """Its model, as the store knows it."""
    forward: Step
    backward: Step


@dataclass(frozen=True)
class Answer:
    topics: list[int] | None
    """Empty if the text fits no topic, and None if the answer was withdrawn."""
    version: int
    by_model: bool = False


@dataclass(frozen=True)
class Route:
    """Several steps as one."""

    ids: dict[int, int] | None = None
    """None if every topic keeps its id."""
    divided: set[int] = field(default_factory=set)
    widened: bool = False

    def then(self, step: Step) -> Route:
        passed = {UNFILED: UNFILED} | dict(step.ids)
        so_far = self.ids if self.ids is not None else {id: id for id in passed}
        ids = {first: passed[id] for first, id in so_far.items() if id in passed}
        divided = {first for first, id in so_far.items() if id in step.divided}
        return Route(ids, self.divided | divided, self.widened or step.widened)

    def carry(self, topics: list[int]) -> tuple[tuple[int, ...] | None, bool]:
        """The topics at the route's end, or None if all have gone; and whether the choice was still the same."""
        ids = topics if self.ids is None else [self.ids[id] for id in topics if id in self.ids]
        carried = tuple(dict.fromkeys(id for id in ids if id != UNFILED)) if ids or not topics else None
        return carried, len(ids) == len(topics) and not self.widened and self.divided.isdisjoint(topics)


class History:
    """Each change is written to the store first, so that one which cannot be saved has not happened."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.settings: dict[str, Any] = store.read("setting")
        self.versions = {
            int(id): Version(**saved | {way: Step(**saved[way]) for way in ("forward", "backward")})
            for id, saved in store.read("version").items()
        }
        self._answers = {
            kind: {key: Answer(**saved) for key, saved in store.read(kind).items()}
            for kind in ("label", "audit")
        }
        self._routes: dict[int, Route] = {}

    @property
    def current(self) -> int | None:
        return self.settings.get("current")

    @property
    def line(self) -> list[int]:
        """The versions that undo and redo move along, oldest first."""
        return self._lineage(self.settings.get("newest"))

    def set(self, *records: Record, **settings: Any) -> None:
        self._store.write([*records, *(("setting", name, value) for name, value in settings.items())])
        self.settings = self.settings | settings
        if "current" in settings:
            self._routes = {}

    def add(
        self,
        title: str,
        before: Taxonomy,
        model: Model,
        ids: Mapping[int, int],
        taught: Labels,
        **settings: Any,
    ) -> None:
        """Make a version the current one, given the id in it of each topic of the last, and its own labels."""
        id, after = len(self.versions) + 1, model.taxonomy
        steps = Step.between(before, after, ids), Step.back(before, after, ids)
        version = Version(self.current, title, self._store.keep(model), *steps)
        answers = {
            key: Answer(list(topics), id, key in taught.by_model)
            for key, topics in taught.topics.items()
            if key not in self._answers["label"]
        }
        records = [("label", key, asdict(answer)) for key, answer in answers.items()]
        settings |= _if_several(answers.values())
        self.set(("version", str(id), asdict(version)), *records, current=id, newest=id, **settings)
        self.versions[id] = version
        self._answers["label"] |= answers

    def answer(self, kind: Kind, key: str, topics: Iterable[int] | None) -> None:
        assert self.current
        answer = Answer(None if topics is None else list(topics), self.current)
        self.set((kind, key, asdict(answer)), **_if_several([answer]))
        self._answers[kind][key] = answer

    def said(self, kind: Kind, key: str) -> tuple[tuple[int, ...] | None, bool]:
        """A text's topics in the current version, and whether they were chosen among the same options."""
        answer = self._answers[kind].get(key)
        if answer is None or answer.topics is None:
            return None, False
        if answer.version not in self._routes:
            self._routes[answer.version] = self._route(answer.version)
        return self._routes[answer.version].carry(answer.topics)

    def labels(self) -> Labels:
        answers = self._answers["label"]
        topics = {key: ids for key in answers if (ids := self.said("label", key)[0]) is not None}
        return Labels(topics, frozenset(key for key in topics if answers[key].by_model))

    def _route(self, start: int) -> Route:
        there, here, route = self._lineage(start), self._lineage(self.current), Route()
        for id in reversed(there):
            route = route if id in here else route.then(self.versions[id].backward)
        for id in here:
            route = route if id in there else route.then(self.versions[id].forward)
        return route

    def _lineage(self, id: int | None) -> list[int]:
        found = []
        while id is not None:
            found.append(id)
            id = self.versions[id].parent
        return found[::-1]


def _if_several(answers: Iterable[Answer]) -> dict[str, bool]:
    """The setting that notes that a text has been given several topics."""
    return {"several": True} if any(len(answer.topics or ()) > 1 for answer in answers) else {}
