"""A codebook: a table with a topic in each row, placed by a path, a column for each level, or its parent."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from boxwood.progress import log
from boxwood.taxonomy.draft import TERMS_AS_SEEDS, Draft, Fields, seeds_and_excluded, split_ids, split_words
from boxwood.taxonomy.paths import Names, add_paths, split_paths
from boxwood.taxonomy.tree import MAX_DEPTH

_ROLES = {
    "path": r"(full |topic |category )?path",
    "id": r"(topic |node )?id",
    "parent": r"parent( (id|code|name|topic|category|theme))?",
    "code": r"(\w+ )?code|(code )?(no|nr|number)",
    "seeds": r"key ?words?|seeds?( words)?|synonyms"
    r"|(stich|schlag|schlüssel)w[oö]rte?r?|mots cl[ée]s|palabras clave|关键词",
    "excluded": r"(exclude[sd]?|exclusions?|excluding)( (key ?words?|words|terms))?|negative (key ?words?|terms)"
    r"|not|ausschlussw[oö]rte?r?|mots exclus|excluir|排除词",
    "terms": r"terms",
    "description": r"descriptions?|d[eé]finitions?|beschreibung|descripción|描述",
    "depth": r"level|depth",
    "aside": r"size|count|notes?|comments?|examples?|",
}
_LEVEL = re.compile(
    r"(.*(level|category|theme|topic|class|child|name|label|group|domain|intent|categories)s?|tier|l"
    r"|.*(kategorie|thema|ebene|catégorie|thème|niveau|categoría|tema|nivel|类别|主题)s?) ?\d*"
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
    # A spreadsheet takes 1.1 for a number, and then 1 for 1.0.
    codes = [re.sub(r"\.0?$", "", row.get("code", "")) for row in rows.values()]
    if "path" in roles:
        _add(split_paths([row["path"] for row in rows.values()]), rows, draft)
    elif "parent" in roles and (levels or "code" in roles):
        _add_by_parent(rows, levels[0] if levels else "code", draft)
    elif len(levels) == 1 and _are_nested(codes):
        linked = zip(rows.items(), codes, strict=True)
        draft.add_linked(
            (place, code, code.rpartition(".")[0], _fields(row[levels[0]], row, True))
            for (place, row), code in linked
        )
    elif len(levels) == 1 and (depths := _depths(rows)):
        _add(_from_depths(rows, levels[0], depths, draft), rows, draft)
    # Where no heading is known, the first row may be a topic, and a column of keywords pass for a level.
    elif (levels or "code" in roles) and is_header(table.columns):
        # In qualitative research "code" is the lowest level: Theme, Code, Definition.
        if "code" in roles and (not levels or _codes_are_names(rows, levels)):
            levels.append("code")
        log.info("The levels of %s are in: %s.", draft.source, ", ".join(levels))
        _add(_from_levels(rows, levels, draft), rows, draft, coded="code" not in levels)
    else:
        draft.refuse(
            "a codebook needs a header with a column 'path', or one for each level: 'level 1', 'level 2'."
        )


def is_header(cells: Iterable[str]) -> bool:
    """Whether a row names any of the columns that a codebook can have."""
    return any(_role(name) or _LEVEL.fullmatch(name) for name in map(_plain, cells) if name)


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


def _role(heading: str) -> str | None:
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, heading)), None)


def _columns(names: list[str]) -> tuple[dict[str, str], list[str]]:
    """The column that plays each role, and the columns of the levels from the top down."""
    roles = {role: name for name in names if (role := _role(_plain(name)))}
    others = {name: _plain(name) for name in names if not _role(_plain(name))}
    levels = [name for name, plain in others.items() if _LEVEL.fullmatch(plain)]
    return roles, sorted(levels, key=lambda name: _rank(others[name])) or list(others)


def _rank(name: str) -> int:
    """How deep a column's name says that its level is: "level 2" and "subtheme" are both the second."""
    return (
        int(number[0])
        if (number := re.search(r"\d+$", name))
        else 1 + len(re.findall("sub|unter|sous", name))
    )


def _rows(table: pl.DataFrame, roles: dict[str, str]) -> Iterator[Row]:
    for row in table.rename({name: role for role, name in roles.items()}).iter_rows(named=True):
        yield {name: _text(cell) for name, cell in row.items()}


def _text(cell: object) -> str:
    text = ",".join(cell) if isinstance(cell, list) else "" if cell is None else str(cell)
    # In CSV an apostrophe keeps a name such as "+1 votes" from being run as a formula.
    return re.sub(r"^'(?=[=+@-])", "", text.strip())


def _fields(name: str, row: Row, coded: bool) -> Fields:
    keywords, listed, terms = (split_words(row.get(role, "")) for role in ("seeds", "excluded", "terms"))
    seeds, excluded = seeds_and_excluded(keywords, listed)
    code = row.get("code", "") if coded else ""
    # Only an exported table's ids are a model's. Other codebooks number their topics as they like.
    ids = split_ids(row["id"]) if {"id", "path", "terms"} <= row.keys() else []
    return Fields(name, seeds or terms[:TERMS_AS_SEEDS], code, row.get("description", ""), excluded, ids)


def _codes_are_names(rows: dict[str, Row], levels: list[str]) -> bool:
    paths = {tuple(row[level] for level in levels) for row in rows.values()}
    return len(paths) < len(rows) and not any(re.search(r"\d", row["code"]) for row in rows.values())


def _depths(rows: dict[str, Row]) -> list[int]:
    """Each row's level, if a column gives it as a number."""
    stated = [row.get("depth", "") for row in rows.values()]
    lowest = min(map(int, stated), default=0) if all(map(str.isdecimal, stated)) else None
    return [] if lowest is None else [int(depth) - lowest + 1 for depth in stated]


def _are_nested(codes: list[str]) -> bool:
    """Whether the codes go 1, 1.1, 1.2, 2."""
    return all(codes) and not {code.rpartition(".")[0] for code in codes}.isdisjoint(codes)


def _from_depths(rows: dict[str, Row], name: str, depths: list[int], draft: Draft) -> Iterator[Names]:
    if depths == sorted(depths) and 1 < depths.count(1) < len(depths):
        draft.refuse("the rows are sorted by level, so their parents are unclear. Add a column 'parent'.")
    path: Names = ()
    for (draft.place, row), depth in zip(rows.items(), depths, strict=True):
        if depth > len(path) + 1:
            draft.refuse(f"{row[name]!r} has no parent. Put each topic's row below its parent's.")
        path = (*path[: depth - 1], row[name])
        yield path


def _from_levels(rows: dict[str, Row], levels: list[str], draft: Draft) -> Iterator[Names]:
    """Blank cells on the left repeat the row above, as merged cells do."""
    path: Names = ()
    for draft.place, row in rows.items():
        filled = [depth for depth, level in enumerate(levels) if row[level]]
        if not filled or filled[0] > len(path):
            draft.refuse(f"the column {levels[0]!r} is empty. Fill it in.")
        path = (*path[: filled[0]], *(row[levels[depth]] for depth in filled))
        yield path


def _add(paths: Iterable[Names], rows: dict[str, Row], draft: Draft, coded: bool = True) -> None:
    placed = zip(rows.items(), paths, strict=True)
    add_paths(((place, path, _fields(path[-1], row, coded)) for (place, row), path in placed), draft)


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
    paths = []
    for draft.place, row in rows.items():
        path, parent = [row[name]], row["parent"]
        while parent and len(path) <= MAX_DEPTH:
            if parent in path:
                draft.refuse(f"{parent!r} is among its own descendants.")
            path, parent = [parent, *path], parent_of.get(parent, "")
        paths.append(tuple(path))
    _add(paths, rows, draft, name != "code")
