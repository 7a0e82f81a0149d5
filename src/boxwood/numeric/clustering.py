"""Clustering documents: k-means on vectors smoothed over their neighbours, then merging by shared neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from boxwood.arrays import Floats, Ints, unit
from boxwood.model.features import Features, tf_idf
from boxwood.numeric.kmeans import kmeans
from boxwood.numeric.lsa import lsa
from boxwood.numeric.neighbours import graph, neighbours
from boxwood.numeric.sparse import one_hot, product

NEIGHBOURS = 20
SMOOTHINGS = 2
SURPLUS = 3
"""k-means finds this many times the clusters wanted. It cuts evenly, and merging restores the true sizes."""
SMALLEST = 0.25
"""A cluster under this share of the mean size is merged first."""
POWER = 0.7
"""The links between two clusters are divided by this power of each one's size. Below 1, large topics stay whole."""


@dataclass(frozen=True)
class Clustering:
    labels: Ints
    walk: csr_array
    """Documents × documents: multiplying by it averages each document's neighbours."""


def cluster_documents(features: Features, idf: Floats, count: int, rng: np.random.Generator) -> Clustering:
    """At most `count` clusters, none empty, of two or more documents that all have something to go on."""
    vectors = features.embeddings
    if vectors is None:
        weighted = tf_idf(features.counts, idf)
        axes, values = lsa(weighted, int(np.clip(1.3 * count, min(64, 2 * count), 192)), rng, rounds=2)
        vectors = unit(product(weighted, axes / values**0.25))
    return cluster(vectors, count, rng)


def cluster(vectors: Floats, count: int, rng: np.random.Generator) -> Clustering:
    """At most `count` clusters, none empty, of two or more vectors."""
    vectors, mean_size = unit(vectors), len(vectors) / count
    links = graph(neighbours(vectors, int(np.clip(mean_size / 6, 1, NEIGHBOURS)), rng))
    walk = (diags_array(1 / (1 + links.sum(axis=1))) @ (links + diags_array(np.ones(len(vectors))))).astype(
        np.float32
    )
    for _ in range(SMOOTHINGS):
        vectors = unit(product(walk, vectors))
    labels, _ = kmeans(vectors, round(count * np.clip(mean_size / 100, 1, SURPLUS)), rng)
    return Clustering(_merged(np.unique(labels, return_inverse=True)[1], links, count), walk)


def _merged(labels: Ints, links: csr_array, count: int) -> Ints:
    members = one_hot(labels, labels.max() + 1)
    between = (members.T @ links @ members).toarray() + 1e-3
    volume, into = between.sum(axis=1), np.arange(len(between))
    np.fill_diagonal(between, 0)
    for _ in range(len(between) - count):
        scale = volume**-POWER
        small = np.flatnonzero(volume < SMALLEST * links.sum() / count)
        rows = small if len(small) else np.arange(len(between))
        closeness = between[rows] * scale * scale[rows, None]
        row, kept = np.unravel_index(closeness.argmax(), closeness.shape)
        gone = rows[row]
        between[kept] = between[:, kept] = between[kept] + between[gone]
        between[kept, kept] = between[gone] = between[:, gone] = 0
        volume[kept], volume[gone], into[into == gone] = volume[kept] + volume[gone], np.inf, kept
    return np.unique(into[labels], return_inverse=True)[1]
