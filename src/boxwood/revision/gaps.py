"""Finding groups of texts that deserve a topic as much as those that have one."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, softmax, unit
from boxwood.model import UNFILED, Features
from boxwood.model.scorer import tf_idf
from boxwood.numeric.clustering import cluster_documents
from boxwood.numeric.kmeans import one_hot
from boxwood.numeric.sparse import product, transposed_product
from boxwood.revision.study import POOR, Study

LEAST_TEXTS = 10
WORTHY = 0.6


def missing_groups(study: Study, count: int | None) -> Bools:
    known = study.outputs >= 0
    features, idf = study.features[known], study.model.scorer.idf
    claims = _claims(study)[known]
    n = claims.shape[1]
    if len(features) < 2 * LEAST_TEXTS:
        return np.zeros((len(known), 0), bool)
    clusters = min(max(2 * n, n + 2 * (count or 2)), len(features) // LEAST_TEXTS)
    clustering = cluster_documents(features, idf, clusters, study.rng)
    spare = _spare(clustering.labels, claims, clustering.labels.max() + 1)
    labels = np.where(np.isin(clustering.labels, spare), -1 - clustering.labels, study.outputs[known])
    labels = np.unique(labels, return_inverse=True)[1]
    shares = one_hot(labels, labels.max() + 1).toarray()
    weighted, walk = tf_idf(features.counts, idf), clustering.walk
    while True:
        for _ in range(2):
            scores = _scores(weighted, features, shares)
            shares = _agreed(walk, scores)
        labels, k = shares.argmax(axis=1), shares.shape[1]
        spare = _spare(labels, claims, k)
        worth = _worth(labels, scores, walk)
        worth = worth / np.median(np.delete(worth, spare)) * (np.bincount(labels, minlength=k) >= LEAST_TEXTS)
        spare = spare[np.argsort(worth[spare])]
        weak = len(spare) - count if count else (worth[spare] < WORTHY).sum()
        if weak <= 0:
            break
        shares = _agreed(walk, np.delete(scores, spare[: min(weak, 1 + len(spare) // 4)], axis=1))
    groups = np.zeros((len(known), len(spare)), bool)
    groups[known] = labels[:, None] == spare[::-1]
    return groups


def _claims(study: Study) -> Floats:
    tree, targets = study.model.taxonomy, study.model.scorer.targets
    columns = []
    for output, target in enumerate(targets.tolist()):
        own = (study.outputs == output) & (study.fit > POOR)
        if own.sum() < 3 or (target != UNFILED and tree.children(target)):
            continue
        claim = 0.5 * own / own.sum()
        if target != UNFILED and tree[target].named_by_user:
            uses = own * sum(study.uses(phrase) for phrase in (tree[target].name, *tree[target].seeds))
            claim += uses / (uses.sum() + 3)
        columns.append(claim)
    return np.column_stack(columns)


def _spare(labels: Ints, claims: Floats, count: int) -> Ints:
    return np.setdiff1d(
        np.arange(count), linear_sum_assignment(one_hot(labels, count).T @ claims, maximize=True)[0]
    )


def _scores(weighted: csr_array, features: Features, shares: Floats) -> Floats:
    held = transposed_product(weighted, shares)
    mass = held.sum(axis=0) + 1e-3
    overall = (held.sum(axis=1, keepdims=True) + 1e-3) / mass.sum()
    prior = 2 * mass.mean() * (mass / mass.mean()) ** 0.3
    scores = 5 * product(weighted, np.log((held / overall + prior) / (mass + prior)))
    if features.embeddings is not None:
        scores += 60 * features.embeddings @ unit(shares.T @ features.embeddings).T
    return scores


def _agreed(walk: csr_array, scores: Floats) -> Floats:
    agreed = np.square(product(walk, softmax(scores) + np.float32(1e-9)))
    return agreed / agreed.sum(axis=1, keepdims=True)


def _worth(labels: Ints, scores: Floats, walk: csr_array) -> Floats:
    k = scores.shape[1]
    own = labels[:, None] == np.arange(k)
    gain = np.bincount(labels, scores[own] - np.where(own, -np.inf, scores).max(axis=1), k)
    leak = np.bincount(labels, 1 - product(walk, own)[own], k) / (np.bincount(labels, minlength=k) + 1e-9)
    return gain / (leak + 0.02)
