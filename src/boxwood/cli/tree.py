"""A taxonomy, drawn on standard output."""

import shutil
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from boxwood.errors import PRINTABLE

if TYPE_CHECKING:
    from boxwood.taxonomy import Taxonomy, Topic


def print_tree(
    taxonomy: "Taxonomy", as_json: bool = False, depth: int | None = None, root: int | None = None
) -> None:
    """Each topic below the root on a line: its name, id, size and as many terms as fit."""
    if as_json:
        from boxwood.taxonomy.nested import to_json

        print(to_json(taxonomy))
        return
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    width = max(shutil.get_terminal_size((110, 0)).columns, 40)
    lines = []
    for guide, topic in _branches(taxonomy, root, "", depth or taxonomy.depth):
        style = "bold" if taxonomy.children(topic.id) else ""
        line = Text.assemble(
            (guide, "dim"), (topic.name.translate(PRINTABLE), style), (f" #{topic.id}", "dim")
        )
        line.append(f" ({'~' * topic.estimated}{topic.size:,})", "cyan")
        line.append(" shaky" * topic.shaky, "yellow")
        for position, term in enumerate(topic.terms[:8]):
            more = (", " if position else "  ") + term.translate(PRINTABLE)
            if line.cell_len + cell_len(more) > width:
                break
            line.append(more, "dim")
        lines.append(line)
    Console(file=sys.stdout).print(Text("\n").join(lines), soft_wrap=True)


def _branches(
    taxonomy: "Taxonomy", parent: int | None, indent: str, depth: int
) -> Iterator[tuple[str, "Topic"]]:
    children = taxonomy.children(parent) if depth else []
    for topic in children:
        last = topic is children[-1]
        fork, below = ("", "") if parent is None else ("└─ ", "   ") if last else ("├─ ", "│  ")
        yield indent + fork, topic
        yield from _branches(taxonomy, topic.id, indent + below, depth - 1)
