"""Each category's terms."""

from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats, Ints, top, unit
from boxwood.model import Model
from boxwood.model.terms import TERMS, choose_terms, rates, with_ranked_terms

COMMON, NEAR = 2.0, 6.0
"""A term's merit is the log of its lead over rivals, plus so much of its log rate and of its nearness."""
LEAD = 1.3
"""A term leads if it is this much commoner in a category's texts than in any rival's."""
CORE = 5
"""A category's likeliest terms, which the others are to be near."""
FEW = 5
"""A rival with this many texts counts half, since its rates are mostly chance."""
EXCLUDED = 1e3


def with_densest_terms(model: Model) -> Model:
    """The slides' terms: those of highest vMF density, which are the nearest, without the name."""
    nearness = model.geometry.of(model.taxonomy.ids) @ model.geometry.terms.T
    nearness[_names(model)] = nearness[_sizes(model)[:, 0] == 0] = -EXCLUDED
    return _with_terms(model, top(nearness, TERMS).tolist(), nearness)


def with_telling_terms(model: Model) -> Model:
    """Terms that are common in a category's texts, rare in its rivals', and near each other on the sphere.

    Each category moves to where those terms are.
    """
    tree, geometry, vocabulary, rate = (
        model.taxonomy,
        model.geometry,
        model.tokenizer.vocabulary,
        rates(model),
    )
    # Less one standard error, so that a term does not seem telling by chance.
    sure = np.maximum(rate - np.sqrt(rate / (_sizes(model) + 1)), rate / 4) + 1e-6
    lead = np.log(sure / (_rival_rates(model, rate) + 1e-3) / LEAD)
    merit = COMMON * np.log(_spread(model, sure)) + np.log(lead.clip(0.01)) + lead.clip(max=0)
    merit[rate == 0] = merit[_names(model)] = -EXCLUDED
    core = top(merit - EXCLUDED / 4 * vocabulary.vague.astype(np.float32), CORE)
    # Without the direction that all words share, which would put every common one near every category.
    words = unit(geometry.terms - np.average(geometry.terms, 0, vocabulary.frequency).astype(np.float32))
    merit += NEAR * unit(words[core].sum(axis=1)) @ words.T
    places = unit(geometry.of(tree.ids) + geometry.terms[core].sum(axis=1) * (_sizes(model) > 0))
    model = replace(model, geometry=geometry.placed(tree.ids, places))
    return _with_terms(model, list(choose_terms(tree, merit, vocabulary).values()), merit)


def _with_terms(model: Model, ranked: list[list[int]], merit: Floats) -> Model:
    rows = zip(model.taxonomy.ids, ranked, merit > -EXCLUDED / 2, strict=True)
    return with_ranked_terms(model, {id: [t for t in terms if allowed[t]] for id, terms, allowed in rows})


def _sizes(model: Model) -> Floats:
    return np.array([[topic.size] for topic in model.taxonomy], np.float32)


def _rival_rates(model: Model, rate: Floats) -> Floats:
    """Each term's highest rate among a leaf's fellow leaves, or among the others on a parent's level."""
    tree, rivals = model.taxonomy, np.zeros_like(rate)
    levels = np.array([topic.level for topic in tree])
    is_leaf = np.array([not tree.children(id) for id in tree.ids])
    rate = rate * (1 - FEW / (_sizes(model) + FEW))
    for group in [*(levels == level for level in np.unique(levels[~is_leaf])), is_leaf]:
        others, columns = rate[group], np.arange(rate.shape[1])
        best, rivals[group] = others.argmax(axis=0), others.max(axis=0)
        others[best, columns] = 0
        rivals[np.flatnonzero(group)[best], columns] = others.max(axis=0)
    return rivals


def _spread(model: Model, rate: Floats) -> Floats:
    """The rates, with a parent's from the square roots of its children's, which favours what they share."""
    tree, rate = model.taxonomy, rate.copy()
    row = {id: position for position, id in enumerate(tree.ids)}
    for id in reversed(tree.ids):
        if children := [row[child.id] for child in tree.children(id) if child.size]:
            rate[row[id]] = np.sqrt(rate[children]).mean(axis=0) ** 2
    return rate


def _names(model: Model) -> tuple[Ints, Ints]:
    """The rows and terms of the user's names that are one term. They know those already."""
    tokenizer, pairs = model.tokenizer, []
    for row, topic in enumerate(model.taxonomy):
        terms = tokenizer.lookup(topic.name) if topic.named_by_user else []
        words = sum(len(tokenizer.vocabulary.parts[term]) == 1 for term in terms)
        pairs += [(row, term) for term in terms if len(tokenizer.vocabulary.parts[term]) == words]
    rows, terms = np.array(pairs, int).reshape(-1, 2).T
    return rows, terms
