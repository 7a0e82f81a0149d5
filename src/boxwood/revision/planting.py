"""From groups of a sample's texts to new topics of the model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boxwood.arrays import Bools, top
from boxwood.model import Model, Tally
from boxwood.model.names import with_names
from boxwood.progress import log
from boxwood.revision.settling import counted, settled, whole_parts
from boxwood.revision.study import Study
from boxwood.revision.training import trained
from boxwood.taxonomy import Taxonomy, Topic

PLACING_TERMS = 20


def planted(study: Study, topics: Sequence[Topic], groups: Bools, replacing: int | None = None) -> Model:
    """Add a topic for each group (texts × groups). Only their outputs are trained; the others do not move.

    The outputs of the topic that they are `replacing` go.
    """
    model, ids = study.model, [topic.id for topic in topics]
    n_old = len(model.scorer.targets)
    # A new output starts as those that its texts went to, so it is on their scale, whatever trained them.
    hosts = np.column_stack([np.bincount(study.outputs[group], minlength=n_old) for group in groups.T])
    kept = np.concatenate([model.scorer.targets != replacing, np.ones(len(ids), bool)])
    scorer = model.scorer.with_outputs(np.array(ids), hosts / hosts.sum(axis=0)).select(kept)
    free = np.isin(scorer.targets, ids)
    scorer = trained(scorer, free, study.features, groups)
    tree = Taxonomy([*model.taxonomy, *topics], model.taxonomy.next_id)
    grown = replace(model, taxonomy=tree, scorer=scorer)
    if study.sample.total >= model.tally.total:
        grown = counted(grown, study.corpus, study.sample, study.sampled)
    else:
        grown = _with_history(grown, study, kept[:n_old])
    held = grown.tally.terms[free].toarray() * scorer.idf**2
    strongest = held * (held >= np.take_along_axis(held, top(held, PLACING_TERMS)[:, -1:], axis=1))
    geometry = model.geometry.placed(ids, model.geometry.blend(strongest, model.geometry.terms))
    return with_names(settled(model, replace(grown, geometry=geometry)), ids)


def _with_history(grown: Model, study: Study, kept: Bools) -> Model:
    """Sizes where the corpus is smaller than what the model has counted, such as its latest batch.

    The corpus's texts are moved, and the rest stay where they were. Those of an output that has gone
    follow the corpus's. A text that fits poorly cannot have been counted, so it only adds to a new topic.
    """
    history, sample, before = study.model.tally, study.sample, study.outputs
    log.info(f"Sizes are estimates: the corpus has {sample.total:,} rows, and the model {history.total:,}.")
    rows = study.copies * (1 if sample.complete else sample.total / sample.copies.sum())
    moving = np.where(study.poor & kept[before], 0.0, rows)
    room = history.documents / np.maximum(np.bincount(before, moving, len(kept)), 1)
    moving *= np.where(kept, np.minimum(room, 1), room)[before]
    moved, by_output = np.zeros(len(before), int), np.argsort(before, kind="stable")
    moved[by_output] = whole_parts(moving[by_output])
    left = Tally.of(study.features.counts, before, len(kept), moved)
    documents, terms = (history.documents - left.documents).clip(0)[kept], (history.terms - left.terms)[kept]
    terms.data = terms.data.clip(0, np.repeat(documents, np.diff(terms.indptr)))
    n_outputs, after = len(grown.scorer.targets), grown.scorer.scores(study.features).argmax(axis=1)
    terms.resize((n_outputs, terms.shape[1]))
    tally = Tally(np.pad(documents, (0, n_outputs - len(documents))), terms, history.blank)
    arriving = np.where(after >= kept.sum(), np.maximum(moved, rows.astype(int)), moved)
    tally += Tally.of(study.features.counts, after, n_outputs, arriving)
    estimated = grown.taxonomy.changed({id: {"estimated": True} for id in grown.taxonomy.ids})
    return replace(grown, taxonomy=estimated, tally=tally)
