"""Each category's terms: near it on the sphere, common in its texts, and rare in its rivals'."""

import numpy as np

from boxwood.arrays import Floats, top
from boxwood.model import Model
from boxwood.model.terms import TERMS, rates, with_ranked_terms

NEAR = 4.0


def with_mined_terms(model: Model) -> Model:
    tree, rate = model.taxonomy, rates(model) + 1e-4
    levels = np.array([topic.level for topic in tree])
    is_leaf = np.array([not tree.children(id) for id in tree.ids])
    rival = np.stack([rate[(is_leaf if is_leaf[r] else levels == levels[r]) & (np.arange(len(tree)) != r)].max(axis=0, initial=1e-4) for r in range(len(tree))])
    relevance: Floats = 0.7 * np.log(rate) + np.log(np.maximum(np.log(rate / rival), 1e-3))
    relevance += NEAR * model.geometry.of(tree.ids) @ model.geometry.terms.T
    best = top(relevance, TERMS).tolist()
    return with_ranked_terms(model, {t.id: terms if t.size else [] for t, terms in zip(tree, best, strict=True)})
