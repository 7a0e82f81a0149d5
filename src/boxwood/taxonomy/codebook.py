"""A codebook: a table with a topic in each row, placed by a path, a column for each level, or its parent."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

import polars as pl

from boxwood.progress import log
from boxwood.taxonomy.draft import TERMS_AS_SEEDS, Draft, Fields, split_seeds
from boxwood.taxonomy.tree import MAX_DEPTH

_ROLES = {
    "path": r"(full |topic |category )?path",
    "id": r"(topic |node )?id",
    "parent": r"parent( (id|code|name|topic|category|theme))?",
    "code": r"(\w+ )?code|(code )?(no|nr|number)",
    "seeds": r"key ?words?|seeds?( words)?|synonyms",
    "terms": r"terms",
    "description": r"descriptions?|definitions?",
    "aside": r"level|depth|size|count|notes?|comments?|examples?|",
}
_LEVEL = re.compile(
    r"(.*(level|category|theme|topic|class|child|name|label|group|domain|intent)s?|tier|l) ?\d*"
)

Row = dict[str, str]


def read_codebook(table: pl.DataFrame, draft: Draft) -> None:
    draft.check_length(table.height)
    roles, levels = _columns(table.columns)
    rows = {
        f"row {number} below the header": row
        for number, row in enumerate(_rows(table, roles), 1)
        # A row of backticks is the fence of a table that was copied from a chat.
        if any(cell.strip("`") for cell in row.values())
    }
    if "path" in roles:
        _add_paths(dict(_from_paths(rows)), rows, draft)
    elif "parent" in roles and (levels or "code" in roles):
        _add_by_parent(rows, levels[0] if levels else "code", draft)
    elif levels or "code" in roles:
        # In qualitative research "code" is the lowest level: Theme, Code, Definition.
        if "code" in roles and (not levels or _codes_are_names(rows, levels)):
            levels.append("code")
        log.info("The levels of %s are in: %s.", draft.source, ", ".join(levels))
        _add_paths(dict(_from_levels(rows, levels, draft)), rows, draft, coded="code" not in levels)
    else:
        draft.refuse("a codebook needs a column 'path', or one for each level: 'level 1', 'level 2'.")


def _columns(names: list[str]) -> tuple[dict[str, str], list[str]]:
    """The column that plays each role, and the columns of the levels from the top down."""
    roles: dict[str, str] = {}
    others = {}
    for name in names:
        plain = " ".join(re.findall(r"[^\W_]+", name.casefold()))
        role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)
        if role:
            roles[role] = name
        else:
            others[name] = plain
    levels = [name for name, plain in others.items() if _LEVEL.fullmatch(plain)]
    return roles, sorted(levels, key=lambda name: _rank(others[name])) or list(others)


def _rank(name: str) -> int:
    """How deep a column's name says that its level is: "level 2" and "subtheme" are both the second."""
    return int(number[0]) if (number := re.search(r"\d+$", name)) else 1 + name.count("sub")


def _rows(table: pl.DataFrame, roles: dict[str, str]) -> Iterator[Row]:
    for row in table.rename({name: role for role, name in roles.items()}).iter_rows(named=True):
        yield {name: _text(cell) for name, cell in row.items()}


def _text(cell: object) -> str:
    text = ",".join(cell) if isinstance(cell, list) else "" if cell is None else str(cell)
    # In CSV an apostrophe keeps a name such as "+1 votes" from being run as a formula.
    return re.sub(r"^'(?=[=+@-])", "", text.strip())


def _fields(name: str, row: Row, coded: bool) -> Fields:
    seeds = split_seeds(row.get("seeds", "").replace("|", ","))
    seeds = seeds or split_seeds(row.get("terms", ""))[:TERMS_AS_SEEDS]
    return name, seeds, row.get("code", "") if coded else "", row.get("description", "")


def _codes_are_names(rows: dict[str, Row], levels: list[str]) -> bool:
    paths = {tuple(row[level] for level in levels) for row in rows.values()}
    return len(paths) < len(rows) and not any(re.search(r"\d", row["code"]) for row in rows.values())


def _from_paths(rows: dict[str, Row]) -> Iterator[tuple[str, tuple[str, ...]]]:
    arrows = any(" > " in row["path"] for row in rows.values())
    for place, row in rows.items():
        names = row["path"].split(" > ") if arrows else map(unquote, row["path"].strip("/").split("/"))
        yield place, tuple(name.strip() for name in names)


def _from_levels(
    rows: dict[str, Row], levels: list[str], draft: Draft
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Blank cells on the left repeat the row above, as merged cells do."""
    path: tuple[str, ...] = ()
    for draft.place, row in rows.items():
        filled = [depth for depth, level in enumerate(levels) if row[level]]
        if not filled or filled[0] > len(path):
            draft.refuse(f"the column {levels[0]!r} is empty. Fill it in.")
        path = (*path[: filled[0]], *(row[levels[depth]] for depth in filled))
        yield draft.place, path


def _add_paths(
    paths: dict[str, tuple[str, ...]], rows: dict[str, Row], draft: Draft, coded: bool = True
) -> None:
    paths = _spelled_alike(paths)
    fields: dict[tuple[str, ...], Fields] = {}
    for draft.place, path in paths.items():
        name, seeds, code, description = _fields(path[-1], rows[draft.place], coded)
        # Some codebooks have a row for each keyword.
        _, earlier_seeds, earlier_code, earlier_description = fields.get(path, (name, [], code, ""))
        if code and earlier_code and code != earlier_code:
            draft.refuse(f"{name!r} already has the code {earlier_code!r}. Give each code its own name.")
        fields[path] = (name, earlier_seeds + seeds, earlier_code or code, earlier_description or description)
    ids: dict[tuple[str, ...], int | None] = {(): None}
    for draft.place, path in paths.items():
        for depth, name in enumerate(path, 1):
            if path[:depth] not in ids:
                ids[path[:depth]] = draft.add(ids[path[: depth - 1]], *fields.get(path[:depth], (name,)))


def _spelled_alike(paths: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """A parent is typed again in each of its rows, and its letter case, spacing and full stop vary."""
    first: dict[tuple[tuple[str, ...], str], tuple[str, ...]] = {}
    alike = {}
    for place, path in paths.items():
        known: tuple[str, ...] = ()
        for name in path[: MAX_DEPTH + 1]:
            plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
            known = first.setdefault((known, plain), (*known, name))
        alike[place] = known
    return alike


def _add_by_parent(rows: dict[str, Row], name: str, draft: Draft) -> None:
    parents = {row["parent"] for row in rows.values()}
    keys = [key for key in ("id", "code") if any(row.get(key) in parents - {""} for row in rows.values())]
    if keys:
        draft.add_linked(
            (place, row[keys[0]], row["parent"], _fields(row[name], row, name != "code"))
            for place, row in rows.items()
        )
        return
    parent_of = {row[name]: row["parent"] for row in rows.values()}
    paths = {}
    for draft.place, row in rows.items():
        path, parent = [row[name]], row["parent"]
        while parent and len(path) <= MAX_DEPTH:
            if parent in path:
                draft.refuse(f"{parent!r} is among its own descendants.")
            path, parent = [parent, *path], parent_of.get(parent, "")
        paths[draft.place] = tuple(path)
    _add_paths(paths, rows, draft, name != "code")
