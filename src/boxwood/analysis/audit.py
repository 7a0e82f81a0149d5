"""An audit: rows drawn at random, which a person labels without seeing the model's answers.

It stands for every row that no person has labelled. A language model's label is one more guess to be checked.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import polars as pl

from boxwood.analysis.predictions import Predictions, Predictor, padded
from boxwood.analysis.top_texts import Accumulator
from boxwood.arrays import Bools, Ints
from boxwood.corpus import Batch, Corpus
from boxwood.corpus.columns import as_strings, is_blank
from boxwood.errors import BoxwoodError
from boxwood.model import Model
from boxwood.model.examples import Examples
from boxwood.model.fingerprints import text_hashes
from boxwood.model.label_cells import NO_TOPIC
from boxwood.model.labels import KEY, text_keys
from boxwood.model.review_file import ANSWER, DRAWN_WHERE, name_of, read_answers
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy

FALSE_ALARM = 1e-5
"""The chance that a check objects to a sound audit."""
MOST_ABSENT = 0.1
"""With a larger share of its texts missing from the corpus, an audit is taken to be another corpus's."""
MANY_ROWS = 10
"""If the model files this many of an audit's rows in a topic that no answer names, the labeller may not have had it."""
DRAW_AGAIN = "Draw a new one with `boxwood classify --audit N`."


def draw_audit(
    model: Model, corpus: Corpus, n: int, seed: int = 0, examples: Examples | None = None
) -> pl.DataFrame:
    """`n` rows that are neither blank nor labelled, in random order. A larger `n` adds rows after the same ones."""
    if n < 1:
        raise BoxwoodError(f"An audit has 1 row or more, such as 300; not {n}.")
    drawn = Accumulator(partial(_first, n))
    for part in corpus.run(partial(_draw, _with_taught(model, examples), n, seed), count(), "Drawing"):
        drawn.add(part)
    texts = drawn.total()["text"]
    if texts.is_empty():
        raise BoxwoodError("Every text of the corpus is blank or has a label, so there is nothing to audit.")
    if len(texts) < n:
        log.info(f"Only {len(texts):,} rows are neither blank nor labelled, so the audit has them all.")
    rows = pl.DataFrame([texts, text_keys(texts)]).with_columns(pl.lit(None, pl.String).alias(ANSWER))
    return rows.with_columns(pl.lit(corpus.described).alias(DRAWN_WHERE)) if corpus.where else rows


def _draw(examples: Examples, n: int, seed: int, batches: list[Batch], partition: int) -> pl.DataFrame:
    """The partition's rows with the lowest lots.

    A lot is a hash of the text and of which copy it is, so a file that is sorted or has grown keeps most of its draw.
    """
    parts = (as_strings(b.texts).filter(~is_blank(b.texts) & ~_by_person(examples, b)) for b in batches)
    rows = pl.concat([pl.Series(dtype=pl.String), *parts]).to_frame("text")
    copy = pl.int_range(pl.len()).over(pl.col("text").str.strip_chars())
    tickets = rows.select(pl.concat_str(pl.lit(f"{seed} {partition}"), copy, "text", separator=" "))
    return _first(n, rows.with_columns(lot=text_hashes(tickets.to_series())))


def _by_person(examples: Examples, batch: Batch) -> Bools:
    labels = examples.labels(batch)
    return (labels["topics"].is_not_null() & ~labels["by_model"]).to_numpy()


def _first(n: int, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.sort("lot").head(n)


def _with_taught(model: Model, examples: Examples | None) -> Examples:
    return (examples or Examples(model.taxonomy)).over(model.labels)


@dataclass(frozen=True)
class Audit:
    """The rows of an audit that can be used: filled in, in the corpus, and with no other label."""

    batch: Batch
    answers: pl.DataFrame
    """For each row its `text_key`, its true `topics`, and how many unlabelled `copies` of it the corpus has."""
    skipped: float
    """The share of the rows, up to the last that was filled in, that were left blank."""
    checked_as: Ints
    """For each topic id, the topic that the audit can check in its place: see `_checked_as`."""

    def compared(self, model: Model, multi: bool) -> tuple[Predictions, Ints]:
        """The model's topics for the rows, and their true ones."""
        found, labels = Predictor(model, multi)(self.batch), padded(self.answers["topics"])
        members = found.predictor.outline.members
        filed, true = (members(ids).sum(axis=0) for ids in (self.checked_as[found.ids], labels))
        if (unnamed := filed * (true == 0)).max() >= MANY_ROWS:
            log.warning(
                f"No audited text is labelled {list(model.taxonomy)[unnamed.argmax()].path!r}, where the model "
                f"files {unnamed.max()} of them. If that topic is newer than the audit, go over the answers again."
            )
        return found, labels


def read_audit(source: Any, model: Model, corpus: Corpus, examples: Examples | None = None) -> Audit:
    """Read an audit's file or frame, and check that it is still a random sample of this corpus."""
    if isinstance(source, Audit):
        return source
    name, examples = name_of(source, "The audit"), _with_taught(model, examples)
    answers, skipped = _filled(read_answers(source, corpus, model.taxonomy), name)
    is_partial = _drawn_with_where(answers, corpus, name)
    found = _Occurrences.of(answers[KEY], corpus, examples)
    if corpus.where and not is_partial and not answers[KEY].is_in(found.rows[KEY].implode()).all():
        # It was drawn from all the rows. Of a repeated text's draws, keep the part that fell in these.
        whole = _Occurrences.of(answers[KEY], replace(corpus, where=()), examples)
        answers = whole.usable(answers, name)
        here = pl.col(KEY).replace_strict(*found.copies(), default=0, return_dtype=pl.Int64)
        answers = answers.filter(_earlier_draws() + 0.5 <= pl.len().over(KEY) * here / pl.col("copies"))
        answers = answers.with_columns(copies=here)
        if answers.is_empty():
            raise BoxwoodError(f"{name} has none of the rows that --where chooses. {DRAW_AGAIN}")
    else:
        answers = found.usable(answers, name)
    place = dict(zip(text_keys(found.batch.texts), count()))
    batch = found.batch.take(np.array([place[key] for key in answers[KEY]]))
    checked_as = _checked_as(answers["topics"], model.taxonomy, name)
    return Audit(batch, answers.select(KEY, "topics", "copies"), skipped, checked_as)


def _filled(answers: pl.DataFrame, name: str) -> tuple[pl.DataFrame, float]:
    """The rows that have an answer, and the share that was skipped on the way to the last of them."""
    if answers["by_model"].any():
        raise BoxwoodError(
            f"{name} holds a language model's labels, and an audit needs a person's. {DRAW_AGAIN}"
        )
    if answers["in_review"].any():
        raise BoxwoodError(f"{name} is a review file, whose texts were not drawn at random. {DRAW_AGAIN}")
    filled = answers["topics"].is_not_null().arg_true()
    if filled.is_empty():
        raise BoxwoodError(
            f"{name} has nothing under {ANSWER}. Write each text's topics there, or {NO_TOPIC}."
        )
    reached = filled[-1] + 1
    if skipped := reached - len(filled):
        log.warning(
            f"{name} is partly filled: {len(filled):,} of {len(answers):,} rows, with {skipped:,} skipped. Those "
            f"could be about anything, so the intervals are wider. Give each its topics, or {NO_TOPIC}."
        )
    elif reached < len(answers):
        log.warning(
            f"{name} is partly filled, so only the first {reached:,} of its {len(answers):,} rows count. "
            "If you have sorted it, those are no random sample: fill in the rest."
        )
    return answers[filled], skipped / reached


def _checked_as(labels: pl.Series, taxonomy: Taxonomy, name: str) -> Ints:
    """Each id, or that of the parent that stands for it.

    A parent means "somewhere below" if no label lies below it, as after a split. It then says nothing of which child.
    """
    ids, used = np.arange(taxonomy.next_id), set(labels.explode().drop_nulls())
    undivided = used - {topic.id for id in used for topic in taxonomy.lineage(id)[:-1]}
    if parents := [topic for topic in taxonomy if topic.id in undivided and taxonomy.children(topic.id)]:
        others = f" and {len(parents) - 1:,} more" * (len(parents) > 1)
        log.warning(
            f"{name} has {parents[0].path!r}{others} but nothing below, so those subtopics are not checked."
        )
    for parent in parents:
        ids[[topic.id for topic in taxonomy.subtree(parent.id)]] = parent.id
    return ids


def _drawn_with_where(answers: pl.DataFrame, corpus: Corpus, name: str) -> bool:
    """Whether the audit was drawn from some of the rows. It then stands for those and no others."""
    conditions = answers[DRAWN_WHERE].cast(pl.String).replace("", None).drop_nulls().unique().sort()
    for drawn in conditions:
        if set(drawn.casefold().split(" and ")) != set(corpus.described.casefold().split(" and ")):
            raise BoxwoodError(
                f"{name} was drawn from the rows where {drawn}, and stands for no others. "
                f"Give the same --where. Or else: {DRAW_AGAIN}"
            )
    return not conditions.is_empty()


def _earlier_draws() -> pl.Expr:
    return pl.int_range(pl.len()).over(KEY)


@dataclass(frozen=True)
class _Occurrences:
    """Where an audit's texts are in a corpus."""

    batch: Batch
    """A row for each of the texts."""
    rows: pl.DataFrame
    """For each row with such a text: its key, whether it is `labelled`, and its `position` among those not."""
    unlabelled: int
    labelled: int
    """How many of the corpus's rows, blanks aside, are of each kind."""

    @classmethod
    def of(cls, keys: pl.Series, corpus: Corpus, examples: Examples) -> _Occurrences:
        batches, rows, unlabelled, labelled = [], [], 0, 0
        for part in corpus.map(partial(cls._in_batch, keys, examples), "Reading the audit"):
            batches.append(part.batch)
            rows.append(part.rows.with_columns(pl.col("position") + unlabelled))
            unlabelled, labelled = unlabelled + part.unlabelled, labelled + part.labelled
        return cls(Batch.joined(batches), pl.concat(rows), unlabelled, labelled)

    @classmethod
    def _in_batch(cls, keys: pl.Series, examples: Examples, batch: Batch) -> _Occurrences:
        labelled, blank = _by_person(examples, batch), is_blank(batch.texts)
        columns = {
            KEY: text_keys(batch.texts),
            "labelled": labelled,
            "position": np.cumsum(~labelled & ~blank),
        }
        rows = pl.DataFrame(columns).with_row_index().filter(pl.col(KEY).is_in(keys.implode()), ~blank)
        firsts = batch.take(rows.unique(KEY, keep="first")["index"])
        return cls(firsts, rows, int(np.sum(~labelled & ~blank)), int(np.sum(labelled & ~blank)))

    def copies(self) -> list[pl.Series]:
        """The keys, and how many unlabelled rows have each."""
        return self.rows.group_by(KEY).agg((~pl.col("labelled")).sum()).get_columns()

    def usable(self, answers: pl.DataFrame, name: str) -> pl.DataFrame:
        """The answers that still stand for the unlabelled rows, with the `copies` of each."""
        from scipy.special import bdtrc

        copies = pl.col(KEY).replace_strict(*self.copies(), default=None, return_dtype=pl.Int64)
        present = answers.with_columns(copies=copies).drop_nulls("copies")
        if absent := len(answers) - len(present):
            fact = f"{name} has {absent:,} of its {len(answers):,} texts missing from this corpus"
            if absent > MOST_ABSENT * len(answers):
                raise BoxwoodError(
                    f"{fact}, so it was drawn from another. Give that corpus and its text column, with --where "
                    f"for a part of it. Or else: {DRAW_AGAIN}"
                )
            log.warning(f"{fact}. They are left out.")
        # A later review takes a few of an audit's texts by chance, which does no harm.
        if taught := len(present.filter(copies=0)):
            fact = f"{name} has {taught:,} of its {len(present):,} texts among the model's examples"
            chance = bdtrc(taught - 1, len(present), self.labelled / (self.labelled + self.unlabelled))
            if taught == len(present) or chance < FALSE_ALARM:
                raise BoxwoodError(
                    f"{fact}: it has been used for training, and would flatter the model. {DRAW_AGAIN}"
                )
            log.warning(f"{fact}. They were used for training, and are left out of the audit.")
        usable = present.filter(_earlier_draws() < pl.col("copies"))
        if len(present) - taught - len(usable) > MOST_ABSENT * len(present):
            raise BoxwoodError(
                f"{name} has texts more often than this corpus does. Delete the rows that were copied."
            )
        if self._unevenness(usable) > np.sqrt(np.log(2 / FALSE_ALARM) / (2 * len(usable))):
            raise BoxwoodError(
                f"{name} has its rows bunched in a part of this corpus, so it is no random sample of the whole. "
                f"If rows were added, choose the earlier ones with --where. Or else: {DRAW_AGAIN}"
            )
        return usable

    def _unevenness(self, answers: pl.DataFrame) -> float:
        """The Kolmogorov–Smirnov distance of the audit's positions from even. A text's copies share its draws."""
        shares = answers.group_by(KEY).agg(share=(1 / pl.col("copies")).sum() / len(answers))
        rows = self.rows.filter(~pl.col("labelled")).join(shares, KEY).sort("position")
        gaps = rows["share"].cum_sum() - rows["position"] / self.unlabelled
        return float(max(gaps.to_numpy().max(), (rows["share"] - gaps).to_numpy().max()))
