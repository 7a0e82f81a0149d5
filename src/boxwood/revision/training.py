"""Training a few outputs, against others that stay as they are."""

from dataclasses import replace

import numpy as np

from boxwood.arrays import Bools
from boxwood.learning.logistic import Prior, Targets, correction
from boxwood.model import Features, Scorer

PRIOR = Prior(terms=9, vectors=9)


def trained(scorer: Scorer, free: Bools, features: Features, groups: Bools) -> Scorer:
    """Move each `free` output so that it wins its group (documents × free outputs), and nothing else."""
    inputs = scorer.space.inputs(features)
    scores = inputs @ scorer.coefficients
    # Labels go by the highest score, so the fixed outputs stand as one, by the best of them.
    start = np.column_stack([scores[:, free], scores[:, ~free].max(axis=1, initial=-1e4)])
    targets = Targets(np.column_stack([groups, ~groups.any(axis=1)]), np.ones(len(groups)))
    change = np.zeros_like(scorer.coefficients)
    change[:, free] = correction(inputs, targets, start, PRIOR, np.arange(free.sum() + 1) < free.sum())[
        :, :-1
    ]
    prior = None if scorer.prior is None else scorer.prior + change
    return replace(scorer, coefficients=scorer.coefficients + change, prior=prior)
