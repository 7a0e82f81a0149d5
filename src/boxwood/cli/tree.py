"""A taxonomy, drawn on standard output."""

import json
import shutil
import sys
from collections.abc import Iterator
from typing import Any

from boxwood.errors import PRINTABLE
from boxwood.taxonomy.nested import to_json, to_node
from boxwood.taxonomy.tree import Taxonomy, Topic, written_size

type Styled = tuple[str, str]
"""Some text, and its style in Rich's words."""


def print_tree(
    taxonomy: Taxonomy, as_json: bool = False, depth: int | None = None, root: int | None = None
) -> None:
    """Each topic below the root on a line: its name, id, size and as many terms as fit."""
    if as_json:
        print(to_json(taxonomy))
        return
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    width = max(shutil.get_terminal_size((110, 0)).columns, 40)
    lines = []
    for guide, topic in _branches(taxonomy, root, "", depth or taxonomy.depth):
        style = "bold" if taxonomy.children(topic.id) else ""
        line = Text.assemble((guide, "dim"), (topic.name.translate(PRINTABLE), style), *id_and_size(topic))
        for position, term in enumerate(topic.terms[:8]):
            more = (", " if position else "  ") + term.translate(PRINTABLE)
            if line.cell_len + cell_len(more) > width:
                break
            line.append(more, "dim")
        lines.append(line)
    Console(file=sys.stdout).print(Text("\n").join(lines), soft_wrap=True)


def print_outcome(taxonomy: Taxonomy, summary: str, facts: dict[str, Any], as_json: bool) -> None:
    """The tree and then what has happened to it, or both in one JSON object."""
    if as_json:
        print_json(facts | {"nodes": [to_node(topic) for topic in taxonomy]})
    else:
        print_tree(taxonomy)
        print(f"\n{summary.translate(PRINTABLE)}")


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def id_and_size(topic: Topic) -> list[Styled]:
    """What follows a topic's name."""
    mark = " shaky" if topic.shaky else ""
    return [(f" #{topic.id}", "dim"), (f" ({written_size(topic)})", "cyan"), (mark, "yellow")]


def _branches(taxonomy: Taxonomy, parent: int | None, indent: str, depth: int) -> Iterator[tuple[str, Topic]]:
    """Each topic down to a depth, with the lines to draw before it."""
    children = taxonomy.children(parent) if depth else []
    for topic in children:
        if parent is None:
            fork, below = "", ""
        elif topic is children[-1]:
            fork, below = "└─ ", "   "
        else:
            fork, below = "├─ ", "│  "
        yield indent + fork, topic
        yield from _branches(taxonomy, topic.id, indent + below, depth - 1)
