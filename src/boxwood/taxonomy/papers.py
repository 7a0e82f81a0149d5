"""The pairs of files that the programs of JoSH's and WeSHClass's authors read."""

from collections.abc import Iterator
from pathlib import Path

from boxwood.corpus import read_text
from boxwood.taxonomy.draft import Draft, Fields


def read_josh(folder: Path, draft: Draft) -> None:
    """`category_names.txt` has `id name seed ...`, and `taxonomy.txt` has `parent child`. The root is 0."""
    words = {id: rest for _, (id, *rest) in _lines(folder / "category_names.txt", None)}
    rows = []
    for place, pair in _lines(folder / "taxonomy.txt", None):
        draft.place = place
        if len(pair) != 2 or not words.get(pair[1]):
            draft.refuse("expected a parent's id and a child's id, both from category_names.txt.")
        parent, child = pair
        name, *seeds = words[child]
        rows.append((place, child, "" if parent == "0" else parent, Fields(name, seeds)))
    if orphans := words.keys() - {row[1] for row in rows} - {"0"}:
        draft.place, id = "taxonomy.txt", min(orphans)
        draft.refuse(f"the category {id} has no parent. Add the line '0 {id}' to put it at the top.")
    draft.add_linked(rows)


def read_weshclass(folder: Path, draft: Draft) -> None:
    """`label_hier.txt` has a parent and its children, and `keywords.txt` a class and its keywords."""
    keywords = {}
    if (folder / "keywords.txt").exists():
        for _, (name, *rest) in _lines(folder / "keywords.txt", "\t"):
            keywords[name] = " ".join(rest).split()
    draft.add_linked(
        (place, child, "" if parent == "ROOT" else parent, Fields(child, keywords.get(child, [])))
        for place, (parent, *children) in _lines(folder / "label_hier.txt", "\t")
        for child in children
    )


def _lines(path: Path, separator: str | None) -> Iterator[tuple[str, list[str]]]:
    """Where each line is, for messages, and its cells."""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip():
            yield f"{path.name}, line {number}", [cell.strip() for cell in line.strip().split(separator)]
