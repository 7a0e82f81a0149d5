"""The tree as a Mermaid flowchart."""

import re

from boxwood.taxonomy import Taxonomy

# Mermaid reads HTML, Markdown, formulas and icons in a label, so all other ASCII is written as a code.
_SPECIAL = re.compile(r"[^A-Za-z0-9 ,\xa0-\U0010ffff]|[\u2028\u2029]")


def to_mermaid(taxonomy: Taxonomy) -> str:
    lines = ["flowchart LR"]
    for topic in taxonomy:
        name = _SPECIAL.sub(lambda found: f"#{ord(found[0])};", topic.name)
        arrow = "" if topic.parent is None else f"t{topic.parent} --> "
        lines.append(f'    {arrow}t{topic.id}["{name} ({topic.size:,})"]')
    return "\n".join(lines)
