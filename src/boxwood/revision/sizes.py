"""After a change to the tree or the scorer, sizes, terms and places follow."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Corpus
from boxwood.model import Model, Tally
from boxwood.model.fingerprints import Fingerprints, text_hashes
from boxwood.model.terms import with_terms
from boxwood.progress import log

if TYPE_CHECKING:
    from boxwood.revision.sample import FiledSample

SLIGHT = 0.05
"""A topic whose size changes by a smaller share keeps its terms."""


def refreshed(before: Model, after: Model, also: Collection[int] = ()) -> Model:
    """New sizes. A topic that has gained or lost texts also gets new terms, and a parent a new place."""
    after = after.with_tally(after.tally)
    sizes, tree = {topic.id: topic.size for topic in before.taxonomy}, after.taxonomy
    changed = [t.id for t in tree if t.id in also or abs(t.size - sizes.get(t.id, 0)) > SLIGHT * t.size]
    after = with_terms(after, changed) if changed else after
    geometry = after.geometry
    for topic in reversed(list(tree)):
        children = tree.children(topic.id)
        if children and topic.id in changed:
            own = topic.size - sum(child.size for child in children)
            weights = np.array([[own, *(1 + child.size for child in children)]], np.float32)
            place = geometry.blend(weights, geometry.of([topic.id, *(child.id for child in children)]))
            geometry = geometry.placed([topic.id], place)
    return replace(after, geometry=replace(geometry, ids=np.array(tree.ids), topics=geometry.of(tree.ids)))


def recount(model: Model, corpus: Corpus) -> Model:
    """Take sizes and terms from this corpus alone."""
    return refreshed(model, _in_place_of(model, model.counted(corpus)))


def resized(model: Model, filed: "FiledSample", kept: Bools) -> Model:
    """The tally for a scorer with new outputs, which has `kept` some of those that filed the sample.

    A corpus as large as what the model has counted is counted afresh. Otherwise the earlier counts stay, and
    the texts that go to a new output are moved. Those of an output that has gone follow the sample's.
    """
    history, sample = filed.model.tally, filed.sample
    if sample.total >= history.total and (filed.corpus or sample.complete):
        return _in_place_of(filed.model, model.counted(filed.corpus, sample, filed.sampled))
    if sample.total != history.total:
        log.info(
            f"Sizes are estimates: the corpus has {sample.total:,} rows, and the model {history.total:,}."
        )
    rows = filed.rows[is_filed := filed.outputs >= 0]
    features, before = filed.sampled[rows], filed.outputs[is_filed]
    after, hashes = model.outputs(features), text_hashes(sample.texts[rows])
    copies = sample.copies[rows] * (1.0 if sample.complete else sample.total / sample.copies.sum())
    room = history.documents / np.bincount(before, copies, len(kept)).clip(1)
    copies *= np.where(kept[before], after >= kept.sum(), room[before])
    moved, order = np.zeros(len(rows), int), np.argsort(before, kind="stable")
    moved[order] = _whole_parts(copies[order])

    left = Tally.of(features.counts, before, len(kept), moved * model.fingerprints.may_hold(hashes))
    documents, terms = (history.documents - left.documents).clip(0)[kept], (history.terms - left.terms)[kept]
    terms.data = terms.data.clip(0, np.repeat(documents, np.diff(terms.indptr)))
    count = len(model.scorer.targets)
    terms.resize((count, terms.shape[1]))
    stayed = Tally(np.pad(documents, (0, count - len(documents))), terms, history.blank)
    arrived = (
        Tally.of(features.counts, after, count, moved),
        Fingerprints.of(hashes[(moved > 0) & kept[before]]),
    )
    return as_estimates(model, True).with_counts([(stayed, model.fingerprints), arrived])


def passed_on(tally: Tally, gone: Bools, shares: Floats) -> Tally:
    """The tally without some outputs, whose documents go to the others in these shares (gone × others)."""
    leaving, staying = tally.select(gone), tally.select(~gone)
    moved = _whole_parts(leaving.documents[:, None] * shares)
    terms = csr_array(moved.T / np.maximum(leaving.documents, 1)) @ leaving.terms
    terms = terms.rint().astype(staying.terms.dtype)
    terms.eliminate_zeros()
    return staying + Tally(moved.sum(axis=0), terms)


def as_estimates(model: Model, estimated: bool) -> Model:
    tree = model.taxonomy
    return replace(model, taxonomy=tree.changed({id: {"estimated": estimated} for id in tree.ids}))


def _in_place_of(earlier: Model, counted: Model) -> Model:
    if (total := counted.tally.total) != earlier.tally.total:
        log.info(f"Sizes now count these {total:,} rows, not the earlier {earlier.tally.total:,}.")
    return as_estimates(counted, False)


def _whole_parts(amounts: Floats) -> Ints:
    """Whole numbers near the amounts, with the same sum along the last axis."""
    return np.diff(np.rint(np.cumsum(amounts, axis=-1, dtype=float)), prepend=0).astype(np.int64)
