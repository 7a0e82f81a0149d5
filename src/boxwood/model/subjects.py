"""Every subject of a text, or none: each topic is decided on its own, from the text and its passages.

A topic's log odds are a weighted sum of kinds of `evidence`. Labels with several topics a text tune the weights
and add a linear term (`learning/multilabel.py`). Where there is no name to go by, or each label is one topic, a
topic is a subject if it is likelier than not in the whole text or in a passage.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Floats, Ints, softmax, unit
from boxwood.corpus import Batch
from boxwood.corpus.columns import as_strings
from boxwood.model.features import Features
from boxwood.model.model import BARRED, Model
from boxwood.model.scorer import UNFILED
from boxwood.parallel import each

BREAK = r"[.!?;,:]+\s+|[。！？；，\n]+\s*|\s+(?i:and|but|although|however|und|aber|et|mais|pero|и|но)\s+"
"""What stands between clauses."""
SHORT = 400
"""A longer text, in characters, has passages of several clauses, and a single keyword says less about it."""
WEIGHTS = np.array([3, 0.5, 0.3, 1, 0, 0], np.float32)
"""Before any label, those of: a seed, the name, the best passage, `Scorer.names`, the whole text, and 1."""
SURE = 0.98
"""A named topic that has this probability in the whole text or in a passage is a subject, whatever else is known."""
FLOOR = 0.01


@dataclass(frozen=True)
class Subjects:
    ids: Ints
    """Documents × subjects: each text's topics, best first, padded with `UNFILED`."""
    spans: Ints
    """Documents × subjects × 2: where the passage behind each of those starts and ends, in characters."""
    probabilities: Floats
    """Documents × topics, in outline order: that the text is about the topic, or about one below it."""
    features: Features


@dataclass(frozen=True)
class Passages:
    rows: Ints
    """The text that each is in. Every text has at least one."""
    spans: Ints
    features: Features

    @classmethod
    def of(cls, model: Model, texts: pl.Series) -> "Passages":
        """The texts' clauses. Their embeddings are estimated, so the encoder reads each text only once."""
        texts = as_strings(texts).cast(pl.String).fill_null("")
        marked = (
            texts.str.replace_all("\0", " ", literal=True).str.replace_all(BREAK, "\0${0}\0").str.split("\0")
        )
        pieces = pl.DataFrame({"piece": marked, "size": texts.str.len_chars()}).with_row_index("row")
        length, size = pl.col("piece").str.len_chars(), pl.col("size")
        grouped = (
            pieces.explode("piece")
            .with_columns(end=length.cum_sum().over("row"), place=pl.int_range(pl.len()).over("row"))
            .filter(pl.col("place") % 2 == 0, (length > 0) | (pl.col("place") == 0))
            .with_columns(start=pl.col("end") - length)
            .group_by(
                "row",
                part=pl.col("start") // pl.when(size > SHORT).then(10 * size.sqrt()).otherwise(1),
                maintain_order=True,
            )
            .agg(pl.col("start").min(), pl.col("end").max())
        )
        rows = grouped["row"].to_numpy().astype(int)
        cut = grouped.select(
            pl.lit(texts[rows]).str.slice("start", pl.col("end") - pl.col("start"))
        ).to_series()
        features = model.scorer.space.estimated(model.tokenizer.encode(cut).counts())
        if features.embeddings is not None:
            features = Features(features.counts, unit(features.embeddings))
        return cls(rows, grouped.select("start", "end").to_numpy().astype(int), features)

    def probabilities(self, model: Model, coefficients: Floats) -> Floats:
        """Passages × outputs."""
        has_terms = np.diff(self.features.counts.indptr)[:, None] > 0
        return softmax(model.scorer.scores(self.features, coefficients)) * has_terms

    def best(self, values: Floats) -> Floats:
        """Documents × outputs: the highest of each text's passages."""
        return np.maximum.reduceat(values, np.flatnonzero(np.diff(self.rows, prepend=-1)))


def evidence(model: Model, features: Features, passages: Passages, whole: Floats) -> list[Floats]:
    """Documents × outputs, for each of the `WEIGHTS`. `whole` has the probabilities of one topic a text."""
    scorer, keywords = model.scorer, model.keywords
    brevity = np.sqrt(SHORT / passages.best(passages.spans[:, 1:]).clip(SHORT))
    seeds = keywords.seeds(features.counts)
    # The prior has seen no label, so its evidence is as good on the labelled texts as on any.
    in_passage = passages.best(passages.probabilities(model, scorer.untaught))
    vectors = scorer.space.inputs(features).vectors.astype(np.float64)
    return [
        brevity * seeds,
        brevity * (keywords.names(features.counts) & ~seeds),
        np.log(in_passage + FLOOR),
        np.zeros_like(whole) if scorer.names is None else vectors @ scorer.names[:-1] + scorer.names[-1],
        _logit(whole),
        np.ones_like(whole),
    ]


def log_odds(model: Model, features: Features, passages: Passages) -> tuple[Floats, Floats]:
    """Documents × outputs: the log odds of each, and by how much they pass its threshold."""
    scorer, whole = model.scorer, softmax(model.scorer.scores(features))
    kinds = evidence(model, features, passages, whole)
    if scorer.subjects is None:
        likeliest = np.maximum(whole, passages.best(passages.probabilities(model, scorer.coefficients)))
        odds = _logit(likeliest) + WEIGHTS[0] * kinds[0]
        if scorer.names is not None and scorer.prior is None:
            by_name = np.maximum(np.tensordot(WEIGHTS, kinds, 1), _logit(likeliest) - _logit(np.array(SURE)))
            odds = np.where(scorer.names.any(axis=0), by_name, odds)
        thresholds = np.zeros(len(scorer.targets))
    else:
        linear, weights, thresholds = np.split(scorer.subjects, [len(scorer.coefficients), -1])
        odds = scorer.scores(features, linear) + sum(w * kind for w, kind in zip(weights, kinds, strict=True))
    odds -= BARRED * (model.keywords.excluded(features.counts) | ~features.known[:, None])
    return odds, odds - thresholds


def _logit(probabilities: Floats) -> Floats:
    return np.log((probabilities + FLOOR / 10) / (1 + FLOOR / 10 - probabilities))


def find_subjects(model: Model, batch: Batch) -> Subjects:
    return subjects_of(model, model.features(batch, exact=True))


def subjects_of(model: Model, features: Features) -> Subjects:
    """`features` must be exact, and have their texts."""
    parts = each(lambda rows: _decided(model, features[rows]), len(features), 4096)
    parts = parts or [(np.zeros((0, 1), int), np.zeros((0, 1, 2), int), np.zeros((0, len(model.taxonomy))))]
    most = max(ids.shape[1] for ids, _, _ in parts)
    ids, spans = (
        np.concatenate([np.pad(p[i], [(0, 0), (0, most - p[i].shape[1]), *[(0, 0)] * i]) for p in parts])
        for i in (0, 1)
    )
    return Subjects(ids, spans, np.concatenate([part[2] for part in parts]), features)


def _decided(model: Model, features: Features) -> tuple[Ints, Ints, Floats]:
    targets, passages = model.scorer.targets, Passages.of(model, pl.Series(features.texts))
    odds, leads = log_odds(model, features, passages)
    for row, ids in model.given(features).items():
        chosen = [
            np.where(model.allowed[id], odds[row], -np.inf).argmax() for id in ids if model.allowed[id].any()
        ]
        odds[row] = leads[row] = -BARRED
        odds[row, chosen] = leads[row, chosen] = BARRED - np.arange(len(chosen))
    chosen = _distinct(model, (leads > 0) & (targets != UNFILED), odds)
    outputs = np.argsort(np.where(chosen, -odds, np.inf), axis=1, kind="stable")[
        :, : chosen.sum(axis=1).max(initial=1)
    ]
    ids = np.where(np.take_along_axis(chosen, outputs, axis=1), targets[outputs], UNFILED)

    fit = passages.probabilities(model, model.scorer.coefficients) + model.keywords.seeds(
        passages.features.counts
    )
    fit = np.take_along_axis(fit, outputs[passages.rows], axis=1)
    is_best = fit == passages.best(fit)[passages.rows]
    first_best = -passages.best(np.where(is_best, -np.arange(len(fit))[:, None], -len(fit)))

    absent = -np.logaddexp(0, odds.clip(-30, 30))
    return ids, passages.spans[first_best], -np.expm1(absent @ model.membership.T).astype(np.float32)


def _distinct(model: Model, chosen: Bools, odds: Floats) -> Bools:
    """Without a topic's second output, or a parent beside a topic below it."""
    targets, tree = model.scorer.targets, model.taxonomy
    row = {id: position for position, id in enumerate(tree.ids)}
    within, kept = model.membership.toarray().astype(bool), chosen.copy()
    for output, id in enumerate(targets.tolist()):
        if id != UNFILED and len(
            others := np.flatnonzero(within[row[id]] & (np.arange(len(targets)) != output))
        ):
            ahead = (odds[:, others] > odds[:, [output]]) | (odds[:, others] == odds[:, [output]]) & (
                others < output
            )
            kept[:, output] &= ~(chosen[:, others] & (ahead | (targets[others] != id))).any(axis=1)
    return kept
