"""From a model, and perhaps a corpus, to the page."""

from typing import Any

import polars as pl

from boxwood.analysis.findings import Findings, Questions, findings
from boxwood.analysis.findings.gathering import Crosstab
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.model import Model
from boxwood.progress import log
from boxwood.report.document import Page
from boxwood.report.topics import ROOT, TermCounts, term_points, topic_data
from boxwood.report.word_index import word_index


def report(
    model: Model,
    corpus: Corpus | None = None,
    questions: Questions | None = None,
    *,
    texts: int = 3,
    title: str = "Topics",
) -> Page:
    """The findings for a corpus, with up to `texts` passages for each topic, and an explorer of the tree."""
    found = _findings(model, corpus, questions, texts)
    page = Page.of(_data(model, found, search=True) | {"title": title}, found)
    if page.texts:
        log.warning(
            f"The report holds passages of {page.texts:,} of your texts, so share it as you would them. "
            "--texts 0 leaves them out."
        )
    return page


def page_data(
    model: Model,
    corpus: Corpus | None = None,
    questions: Questions | None = None,
    *,
    texts: int = 3,
    search: bool = True,
) -> dict[str, Any]:
    """All that the page shows, as JSON holds it. Without `search`, it can find only names and listed terms."""
    return _data(model, _findings(model, corpus, questions, texts), search)


def _findings(
    model: Model, corpus: Corpus | None, questions: Questions | None, texts: int
) -> Findings | None:
    if corpus is not None:
        return findings(model, corpus, questions, texts, [TermCounts(model)])
    if questions and questions.are_asked:
        raise BoxwoodError("Findings are counted from the texts. Give the corpus after the model.")
    return None


def _data(model: Model, found: Findings | None, search: bool) -> dict[str, Any]:
    ids = [ROOT, *model.taxonomy.ids]

    def crosstab(table: Crosstab) -> dict[str, Any]:
        counts = {id: row for id, row in zip(ids, table.counts.tolist(), strict=True) if any(row)}
        return {"labels": table.labels, "counts": counts}

    data: dict[str, Any] = {
        "language": model.tokenizer.stems.language,
        "topics": topic_data(model, found),
        "termPoints": term_points(model),
        "index": word_index(model) if search else None,
        "findings": found and _findings_data(found),
        "splits": [
            {"name": by.column, "isPair": by.named == 2 and not by.others} | crosstab(by.table)
            for by in (found.groups if found else [])
        ],
        "trend": None,
    }
    if found and (timeline := found.timeline):
        periods = {
            "every": timeline.every,
            "places": timeline.positions,
            "partial": timeline.partial.tolist(),
        }
        data["trend"] = periods | crosstab(timeline.table)
    return data


def _findings_data(found: Findings) -> dict[str, Any]:
    """The rows of the tables. Of the many differences, the page needs only those that passed the test."""

    def rows(table: pl.DataFrame | None) -> list[dict[str, Any]] | None:
        return None if table is None else table.drop("path").to_dicts()

    return {
        "where": found.where,
        "base": dict(found.base.select("kind", "rows").rows()),
        "common": rows(found.common),
        "changes": rows(found.changes),
        "mean": found.mean,
        "drivers": rows(found.drivers),
        "differences": rows(None if found.differences is None else found.differences.drop_nulls("finding")),
        "notes": found.notes,
    }
