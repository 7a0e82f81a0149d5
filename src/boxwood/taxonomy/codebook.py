"""A codebook: a table with a topic in each row, placed by a path, a column for each level, or its parent."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from boxwood.progress import log
from boxwood.taxonomy.draft import TERMS_AS_SEEDS, Draft, Fields, seeds_and_excluded, split_ids, split_words
from boxwood.taxonomy.headings import Row, is_header, level_columns, role_of, tells_apart
from boxwood.taxonomy.paths import Names, add_paths, split_paths
from boxwood.taxonomy.tree import MAX_DEPTH

type Rows = dict[str, Row]
"""Each row under its place in the table, which a message names."""


def read_codebook(table: pl.DataFrame, draft: Draft) -> None:
    """Add a table's topics, by the first way of placing them that its columns allow."""
    draft.check_length(table.height)
    rows = _filled_rows(table)
    levels, roles = level_columns(table.columns, list(rows.values())), _roles(table.columns)
    rows = _with_roles(rows, roles)
    # A spreadsheet takes 1.1 for a number, and then 1 for 1.0.
    codes = [re.sub(r"\.0?$", "", row.get("code", "")) for row in rows.values()]
    # A column "Code" may hold the names of the lowest level, and then the topics have no codes.
    coded = "code" not in map(role_of, levels)
    if "path" in roles:
        _add(split_paths([row["path"] for row in rows.values()]), rows, draft)
    elif "parent" in roles and levels:
        _add_by_parent(rows, levels[-1], draft, coded)
    elif len(levels) == 1 and coded and _are_nested(codes):
        _add_by_code(rows, levels[0], codes, draft)
    elif len(levels) == 1 and (depths := _depths(rows)):
        _add(_from_depths(rows, levels[0], depths, draft), rows, draft, coded)
    # Where no heading is known, the first row may be a topic, and a column of keywords pass for a level.
    elif levels and is_header(table.columns):
        _check_levels([name for name in table.columns if not role_of(name)], levels, rows, draft)
        _add(_from_levels(rows, levels, draft), rows, draft, coded)
    else:
        draft.refuse(
            "a codebook needs a header with a column 'path', or one for each level: 'level 1', 'level 2'."
        )


def _filled_rows(table: pl.DataFrame) -> Rows:
    rows = {}
    for number, cells in enumerate(table.iter_rows(named=True), 1):
        row = {name: _text(cell) for name, cell in cells.items()}
        # A row of backticks is the fence of a table that was copied from a chat.
        if any(cell.strip("`") for cell in row.values()):
            rows[f"row {number} below the header"] = row
    return rows


def _with_roles(rows: Rows, roles: dict[str, list[str]]) -> Rows:
    """The rows with each role's cells under its own name too, such as "seeds" for a column "Key words"."""
    rows = {
        place: row
        | {role: ",".join(row[name] for name in names if row[name]) for role, names in roles.items()}
        for place, row in rows.items()
    }
    if all(re.fullmatch(r"(\d+\.0)?", row.get("code", "-")) for row in rows.values()):
        # A data frame with a blank among its whole numbers saves them as decimals.
        return {place: row | {"code": row["code"].removesuffix(".0")} for place, row in rows.items()}
    return rows


def _roles(columns: list[str]) -> dict[str, list[str]]:
    """The columns that play each role. Lists of words add up; otherwise the plainest heading wins."""
    roles: dict[str, list[str]] = {}
    for name in sorted(columns, key=lambda name: (len(name.split()), -columns.index(name))):
        if (role := role_of(name)) and (role not in roles or role in ("seeds", "excluded")):
            roles.setdefault(role, []).insert(0, name)
    return roles


def _check_levels(columns: list[str], levels: list[str], rows: Rows, draft: Draft) -> None:
    """Say which columns are levels, and refuse one that may be a level under a heading that is not known."""
    others, table = [name for name in columns if name not in levels], list(rows.values())
    has_row_for_each_keyword = all(len(split_words(row.get("seeds", ""))) == 1 for row in table)
    for name in others:
        if not has_row_for_each_keyword and tells_apart(name, levels, table):
            draft.refuse(
                f"rows of one topic differ in the column {name!r}. If it is a level, call the levels "
                "'level 1', 'level 2' and so on. If not, call it 'notes'."
            )
    unused = f" Not used: {', '.join(others)}." if others else ""
    log.info(f"The levels of {draft.source} are in: {', '.join(levels)}.{unused}")


def _text(cell: object) -> str:
    if cell is None:
        return ""
    text = ",".join(map(_text, cell)) if isinstance(cell, list) else str(cell)
    # In CSV an apostrophe keeps a name such as "+1 votes" from being run as a formula.
    return re.sub(r"^'(?=[=+@-])", "", text.strip())


def _fields(name: str, row: Row, coded: bool) -> Fields:
    keywords, listed, terms = (split_words(row.get(role, "")) for role in ("seeds", "excluded", "terms"))
    seeds, excluded = seeds_and_excluded(keywords, listed)
    code = row.get("code", "") if coded else ""
    # Only an exported table's ids are a model's. Other codebooks number their topics as they like.
    ids = split_ids(row["id"]) if {"id", "path", "terms"} <= row.keys() else []
    return Fields(name, seeds or terms[:TERMS_AS_SEEDS], code, row.get("description", ""), excluded, ids)


def _depths(rows: Rows) -> list[int]:
    """Each row's level, if a column gives it as a number."""
    stated = [row.get("depth", "") for row in rows.values()]
    if not all(map(str.isdecimal, stated)):
        return []
    top = min(map(int, stated), default=0)
    return [int(depth) - top + 1 for depth in stated]


def _are_nested(codes: list[str]) -> bool:
    """Whether the codes go 1, 1.1, 1.2, 2."""
    return all(codes) and not {code.rpartition(".")[0] for code in codes}.isdisjoint(codes)


def _from_depths(rows: Rows, name: str, depths: list[int], draft: Draft) -> Iterator[Names]:
    """Each row's path, where its parent is the last row above it with a smaller depth."""
    if depths == sorted(depths) and 1 < depths.count(1) < len(depths):
        draft.refuse("the rows are sorted by level, so their parents are unclear. Add a column 'parent'.")
    path: Names = ()
    for (place, row), depth in zip(rows.items(), depths, strict=True):
        draft.place = place
        if depth > len(path) + 1:
            draft.refuse(f"{row[name]!r} has no parent. Put each topic's row below its parent's.")
        path = (*path[: depth - 1], row[name])
        yield path


def _from_levels(rows: Rows, levels: list[str], draft: Draft) -> Iterator[Names]:
    """Blank cells on the left repeat the row above, as merged cells do. A lone level may hold `parent > child`."""
    path: Names = ()
    for place, row in rows.items():
        draft.place = place
        filled = [depth for depth, level in enumerate(levels) if row[level]]
        if not filled or filled[0] > len(path):
            draft.refuse(f"the column {levels[0]!r} is empty. Fill it in.")
        path = (*path[: filled[0]], *(row[levels[depth]] for depth in filled))
        yield tuple(path[0].split(" > ")) if len(levels) == 1 else path


def _add(paths: Iterable[Names], rows: Rows, draft: Draft, coded: bool = True) -> None:
    placed = zip(rows.items(), paths, strict=True)
    add_paths(((place, path, _fields(path[-1], row, coded)) for (place, row), path in placed), draft)


def _add_by_code(rows: Rows, name: str, codes: list[str], draft: Draft) -> None:
    """The parent of 1.2 is 1."""
    draft.add_linked(
        (place, code, code.rpartition(".")[0], _fields(row[name], row, coded=True))
        for (place, row), code in zip(rows.items(), codes, strict=True)
    )


def _add_by_parent(rows: Rows, name: str, draft: Draft, coded: bool) -> None:
    """The column "parent" holds ids, codes or names."""
    parents = {row["parent"] for row in rows.values()}
    keys = [key for key in ("id", "code") if any(row.get(key) in parents - {""} for row in rows.values())]
    if keys:
        draft.add_linked(
            (place, row[keys[0]], row["parent"], _fields(row[name], row, coded))
            for place, row in rows.items()
        )
        return
    parent_of = {row[name]: row["parent"] for row in rows.values()}
    paths = []
    for place, row in rows.items():
        draft.place = place
        path, parent = [row[name]], row["parent"]
        while parent and len(path) <= MAX_DEPTH:
            if parent in path:
                draft.refuse(f"{parent!r} is among its own descendants.")
            path, parent = [parent, *path], parent_of.get(parent, "")
        paths.append(tuple(path))
    _add(paths, rows, draft, coded)
