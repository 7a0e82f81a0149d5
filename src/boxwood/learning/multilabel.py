"""Learning several topics a text: one logistic regression for each topic, around what `model/subjects.py` finds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from boxwood.arrays import Floats, Ints, softmax
from boxwood.learning.logistic import Prior, Targets, blend, correction, held_out
from boxwood.model import Features, Model
from boxwood.model.subjects import WEIGHTS, Passages, evidence, log_odds

PRIOR = Prior(terms=8, vectors=15)
BLEND_VARIANCE = 0.05
OFFSET = -1.0
"""Before any label the log odds are judged against 0, which is where a topic is about this likely."""
THRESHOLDS = (-1.4, -0.3)
"""The range of log odds within which each topic's threshold makes its count the expected one."""
COUNTED = 3000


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
    whole = softmax(inputs @ scorer.coefficients)
    whole[validated] = unseen
    kinds = evidence(model, examples, Passages.of(model, pl.Series(examples.texts)), whole)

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
    odds = -np.sort(-log_odds(model, sample, Passages.of(model, pl.Series(sample.texts)))[0], axis=0).clip(
        -30, 30
    )
    expected = np.rint((1 / (1 + np.exp(-odds))).sum(axis=0)).astype(int).clip(max=len(odds) - 1)
    subjects[-1] = odds[expected, np.arange(outputs)].clip(*THRESHOLDS)
    return model
