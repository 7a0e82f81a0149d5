"""Every subject of a text, or none: each topic is decided on its own, from the text and its passages.

A topic's log odds are a weighted sum of kinds of `Evidence`. Labels with several topics a text tune the weights
and add a linear term (`learning/multilabel.py`). Where there is no name to go by, or each label is one topic, a
topic is a subject if it is likelier than not in the whole text or in a passage.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Floats, Ints, softmax, unit
from boxwood.corpus.columns import as_strings
from boxwood.model.features import Features
from boxwood.model.model import BARRED, Model
from boxwood.model.passages import SHORT, Passages
from boxwood.model.scorer import UNFILED
from boxwood.parallel import each

WEIGHTS = np.array([3, 0.5, 0.3, 1, 0, 0], np.float32)
"""Before any label, those of: a seed, the name, the best passage, `Scorer.names`, the whole text, and 1."""
SURE = 0.995
"""A named topic that has this probability in the whole text or in a passage is a subject, whatever else is known."""
FIRST_CHOICE = 0.5
"""What a text's best topic may lack of its learned threshold, since most answers have some topic."""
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


class Evidence:
    """What some texts and their passages say of each output, as documents × outputs."""

    def __init__(self, model: Model, features: Features) -> None:
        self.model, self.features, self.inputs = model, features, model.scorer.inputs(features)
        self.passages = passages = Passages.of(model.tokenizer, features)
        self._parts = model.scorer.inputs(Features(passages.counts, self._embeddings()))
        self.in_passages = self._in_passages(model.scorer.coefficients)
        self.whole = softmax(self.inputs @ model.scorer.coefficients)

    def kinds(self) -> list[Floats]:
        """One for each of the `WEIGHTS`."""
        scorer, keywords, best = self.model.scorer, self.model.keywords, self.passages.best
        brevity = np.sqrt(SHORT / best(self.passages.spans[:, 1:]).clip(SHORT))
        seeds, names = keywords.seeds(self.features.counts), scorer.names
        # The prior has seen no label, so its evidence is as good on the labelled texts as on any.
        untaught = self.in_passages if scorer.prior is None else self._in_passages(scorer.prior)
        return [
            brevity * seeds,
            brevity * (keywords.names(self.features.counts) & ~seeds),
            np.log(best(untaught) + FLOOR),
            np.zeros_like(self.whole) if names is None else self.inputs.vectors @ names[:-1] + names[-1],
            logit(self.whole),
            np.ones_like(self.whole),
        ]

    def log_odds(self) -> tuple[Floats, Floats]:
        """Those of each output, and by how much they pass its threshold."""
        scorer, kinds, thresholds = self.model.scorer, self.kinds(), self.whole[:1] * 0
        if scorer.subjects is not None:
            linear, weights, thresholds = np.split(scorer.subjects, [self.inputs.width, -1])
            odds = self.inputs @ linear + sum(
                weight * kind for weight, kind in zip(weights, kinds, strict=True)
            )
        else:
            likeliest = logit(np.maximum(self.whole, self.passages.best(self.in_passages)))
            odds = likeliest + WEIGHTS[0] * kinds[0]
            if scorer.names is not None and scorer.prior is None:
                by_name = np.maximum(np.tensordot(WEIGHTS, kinds, 1), likeliest - logit(np.array(SURE)))
                odds = np.where(scorer.names.any(axis=0), by_name, odds)
        odds -= BARRED * (self.model.keywords.excluded(self.features.counts) | ~self.features.known[:, None])
        is_best = (odds == odds.max(axis=1, keepdims=True)) & (scorer.subjects is not None)
        return odds, odds - thresholds + FIRST_CHOICE * is_best

    def _embeddings(self) -> Floats | None:
        """The passages'. They are estimated if the model can, so that the encoder reads each text only once."""
        space, encoder, (starts, ends) = self.model.scorer.space, self.model.encoder, self.passages.spans.T
        if space.estimator is None and encoder:
            texts = as_strings(pl.Series(self.features.texts))[self.passages.rows]
            return space.centred(encoder.embed(texts.str.slice(pl.Series(starts), pl.Series(ends - starts))))
        estimated = space.estimated(self.passages.counts).embeddings
        return None if estimated is None else unit(estimated)

    def _in_passages(self, coefficients: Floats) -> Floats:
        return softmax(self._parts @ coefficients) * (np.diff(self.passages.counts.indptr)[:, None] > 0)


def logit(probabilities: Floats) -> Floats:
    return np.log((probabilities + FLOOR / 10) / (1 + FLOOR / 10 - probabilities))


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
    targets, evidence = model.scorer.targets, Evidence(model, features)
    passages, (odds, leads) = evidence.passages, evidence.log_odds()
    for row, labels in model.given(features).items():
        allowed = model.allowed[list(labels)]
        taken = np.where(allowed, odds[row], -np.inf).argmax(axis=1)[allowed.any(axis=1)]
        odds[row] = leads[row] = -BARRED
        odds[row, taken] = leads[row, taken] = BARRED - np.arange(len(taken))
    chosen = _distinct(model, (leads > 0) & (targets != UNFILED), odds)
    outputs = np.argsort(np.where(chosen, -odds, np.inf), axis=1, kind="stable")[
        :, : chosen.sum(axis=1).max(initial=1)
    ]
    ids = np.where(np.take_along_axis(chosen, outputs, axis=1), targets[outputs], UNFILED)

    cells = np.arange(len(passages.rows))[:, None], outputs[passages.rows]
    fit = evidence.in_passages[cells] + model.keywords.seeds(passages.counts)[cells]
    is_best = fit == passages.best(fit)[passages.rows]
    first_best = -passages.best(np.where(is_best, -np.arange(len(fit))[:, None], -len(fit)))

    absent = -np.log1p(np.exp(odds.clip(-30, 30)))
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
