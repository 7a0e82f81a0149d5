"""A classifier from the topics' names alone: EM on the mixture, with the names as a term in every score.

The first rounds see only the vectors. The last add the terms, which are sharper but would confirm a poor start.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, lead
from boxwood.learning.categories import Categories
from boxwood.learning.generative import ENCODED, Mixture
from boxwood.learning.names import Names
from boxwood.model.model import BARRED

ROUNDS_WITH_TERMS = 3
SHARPNESS = 4
"""A topic is fitted to its beliefs raised to this power, and so to its surer texts."""
LAST_RESORT = 5.0
"""By how much a parent must beat its children. So must a topic that the texts hardly bear out."""
TIE = 0.35
"""The share of a parent, a catch-all or a doubted leaf that is fitted to the texts that use its name."""
PARENT_OWN = 0.5
"""The share of a parent that is fitted to the texts that stop at it, and not to its whole branch."""
SIZE_FLOOR = 0.08
"""The share of the mean size that each size gains before its log is taken."""
SPREADS, PRIOR_EXPONENTS, MANY_LEAVES = (0.2, 0.47, 0.85), (-3.5, 0, 1.3), 30
"""The exponent of the sizes in the prior, at these standard deviations of their logs among so many leaves."""
LEAST_SUPPORT = 0.02
"""A leaf is doubted if its texts bear it out less than this share as well as a usual leaf's do."""
SYNONYM_COSINES, SYNONYM_RATE = (0.35, 0.5), 0.12
"""With an encoder, up to this share of a leaf's texts count as using its name, as the cosine between the name and
its nearest texts rises over this range. An encoder puts some texts nearest to any name, even an absent subject's."""
MANY_TEXTS = 3000


def self_train(
    mixture: Mixture,
    categories: Categories,
    names: Names,
    live: Bools,
    vouched: Bools,
    rounds: int,
    offsets: Callable[[slice], Floats] | None = None,
) -> tuple[Floats, Bools]:
    """Coefficients with a column for each category, and which of the `live` ones turn out to be present.

    The `vouched` ones are known to have texts. `offsets` adds to some rows' scores what else is known of them.
    """
    tuning, below, terms = mixture.tuning, categories.below[:-1], names.terms.shape[0]
    nearness = np.vstack(
        [np.zeros(names.terms.shape), names.directions, -mixture.mean @ names.directions], dtype="f"
    )
    named = tuning.name * nearness
    named[:terms] = tuning.mention * names.terms.toarray() * categories.is_leaf
    is_mentioned = names.mentions.sum(axis=0) > 0
    doubted = categories.is_catch_all & ~is_mentioned & ~vouched
    coefficients = tuning.start * nearness
    coefficients[-1] -= LAST_RESORT * (doubted | ~categories.is_leaf) + BARRED * ~live
    for remaining in range(rounds, 0, -1):
        if remaining == min(ROUNDS_WITH_TERMS, rounds):
            weak = _unsupported(mixture, categories, names, coefficients, live) & ~vouched
            live, doubted = _present(categories, live & ~(weak & ~is_mentioned)), doubted | weak
            coefficients[-1] -= BARRED * ~live + LAST_RESORT * weak
        beliefs = mixture.beliefs(coefficients, offsets)
        # A parent counts as one of its leaves, on average, so that its scores compare with theirs.
        sizes = below @ beliefs.sum(axis=0) / np.maximum(below @ (categories.is_leaf & live), 1)
        shares = _scaled(_shares(beliefs, categories, names.mentions, doubted), sizes)
        coefficients = mixture.fitted(beliefs, shares, with_terms=remaining <= ROUNDS_WITH_TERMS) + named
        # A parent that has lost all its children is an ordinary topic.
        last_resort = doubted | (below @ live > 1)
        coefficients[-1] += _log_prior(sizes, live & ~last_resort)
        coefficients[-1] -= LAST_RESORT * last_resort + BARRED * ~live
    return coefficients / np.float32(tuning.temperature), live


def _shares(beliefs: csr_array, categories: Categories, mentions: csr_array, doubted: Bools) -> csr_array:
    """Documents × categories: what each is fitted to. Each column sums to 1 at most."""
    is_parent, own = ~categories.is_leaf, beliefs.power(SHARPNESS)
    branch = own @ categories.below[:-1].T
    ties = TIE * (is_parent | categories.is_catch_all | doubted)
    shares = _scaled(branch, 1 - ties) + _scaled(branch * mentions, ties)
    return _scaled(shares, 1 - PARENT_OWN * is_parent) + _scaled(own, PARENT_OWN * is_parent)


def _log_prior(sizes: Floats, leaves: Bools) -> Floats:
    """The log of each size, times an exponent that grows with how much the leaves' logs vary.

    Where they vary no more than misfiling alone would make them, the exponent is negative, and evens them out.
    More is a real skew, which is kept, or each small topic would live on a corner of a large one.
    Few leaves are misfiled less, so less of their spread is put down to that.
    """
    if not leaves.any():
        return np.zeros(len(sizes))
    logs = _log_sizes(sizes, leaves)
    spread = logs[leaves].std() / min(np.log1p(leaves.sum()) / np.log(MANY_LEAVES), 1)
    exponent, logs = np.interp(spread, SPREADS, PRIOR_EXPONENTS), logs - logs[leaves].mean()
    return np.where(leaves, exponent * logs, np.minimum(exponent * logs, 0))


def _log_sizes(sizes: Floats, leaves: Bools) -> Floats:
    return np.log(sizes + SIZE_FLOOR * sizes[leaves].mean() + 1e-9)


def calibrated(mixture: Mixture, coefficients: Floats, leaves: Bools) -> Floats:
    """The coefficients with the same choices, but less confidence the more unequal the `leaves` come out."""
    if not leaves.any():
        return coefficients
    tuning = mixture.tuning
    sizes = mixture.beliefs(coefficients * tuning.temperature).sum(axis=0)
    spread = float(_log_sizes(sizes, leaves)[leaves].std())
    return coefficients / max(spread / tuning.usual_spread, 1)


def _unsupported(
    mixture: Mixture, categories: Categories, names: Names, coefficients: Floats, live: Bools
) -> Bools:
    """The leaves whose texts seldom use the name, are few, and fit another leaf nearly as well.

    Support is the product of those three signs, each against a usual leaf's.
    """
    terms = mixture.inputs.terms
    leaves = live & (categories.below[:-1] @ live == 1) & ~categories.is_catch_all
    if leaves.sum() < 2:
        return np.zeros(len(live), bool)

    def winners(_: slice, scores: Floats) -> Floats:
        scores -= BARRED * ~leaves
        return np.stack([scores.argmax(axis=1), lead(scores)])

    # Without the terms' weights, which would give each leaf the texts that use its name.
    unprompted = coefficients.copy()
    unprompted[: terms.shape[1]] = 0
    best, leads = np.hstack(mixture.scored(unprompted, winners))
    best = best.astype(int)
    naming = (terms.sign() @ categories.words.T)[np.arange(len(best)), best]
    sizes = np.bincount(best, minlength=len(leaves)) + 1e-9
    rates, leads = (np.bincount(best, values, len(leaves)) / sizes for values in (naming, leads))
    signs = np.array([rates + _synonym_rates(mixture, names), leads, sizes])
    usual = np.quantile(signs[:, leaves], np.clip(4 / leaves.sum(), 0.5, 0.85), axis=1, keepdims=True)
    return leaves & ((signs / (usual + 1e-9)).prod(axis=0) < LEAST_SUPPORT) & (rates < 0.2)


def _synonym_rates(mixture: Mixture, names: Names) -> Floats | float:
    if mixture.tuning is not ENCODED:
        return 0.0
    cosines = mixture.inputs.vectors @ names.directions - mixture.mean @ names.directions
    nearest = np.partition(cosines, -3, axis=0)[-3:].mean(axis=0)
    # Among fewer texts, even a real subject's nearest are further.
    nearest *= max(np.log(MANY_TEXTS) / np.log(len(cosines)), 1)
    return np.interp(nearest, SYNONYM_COSINES, (0, SYNONYM_RATE))


def _present(categories: Categories, live: Bools) -> Bools:
    """Without the parents that have lost all their children and whose own names the texts do not use."""
    return live & (
        categories.is_leaf | categories.is_named | (categories.below[:-1] @ (live & categories.is_leaf) > 0)
    )


def _scaled(shares: csr_array, totals: Floats) -> csr_array:
    """The shares, with each column summing to its total, unless it is empty."""
    scale = (totals / (shares.sum(axis=0) + 1e-20)).astype(np.float32)
    return csr_array((shares.data * scale[shares.indices], shares.indices, shares.indptr), shares.shape)
