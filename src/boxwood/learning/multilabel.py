"""Learning several topics a text: one logistic regression for each topic, around what `model/subjects.py` finds."""

from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.learning.logistic import Prior, Targets, blend, correction, held_out
from boxwood.model import Features, Model
from boxwood.model.subjects import WEIGHTS, Evidence

COSINE, KEYWORDS, RIDGE = 3.5, 2.5, 20
TYPICAL, LEEWAY = 0.75, 0.44
"""See `with_names`."""
PRIOR = Prior(terms=7, vectors=18)
BLEND_VARIANCE = 0.05
OFFSET = -1.0
"""Before any label the log odds are judged against 0, which is where a topic is about this likely."""
THRESHOLDS = (-1.2, -0.5)
"""The range of log odds within which each topic's threshold makes its count the expected one."""
COUNTED = 3000


def with_names(model: Model, sample: Features) -> Model:
    """The model with what a vector says of each name, from a scorer that has just the names' directions.

    That is its cosine to the name, and a ridge regression of whether its text holds a keyword. The bias is such
    that the best topic of the median text passes, with something to spare.
    """
    if model.scorer.names is None:
        return model
    directions, sample = model.scorer.names[:-1], sample[np.flatnonzero(sample.known)[:10_000]]
    vectors, keywords = model.scorer.space.inputs(sample).vectors, model.keywords
    held = (keywords.seeds(sample.counts) | keywords.names(sample.counts)).astype(np.float32)
    centred = vectors - vectors.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + RIDGE * np.eye(centred.shape[1]), centred.T @ held)
    bias = KEYWORDS * (held.mean(axis=0) - vectors.mean(axis=0) @ slopes)
    names = np.vstack([COSINE * directions + KEYWORDS * slopes, bias], dtype=np.float32)
    model, few = replace(model, scorer=replace(model.scorer, names=names)), sample[:500]
    kinds = Evidence(model, few).kinds()
    names[-1] += LEEWAY - TYPICAL * np.median(np.tensordot(WEIGHTS, kinds, 1).max(axis=1))
    names[:, ~directions.any(axis=0)] = 0
    return model


def with_subjects(
    model: Model, examples: Features, targets: Targets, validated: Ints, unseen: Floats, sample: Features
) -> Model:
    """`unseen` has the cross-validated probabilities, for one topic a text, of the `validated` examples."""
    scorer, evidence = model.scorer, Evidence(model, examples)
    evidence.whole[validated] = unseen
    inputs, (*early, whole, ones) = scorer.space.inputs(examples), evidence.kinds()

    # The whole text's probabilities have seen the labels, so they join only in the last blend.
    weights = blend([*early, ones], targets, np.append(WEIGHTS[:-2], OFFSET), BLEND_VARIANCE)
    scores = np.tensordot(weights, [*early, ones], 1)
    change = correction(inputs, targets, scores, PRIOR)
    held, changes = held_out(inputs, targets, scores, PRIOR, np.arange(len(examples)))
    parts = [*(kind[held] for kind in (*early, whole, ones)), changes]
    final = blend(parts, targets[held], np.array([*weights[:-1], 0, weights[-1], 1]), BLEND_VARIANCE)

    outputs = len(scorer.targets)
    subjects = np.vstack([final[-1] * change, np.outer([*final[:-1], 0], np.ones(outputs))], dtype=np.float32)
    model = replace(model, scorer=replace(scorer, subjects=subjects))
    odds = Evidence(model, sample[np.flatnonzero(sample.known)[:COUNTED]]).log_odds()[0].clip(-30, 30)
    expected = np.rint((1 / (1 + np.exp(-odds))).sum(axis=0)).astype(int).clip(max=len(odds) - 1)
    subjects[-1] = np.sort(odds, axis=0)[-1 - expected, np.arange(outputs)].clip(*THRESHOLDS)
    return model
