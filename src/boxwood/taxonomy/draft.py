"""A user's tree while it is being read. Every reader adds its topics here, and gets the same checks."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, NoReturn

from boxwood.errors import BoxwoodError
from boxwood.taxonomy.tree import MAX_DEPTH, MAX_TOPICS, Taxonomy, Topic

SEED_SEPARATORS = ",;，；、\n"
TERMS_AS_SEEDS = 5
"""How many of a discovered topic's terms stand in for the seeds that it does not have."""

MAX_ID = 999_999
"""Arrays are indexed by id, so a mistyped one must not be huge."""

MINUS = re.compile(r"[-−–](?=[^\W\d]|[\"“])")
"""Before a keyword it excludes the word, as in a search engine. Before a digit or a space it does not."""


class Fields(NamedTuple):
    """What a user can say of one topic."""

    name: str
    seeds: Sequence[str] = ()
    code: str = ""
    description: str = ""
    excluded: Sequence[str] = ()
    ids: Sequence[int] = ()
    """Those that an export put beside the topic, or that the user put together to merge topics."""


def split_ids(text: str) -> list[int]:
    """The ids in "#4 #7", "4, 7" or a spreadsheet's "4.0"."""
    return [int(id) for id in re.findall(r"(\d{1,20})(?:\.0\b)?", text)]


def split_words(text: str) -> list[str]:
    """The words and phrases in a cell or a string, which may be a list with a bullet on each line."""
    lines = text.strip().splitlines()
    if len(lines) > 1 and all(line.lstrip().startswith(("-", "•", "*")) for line in lines if line.strip()):
        text = "\n".join(line.lstrip()[1:] for line in lines)
    return [word.strip() for word in re.split(f"[{SEED_SEPARATORS}|]", text) if word.strip()]


def seeds_and_excluded(keywords: Sequence[str], excluded: Sequence[str]) -> tuple[list[str], list[str]]:
    """The keywords without a minus; and those with one, together with the words listed as excluded."""
    ruled_out = [*filter(MINUS.match, keywords), *excluded]
    return (
        [word for word in keywords if not MINUS.match(word)],
        [word[1:].strip('"“”') if MINUS.match(word) else word for word in ruled_out],
    )


class Draft:
    """Topics get provisional ids as they are added, and their final ones in `taxonomy`."""

    def __init__(self, source: str) -> None:
        self.source = source
        """What is being read, such as a file's name, for messages."""
        self.place = ""
        """Where the reader is, such as "line 3", for messages."""
        self._topics: dict[tuple[int | None, str], Topic] = {}
        self._levels: dict[int | None, int] = {None: 0}
        self._written: dict[int, int] = {}
        """For each id that the user wrote, the provisional id of the topic that it stands beside."""

    def refuse(self, problem: str) -> NoReturn:
        raise BoxwoodError(f"{self.source}{self.place and ', '}{self.place}: {problem}")

    def check_length(self, lines: int) -> None:
        """Refuse at once a file that can hardly be a tree, such as the corpus."""
        if lines > 10 * MAX_TOPICS:
            self.refuse(f"a tree can have {MAX_TOPICS:,} topics, and this has {lines:,} lines.")

    def add(self, parent: int | None, fields: Fields) -> int:
        """Add a topic, and give its provisional id."""
        name = fields.name
        key = (parent, unicodedata.normalize("NFC", name))
        if not name.strip():
            self.refuse("a topic has no name. Give it one, or remove it.")
        if key in self._topics:
            self.refuse(f"{name!r} stands twice under one parent. Merge the two, or rename one.")
        if len(self._topics) == MAX_TOPICS:
            self.refuse(f"a tree can have {MAX_TOPICS:,} topics, and this one has more.")
        if self._levels[parent] == MAX_DEPTH:
            self.refuse(f"a tree can have {MAX_DEPTH} levels, and this one has more.")
        id = len(self._topics) + 1
        self._levels[id] = self._levels[parent] + 1
        for written in fields.ids:
            if not 0 < written <= MAX_ID:
                self.refuse(f"#{written} is no topic's id. Correct it, or remove it.")
            if self._written.setdefault(written, id) != id:
                self.refuse(
                    f"the id #{written} stands twice. Keep it beside one topic; a new one needs none."
                )
        self._topics[key] = Topic(
            id,
            parent,
            name,
            seeds=_distinct(fields.seeds),
            excluded=_distinct(fields.excluded),
            code=fields.code,
            description=fields.description,
            named_by_user=True,
        )
        return id

    def taxonomy(self) -> Taxonomy:
        if not self._topics:
            self.place = ""
            self.refuse("there are no topics. Write one on each line, with children indented.")
        written: dict[int, tuple[int, ...]] = {}
        for id, provisional in self._written.items():
            written[provisional] = (*written.get(provisional, ()), id)
        # A topic has its written id, so that the file goes on fitting a model that is mined from it.
        fresh = count(max(self._written, default=0) + 1)
        ids: dict[int | None, int] = {
            t.id: written[t.id][0] if t.id in written else next(fresh) for t in self._topics.values()
        }
        topics = [replace(t, id=ids[t.id], parent=ids.get(t.parent)) for t in self._topics.values()]
        return Taxonomy(topics, next(fresh), {own[0]: own for own in written.values()})

    def add_linked(self, rows: Iterable[tuple[str, str, str, Fields]]) -> None:
        """Add topics given, in any order, as (place, key, parent's key or "", fields)."""
        children: dict[str, list[tuple[str, str, Fields]]] = {}
        seen: set[str] = set()
        for place, key, parent_key, fields in rows:
            self.place = place
            if key in seen:
                self.refuse(f"{key!r} stands twice. A topic has one parent.")
            seen.add(key)
            children.setdefault(parent_key, []).append((place, key, fields))

        def adopt(parent_key: str, parent: int | None) -> None:
            for place, key, fields in children.pop(parent_key, []):
                self.place = place
                adopt(key, self.add(parent, fields))

        adopt("", None)
        if children:
            # What was not reached from the top has a missing parent or, if there is none such, lies on a cycle.
            parent_key = min(children, key=seen.__contains__)
            self.place = children[parent_key][0][0]
            problem = "is among its own descendants" if parent_key in seen else "is not one of the topics"
            self.refuse(f"the parent {parent_key!r} {problem}.")


def _distinct(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(str.strip, words)))
