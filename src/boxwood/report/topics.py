"""What the page knows of each topic, and of where topics and terms lie."""

from base64 import b64encode
from collections.abc import Mapping
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np

from boxwood.analysis import Excerpt
from boxwood.arrays import Floats
from boxwood.model import Boxes, Geometry, Model

ROOT = 0
"""The page's id for the whole tree."""
MAPPED_TERMS = 15
PASSAGE = 320
"""Characters shown of a typical text."""


def topic_data(
    model: Model, own: Mapping[int, int], texts: Mapping[int, list[Excerpt]] | None
) -> list[dict[str, Any]]:
    """The root, then each topic. `own` counts the texts in it and not below. A corpus gives `texts`."""
    taxonomy, geometry = model.taxonomy, model.geometry
    rows = geometry.of(taxonomy.ids)
    root: dict[str, Any] = {
        "id": ROOT,
        "parent": None,
        "name": "All topics",
        "own": own.get(ROOT, 0),
        "terms": [],
        "texts": [],
    }
    topics = [
        {
            "id": topic.id,
            "parent": topic.parent or ROOT,
            "name": topic.name,
            "description": topic.description or None,
            "code": topic.code,
            "own": own.get(topic.id, 0),
            "estimated": topic.estimated and texts is None,
            "terms": list(zip_longest(topic.terms, np.round(topic.weights, 4).tolist(), fillvalue=0)),
            "texts": [_pieces(text.clipped(PASSAGE)) for text in (texts or {}).get(topic.id, [])],
            "point": point,
            "box": _sides(row) if isinstance(geometry, Boxes) else None,
        }
        for topic, row, point in zip(taxonomy, rows, _packed(geometry, rows), strict=False)
    ]
    return [root, *topics]


def term_points(model: Model) -> list[tuple[str, str]]:
    """The terms that the map may show, each with its place."""
    wanted = {term for topic in model.taxonomy for term in topic.terms[:MAPPED_TERMS]}
    ids = {term: id for id, term in enumerate(model.tokenizer.vocabulary.terms) if term in wanted}
    return list(zip(ids, _packed(model.geometry, model.geometry.terms[list(ids.values())]), strict=True))


def _packed(geometry: Geometry, rows: Floats) -> list[str]:
    """Each row's direction, at a byte to a dimension, in Base64."""
    points = geometry.points(rows)
    if isinstance(geometry, Boxes) and len(rows) > 1:
        # Topics' boxes are all larger than terms', which would put the two kinds in separate clouds.
        points = points - points.mean(axis=0)
    scaled = 127 * points / np.maximum(np.abs(points).max(axis=1, keepdims=True), 1e-12)
    return [b64encode(row.tobytes()).decode() for row in scaled.round().astype(np.int8)]


def _sides(box: Floats) -> list[list[float]]:
    return np.stack(Boxes.corners(box.astype(float)), axis=1).round(3).tolist()


def _pieces(excerpt: Excerpt) -> list[str]:
    """The text cut at each deciding term, since JavaScript counts characters in another way."""
    cuts = [0, *(end for span in excerpt.spans for end in span), len(excerpt.text)]
    return [excerpt.text[start:stop] for start, stop in pairwise(cuts)]
