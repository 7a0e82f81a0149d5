"""After a change to the tree or the scorer, sizes, terms and places follow."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Corpus, Sample
from boxwood.model import Features, Model, Tally
from boxwood.model.terms import with_terms
from boxwood.progress import log

SLIGHT = 0.05
"""A topic whose size changes by less keeps the terms that its engine chose with the texts at hand."""


def settled(before: Model, after: Model) -> Model:
    """New sizes. A topic that has gained or lost texts also gets new terms, and a parent a new place."""
    after = after.with_tally(after.tally)
    old, new = before.taxonomy, after.taxonomy
    sizes = {topic.id: topic.size for topic in old}
    changed = [topic.id for topic in new if abs(topic.size - sizes.get(topic.id, 0)) > SLIGHT * topic.size]
    after = with_terms(after, changed) if changed else after
    geometry = after.geometry
    for topic in reversed(list(new)):
        children = new.children(topic.id)
        if children and topic.id in changed:
            own = topic.size - sum(child.size for child in children)
            weights = np.array([[own, *(1 + child.size for child in children)]], np.float32)
            place = geometry.blend(weights, geometry.of([topic.id, *(child.id for child in children)]))
            geometry = geometry.placed([topic.id], place)
    return replace(after, geometry=replace(geometry, ids=np.array(new.ids), topics=geometry.of(new.ids)))


def counted(
    model: Model, corpus: Corpus, sample: Sample | None = None, seen: Features | None = None
) -> Model:
    """The model with the corpus's own tally, so that no size is an estimate."""
    exact = model.taxonomy.changed({id: {"estimated": False} for id in model.taxonomy.ids})
    fresh = replace(model, taxonomy=exact).counted(corpus, sample, seen)
    if fresh.tally.total != model.tally.total:
        log.info(f"Sizes now count these {fresh.tally.total:,} rows, not the earlier {model.tally.total:,}.")
    return fresh


def recount(model: Model, corpus: Corpus) -> Model:
    """Take sizes and terms from this corpus alone."""
    return settled(model, counted(model, corpus))


def whole_parts(amounts: Floats) -> Ints:
    """Whole numbers near the amounts, with the same sum along the last axis."""
    return np.diff(np.rint(np.cumsum(amounts, axis=-1, dtype=float)), prepend=0).astype(np.int64)


def passed_on(tally: Tally, gone: Bools, shares: Floats) -> Tally:
    """The tally without some outputs, whose documents go to the others in these shares (gone × others)."""
    leaving, staying = tally.select(gone), tally.select(~gone)
    moved = whole_parts(leaving.documents[:, None] * shares)
    terms = csr_array(moved.T / np.maximum(leaving.documents, 1)) @ leaving.terms
    terms = terms.rint().astype(staying.terms.dtype)
    terms.eliminate_zeros()
    return staying + Tally(moved.sum(axis=0), terms)
