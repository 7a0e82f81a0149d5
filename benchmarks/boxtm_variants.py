"""What `boxtm_tables.py` swaps into the library for each ablation, by name under `boxwood`."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from boxwood.arrays import unit
from boxwood.boxtm.hierarchy import Hierarchy
from boxwood.boxtm.levels import affinity_propagation


def dot_product(left: np.ndarray, right: np.ndarray):
    """In place of containment: a box's two corners are one point, of twice the dimensions."""
    a, b = left.reshape(-1, left.shape[2]), right.reshape(-1, right.shape[2])
    return a.T @ b, lambda gradient: (
        (b @ gradient.T).reshape(left.shape),
        (a @ gradient).reshape(right.shape),
    )


def clusters_of_points(topics: np.ndarray, count: int | None) -> np.ndarray:
    points = unit(topics.reshape(-1, topics.shape[2]).T)
    return affinity_propagation((points @ points.T).astype(float), count)


POINTS = {f"boxtm.{module}.log_containment": dot_product for module in ("objective", "paper", "levels")} | {
    "boxtm.paper.nearly_full": lambda count, size, rng: 0.1 * rng.standard_normal((2, size, count), "f"),
    "boxtm.paper.within_bounds": lambda points: points,
    "boxtm.levels.widened": lambda topics, *_: topics,
    "boxtm.levels.clusters_of": clusters_of_points,
    "boxtm.paper.decided": lambda leaves, _: np.ones(leaves.shape[2], bool),
    "boxtm.objective.side_penalty": lambda points: (0.0, 0 * points),
    "boxtm.objective.word_constraint": lambda words, givens, _: (0.0, 0 * words, 0 * givens),
    "boxtm.objective.topic_constraint": lambda children, parents, _: (0.0, 0 * children, 0 * parents),
}


def grouped_by_ward(profiles, settings) -> Hierarchy:
    """On the same cosines as the default's average linkage."""
    likeness = profiles.likeness
    hierarchy, below = Hierarchy(len(likeness)), np.arange(len(likeness))
    distances = np.sqrt(squareform(likeness.max() - likeness, checks=False))
    for size in settings.sizes_above(len(likeness)):
        clusters = cut_tree(linkage(distances, "ward"), size)[:, 0]
        hierarchy = hierarchy.topped(clusters[np.unique(below, return_index=True)[1]], size)
        below = clusters
    return hierarchy


ADDITIONS = {
    "**whole model**": ({}, {}),
    "Ward's parents": ({}, {"boxtm.warm.group_levels": grouped_by_ward}),
    "no merging of clusters": ({}, {"boxtm.discover.SPARE": 0}),
    "no EM": ({}, {"boxtm.leaves.ROUNDS": 0}),
    "parents' terms a plain mean": ({}, {"model.terms.BREADTH": 1}),
    "no co-occurrence in ranking terms": ({}, {"model.terms.COHERENCE": 0, "model.terms.KINSHIP": 0}),
    "no penalty on reusing a term": ({}, {"model.terms.REUSE": 0}),
}
