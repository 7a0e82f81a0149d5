"""From a model, and perhaps a corpus, to the page."""

from collections.abc import Sequence
from typing import Any

from boxwood.analysis import Breakdown, find_date_column, summarise
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.model import Model
from boxwood.progress import log
from boxwood.report.breakdowns import Timeline, own_counts, own_sizes, split_data
from boxwood.report.document import Page
from boxwood.report.topics import term_points, topic_data


def report(
    model: Model, corpus: Corpus | None = None, *args: Any, title: str = "Topics", **options: Any
) -> Page:
    """The page for `page_data` with these arguments."""
    page = Page.of(title, page_data(model, corpus, *args, **options))
    if page.texts:
        log.warning(
            f"The page holds passages of {page.texts:,} of your texts, so share it as you would them. "
            "--texts 0 leaves them out."
        )
    return page


def page_data(
    model: Model,
    corpus: Corpus | None = None,
    by: str | Sequence[str] | None = None,
    date: str | None = None,
    *,
    every: str | None = None,
    date_order: str | None = None,
    texts: int = 3,
) -> dict[str, Any]:
    """All that the page shows, as JSON holds it."""
    taxonomy = model.taxonomy
    data: dict[str, Any] = {
        "language": model.tokenizer.stems.language,
        "termPoints": term_points(model),
        "trend": None,
        "splits": [],
    }
    if corpus is None:
        if by or date or every or date_order:
            raise BoxwoodError(
                "A trend or a split is counted from the texts. Give the corpus after the model."
            )
        unfiled = max(model.tally.total - sum(topic.size for topic in taxonomy.children()), 0)
        own = own_sizes(taxonomy, {topic.id: topic.size for topic in taxonomy}, unfiled)
        return data | {"topics": topic_data(model, own, None)}

    columns = list(dict.fromkeys(map(corpus.column, [by] if isinstance(by, str) else by or [])))
    timeline = _timeline(corpus, date, every, date_order)
    breakdowns = [Breakdown(), *(Breakdown(by=(column,)) for column in columns)]
    breakdowns += [timeline.breakdown] if timeline else []
    found = summarise(model, corpus, breakdowns, ["typical"] if texts else [], texts)
    sizes, *counts = found.counts
    data["topics"] = topic_data(model, own_counts(taxonomy, sizes), found.texts.get("typical", {}))
    data["splits"] = [split_data(taxonomy, *pair) for pair in zip(columns, counts, strict=False)]
    data["trend"] = timeline and timeline.data(taxonomy, counts[-1])
    return data


def _timeline(corpus: Corpus, column: str | None, every: str | None, order: str | None) -> Timeline | None:
    """The dates that were asked for, or else those that the corpus happens to have, if they can be read."""
    asked = column or every or order
    column = column or find_date_column(corpus)
    if column is None:
        if asked:
            raise BoxwoodError("It is not clear which column holds the dates. Name it with --date-column.")
        return None
    try:
        timeline = Timeline.of(corpus, column, every, order)
    except BoxwoodError as error:
        if asked:
            raise
        log.warning(f"The page has no trends. {error}")
        return None
    log.info(f"Trends are by {timeline.breakdown.every}, from the column {column!r}.")
    return timeline
