"""Topics given by their paths, in a codebook or in a list. A parent need not have a row of its own."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from boxwood.taxonomy.draft import Draft, Fields
from boxwood.taxonomy.tree import MAX_DEPTH

type Names = tuple[str, ...]


def split_paths(paths: Sequence[str]) -> list[Names]:
    """`science > space` or, if none is written so, `science/space`."""
    arrows = any(" > " in path for path in paths)
    split = (path.split(" > ") if arrows else path.strip("/").split("/") for path in paths)
    return [tuple(_unescaped(name).strip() for name in names) for names in split]


def _unescaped(name: str) -> str:
    """Only what Boxwood escapes is read back, so that "50%de" stays as it is."""
    return re.sub("%(2F|25|3B)", lambda escape: unquote(escape[0]), name, flags=re.IGNORECASE)


def add_paths(rows: Iterable[tuple[str, Names, Fields]], draft: Draft) -> None:
    """Add topics given as (place, path, fields). Each name keeps the spelling in which it first comes."""
    spellings: dict[tuple[Names, str], Names] = {}
    places: dict[Names, str] = {}
    fields: dict[Names, Fields] = {}
    for place, written, new in rows:
        draft.place = place
        path: Names = ()
        for name in written[: MAX_DEPTH + 1]:
            path = spellings.setdefault((path, _plain(name)), (*path, name))
            places.setdefault(path, place)
        # Some codebooks have a row for each keyword.
        old = fields.get(path, Fields(path[-1]))
        if new.code and old.code and new.code != old.code:
            draft.refuse(f"{old.name!r} already has the code {old.code!r}. Give each code its own name.")
        fields[path] = Fields(
            old.name,
            [*old.seeds, *new.seeds],
            old.code or new.code,
            old.description or new.description,
            [*old.excluded, *new.excluded],
            [*old.ids, *new.ids],
        )
    ids: dict[Names, int | None] = {(): None}
    for path, place in places.items():
        draft.place = place
        ids[path] = draft.add(ids[path[:-1]], fields.get(path, Fields(path[-1])))


def _plain(name: str) -> str:
    """A parent is typed again in each of its rows, and its letter case, spacing and full stop vary."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
