"""The pairs of files that the programs of JoSH's and WeSHClass's authors read."""

from collections.abc import Iterator
from pathlib import Path

from boxwood.corpus import read_text
from boxwood.taxonomy.draft import Draft, Fields


def read_josh(folder: Path, draft: Draft) -> None:
    """`category_names.txt` has `id name seed ...`, and `taxonomy.txt` has `parent child`. The root is 0."""
    words = {}
    for draft.place, (id, *seeds) in _lines(folder / "category_names.txt", None):
        words[id] = seeds
    rows = []
    for draft.place, pair in _lines(folder / "taxonomy.txt", None):
        if len(pair) != 2 or not words.get(pair[1]):
            draft.refuse("expected a parent's id and a child's id, both from category_names.txt.")
        name, *seeds = words[pair[1]]
        rows.append((draft.place, pair[1], "" if pair[0] == "0" else pair[0], Fields(name, seeds)))
    for id in words.keys() - {row[1] for row in rows} - {"0"}:
        draft.place = "taxonomy.txt"
        draft.refuse(f"the category {id} has no parent. Add the line '0 {id}' to put it at the top.")
    draft.add_linked(rows)


def read_weshclass(folder: Path, draft: Draft) -> None:
    """`label_hier.txt` has a parent and its children, and `keywords.txt` a class and its keywords."""
    keywords = {}
    if (folder / "keywords.txt").exists():
        keywords = {
            name: " ".join(rest).split() for _, (name, *rest) in _lines(folder / "keywords.txt", "\t")
        }
    draft.add_linked(
        (place, child, "" if parent == "ROOT" else parent, Fields(child, keywords.get(child, [])))
        for place, (parent, *children) in _lines(folder / "label_hier.txt", "\t")
        for child in children
    )


def _lines(path: Path, separator: str | None) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip():
            yield f"{path.name}, line {number}", [cell.strip() for cell in line.strip().split(separator)]
