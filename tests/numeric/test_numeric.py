import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from boxwood.arrays import unit
from boxwood.numeric.clustering import cluster
from boxwood.numeric.lsa import lsa
from boxwood.numeric.neighbours import neighbours
from boxwood.numeric.sparse import product, transposed_product


@settings(max_examples=30)
@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 40), st.floats(0, 1))
def test_sparse_products_equal_dense_ones(rows, columns, width, density):
    rng = np.random.default_rng(0)
    matrix = rng.random((rows, columns)) * (rng.random((rows, columns)) < density)
    right, left = rng.random((columns, width)), rng.random((rows, width))
    np.testing.assert_allclose(product(csr_array(matrix), right), matrix @ right, rtol=1e-5)
    np.testing.assert_allclose(transposed_product(csr_array(matrix), left), matrix.T @ left, rtol=1e-5)


def test_lsa_finds_the_largest_singular_values():
    rng = np.random.default_rng(0)
    matrix = rng.standard_normal((200, 6)) @ rng.standard_normal((6, 80)) + 0.05 * rng.random((200, 80))
    _, values = lsa(csr_array(matrix), 6, rng)
    np.testing.assert_allclose(values, np.linalg.svd(matrix, compute_uv=False)[:6], rtol=1e-3)


def test_most_true_neighbours_are_found():
    rng = np.random.default_rng(0)
    vectors = unit(rng.standard_normal((4000, 6), dtype=np.float32))
    found = neighbours(vectors, 5, rng)[:300]
    exact = np.argsort(-vectors[:300] @ vectors.T, axis=1)[:, 1:6]
    assert np.mean((found[:, :, None] == exact[:, None]).any(axis=1)) > 0.9


@settings(max_examples=20)
@given(st.integers(2, 60), st.integers(1, 8), st.integers(1, 5))
def test_clusters_are_numbered_without_gaps_even_if_vectors_repeat(size, count, distinct):
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((distinct, 4), dtype=np.float32)[rng.integers(distinct, size=size)]
    sizes = np.bincount(cluster(vectors, count, rng).labels)
    assert sizes.sum() == size and len(sizes) <= count and sizes.all()


def test_small_islands_join_their_like_and_leave_large_groups_apart():
    rng = np.random.default_rng(0)
    groups = np.repeat([0, 1, 2, 0, 1, 2], [300, 300, 300, 35, 35, 35])
    vectors = 3 * np.eye(12)[groups] + 0.4 * rng.standard_normal((len(groups), 12))
    vectors[900:] = 3 * np.eye(12)[groups[900:]] + 2 * np.eye(12)[3 + groups[900:]]
    labels = cluster(vectors.astype(np.float32), 3, rng, spare=1).labels
    assert len(set(labels)) == len(set(zip(labels, groups, strict=True))) == 3
