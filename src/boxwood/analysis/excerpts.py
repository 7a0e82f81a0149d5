"""The typical, random and doubtful texts of every topic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from boxwood.analysis.explain import Explainer
from boxwood.analysis.predictions import Predictions
from boxwood.analysis.top_texts import best_texts
from boxwood.arrays import Floats, Ints, unit
from boxwood.corpus import Batch
from boxwood.corpus.columns import as_strings, is_blank
from boxwood.errors import BoxwoodError
from boxwood.model import Features, Model
from boxwood.model.features import tf_idf
from boxwood.text.masking import mask_with_spans

KINDS = ("typical", "random", "doubtful")
READABLE_TERMS = 60
"""A longer text is nearer any topic's centre just for its length, and is no better an example."""
MARKED = 800
"""The characters of a long text in which its deciding terms are marked."""


@dataclass(frozen=True)
class Excerpt:
    """One of a topic's texts, with the terms that put it there.

    >>> excerpt = model.excerpts("breakfast", survey)["typical"][0]
    >>> marked = [excerpt.text[start:end] for start, end in excerpt.spans]
    """

    text: str
    topic: int
    """Where the text is filed, which may be below the topic that it is an example of."""
    confidence: float
    """The probability of the topic that it is an example of."""
    terms: tuple[str, ...]
    """Those that decided its topic, strongest first."""
    spans: tuple[tuple[int, int], ...]
    """Where those terms are, in order and not overlapping. In a long text, only near the strongest."""

    def masked(self) -> Excerpt:
        """The excerpt without e-mail addresses and phone and card numbers. Mask it before clipping it.

        >>> model.excerpts("wifi", ["No wifi. Ring me on 020 7946 0958"])["typical"][0].masked().text
        'No wifi. Ring me on [number]'
        """
        text, spans = mask_with_spans(self.text, self.spans)
        return replace(self, text=text, spans=spans)

    def clipped(self, length: int) -> Excerpt:
        """The passage of about this many characters that has the most deciding terms.

        length: The number of characters.

        >>> shown = model.excerpts("breakfast", survey)["typical"][0].clipped(40).text
        """
        if len(self.text) <= length:
            return self
        firsts, lasts = np.array(self.spans, int).reshape(-1, 2).T
        starts = np.clip([0, *(firsts - length // 8)], 0, len(self.text) - length)
        held = np.searchsorted(lasts, starts + length, "right") - np.searchsorted(firsts, starts)
        # A text's opening says the most, so a later passage must be clearly richer.
        start = int(starts[np.argmax(held * np.where(starts, 1, 2))])
        stop = start + length
        if start:
            start = max(start, self.text.find(" ", start, start + length // 8) + 1)
        if stop < len(self.text) and (space := self.text.rfind(" ", stop - length // 8, stop)) > 0:
            stop = space
        opening, closing = "…" * (start > 0), "…" * (stop < len(self.text))
        shift = len(opening) - start
        spans = tuple((a + shift, b + shift) for a, b in self.spans if start <= a and b <= stop)
        return replace(self, text=opening + self.text[start:stop] + closing, spans=spans)


class ExcerptSelector:
    """Each batch puts forward its best texts for each kind and topic, and the best of those are kept."""

    def __init__(self, model: Model, kinds: Sequence[str], each: int, seed: int, only: int | None) -> None:
        if unknown := set(kinds) - set(KINDS):
            raise BoxwoodError(f"The kinds of text are {', '.join(KINDS)}; not {unknown.pop()!r}.")
        self.model, self.kinds, self.each, self.seed = model, kinds, each, seed
        taxonomy = model.taxonomy
        self.ids = np.array(taxonomy.ids)
        place = taxonomy.positions
        self.above = np.full((taxonomy.next_id, taxonomy.depth), -1)
        """For each id and level, the place in the outline of the topic that holds it, if that is wanted."""
        for topic in taxonomy:
            for level, holder in enumerate(taxonomy.lineage(topic.id)):
                self.above[topic.id, level] = place[holder.id] if only in (None, holder.id) else -1
        self.centres = unit((model.membership @ model.tally.terms).toarray() * model.scorer.idf).astype(
            np.float32
        )

    def gather(self, batch: Batch, predictions: Predictions) -> pl.DataFrame:
        features, above = predictions.features, self.above[predictions.ids]
        rows, subjects, levels = np.nonzero((above >= 0) & ~is_blank(batch.texts)[:, None, None])
        places, ids = above[rows, subjects, levels], predictions.ids[rows, subjects]
        confidence = np.where(predictions.by_user[rows], 1, predictions.probabilities[rows, places])
        hashes = as_strings(batch.texts).hash(self.seed).to_numpy()[rows]
        merits = {
            "typical": confidence * self._nearness(features[rows], places),
            "random": hashes.astype(float),
            "doubtful": -confidence,
        }
        pairs = pl.DataFrame({"row": rows, "of": self.ids[places], "topic": ids, "hash": hashes})
        tables = [
            # A parent's typical texts come from each topic below it in turn.
            pairs.with_columns(
                confidence=confidence,
                kind=pl.lit(kind),
                merit=merits[kind].astype(float),
                strand=pl.col("topic") * (kind == "typical"),
            )
            for kind in self.kinds
        ]
        best = self.condensed(pl.concat(tables))
        chosen = best["row"].to_numpy()
        best = best.with_columns(text=batch.texts[chosen])
        return best if features.embeddings is None else best.with_columns(vector=features.embeddings[chosen])

    def condensed(self, candidates: pl.DataFrame) -> pl.DataFrame:
        return best_texts(candidates, self.each, within=("kind", "of"))

    def excerpts(self, best: pl.DataFrame) -> dict[str, dict[int, list[Excerpt]]]:
        """For each kind and topic id, the texts with their deciding terms, best first."""
        vectors = best["vector"].to_numpy() if "vector" in best else None
        features = Features(self.model.tokenizer.encode(best["text"]).counts(), vectors)
        deciding = Explainer(self.model).terms(features, best["topic"].to_numpy())
        found: dict[str, dict[int, list[Excerpt]]] = {kind: {} for kind in self.kinds}
        texts, spellings = as_strings(best["text"]).to_list(), self.model.tokenizer.vocabulary.terms
        rows = best.select("kind", "of", "topic", "confidence").rows()
        marked = zip(texts, deciding, self._spans(texts, deciding), strict=True)
        for (kind, of, topic, confidence), (text, terms, spans) in zip(rows, marked, strict=True):
            excerpt = Excerpt(text, topic, confidence, tuple(spellings[term] for term in terms), spans)
            found[kind].setdefault(of, []).append(excerpt)
        return found

    def _nearness(self, features: Features, places: Ints) -> Floats:
        """The cosine of each document and its topic's centre, less for a long one."""
        weighted = tf_idf(features.counts, self.model.scorer.idf)
        lengths = np.diff(weighted.indptr)
        weighted.data *= self.centres[np.repeat(places, lengths), weighted.indices]
        return weighted.sum(axis=1) / np.sqrt(np.maximum(lengths / READABLE_TERMS, 1))

    def _spans(self, texts: list[str], deciding: list[list[int]]) -> Iterator[tuple[tuple[int, int], ...]]:
        """Where each text's deciding terms are, in the passage around the strongest."""
        tokenizer, firsts = self.model.tokenizer, []
        for text, terms in zip(texts, deciding, strict=True):
            strongest = terms and re.search(
                re.escape(tokenizer.vocabulary.terms[terms[0]]), text, re.IGNORECASE
            )
            firsts.append(
                max(min(strongest.start() - MARKED // 2, len(text) - MARKED), 0) if strongest else 0
            )
        located = tokenizer.spans_of(
            [text[first : first + MARKED] for text, first in zip(texts, firsts, strict=True)]
        )
        for first, terms, found in zip(firsts, deciding, located, strict=True):
            spans: list[tuple[int, int]] = []
            for start, end, term in sorted(found):
                if term in terms:
                    joined = spans.pop() if spans and start < spans[-1][1] else (start, end)
                    spans.append((joined[0], max(joined[1], end)))
            yield tuple((first + start, first + end) for start, end in spans)
