"""Learning several topics a text: the weights of `model/evidence.py`, from names and then from labels."""

from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats, sigmoid, unit
from boxwood.learning.logistic import Prior, Targets, blend, correction, held_out
from boxwood.model import Features, Model
from boxwood.model.evidence import POOLED_NAMES, WEIGHTS, Evidence

COSINE_WEIGHT, KEYWORD_WEIGHT, RATE_WEIGHT = 3.5, 1.8, 0.15
"""In `Scorer.names`: the cosine to the name, the regression of its keywords, and the log of how common they are."""
CENTRING, RIDGE = 0.8, 20
"""A name's direction loses this share of the mean of all the names', which says nothing of which is meant."""
MEDIAN_SHARE = 0.75
"""Log odds lose this share of the median text's best, so that most texts get a topic."""
PRIOR, BLEND_VARIANCE = Prior(terms=7, vectors=12), 0.05
OFFSET, POOLING = -1.0, (0.6, 0.2, 0.2)
"""What the blend expects of the intercept, and of the labels' score in the text, its best passage and its best term."""
THRESHOLDS = (-1.5, -0.5)
"""The range of log odds within which each topic's threshold makes its count the expected one."""
COUNTED = 3000


def with_name_scores(model: Model, sample: Features) -> Model:
    """The model with `Scorer.names`, from one that has just the names' directions there."""
    if model.scorer.names is None:
        return model
    directions, sample = model.scorer.names[:-1].T, sample[np.flatnonzero(sample.known)[:10_000]]
    is_named = directions.any(axis=1)
    directions = unit(directions - CENTRING * directions.mean(axis=0)).T

    vectors, keywords = model.scorer.space.inputs(sample).vectors, model.keywords
    has_keyword = (keywords.seeds(sample.counts) | keywords.names(sample.counts)).astype(np.float32)
    mean, rates = vectors.mean(axis=0), has_keyword.mean(axis=0)
    centred = vectors - mean
    regression = np.linalg.solve(centred.T @ centred + RIDGE * np.eye(len(mean)), centred.T @ has_keyword)
    slopes = COSINE_WEIGHT * directions + KEYWORD_WEIGHT * regression
    names = np.vstack([slopes, RATE_WEIGHT * np.log(rates + 0.003) - mean @ slopes], dtype=np.float32)
    names[-1] -= names[-1].mean()

    model = replace(model, scorer=replace(model.scorer, names=names))
    best = np.tensordot(WEIGHTS, Evidence(model, sample[:500]).kinds(), 1).max(axis=1)
    names[-1] -= MEDIAN_SHARE * np.median(best) / sum(POOLED_NAMES)
    names[:, ~is_named] = 0
    return model


def with_subjects(model: Model, examples: Features, targets: Targets, sample: Features) -> Model:
    """The model with a linear score from the labels, and with the weights that best predict held-out ones."""
    evidence = Evidence(model, examples)
    inputs, kinds = model.scorer.space.inputs(examples), evidence.kinds()
    weights = blend(kinds, targets, np.append(WEIGHTS[:-1], OFFSET), BLEND_VARIANCE)
    scores = np.tensordot(weights, kinds, 1)

    folds = held_out(inputs, targets, scores, PRIOR, np.arange(len(examples)))
    held = np.concatenate([rows for rows, _ in folds])
    unseen = np.hstack([Evidence(model, examples[rows]).pooled(fitted) for rows, fitted in folds])
    parts = [*(kind[held] for kind in kinds), *unseen]
    weights = blend(parts, targets[held], np.append(weights, POOLING), BLEND_VARIANCE)

    for_each = np.outer([*weights, 0], np.ones(scores.shape[1]))
    subjects = np.vstack([correction(inputs, targets, scores, PRIOR), for_each], dtype=np.float32)
    model = replace(model, scorer=replace(model.scorer, subjects=subjects))
    subjects[-1] = _thresholds(Evidence(model, sample[:COUNTED]).log_odds()[0])
    return model


def _thresholds(odds: Floats) -> Floats:
    """For each output, the log odds that as many texts exceed as are expected to be about it."""
    expected = np.rint(sigmoid(odds).sum(axis=0)).astype(int).clip(max=len(odds) - 1)
    return np.sort(odds, axis=0)[-1 - expected, np.arange(odds.shape[1])].clip(*THRESHOLDS)
