"""The default classifier, which teaches itself from the categories' names."""

from dataclasses import dataclass, replace

import numpy as np

from boxwood.arrays import Bools, Floats, Ints, softmax, unit
from boxwood.josh import kernels
from boxwood.josh.categories import Categories
from boxwood.josh.guidance import Guidance
from boxwood.josh.space import Linear, Space
from boxwood.numeric.sparse import product, transposed_product
from boxwood.parallel import each

FAMILY = 0.5
FIRST, NEAR, NAMED = 15.0, 6.0, 8.0
TIE, SHARP = 0.25, 2.0
TRUSTED = 10
SHRINK = 0.3
ALONE, BESIDE, TERMS = 0.6, 0.2, 1.5
SMOOTHING = 0.02
TERM_ROUNDS = 3
PRIOR, FLOOR = 1.0, 0.1
PARENT, PARENT_TIE = -3.0, 0.5
CATCH = 0.5
ZS = 0.5
SCALE = 1.0
OWN = 0
POST = None


def self_train(
    space: Space, categories: Categories, directions: Floats, outputs: Ints, guidance: Guidance, rounds: int
) -> Linear:
    n, k = len(space), len(outputs)
    below = categories.below[outputs][:, outputs]
    inner = np.diff(below.indptr) > 1
    catch_all = categories.is_catch_all[outputs]
    anchors = categories.anchors[outputs].toarray().T
    mentions = product(space.weighted, anchors)
    peak = np.maximum(mentions.max(axis=0), 1e-9)
    mentions /= peak
    family = categories.families(directions)
    family[-1] = 0
    context = FAMILY * family[categories.parents[outputs]]
    own = np.where(inner[:, None], family[outputs], directions[outputs])
    near = own + context
    length = np.maximum(np.linalg.norm(near, axis=1), 1e-9)
    length[catch_all] = np.median(length[~catch_all])
    near = near / length[:, None]
    covariance = space.second_moment - np.outer(space.mean, space.mean)
    spread = np.sqrt(np.maximum((near @ covariance * near).sum(axis=1), 1e-12))
    spread[catch_all] = np.median(spread[~catch_all])
    near = (near * ((spread.mean() / spread) ** ZS)[:, None]).T
    offset = -space.mean @ near
    if catch_all.any():
        typical = ((space.sums(mentions) / np.maximum(mentions.sum(0), 1e-9)[:, None] - space.mean) * own).sum(1) / length
        offset += CATCH * catch_all * np.median(typical[~inner & ~catch_all])
    handicap = PARENT * inner
    names = Linear(NAMED * anchors / peak * ~inner, NEAR * near, NEAR * offset + handicap)
    linear = Linear(0 * anchors, FIRST * near, FIRST * offset + handicap)
    scores = space.scores(linear)
    tie = np.where(catch_all, 0, TIE).astype(np.float32)
    for round in range(rounds):
        guidance.restrict(scores, outputs)
        beliefs = softmax(scores)
        beliefs[beliefs < 1e-6] = 0
        sizes = beliefs.sum(axis=0) + 1e-3
        sure = beliefs**SHARP
        tied = sure * (mentions + 1e-4)
        shares = tie * _normalised(tied) + (1 - tie) * _normalised(sure)
        whole = (below @ sizes)[inner]
        subtree = _normalised(np.asarray(sure @ below[inner].T))
        shares[:, inner] = (1 - PARENT_TIE) * subtree + PARENT_TIE * _normalised(subtree * (mentions[:, inner] + 1e-4))
        guidance.weigh(shares, outputs)
        mass = sizes.copy()
        if not OWN: mass[inner] = whole / (np.diff(below.indptr)[inner] - 1)
        with_terms = round >= rounds - TERM_ROUNDS
        means, plain = space.sums(shares), space.sums(beliefs) / sizes[:, None]
        within = space.second_moment - (plain.T * sizes / n) @ plain
        within = (1 - SHRINK) * within + SHRINK * np.eye(len(within)) * (np.trace(within) / len(within) + 1e-6)
        slopes = (BESIDE if with_terms else ALONE) * np.linalg.solve(within, means.T)
        bias = PRIOR * np.log(mass + FLOOR * n / k) - (means.T * slopes).sum(axis=0) / 2
        weights = 0 * anchors
        if with_terms:
            shares *= mass
            counts = transposed_product(space.weighted, shares)
            prior = SMOOTHING * len(counts)
            background = (space.mass[:, None] + 1e-6) / (space.mass + 1e-6).sum()
            total = counts.sum(axis=0) + prior
            counts += prior * background
            weights = TERMS * np.log(counts / total / background)
        linear = names + Linear(weights, slopes, bias)
        if round == rounds - 1:
            break
        scores = space.scores(linear)
        if with_terms:
            weighted = space.weighted
            kernels.leave_out(weighted.indptr, weighted.indices, weighted.data, shares, counts, np.float32(TERMS), scores)
    if POST is not None:
        for j in np.flatnonzero(inner)[::-1]:
            kids = categories.parents[outputs] == outputs[j]
            for x in (linear.weights, linear.vector_weights, linear.bias):
                x[..., j] = x[..., kids].mean(axis=-1)
            linear.bias[j] += POST[0] + POST[1] * np.log(kids.sum()) - 5 * (kids.sum() == 1)
            linear.weights[:, j] += POST[2] * anchors[:, j] / peak[j]
    return Linear(*(SCALE * x.astype(np.float32) for x in (linear.weights, linear.vector_weights, linear.bias - linear.bias.mean())))


def _normalised(shares: Floats) -> Floats:
    return shares / (shares.sum(axis=0) + 1e-20)
