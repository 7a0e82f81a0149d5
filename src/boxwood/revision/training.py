"""Logistic regression for a few outputs, against others that stay as they are."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from boxwood.arrays import Bools, Floats, Ints, softmax
from boxwood.model import Features, Scorer
from boxwood.model.scorer import tf_idf
from boxwood.numeric.sparse import product, transposed_product

STEPS = 30
FREEDOM = 3.0
"""The standard deviation of the prior on each weight's move."""


def with_outputs(scorer: Scorer, targets: Ints, mixtures: Floats) -> Scorer:
    """The scorer with more outputs, each a mixture of those it has (old outputs × new)."""

    def widened(columns: Floats) -> Floats:
        return np.concatenate([columns, (columns @ mixtures).astype(columns.dtype)], axis=-1)

    return replace(
        scorer,
        targets=np.concatenate([scorer.targets, targets]),
        weights=widened(scorer.weights),
        bias=widened(scorer.bias),
        vector_weights=None if scorer.vector_weights is None else widened(scorer.vector_weights),
    )


def trained(scorer: Scorer, free: Bools, features: Features, groups: Bools) -> Scorer:
    """Move each `free` output so that it wins its group (documents × free outputs), and nothing else."""
    weighted, scores = tf_idf(features.counts, scorer.idf), scorer.scores(features)
    # Labels go by the highest score, so the fixed outputs stand as one, by the best of them.
    start = np.column_stack([scores[:, free], scores[:, ~free].max(axis=1, initial=-1e4)])
    wanted = np.column_stack([groups, ~groups.any(axis=1)])
    dense = np.ones((len(features), 1), np.float32)
    if features.embeddings is not None:
        dense = np.column_stack([features.embeddings, dense])
    n_terms = weighted.shape[1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        moves = FREEDOM * flat.reshape(-1, groups.shape[1]).astype(np.float32)
        logits = start.copy()
        logits[:, :-1] += product(weighted, moves[:n_terms]) + dense @ moves[n_terms:]
        probabilities = softmax(logits)
        errors = (probabilities - wanted)[:, :-1].astype(np.float32)
        slopes = np.concatenate([transposed_product(weighted, errors), dense.T @ errors])
        surprise = -np.log(probabilities[wanted] + 1e-30).sum(dtype=float)
        return surprise + flat @ flat / 2, FREEDOM * slopes.ravel() + flat

    nowhere = np.zeros((n_terms + dense.shape[1]) * groups.shape[1])
    best = minimize(loss, nowhere, jac=True, method="L-BFGS-B", options={"maxiter": STEPS, "maxcor": 5})
    moves = np.zeros((n_terms + dense.shape[1], len(free)), np.float32)
    moves[:, free] = FREEDOM * best.x.reshape(len(moves), -1)
    scorer = replace(scorer, weights=scorer.weights + moves[:n_terms], bias=scorer.bias + moves[-1])
    if features.embeddings is None or scorer.vector_weights is None:
        return scorer
    return replace(scorer, vector_weights=scorer.vector_weights + moves[n_terms:-1])
