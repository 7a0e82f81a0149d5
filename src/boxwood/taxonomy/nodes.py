"""The tree as JSON, for other programs."""

import json
from typing import Any

from boxwood.taxonomy.tree import Taxonomy, Topic


def to_node(topic: Topic) -> dict[str, Any]:
    always = {key: getattr(topic, key) for key in ("id", "parent", "path", "name", "terms", "size")}
    optional = ("estimated", "code", "description", "excluded")
    measured = {} if topic.stability is None else {"stability": round(topic.stability, 3)}
    return always | {key: value for key in optional if (value := getattr(topic, key))} | measured


def to_json(taxonomy: Taxonomy) -> str:
    """`{"nodes": [...]}`, a node to a line."""
    nodes = ",\n".join(json.dumps(to_node(topic), ensure_ascii=False) for topic in taxonomy)
    return f'{{"nodes": [\n{nodes}\n]}}'
