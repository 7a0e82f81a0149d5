"""After a change to the tree or the scorer, sizes, terms and places follow."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Corpus
from boxwood.model import Geometry, Model, Tally
from boxwood.model.fingerprints import Fingerprints, text_hashes
from boxwood.model.terms import with_terms
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy

if TYPE_CHECKING:
    from boxwood.revision.sample import FiledSample

SLIGHT = 0.05
"""A topic whose size changes by a smaller share keeps its terms."""


def refreshed(before: Model, after: Model, also: Collection[int] = ()) -> Model:
    """The edited model with sizes from its tally.

    A topic whose size has changed more than slightly, and any of `also`, gets new terms; a parent also a new place.
    """
    after = after.with_tally(after.tally)
    old_sizes = {topic.id: topic.size for topic in before.taxonomy}
    changed = [
        topic.id
        for topic in after.taxonomy
        if topic.id in also or abs(topic.size - old_sizes.get(topic.id, 0)) > SLIGHT * topic.size
    ]
    geometry = _with_parents_placed(after.geometry, after.taxonomy, changed)
    return replace(with_terms(after, changed) if changed else after, geometry=geometry)


def _with_parents_placed(geometry: Geometry, tree: Taxonomy, ids: Collection[int]) -> Geometry:
    """The rows of just this tree's topics. Each parent among `ids` is the mean of itself and its children, by size."""
    for topic in reversed(list(tree)):
        children = tree.children(topic.id)
        if children and topic.id in ids:
            own = topic.size - sum(child.size for child in children)
            weights = np.array([[own, *(1 + child.size for child in children)]], np.float32)
            place = geometry.blend(weights, geometry.of([topic.id, *(child.id for child in children)]))
            geometry = geometry.placed([topic.id], place)
    return replace(geometry, ids=np.array(tree.ids), topics=geometry.of(tree.ids))


def estimated_if_refiled(before: Model, after: Model) -> Model:
    """The edited model. If it rules texts out by other words than before, some have moved, so sizes are estimates."""
    return after if _excluded_words(before) == _excluded_words(after) else as_estimates(after, True)


def _excluded_words(model: Model) -> list[set[str]]:
    """For each output, those of its topic and of all above that."""
    tree = model.taxonomy
    lineages = (tree.lineage(id) if id in tree else [] for id in model.scorer.targets.tolist())
    return [{word for topic in lineage for word in topic.excluded} for lineage in lineages]


def recount(model: Model, corpus: Corpus) -> Model:
    """Take sizes and terms from this corpus alone."""
    return refreshed(model, _in_place_of(model, model.counted(corpus)))


def resized(model: Model, filed: FiledSample, kept: Bools) -> Model:
    """The model with a tally for its scorer, whose outputs are the `kept` ones of `filed.model` and then new ones.

    A corpus as large as what the model has counted is counted afresh. From a smaller one the sizes are estimated.
    """
    counted, sample = filed.model.tally.total, filed.sample
    if sample.total >= counted and (filed.corpus or sample.complete):
        return _in_place_of(filed.model, model.counted(filed.corpus, sample, filed.sampled))
    if sample.total != counted:
        log.info(f"Sizes are estimates: the corpus has {sample.total:,} rows, and the model {counted:,}.")
    return _estimated(model, filed, kept)


def _estimated(model: Model, filed: FiledSample, kept: Bools) -> Model:
    """The earlier counts stay, but for the sample's texts that go to a new output, which are moved there.

    All the documents of an output that has gone are shared out as those in the sample are.
    """
    old, sample = filed.model.tally, filed.sample
    is_filed = filed.outputs >= 0
    rows = filed.rows[is_filed]
    features, hashes = filed.sampled[rows], text_hashes(sample.texts[rows])
    before, after = filed.outputs[is_filed], model.outputs(features)

    # How many documents move with each text.
    copies = sample.copies[rows] * (1.0 if sample.complete else sample.total / sample.copies.sum())
    documents_per_copy = old.documents / np.bincount(before, copies, len(kept)).clip(1)
    goes_to_new = after >= kept.sum()
    copies *= np.where(kept[before], goes_to_new, documents_per_copy[before])
    moved, order = np.zeros(len(rows), int), np.argsort(before, kind="stable")
    moved[order] = _whole_parts(copies[order])

    # A text that was never counted cannot leave its old output.
    leaving = Tally.of(features.counts, before, len(kept), moved * model.fingerprints.may_hold(hashes))
    arriving = Tally.of(features.counts, after, len(model.scorer.targets), moved)
    staying = _remainder(old, leaving, kept, len(model.scorer.targets))
    now_counted = Fingerprints.of(hashes[(moved > 0) & kept[before]])
    return as_estimates(model, True).with_counts([(staying, model.fingerprints), (arriving, now_counted)])


def _remainder(tally: Tally, leaving: Tally, kept: Bools, n_outputs: int) -> Tally:
    """`tally - leaving` for the `kept` outputs, never below zero, and then empty outputs up to `n_outputs`."""
    documents = (tally.documents - leaving.documents).clip(0)[kept]
    terms = (tally.terms - leaving.terms)[kept]
    terms.data = terms.data.clip(0, np.repeat(documents, np.diff(terms.indptr)))
    terms.resize((n_outputs, terms.shape[1]))
    return Tally(np.pad(documents, (0, n_outputs - len(documents))), terms, tally.blank)


def passed_on(tally: Tally, gone: Bools, shares: Floats) -> Tally:
    """The tally without some outputs, whose documents go to the others in these shares (gone × others)."""
    leaving, staying = tally.select(gone), tally.select(~gone)
    moved = _whole_parts(leaving.documents[:, None] * shares)
    terms = csr_array(moved.T / np.maximum(leaving.documents, 1)) @ leaving.terms
    terms = terms.rint().astype(staying.terms.dtype)
    terms.eliminate_zeros()
    return staying + Tally(moved.sum(axis=0), terms)


def as_estimates(model: Model, estimated: bool) -> Model:
    """The model with every size marked as an estimate, or as exact."""
    tree = model.taxonomy
    return replace(model, taxonomy=tree.changed({id: {"estimated": estimated} for id in tree.ids}))


def _in_place_of(earlier: Model, counted: Model) -> Model:
    """A model that was counted afresh, with a note if that was on another number of rows than before."""
    if (total := counted.tally.total) != earlier.tally.total:
        log.info(f"Sizes now count these {total:,} rows, not the earlier {earlier.tally.total:,}.")
    return as_estimates(counted, False)


def _whole_parts(amounts: Floats) -> Ints:
    """Whole numbers near the amounts, with the same sum along the last axis."""
    return np.diff(np.rint(np.cumsum(amounts, axis=-1, dtype=float)), prepend=0).astype(np.int64)
