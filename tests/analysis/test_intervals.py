import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import binomtest

from boxwood.analysis.intervals import AuditedRows, corrected_sums, wilson

SHARES = np.array([0.5, 0.25, 0.12, 0.07, 0.04, 0.02])


def population(rng, skill, n=5000):
    """True topics, and the probabilities of a model that gives the smallest far too much."""
    truth = np.eye(len(SHARES))[rng.choice(len(SHARES), n, p=SHARES)]
    odds = np.exp(2 * (skill * truth + rng.normal(size=truth.shape))) * np.r_[SHARES[:-1], 1]
    return truth, odds / odds.sum(axis=1, keepdims=True)


def estimates(truth, predicted, weights, drawn):
    audit, whole = AuditedRows(truth[drawn], predicted[drawn], weights[:, drawn]), weights.sum(axis=1)
    return np.array(corrected_sums(whole, weights @ predicted, audit)) / whole[:, None]


@pytest.mark.parametrize(("skill", "narrowest"), [(0, 1), (1.5, 0.9), (4, 0.5)])
@pytest.mark.parametrize("design", ["plain", "weighted", "grouped"])
def test_the_intervals_hold_the_true_shares(skill, narrowest, design):
    rng = np.random.default_rng(0)
    truth, predicted = population(rng, skill)
    groups = rng.integers(0, 4 if design == "grouped" else 1, len(truth))
    # The weights go with the largest topic, so that ignoring them would show.
    each = rng.lognormal(truth[:, 0], 0.5) if design == "weighted" else np.ones(len(truth))
    weights = csr_array((each, (groups, np.arange(len(truth)))))
    true = weights @ truth / weights.sum(axis=1)[:, None]
    draws = [rng.choice(len(truth), 300, replace=False) for _ in range(100)]
    share, low, high = np.stack([estimates(truth, predicted, weights, drawn) for drawn in draws], axis=1)
    assert np.mean((low <= true) & (true <= high)) >= 0.93
    assert np.abs(share.mean(axis=0) - true).max() < 0.015
    if design == "plain":
        alone = wilson([truth[drawn].mean(axis=0) for drawn in draws], 300)
        assert np.mean(high - low) <= narrowest * np.mean(alone[1] - alone[0])


def test_an_audit_of_every_row_is_exact_and_a_group_without_any_is_unknown():
    truth, predicted = population(np.random.default_rng(0), 2, 200)
    halves = csr_array((np.ones(200), (np.arange(200) // 100, np.arange(200))))
    share, low, high = estimates(truth, predicted, halves, np.arange(100))
    np.testing.assert_allclose([share[0], low[0], high[0]], [truth[:100].mean(axis=0)] * 3)
    np.testing.assert_allclose([low[1], high[1]], [np.zeros(6), np.ones(6)], atol=1e-9)


@given(st.integers(0, 50), st.integers(1, 50))
def test_wilsons_interval_is_scipys(hits, misses):
    expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert wilson(hits / (hits + misses), hits + misses) == pytest.approx(tuple(expected), abs=1e-6)
