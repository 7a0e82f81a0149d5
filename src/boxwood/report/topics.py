"""What the page knows of each topic, and of where topics and terms lie."""

from base64 import b64encode
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.analysis import Excerpt
from boxwood.analysis.findings import Findings
from boxwood.analysis.predictions import Predictions
from boxwood.arrays import Floats
from boxwood.corpus import Batch
from boxwood.model import Boxes, Geometry, Model
from boxwood.taxonomy import Topic

ROOT = 0
"""The page's id for the whole tree."""
MAPPED_TERMS = 15
PASSAGE = 320
"""Characters shown of a typical text."""


class TermCounts:
    """How many of each topic's texts use each of its terms, gathered a batch at a time."""

    def __init__(self, model: Model) -> None:
        ids = model.tokenizer.vocabulary.ids
        pairs = [
            (place, ids[t]) for place, topic in enumerate(model.taxonomy) for t in topic.terms if t in ids
        ]
        places, terms = np.array(pairs, int).reshape(-1, 2).T
        self.terms, columns = np.unique(terms, return_inverse=True)
        self.listed = csr_array(
            (np.ones(len(pairs)), (places, columns)), (len(model.taxonomy), len(self.terms))
        )

    def gather(self, batch: Batch, predictions: Predictions) -> pl.DataFrame:
        uses = predictions.features.counts[:, self.terms].sign().astype(np.float32)
        held = (predictions.members.T @ uses).multiply(self.listed).tocoo()
        return pl.DataFrame({"place": held.row, "term": self.terms[held.col], "texts": held.data})

    def condensed(self, counts: pl.DataFrame) -> pl.DataFrame:
        return counts.group_by("place", "term").sum()


def topic_data(model: Model, found: Findings | None) -> list[dict[str, Any]]:
    """The root, then each topic. Sizes and terms' shares are those of the findings' texts, or else the model's."""
    taxonomy, geometry = model.taxonomy, model.geometry
    rows = geometry.of(taxonomy.ids)
    topics = _recounted(model, found) if found else list(taxonomy)
    texts = found.passages if found else {}
    filed = sum(topic.size for topic in taxonomy.children())
    root: dict[str, Any] = {
        "id": ROOT,
        "parent": None,
        "name": "All topics",
        "size": found.common["base"][0] if found else max(model.tally.total, filed),
        "terms": [],
        "texts": [],
    }
    described = [
        {
            "id": topic.id,
            "parent": topic.parent or ROOT,
            "name": topic.name,
            "description": topic.description or None,
            "code": topic.code,
            "size": topic.size,
            "estimated": topic.estimated,
            "shaky": topic.shaky,
            "terms": list(zip_longest(topic.terms, np.round(topic.weights, 4).tolist(), fillvalue=0)),
            "texts": [_pieces(text.clipped(PASSAGE)) for text in texts.get(topic.id, [])],
            "point": point,
            "box": _sides(row) if isinstance(geometry, Boxes) else None,
        }
        for topic, row, point in zip(topics, rows, _packed(geometry, rows), strict=False)
    ]
    return [root, *described]


def _recounted(model: Model, found: Findings) -> list[Topic]:
    sizes, terms = dict(found.common.select("topic_id", "texts").rows()), model.tokenizer.vocabulary.terms
    uses = {(place, terms[term]): texts for place, term, texts in found.also[0].rows()}
    return [
        replace(
            topic,
            size=sizes[topic.id],
            estimated=False,
            weights=tuple(uses.get((place, term), 0) / max(sizes[topic.id], 1) for term in topic.terms),
        )
        for place, topic in enumerate(model.taxonomy)
    ]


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
