"""Learning several topics a text: one logistic regression for each topic, around what `model/subjects.py` finds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.learning.logistic import Prior, Targets, blend, correction, held_out
from boxwood.model import Features, Model
from boxwood.model.subjects import WEIGHTS, Evidence

COSINE, KEYWORDS, RIDGE = 4, 2, 3
TYPICAL, LEEWAY = 0.75, 0.375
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
    model: Model,
    examples: Features,
    sets: Sequence[Sequence[int]],
    validated: Ints,
    unseen: Floats,
    sample: Features,
) -> Model:
    """`sets` has each example's topic ids. `unseen` has the cross-validated probabilities of the `validated` ones."""
    scorer, outputs = model.scorer, len(model.scorer.targets)
    wanted = np.array([model.allowed[list(ids)].any(axis=0) for ids in sets])
    targets, inputs = Targets(wanted, np.ones(len(sets)), exclusive=False), scorer.space.inputs(examples)
    evidence = Evidence(model, examples)
    evidence.whole[validated] = unseen
    kinds = evidence.kinds()

    # The whole text's probabilities have seen the labels, so they join only in the last blend.
    weights = WEIGHTS + np.float32(OFFSET) * (np.arange(len(WEIGHTS)) == len(WEIGHTS) - 1)
    apart = np.arange(len(WEIGHTS)) != len(WEIGHTS) - 2
    weights[apart] = blend(
        [kind for kind, used in zip(kinds, apart, strict=True) if used],
        targets,
        weights[apart],
        BLEND_VARIANCE,
    )
    scores = np.tensordot(weights, kinds, 1)
    change = correction(inputs, targets, scores, PRIOR)
    held, changes = held_out(inputs, targets, scores, PRIOR, np.arange(len(sets)))
    *weights, learned = blend(
        [*(kind[held] for kind in kinds), changes], targets[held], np.append(weights, 1), BLEND_VARIANCE
    )

    subjects = np.vstack([learned * change, np.outer([*weights, 0], np.ones(outputs))], dtype=np.float32)
    model = replace(model, scorer=replace(scorer, subjects=subjects))
    sample = sample[np.flatnonzero(sample.known)[:COUNTED]]
    odds = -np.sort(-Evidence(model, sample).log_odds()[0], axis=0).clip(-30, 30)
    expected = np.rint((1 / (1 + np.exp(-odds))).sum(axis=0)).astype(int).clip(max=len(odds) - 1)
    subjects[-1] = odds[expected, np.arange(outputs)].clip(*THRESHOLDS)
    return model
