"""Every subject of a text, or none, each with the passage behind it."""

from dataclasses import dataclass

import numpy as np

from boxwood.arrays import Bools, Floats, Ints
from boxwood.model.evidence import Evidence
from boxwood.model.features import Features
from boxwood.model.model import BARRED, Model
from boxwood.model.scorer import UNFILED
from boxwood.parallel import each


@dataclass(frozen=True)
class Subjects:
    ids: Ints
    """Documents × subjects: each text's topics, best first, padded with `UNFILED`."""
    spans: Ints
    """Documents × subjects × 2: where the passage behind each of those starts and ends, in characters."""
    probabilities: Floats
    """Documents × topics, in outline order: that the text is about the topic, or about one below it."""
    features: Features


def subjects_of(model: Model, features: Features) -> Subjects:
    """`features` must be exact, and have their texts."""
    parts = each(lambda rows: _decided(model, features[rows]), len(features), 4096)
    parts = parts or [(np.zeros((0, 1), int), np.zeros((0, 1, 2), int), np.zeros((0, len(model.taxonomy))))]
    most = max(ids.shape[1] for ids, _, _ in parts)
    ids = np.concatenate([_padded(ids, most) for ids, _, _ in parts])
    spans = np.concatenate([_padded(spans, most) for _, spans, _ in parts])
    return Subjects(ids, spans, np.concatenate([part[2] for part in parts]), features)


def _padded(array: Ints, subjects: int) -> Ints:
    """With zeros up to so many subjects, along the second axis."""
    return np.pad(array, [(0, 0), (0, subjects - array.shape[1]), (0, 0)][: array.ndim])


def _decided(model: Model, features: Features) -> tuple[Ints, Ints, Floats]:
    targets, evidence = model.scorer.targets, Evidence(model, features)
    passages, (odds, leads) = evidence.passages, evidence.log_odds()
    for row, labels in model.given(features).items():
        allowed = model.allowed[list(labels)]
        taken = np.where(allowed, odds[row], -np.inf).argmax(axis=1)[allowed.any(axis=1)]
        odds[row] = leads[row] = -BARRED
        odds[row, taken] = leads[row, taken] = BARRED - np.arange(len(taken))
    chosen = _distinct(model, (leads > 0) & (targets != UNFILED), odds)
    ranked = np.argsort(np.where(chosen, -odds, np.inf), axis=1, kind="stable")
    outputs = ranked[:, : chosen.sum(axis=1).max(initial=1)]
    ids = np.where(np.take_along_axis(chosen, outputs, axis=1), targets[outputs], UNFILED)

    # Each subject's passage is the first that fits it best.
    cells = np.arange(len(passages.rows))[:, None], outputs[passages.rows]
    fit = evidence.in_passages[cells] + model.keywords.seeds(passages.counts)[cells]
    is_best = fit == passages.best(fit)[passages.rows]
    first_best = -passages.best(np.where(is_best, -np.arange(len(fit))[:, None], -len(fit)))

    absent = -np.log1p(np.exp(odds.clip(-30, 30)))
    return ids, passages.spans[first_best], -np.expm1(absent @ model.membership.T).astype(np.float32)


def _distinct(model: Model, chosen: Bools, odds: Floats) -> Bools:
    """Without a topic's second output, or a parent beside a topic below it."""
    targets, within, kept = model.scorer.targets, model.membership.toarray().astype(bool), chosen.copy()
    for output in np.flatnonzero(targets != UNFILED):
        others = np.setdiff1d(np.flatnonzero(within[model.taxonomy.positions[targets[output]]]), output)
        theirs, own = odds[:, others], odds[:, [output]]
        is_ahead = (theirs > own) | ((theirs == own) & (others < output))
        is_below = targets[others] != targets[output]
        kept[:, output] &= ~(chosen[:, others] & (is_ahead | is_below)).any(axis=1)
    return kept
