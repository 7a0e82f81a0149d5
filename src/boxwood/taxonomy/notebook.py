"""The tree as a notebook shows it."""

from html import escape

from boxwood.taxonomy.tree import Taxonomy


def folding_list(taxonomy: Taxonomy, parent: int | None = None) -> str:
    rows = []
    for topic in taxonomy.children(parent):
        terms = escape(", ".join(topic.terms[:6]))
        line = f"<b>{escape(topic.name)}</b> ({topic.size:,}) <span style='opacity:.7'>{terms}</span>"
        if taxonomy.children(topic.id):
            opened = " open" if parent is None else ""
            line = f"<details{opened}><summary>{line}</summary>{folding_list(taxonomy, topic.id)}</details>"
        rows.append(f"<li dir='auto'>{line}</li>")
    return f"<ul style='list-style:none;margin:0'>{''.join(rows)}</ul>"
