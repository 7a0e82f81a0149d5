"""Every hand-written gradient, against the paper's formulas under PyTorch's autograd in double precision."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from torch.nn.functional import relu, softplus

from boxwood.boxtm import objective, tensors
from boxwood.boxtm.adam import Adam
from boxwood.boxtm.backend import backend_for
from boxwood.boxtm.boxes import log_affinity, within_bounds
from boxwood.boxtm.hierarchy import spans
from boxwood.boxtm.warm import mixture_loss

BETA = 0.1
GPU = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


def volume(lower, upper):
    return torch.log(BETA * softplus((upper - lower) / BETA - 2 * np.euler_gamma)).sum(0)


def affinity(left, right):
    left, right = left[..., :, None] / BETA, right[..., None, :] / BETA
    return volume(BETA * torch.logaddexp(left[0], right[0]), -BETA * torch.logaddexp(-left[1], -right[1]))


def containment(left, right):
    return affinity(left, right) - volume(*right)


def nesting(children, parents, links):
    margin = 10 / 50 * children.shape[1]
    hinge = relu(margin - volume(*parents)[None] + volume(*children)[:, None])
    return (links * (hinge - affinity(children, parents))).sum()


def boxes(rng, dimensions, count):
    return within_bounds(np.sort(rng.random((2, dimensions, count), dtype=np.float32), axis=0))


def variable(array):
    return torch.tensor(array, dtype=torch.float64, requires_grad=True)


def assert_close(found, expected):
    found, expected = (torch.as_tensor(array).detach().cpu().numpy() for array in (found, expected))
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=2e-4 * np.abs(expected).max())


@pytest.fixture(params=["cpu", "cpu:0", GPU])
def backend(request):
    """Numba's kernels, and PyTorch's tensors."""
    return backend_for(request.param)


@settings(max_examples=15)
@given(st.integers(1, 130), st.integers(1, 9), st.integers(1, 1100), st.integers(0, 99))
def test_the_kernel_at_any_shape(dimensions, topics, words, seed):
    rng = np.random.default_rng(seed)
    left, right = boxes(rng, dimensions, topics), boxes(rng, dimensions, words)
    upstream = rng.standard_normal((topics, words), dtype=np.float32)
    value, backward = log_affinity(left, right)
    corners = variable(left), variable(right)
    expected = affinity(*corners)
    (expected * torch.tensor(upstream)).sum().backward()
    assert_close(value, expected)
    for gradient, corner in zip(backward(upstream), corners, strict=True):
        assert_close(gradient, corner.grad)


@pytest.mark.parametrize("device", ["cpu:0", GPU])
def test_tensors_agree_with_the_kernel_at_many_shapes_in_one_process(device, monkeypatch):
    """Sizes of 1, and equal sizes, are each compiled anew. Making code takes long, so a CPU only traces them."""
    monkeypatch.setattr(tensors, "FUSED_FROM", 0)
    rng, backend = np.random.default_rng(0), backend_for(device)
    for dimensions, topics, words in [(20, 7, 300), *product([1, 4], [1, 4, 9], [1, 4, 9])]:
        left, right = boxes(rng, dimensions, topics), boxes(rng, dimensions, words)
        upstream = rng.random((topics, words), dtype=np.float32)
        value, backward = log_affinity(left, right)
        with torch.compiler.set_stance(force_backend="eager" if device == "cpu:0" else None):
            fused, fused_backward = log_affinity(backend.array(left), backend.array(right))
            fused_gradients = fused_backward(backend.array(upstream))
        for pair in zip([value, *backward(upstream)], [fused, *fused_gradients], strict=True):
            assert_close(*pair)


def test_the_papers_loss(backend):
    rng, sizes, terms, n = np.random.default_rng(1), [6, 3, 2], 40, 12
    start = objective.new_encoder(terms, 8, 6, rng) | {
        "words": boxes(rng, 5, terms),
        "topics": boxes(rng, 5, 11),
    }
    documents = rng.random((n, terms), dtype=np.float32) * (rng.random((n, terms)) < 0.2)
    noise, words, givens = rng.standard_normal((n, 6), dtype=np.float32), np.arange(9), np.arange(5, 13)
    conditional = rng.random((9, 8), dtype=np.float32) * (rng.random((9, 8)) < 0.5)
    batch = objective.Minibatch(
        backend.sparse(csr_array(documents)), *map(backend.array, (noise, words, givens, conditional))
    )
    parameters = {name: backend.array(array) for name, array in start.items()}
    loss, gradients = objective.paper_loss(parameters, sizes, batch, 3.0, 0.2)

    p = {name: variable(array) for name, array in start.items()}
    x, given_pairs = torch.tensor(documents).double(), torch.tensor(conditional).double()
    mean, log_sd = (
        torch.tanh(x @ p["hidden"] + p["hidden bias"]) @ p["gaussian"] + p["gaussian bias"]
    ).chunk(2, 1)
    pi = torch.softmax(
        (mean + torch.tensor(noise) * log_sd.exp() ** 2 / 2) @ p["leaves"] + p["leaves bias"], 1
    )
    normal = torch.distributions.Normal
    expected = torch.distributions.kl_divergence(normal(mean, log_sd.exp()), normal(0, 1)).sum() / n
    levels = p["topics"].split(sizes, dim=2)
    for level, above in zip(levels, [*levels[1:], None], strict=True):
        phi = torch.softmax(containment(level, p["words"]) - volume(*level)[:, None], 1)
        expected = expected - (x * torch.log(pi @ phi)).sum() / n
        if above is not None:
            theta = containment(level, above)
            pi = torch.softmax(2 * pi @ theta, 1)
            links = torch.eye(theta.shape[1])[theta.argmax(1)]
            expected = expected + 0.2 * nesting(level, above, links) / len(links)
    ranked = containment(p["topics"], p["words"]).sort(1).values
    expected = expected + 0.05 * relu(10 + ranked[:, :5].mean(1) - ranked[:, -5:].mean(1)).mean()
    pairs = containment(p["words"][..., words], p["words"][..., givens])[given_pairs > 0]
    expected = expected - 3 * (given_pairs[given_pairs > 0] / given_pairs.sum() * pairs.log_softmax(0)).sum()
    expected = (
        expected + p["words"].diff(dim=0).square().mean() + 0.5 * p["topics"].diff(dim=0).square().mean()
    )
    expected.backward()

    assert_close(loss, expected)
    assert gradients.keys() == p.keys()
    for name, gradient in gradients.items():
        assert_close(gradient, p[name].grad)


def test_the_default_recipes_loss(backend):
    rng, sizes = np.random.default_rng(2), [5, 2]
    start = {"topics": boxes(rng, 6, 7), "words": boxes(rng, 6, 30)}
    targets = [rng.random((size, 30), dtype=np.float32) for size in sizes]
    priors = [rng.standard_normal((size, 1), dtype=np.float32) for size in sizes]
    links = [np.eye(2, dtype=np.float32)[[0, 0, 1, 1, 1]]]
    parameters = {name: backend.array(array) for name, array in start.items()}
    lists = ([backend.array(array) for array in arrays] for arrays in (targets, priors, links))
    loss, gradients = mixture_loss(parameters, *lists, 0.3)

    p = {name: variable(array) for name, array in start.items()}
    levels = [p["topics"][..., place] for place in spans(sizes)]
    expected = sum(
        -(torch.tensor(target) * (containment(level, p["words"]) + torch.tensor(prior)).log_softmax(0)).sum()
        for level, target, prior in zip(levels, targets, priors, strict=True)
    ) + 0.3 * sum(
        nesting(*pair, torch.tensor(link)) for pair, link in zip(pairwise(levels), links, strict=True)
    )
    expected.backward()

    assert_close(loss, expected)
    for name, gradient in gradients.items():
        assert_close(gradient, p[name].grad)


def test_adam_takes_pytorchs_steps(backend):
    rng = np.random.default_rng(3)
    start = rng.standard_normal(20, dtype=np.float32)
    ours, theirs = {"x": backend.array(start.copy())}, variable(start)
    optimiser, reference = Adam(0.1), torch.optim.Adam([theirs], lr=0.1)
    for gradient in rng.standard_normal((6, 20), dtype=np.float32):
        theirs.grad = torch.tensor(gradient).double()
        reference.step()
        optimiser.step(ours, {"x": backend.array(gradient)})
    assert_close(ours["x"], theirs)
