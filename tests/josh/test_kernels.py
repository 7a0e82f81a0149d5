"""The kernels, against the slides' equations written plainly and differentiated numerically."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import vonmises_fisher

from boxwood import parallel
from boxwood.arrays import unit
from boxwood.josh import Settings, embedding, kernels, vmf
from boxwood.text import Documents

SEEDS = st.integers(0, 10**6)


def points(rng, count, size=5):
    return unit(rng.standard_normal((count, size))).astype(np.float32)


def gradient(function, at):
    at, slopes = at.astype(float), np.zeros(at.shape)
    for index in np.ndindex(at.shape):
        step = np.zeros(at.shape)
        step[index] = 1e-6
        slopes[index] = (function(at + step) - function(at - step)) / 2e-6
    return slopes


def tangent(at, slopes):
    return slopes - at * (at * slopes).sum(axis=-1, keepdims=True)


@given(SEEDS, st.floats(0, 2))
def test_a_step_is_the_projected_gradient_then_normalised(seed, rate):
    rng = np.random.default_rng(seed)
    table, slopes = points(rng, 4), 3 * points(rng, 3)
    wanted = table.copy()
    wanted[[2, 1]] = unit(table[[2, 1]] + rate * tangent(table[[2, 1]], slopes[[0, 2]]))
    for lane in range(2):
        kernels.ascend(table, np.array([2, -1, 1], np.int32), slopes, np.float32(rate), lane, 2)
    assert table == pytest.approx(wanted, abs=1e-5)


@settings(max_examples=10)
@given(SEEDS)
def test_the_text_gradients_are_those_of_equation_10(seed):
    rng, n_terms, margin, rate = np.random.default_rng(seed), 6, 0.25, 1e-4
    table, documents, offsets = points(rng, 2 * n_terms), points(rng, 2), np.array([0, 4, 7])
    terms, reach = rng.integers(n_terms, size=7), rng.integers(1, 3, 7, np.int32)
    rows = np.column_stack([terms + n_terms, terms, rng.integers(n_terms, size=(7, 2))]).astype(np.int32)

    def objective(table, documents):
        total = 0
        for d, start, stop in zip(documents, offsets, offsets[1:], strict=False):
            for at in range(start, stop):
                for near in set(range(max(start, at - reach[at]), min(stop, at + reach[at] + 1))) - {at}:
                    v, u = table[rows[near, 0]], table[rows[at, 1]]
                    total += sum(min(0, v @ u + u @ d - v @ x - x @ d - margin) for x in table[rows[at, 2:]])
        return total

    moved, used, slots = documents.copy(), rows.copy(), np.empty((rows.size, 5), np.float32)
    kernels.text_gradients(table, moved, offsets, reach, 2, used, slots, np.float32(margin), np.float32(rate))
    found = np.zeros(table.shape)
    np.add.at(found, used[used >= 0], slots[used.ravel() >= 0])
    assert found == pytest.approx(gradient(lambda x: objective(x, documents), table), abs=0.03)
    wanted = tangent(documents, gradient(lambda x: objective(table, x), documents))
    assert (moved - documents) / rate == pytest.approx(wanted, abs=0.05)


@settings(max_examples=10)
@given(SEEDS)
def test_the_tree_step_follows_equations_9_and_10(seed):
    rng, margin, intra, rate = np.random.default_rng(seed), 0.3, 0.9, 1e-4
    table, children, root = points(rng, 10), np.array([6, 7, 8]), 9
    rivals, members = np.array([[7, 8, -1], [6, 8, -1], [6, 7, -1]]), np.arange(6).reshape(3, 2)
    pulls = rng.uniform(0.5, 2, (3, 2)).astype(np.float32)

    def objective(x):
        total = 0
        for child, others, terms, kappas in zip(children, rivals[:, :2], members, pulls, strict=True):
            total += np.minimum(0, x[child] @ x[root] - x[others] @ x[child] - margin).mean()
            total += kappas @ np.minimum(x[terms] @ x[child], intra)
        return total

    moved, margins = table.copy(), np.full(3, margin, np.float32)
    steps = np.float32(intra), np.float32(rate)
    kernels.tree_step(moved, children, np.full(3, root), rivals, margins, members, pulls, *steps)
    assert (moved - table) / rate == pytest.approx(tangent(table, gradient(objective, table)), abs=0.02)


@pytest.mark.parametrize(("kappa", "dimensions"), [(0.5, 3), (50, 100), (5000, 100)])
def test_the_vmf_density_is_scipys(kappa, dimensions):
    centre = np.eye(dimensions)[0]
    ours = vmf.log_normaliser(np.array([kappa]), dimensions)[0] + kappa
    assert ours == pytest.approx(vonmises_fisher(centre, kappa).logpdf(centre))


def test_the_normaliser_is_finite_where_the_bessel_function_is_not():
    assert np.isfinite(vmf.log_normaliser(np.array([0.01, 1e6]), 1000)).all()


def test_the_concentration_is_recovered_from_a_sample():
    centre = np.eye(50)[0]
    drawn = vonmises_fisher(centre, 80, seed=0).rvs(2000)
    assert vmf.concentration((drawn @ centre).mean(), 50) == pytest.approx(80, rel=0.03)


@pytest.mark.parametrize("lengths", [[3, 0, 0, 5], [20_000, 0, 7, 300, 0], [40] * 9000])
def test_the_papers_batches_cover_each_term_once_and_fit_their_buffer(lengths):
    rng, offsets = np.random.default_rng(0), np.cumsum([0, *lengths])
    documents = Documents(rng.integers(50, size=offsets[-1], dtype=np.int32), offsets, 50)
    options = Settings(recipe="paper", subsampling=1)
    text = embedding._TextObjective(points(rng, 100), documents, points(rng, len(lengths)), options, rng)
    runs = [positions for _, _, positions in text.batches(1)]
    assert [0, *(run.stop for run in runs)] == [*(run.start for run in runs), offsets[-1]]
    assert max(run.stop - run.start for run in runs) * text.slots <= len(text.gradients)


def test_a_batch_gives_the_same_vectors_however_it_is_shared_out(monkeypatch):
    def trained(cores):
        monkeypatch.setattr(parallel, "available_cores", lambda: cores)
        rng, offsets = np.random.default_rng(0), np.cumsum([0, 50, 0, 3000, *[9] * 200, 0])
        documents = Documents(rng.integers(50, size=offsets[-1], dtype=np.int32), offsets, 50)
        table, vectors = points(rng, 100), points(rng, len(documents))
        text = embedding._TextObjective(table, documents, vectors, Settings(), rng)
        with parallel.threads(cores):
            assert 0 < text.step(documents, slice(20, 4100), np.float32(0.025)) < 1
        return np.concatenate([table, vectors])

    assert np.array_equal(trained(1), trained(3))
