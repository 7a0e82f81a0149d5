"""A topic's typical texts as others may see them, and one quotation out of those."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from boxwood.analysis.excerpts import Excerpt
from boxwood.model.labels import text_keys

type Texts = Mapping[int, Sequence[Excerpt]]

SHORTEST, LONGEST = 30, 200
"""In characters. A shorter quotation says no more than the topic's name."""
# The full stop after a lone letter is an initial's.
_SENTENCE = re.compile(r"[^\s.!?。！？].*?(?:(?<!\b\w)[.!?]+(?=\s|$)|[。！？]|$)", re.MULTILINE)


def masked(text: Excerpt) -> Excerpt:
    """The text without its contacts. A long one is only kept to well past any passage with its marked terms."""
    end = max((end for _, end in text.spans), default=0) + 2 * LONGEST
    return replace(text, text=text.text[:end] + "…" * (len(text.text) > end)).masked()


def with_quotations(table: pl.DataFrame, typical: Texts, passages: Texts) -> pl.DataFrame:
    """A table of topics with each one's `quotation`, from its masked passages, and the key of the text quoted."""
    rows = []
    for id, shown in passages.items():
        place, words = _quotation(shown)
        rows.append((id, words, typical[id][place].text))
    quoted = pl.DataFrame(
        rows, {"topic_id": pl.Int64, "quotation": pl.String, "text": pl.String}, orient="row"
    )
    quoted = quoted.select("topic_id", "quotation", text_keys(quoted["text"]))
    return table.join(quoted, "topic_id", "left", maintain_order="left")


def _quotation(typical: Sequence[Excerpt]) -> tuple[int, str]:
    """Which text is quoted, and its words: the first text of a good length, or else the best whole sentence."""
    for place, text in enumerate(typical):
        if SHORTEST <= len(text.text) <= LONGEST:
            return place, _plain(text.text)
    sentences = [
        (merit, -place, words) for place, text in enumerate(typical) for merit, words in _sentences(text)
    ]
    if sentences:
        _, place, words = max(sentences, key=lambda sentence: sentence[:2])
        return -place, _plain(words)
    return 0, _plain(typical[0].clipped(LONGEST).text)


def _sentences(text: Excerpt) -> Iterator[tuple[int, str]]:
    """The whole ones of a good length that have deciding terms, each with how many different ones."""
    passage = text.clipped(10 * LONGEST)
    for found in _SENTENCE.finditer(passage.text):
        start, end = found.span()
        terms = {passage.text[a:b].casefold() for a, b in passage.spans if start <= a and b <= end}
        if terms and SHORTEST <= end - start <= LONGEST and "…" not in (found[0][0], found[0][-1]):
            yield len(terms), found[0]


def _plain(words: str) -> str:
    return " ".join(words.split())
