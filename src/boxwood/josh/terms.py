"""Each category's terms."""

import numpy as np

from boxwood.arrays import Floats, Ints, top, unit
from boxwood.model import Model
from boxwood.model.terms import TERMS, choose_terms, rates, with_ranked_terms

NEAR = 4.0
"""What a term gains by lying where its category does, against the log of its relevance."""
COMMON = 1.0
LIFT = 1.2
SPREAD = 0.5
CORE = 10
OWN = 1.0
EXCLUDED = 1e3


def with_densest_terms(model: Model) -> Model:
    """The slides' terms: those of highest vMF density, which are the nearest, without the name."""
    nearness = model.geometry.of(model.taxonomy.ids) @ model.geometry.terms.T
    nearness[_names(model)] = -EXCLUDED
    ranked = zip(model.taxonomy, top(nearness, TERMS).tolist(), nearness, strict=True)
    return with_ranked_terms(
        model, {t.id: [i for i in ids if t.size and row[i] > -1] for t, ids, row in ranked}
    )


def with_telling_terms(model: Model) -> Model:
    """Terms that are common in a category's texts, rare in its rivals', and near it on the sphere."""
    tree, words, rate = model.taxonomy, model.geometry.terms, rates(model)
    # One text's worth of doubt, so that a term does not seem telling by chance.
    sizes = np.array([topic.size for topic in tree], np.float32)[:, None]
    sure = np.maximum(rate - np.sqrt(rate / (sizes + 1)), rate / 4) + 1e-6
    lift = np.log(sure / (_rival_rates(model, rate) + 1e-3) / LIFT)
    relevance = COMMON * np.log(_spread(model, sure)) + np.log(lift.clip(0.01)) + lift.clip(max=0)
    relevance[rate == 0] = relevance[_names(model)] = -EXCLUDED
    places = unit(OWN * model.geometry.of(tree.ids) + unit(words[top(relevance, CORE)].sum(axis=1)))
    relevance += NEAR * places @ words.T
    ranked = zip(choose_terms(tree, relevance, model.tokenizer.vocabulary).items(), relevance, strict=True)
    return with_ranked_terms(
        model, {id: [t for t in terms if row[t] > -EXCLUDED / 2] for (id, terms), row in ranked}
    )


def _rival_rates(model: Model, rate: Floats) -> Floats:
    """Each term's highest rate among a leaf's fellow leaves, or among the others on a parent's level."""
    tree, rivals = model.taxonomy, np.zeros_like(rate)
    levels = np.array([topic.level for topic in tree])
    is_leaf = np.array([not tree.children(id) for id in tree.ids])
    # A few texts make a noisy rate, which would disqualify every term that they hold.
    sizes = np.array([topic.size for topic in tree], np.float32)[:, None]
    rate = rate * sizes / (sizes + 5)
    for group in [*(levels == level for level in np.unique(levels[~is_leaf])), is_leaf]:
        if group.sum() > 1:
            second, first = np.partition(rate[group], -2, axis=0)[-2:]
            rivals[group] = np.where(rate[group] == first, second, first)
    return rivals


def _spread(model: Model, rate: Floats) -> Floats:
    """The rates, with a parent's a power mean of its children's, which favours the terms that they share."""
    tree, rate = model.taxonomy, rate.copy()
    row = {id: position for position, id in enumerate(tree.ids)}
    for id in reversed(tree.ids):
        if children := [row[child.id] for child in tree.children(id) if child.size]:
            rate[row[id]] = (rate[children] ** SPREAD).mean(axis=0) ** (1 / SPREAD)
    return rate


def _names(model: Model) -> tuple[Ints, Ints]:
    """The rows and terms of the names that are one term. The user knows those already."""
    tokenizer, pairs = model.tokenizer, []
    for row, topic in enumerate(model.taxonomy):
        terms = tokenizer.lookup(topic.name) if topic.named_by_user else []
        words = sum(len(tokenizer.vocabulary.parts[term]) == 1 for term in terms)
        pairs += [(row, term) for term in terms if len(tokenizer.vocabulary.parts[term]) == words]
    rows, terms = np.array(pairs, int).reshape(-1, 2).T
    return rows, terms
