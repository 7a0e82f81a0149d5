"""Each category's terms."""

from dataclasses import replace

import numpy as np

from boxwood.arrays import top, unit
from boxwood.model import Model
from boxwood.model.terms import TERMS, given_names, with_ranked_terms, with_terms
from boxwood.text import Documents

CORE = 5
"""A category is placed among so many of its terms."""


def with_densest_terms(model: Model) -> Model:
    """The slides' terms: those of highest vMF density, which are the nearest, without the name."""
    nearness = model.geometry.of(model.taxonomy.ids) @ model.geometry.terms.T
    nearness[given_names(model)] = -np.inf
    rows = zip(model.taxonomy, top(nearness, TERMS).tolist(), np.isfinite(nearness), strict=True)
    return with_ranked_terms(
        model, {topic.id: [t for t in terms if topic.size and allowed[t]] for topic, terms, allowed in rows}
    )


def with_telling_terms(model: Model, documents: Documents) -> Model:
    """The model with the usual terms, and each category moved on the sphere to where they are."""
    model, geometry, tree = with_terms(model, documents=documents), model.geometry, model.taxonomy
    ids = model.tokenizer.vocabulary.ids
    pulls = [
        geometry.terms[[ids[term] for term in topic.terms[:CORE]]].sum(axis=0) for topic in model.taxonomy
    ]
    return replace(model, geometry=geometry.placed(tree.ids, unit(geometry.of(tree.ids) + np.array(pulls))))
