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
from boxwood.model.fingerprints import text_hashes
from boxwood.model.model import BARRED
from boxwood.model.names import with_names
from boxwood.model.subjects import Evidence
from boxwood.revision.sample import FiledSample
from boxwood.revision.sizes import refreshed, resized
from boxwood.taxonomy import Taxonomy

PRIOR = Prior(terms=9, vectors=9)
PLACING_TERMS = 20


def add_topics(
    filed: FiledSample,
    tree: Taxonomy,
    ids: Sequence[int],
    groups: Bools,
    replacing: Sequence[int] = (),
) -> Model:
    """The model with this tree, and with an output for each of these topics that wins its group.

    `groups` is texts × topics, and none is empty. The outputs of the topics that they are `replacing` go.
    """
    model, features = filed.model, filed.features
    # A new output starts as the mean of those that its texts went to, so it is on their scale.
    n_old, winners = len(model.scorer.targets), model.scorer.scores(features).argmax(axis=1)
    hosts = np.column_stack([np.bincount(winners[group], minlength=n_old) for group in groups.T])
    kept = ~np.isin(model.scorer.targets, replacing)
    scorer = model.scorer.with_outputs(np.array(ids), hosts / hosts.sum(axis=0))
    scorer = scorer.select(np.append(kept, np.ones(len(ids), bool)))
    grown, new = replace(model, taxonomy=tree, scorer=scorer, accuracy=None), slice(kept.sum(), None)

    groups, inputs = _as_labelled(grown, features, groups), scorer.space.inputs(features)
    for coefficients in (scorer.coefficients, scorer.prior):
        if coefficients is not None:
            coefficients[:, new] += _change(inputs, inputs @ coefficients, groups)
    if scorer.names is not None:
        scorer.names[:, new] = 0
    if scorer.subjects is not None:
        scorer.subjects[: inputs.width, new] += _subject_change(filed, grown, groups, kept)

    grown = resized(replace(grown, scorer=with_margin(scorer, features)), filed, kept)
    fresh = [id for id in ids if id not in model.taxonomy]
    grown = refreshed(model, _placed(grown, fresh), also=ids)
    return with_names(grown, fresh, features)


def with_margin(scorer: Scorer, features: Features) -> Scorer:
    """The scorer with a margin as wide as these texts need, since terms say little of a new subject's embedding.

    Those that would be filed otherwise on their estimates are encoded all the same.
    """
    if scorer.margin is None:
        return scorer
    exact, guessed = (
        scorer.space.inputs(kind) for kind in (features, scorer.space.estimated(features.counts))
    )
    found = Estimates(text_hashes(pl.Series(features.texts)), exact, guessed, guessed).with_margin(scorer)
    misleading = np.concatenate([s.misleading for s in (scorer, found) if s.misleading is not None])
    return replace(scorer, margin=max(scorer.margin, found.margin or 0), misleading=np.unique(misleading))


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
    """What the last outputs' coefficients need, for each to win its group and nothing else."""
    count = groups.shape[1]
    # The highest score wins, so the outputs that stay stand as one, by the best of them.
    start = np.column_stack([scores[:, -count:], scores[:, :-count].max(axis=1, initial=-BARRED)])
    targets = Targets(np.column_stack([groups, ~groups.any(axis=1)]), np.ones(len(groups)))
    return correction(inputs, targets, start, PRIOR, np.arange(count + 1) < count)[:, :-1]


def _subject_change(filed: FiledSample, grown: Model, groups: Bools, kept: Bools) -> Floats:
    """The same for several topics a text. A topic also takes the texts with its seeds, and those that it inherits."""
    features, groups = filed.features[: multilabel.COUNTED], groups[: multilabel.COUNTED]
    before, evidence, new = (
        Evidence(filed.model, features),
        Evidence(grown, features),
        slice(kept.sum(), None),
    )
    inherited = (before.log_odds()[1][:, ~kept] > 0).any(axis=1, keepdims=True)
    likeliest = evidence.whole[:, new] == evidence.whole[:, new].max(axis=1, keepdims=True)
    wanted = groups | grown.keywords.seeds(features.counts)[:, new] | (inherited & likeliest)
    targets = Targets(wanted, np.ones(len(wanted)), exclusive=False)
    inputs = grown.scorer.space.inputs(features)
    return correction(inputs, targets, evidence.log_odds()[0][:, new], multilabel.PRIOR)


def _placed(model: Model, ids: Sequence[int]) -> Model:
    """In the geometry, each of these topics lies among its strongest terms."""
    if not ids:
        return model
    outputs: Ints = np.flatnonzero(np.isin(model.scorer.targets, ids))
    held, geometry = model.tally.terms[outputs].toarray() * model.scorer.idf**2, model.geometry
    strongest = held * (held >= np.take_along_axis(held, top(held, PLACING_TERMS)[:, -1:], axis=1))
    return replace(model, geometry=geometry.placed(ids, geometry.blend(strongest, geometry.terms)))
