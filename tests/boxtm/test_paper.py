"""The parts of the paper's recipe that are not gradients: its batches of word pairs, and its levels."""

from itertools import islice

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from boxwood import BoxTM
from boxwood.boxtm import Settings, paper
from boxwood.boxtm.boxes import nearly_full
from boxwood.boxtm.levels import affinity_propagation, build_levels


@pytest.mark.parametrize(("terms", "batches"), [(5, 1), (100, 16), (1500, 44 * 44)])
def test_one_pass_gives_the_word_constraint_every_pair_once(terms, batches):
    rng = np.random.default_rng(0)
    holds = (rng.random((30, terms)) < 0.2).astype(np.float32)
    together = holds.T @ holds * (1 - np.eye(terms))
    seen, found = np.zeros((terms, terms)), np.zeros((terms, terms))
    for words, givens, conditional in islice(paper.word_pairs(csr_array(2 * holds), rng), batches):
        seen[np.ix_(words, givens)] += 1
        found[np.ix_(words, givens)] = conditional
    assert batches <= paper.STEPS
    assert (seen == 1).all()
    np.testing.assert_allclose(found, together / np.maximum(together.sum(axis=0), 1), rtol=1e-5)


def test_affinity_propagation_finds_planted_clusters():
    groups = np.arange(40) % 5
    points = np.eye(5)[groups] + 0.05 * np.random.default_rng(0).standard_normal((40, 5))
    similarity = -((points[:, None] - points) ** 2).sum(axis=2)
    assert adjusted_rand_score(groups, affinity_propagation(similarity)) == 1
    assert adjusted_rand_score(groups, affinity_propagation(similarity, 5)) == 1


@settings(max_examples=8)
@given(st.integers(2, 12), st.integers(1, 12), st.sampled_from([0, 1]))
def test_affinity_propagation_gives_the_count_asked_for_even_among_equals(items, count, spread):
    similarity, count = spread * np.random.default_rng(items).random((items, items)), min(count, items)
    assert set(affinity_propagation(similarity, count)) == set(range(count))


@pytest.mark.parametrize(("leaves", "depth"), [(4, 2), (6, 3), (10, 5), (40, 4)])
def test_the_levels_narrow_and_reach_the_depth_asked_for(leaves, depth):
    rng = np.random.default_rng(0)
    levels = build_levels(nearly_full(leaves, 8, rng), nearly_full(30, 8, rng), Settings(depth=depth))
    sizes = [level.shape[2] for level in levels]
    assert len(sizes) == depth
    assert sizes == sorted(set(sizes), reverse=True)
    assert sizes[-1] >= 2


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("options", [{}, {"recipe": "paper", "steps": 4, "recluster_share": 0.3}])
def test_a_gpu_trains_the_same_model(planted, options):
    cpu, gpu, again = (
        BoxTM(levels=[3, 6], device=device, **options).fit(planted[0]) for device in ("cpu", "cuda", "cuda")
    )
    np.testing.assert_allclose(cpu.loss_curve_, gpu.loss_curve_, rtol=2e-3)
    np.testing.assert_array_equal(gpu.term_boxes_, again.term_boxes_)
