"""From groups of a sample's texts to outputs of the scorer. The other outputs do not move."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Floats, Ints, top
from boxwood.learning import multilabel
from boxwood.learning.distillation import Estimates
from boxwood.learning.logistic import Prior, Targets, correction
from boxwood.model import Features, Inputs, Model, Scorer
from boxwood.model.evidence import Evidence
from boxwood.model.fingerprints import text_hashes
from boxwood.model.model import BARRED
from boxwood.model.names import with_names
from boxwood.revision.sample import FiledSample
from boxwood.revision.sizes import refreshed, resized
from boxwood.taxonomy import Taxonomy

PRIOR = Prior(terms=9, vectors=9)
PLACING_TERMS = 20
"""In the geometry, a new topic lies among so many of its terms."""


def add_topics(
    filed: FiledSample, tree: Taxonomy, ids: Sequence[int], groups: Bools, replacing: Sequence[int] = ()
) -> Model:
    """The model with this tree, and with a new output for each of the topics `ids`, trained to take its group.

    `groups` is texts × those topics, and none is empty. The outputs of the topics that they are `replacing` go.
    """
    model, features = filed.model, filed.features
    kept = ~np.isin(model.scorer.targets, replacing)
    scorer = _with_new_outputs(model.scorer, features, ids, groups)
    scorer = scorer.select(np.append(kept, np.ones(len(ids), bool)))
    grown = replace(model, taxonomy=tree, scorer=scorer, accuracy=None)

    # The scorer's arrays are copies by now, so their new columns are trained in place.
    new = slice(kept.sum(), None)
    groups, inputs = _as_labelled(grown, features, groups), scorer.space.inputs(features)
    for coefficients in (scorer.coefficients, scorer.prior):
        if coefficients is not None:
            coefficients[:, new] += _change(inputs, inputs @ coefficients, groups)
    if scorer.names is not None:
        scorer.names[:, new] = 0
    if scorer.subjects is not None:
        scorer.subjects[: inputs.width, new] += _subject_change(filed, grown, groups, kept)

    grown = resized(replace(grown, scorer=with_wider_margin(scorer, features)), filed, kept)
    added = [id for id in ids if id not in model.taxonomy]
    grown = refreshed(model, _placed(grown, added), also=ids)
    return with_names(grown, added, features)


def _with_new_outputs(scorer: Scorer, features: Features, ids: Sequence[int], groups: Bools) -> Scorer:
    """Each starts as the mean of the outputs that its group's texts go to now, so that it is on their scale."""
    best = scorer.scores(features).argmax(axis=1)
    sources = np.column_stack([np.bincount(best[group], minlength=len(scorer.targets)) for group in groups.T])
    return scorer.with_outputs(np.array(ids), sources / sources.sum(axis=0))


def with_wider_margin(scorer: Scorer, features: Features) -> Scorer:
    """The scorer with a margin as wide as these texts need, since terms say little of a new subject's embedding.

    Those that would be filed otherwise on their estimates are encoded all the same.
    """
    if scorer.margin is None:
        return scorer
    exact = scorer.space.inputs(features)
    estimated = scorer.space.inputs(scorer.space.estimated(features.counts))
    needed = Estimates(text_hashes(pl.Series(features.texts)), exact, estimated, estimated).with_margin(
        scorer
    )
    misleading = np.concatenate([s.misleading for s in (scorer, needed) if s.misleading is not None])
    return replace(scorer, margin=max(scorer.margin, needed.margin or 0), misleading=np.unique(misleading))


def _as_labelled(model: Model, features: Features, groups: Bools) -> Bools:
    """A labelled text is in a group only if its label allows that, and always if its label allows nothing else."""
    groups, count = groups.copy(), groups.shape[1]
    for row, ids in model.given(features).items():
        others, own = np.split(model.allowed[list(ids)].any(axis=0), [-count])
        groups[row] &= own
        if not (others.any() or groups[row].any()):
            groups[row] = own
    return groups


def _change(inputs: Inputs, scores: Floats, groups: Bools) -> Floats:
    """The change to the last outputs' coefficients, one for each group, by which each takes that group alone."""
    count = groups.shape[1]
    # The highest score wins, so the outputs that stay stand as one, by the best of them.
    start = np.column_stack([scores[:, -count:], scores[:, :-count].max(axis=1, initial=-BARRED)])
    targets = Targets(np.column_stack([groups, ~groups.any(axis=1)]), np.ones(len(groups)))
    return correction(inputs, targets, start, PRIOR, np.arange(count + 1) < count)[:, :-1]


def _subject_change(filed: FiledSample, grown: Model, groups: Bools, kept: Bools) -> Floats:
    """The change to the new outputs' coefficients for several topics a text.

    Besides its group, each takes the texts with its seeds, and its share of those of any output that it replaces.
    """
    features, groups = filed.features[: multilabel.COUNTED], groups[: multilabel.COUNTED]
    evidence, new = Evidence(grown, features), slice(kept.sum(), None)
    _, leads_before = Evidence(filed.model, features).log_odds()
    inherited = (leads_before[:, ~kept] > 0).any(axis=1, keepdims=True)
    scores = grown.scorer.scores(features)[:, new]
    likeliest = scores == scores.max(axis=1, keepdims=True)
    wanted = groups | grown.keywords.seeds(features.counts)[:, new] | (inherited & likeliest)
    targets = Targets(wanted, np.ones(len(wanted)), exclusive=False)
    inputs = grown.scorer.space.inputs(features)
    return correction(inputs, targets, evidence.log_odds()[0][:, new], multilabel.PRIOR)


def _placed(model: Model, ids: Sequence[int]) -> Model:
    """In the geometry, each of these topics lies among its strongest terms."""
    if not ids:
        return model
    outputs: Ints = np.flatnonzero(np.isin(model.scorer.targets, ids))
    weights = model.tally.terms[outputs].toarray() * model.scorer.idf**2
    least = np.take_along_axis(weights, top(weights, PLACING_TERMS)[:, -1:], axis=1)
    places = model.geometry.blend(weights * (weights >= least), model.geometry.terms)
    return replace(model, geometry=model.geometry.placed(ids, places))
