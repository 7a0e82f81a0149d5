"""What the page is told of the tree and of texts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from boxwood.analysis import Excerpt
from boxwood.analysis.explain import Explainer
from boxwood.corpus import Batch, Corpus
from boxwood.corpus.cells import text_of
from boxwood.corpus.columns import as_strings, examined
from boxwood.model import UNFILED, Labels
from boxwood.model.labels import KEY, text_keys
from boxwood.model.subjects import subjects_of
from boxwood.report import page_data
from boxwood.workbench.filing import Filing
from boxwood.workbench.rows import search_patterns
from boxwood.workbench.work import Work

PAGE = 25
LISTED, WHOLE = 500, 100_000
"""The most characters that are shown of a text: in a list, and on its own."""
CELLS, CELL = 8, 60
"""How many of a row's other cells are shown, and how much of each."""
LIKELY = 9
type Span = tuple[int, int]


@dataclass(frozen=True)
class Query:
    topic: int = UNFILED
    """By default, all of them."""
    search: str = ""
    by: str = "word"
    """Or "meaning"."""
    filters: Sequence[str] = ()
    """Conditions, as `--where` takes them."""
    only: str = "all"
    """Or "labelled", or "unfiled"."""
    order: str = "surest"
    """Or "doubtful", or "file"."""
    page: int = 0

    @property
    def is_by_meaning(self) -> bool:
        return self.by == "meaning" and bool(self.search.strip())

    @property
    def patterns(self) -> list[str]:
        return [] if self.is_by_meaning else search_patterns(self.search)


def preview(corpus: Corpus, likely: Sequence[str]) -> list[dict[str, Any]]:
    """Each column that could be chosen, with a few of its cells."""
    columns = [
        column
        for column in examined(corpus.rows(corpus.partitions[0]))
        if column.dtype != pl.Struct or column.name in corpus.text_columns
    ]
    return [
        {
            "name": column.name,
            "isChosen": column.name in corpus.text_columns,
            "isLikely": column.name in (*likely, *corpus.text_columns),
            "examples": text_of(column)
            .str.strip_chars()
            .str.head(200)
            .replace("", None)
            .drop_nulls()
            .unique(maintain_order=True)
            .head(3)
            .to_list(),
        }
        for column in columns
    ]


def tree(work: Work) -> dict[str, Any]:
    """The explorer's data, with each topic's keywords."""
    with work.lock:
        model, stamp = work.filing.model, {"version": work.history.current, "revision": work.revision}
    data = page_data(model, search=False)
    for described, topic in zip(data["topics"][1:], model.taxonomy, strict=True):
        described |= {"seeds": topic.seeds, "excluded": topic.excluded}
    return data | stamp | {"title": work.name}


def listing(work: Work, query: Query) -> dict[str, Any]:
    """One page of the rows that a query finds, and how many rows it `covered`."""
    with work.lock:
        filing, labels = work.filing, work.labels
        stamp = {"version": work.history.current, "fits": work.fits}
    topics = filing.topics(labels, work.multi)
    found = _found(filing, labels, topics, query)
    page = min(max(query.page, 0), max(len(found) - 1, 0) // PAGE)
    shown = found.slice(page * PAGE, PAGE)
    batch = filing.rows.take(shown["row"].to_numpy().astype(int))
    marks = _deciding(filing, batch, shown["topic"].to_numpy(), work.multi)
    filed = topics.filter(pl.col(KEY).is_in(shown[KEY].implode()), pl.col("topic") != UNFILED)
    cards = _cards(work, batch)
    for card, text, spans, row in zip(cards, _texts(batch), marks, shown.to_dicts(), strict=True):
        own = filed.filter(pl.col(KEY) == card["key"])["topic"]
        spans["hit"] = [hit.span() for pattern in query.patterns for hit in re.finditer(pattern, text)]
        start, stop = _passage(text, sorted(spans["hit"] or spans["passage"] or spans["term"]))
        card |= {
            "pieces": _pieces(text, spans, start, stop),
            "isCut": stop - start < len(text),
            # The marks and the confidence are those of the topic that it is listed under, which comes first.
            "topics": sorted(own, key=row["topic"].__ne__),
            "confidence": row["confidence"],
        }
    searched = pl.col(KEY).is_in((filing.keys if query.is_by_meaning else topics[KEY]).implode())
    covered = len(filing.rows.index.filter(searched | pl.col("blank")))
    return stamp | {
        "texts": cards,
        "total": len(found),
        "page": page,
        "first": page * PAGE,
        "covered": covered,
    }


def _found(filing: Filing, labels: Labels, topics: pl.DataFrame, query: Query) -> pl.DataFrame:
    """The rows in order, each with the topic by which it is listed."""
    taxonomy, rows = filing.model.taxonomy, filing.rows
    is_labelled = pl.col(KEY).is_in(list(labels.topics.keys() - labels.by_model))
    if query.only == "unfiled":
        topics = topics.filter(topic=UNFILED)
    elif query.topic:
        below = taxonomy.subtree(query.topic) if query.topic in taxonomy else []
        topics = topics.filter(pl.col("topic").is_in([topic.id for topic in below]))
    if query.only == "labelled":
        topics = topics.filter(is_labelled)
    masks = [*map(rows.meeting, query.filters), *map(rows.holding, query.patterns)]
    found = rows.index.filter(np.logical_and.reduce(masks)) if masks else rows.index
    found = found.join(topics.unique(KEY, keep="first"), KEY)
    if query.is_by_meaning:
        return found.join(filing.nearness(query.search), KEY).sort(-pl.col("nearness"), "row")
    if query.order == "file":
        return found.sort("row")
    # The user's own labels are no news to them, and nor is a text's second copy.
    is_copy = pl.col("row") > pl.col("row").min().over(KEY)
    doubt = pl.col("confidence") * (-1 if query.order == "surest" else 1)
    return found.sort(is_copy, is_labelled, doubt, "row", nulls_last=True)


def texts(work: Work, keys: Sequence[str], blind: bool = False) -> list[dict[str, Any]]:
    """Whole texts, each with its likeliest topics. A `blind` one, or one of the audit, has nothing of the model's."""
    filing = work.filing
    batch = filing.rows.take(filing.rows.first(keys))
    cards = _cards(work, batch)
    likely = _likely(filing, batch, work.multi) if cards and not blind else [None] * len(cards)
    for card, text, topics in zip(cards, _texts(batch), likely, strict=True):
        card |= {"pieces": _pieces(text, {}, 0, len(text)), "likely": None if card["isHeld"] else topics}
        # Another column may hold a model's answer too.
        card |= {"cells": [], "label": None, "byModel": False} if blind else {}
    return cards


def _likely(filing: Filing, batch: Batch, multi: bool) -> list[Any]:
    """Each text's likeliest leaves and their probabilities, whatever its label. Ties go to the larger."""
    model, features = replace(filing.model, labels=Labels(), non_answers=Labels()), filing.features(batch)
    chances = (
        subjects_of(model, features).probabilities if multi else model.proportions(model.as_filed(features))
    )
    topics = list(model.taxonomy)
    leaves = [place for place, topic in enumerate(topics) if not model.taxonomy.children(topic.id)]
    places = np.array(sorted(leaves, key=lambda place: -topics[place].size))
    return [
        [
            (topics[place].id, float(row[place]))
            for place in places[np.argsort(-row[places], kind="stable")[:LIKELY]]
        ]
        for row in chances
    ]


def _texts(batch: Batch) -> list[str]:
    return [text[:WHOLE] + "…" * (len(text) > WHOLE) for text in as_strings(batch.texts).fill_null("")]


def _cards(work: Work, batch: Batch) -> list[dict[str, Any]]:
    labels, held = work.labels, set(work.held)
    others = [column for column in batch.rows if column.name not in work.corpus.text_columns][:CELLS]
    cells = [text_of(column).str.head(CELL) for column in others]
    return [
        {
            "key": key,
            "cells": [
                (column.name, values[row])
                for column, values in zip(others, cells, strict=True)
                if values[row]
            ],
            "label": labels.topics.get(key),
            "byModel": key in labels.by_model,
            "isHeld": key in held,
        }
        for row, key in enumerate(text_keys(batch.texts))
    ]


def _deciding(filing: Filing, batch: Batch, ids: np.ndarray, multi: bool) -> list[dict[str, list[Span]]]:
    """For each text, where the terms are that speak for the topic beside it, and the passage that is about it."""
    if not len(ids):
        return []
    model, features = filing.model, filing.features(batch)
    subjects = subjects_of(model, features) if multi else None
    marks = []
    for row, (text, terms) in enumerate(
        zip(_texts(batch), Explainer(model).terms(features, ids), strict=True)
    ):
        passages = (
            subjects.spans[row][subjects.ids[row] == ids[row]].tolist() if subjects and ids[row] else []
        )
        marks.append(
            {
                "term": [(start, end) for start, end, term in model.tokenizer.spans(text) if term in terms],
                "passage": [
                    (start, end) for start, end in passages if text[start:end].strip() != text.strip()
                ],
            }
        )
    return marks


def _passage(text: str, spans: list[Span]) -> Span:
    """The part of a text that a list shows."""
    clipped = Excerpt(text, UNFILED, 0, (), tuple(spans)).clipped(LISTED).text
    if clipped == text:
        return 0, len(text)
    start = text.find(clipped.strip("…"))
    return start, start + len(clipped.strip("…"))


def _pieces(text: str, marks: Mapping[str, list[Span]], start: int, stop: int) -> list[tuple[str, str]]:
    """The text cut wherever a mark starts or ends, since JavaScript counts characters in another way."""
    if not text.strip():
        return []
    shown = {name: [(a, b) for a, b in spans if a < stop and b > start] for name, spans in marks.items()}
    cuts = {
        start,
        stop,
        *(min(max(end, start), stop) for spans in shown.values() for span in spans for end in span),
    }
    pieces = [
        (
            text[a:b],
            " ".join(
                name for name, spans in shown.items() if any(first <= a < last for first, last in spans)
            ),
        )
        for a, b in pairwise(sorted(cuts))
    ]
    return [("…", "")] * (start > 0) + pieces + [("…", "")] * (stop < len(text))
