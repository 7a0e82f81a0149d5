"""The tree as JSON, for other programs."""

import json
from typing import Any

from boxwood.taxonomy.tree import Taxonomy, Topic


def to_node(topic: Topic) -> dict[str, Any]:
    always = {key: getattr(topic, key) for key in ("id", "parent", "path", "name", "terms", "size")}
    return always | {
        key: value for key in ("estimated", "code", "description") if (value := getattr(topic, key))
    }


def to_json(taxonomy: Taxonomy) -> str:
    """`{"nodes": [...]}`, a node to a line."""
    nodes = ",\n".join(json.dumps(to_node(topic), ensure_ascii=False) for topic in taxonomy)
    return f'{{"nodes": [\n{nodes}\n]}}'
