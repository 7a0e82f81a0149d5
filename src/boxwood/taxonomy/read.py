"""A user's tree, in whichever form they have it."""

import os
import re
from pathlib import Path
from typing import Any

from boxwood.corpus import read_table, read_text
from boxwood.corpus.formats import TABLES
from boxwood.corpus.objects import as_frame
from boxwood.taxonomy.codebook import read_codebook
from boxwood.taxonomy.draft import Draft
from boxwood.taxonomy.headings import is_header
from boxwood.taxonomy.nested import read_json, read_nested, read_yaml
from boxwood.taxonomy.outline import read_outline
from boxwood.taxonomy.papers import read_josh, read_weshclass
from boxwood.taxonomy.refi import read_refi
from boxwood.taxonomy.tree import MAX_DEPTH, Taxonomy


def read_tree(source: Any) -> Taxonomy:
    """The tree in a file, an outline of several lines, a dict, a list or a data frame. See docs/trees.md."""
    if isinstance(source, Taxonomy):
        return source
    is_outline = isinstance(source, str) and "\n" in source
    is_file = isinstance(source, str | os.PathLike) and not is_outline
    draft = Draft(str(source) if is_file else "The tree")
    try:
        if is_file:
            _read_file(os.fspath(source), draft)
        elif is_outline:
            read_outline(source, draft)
        elif hasattr(source, "columns"):
            read_codebook(as_frame(source), draft)
        else:
            read_nested(source, draft)
    except RecursionError:
        draft.refuse(f"a tree can have {MAX_DEPTH} levels, and this one has more.")
    return draft.taxonomy()


def _read_file(location: str, draft: Draft) -> None:
    path = Path(location)
    suffix = path.suffix.lower()
    folder, name = (path, "") if path.is_dir() else (path.parent, path.name)
    if name in ("", "category_names.txt", "taxonomy.txt") and (folder / "category_names.txt").exists():
        read_josh(folder, draft)
    elif name in ("", "label_hier.txt", "keywords.txt") and (folder / "label_hier.txt").exists():
        read_weshclass(folder, draft)
    elif suffix == ".qdc":
        read_refi(location, draft)
    elif suffix == ".json":
        read_json(_unfenced(read_text(location)), draft)
    elif suffix in TABLES:
        read_codebook(read_table(location), draft)
    elif suffix in (".yaml", ".yml"):
        read_yaml(_unfenced(read_text(location)), draft)
    elif _is_table(text := read_text(location)):
        read_codebook(read_table(location), draft)
    else:
        read_outline(text, draft)


def _unfenced(text: str) -> str:
    """A tree that was copied from a chat may stand between lines of backticks."""
    return re.sub(r"(?m)^```\w*(?=\s*$)", "", text)


def _is_table(text: str) -> bool:
    """Excel's "Unicode text" has tabs between its headings. Word puts one after a number or a bullet."""
    cells = text.lstrip().partition("\n")[0].strip().split("\t")
    return len(cells) > 1 and is_header(cells[:1]) and is_header(cells[1:])
