"""Learning from a batch of new texts, without the old ones."""

from dataclasses import dataclass, replace

import numpy as np

from boxwood.arrays import Floats, Ints, softmax
from boxwood.corpus import Corpus
from boxwood.model import Model, Tally
from boxwood.model.lifts import log_lifts
from boxwood.model.terms import with_terms
from boxwood.numeric.neighbours import graph, neighbours
from boxwood.numeric.sparse import product
from boxwood.revision.settling import SLIGHT
from boxwood.revision.study import BACKGROUND, Study
from boxwood.taxonomy import Topic

STEP = 0.5
"""The share of the change in naive Bayes weights that the scorer follows."""
NEIGHBOURS = 15
USUAL = 0.15
"""The share of poor fits that a batch of familiar subjects stays under."""


@dataclass(frozen=True)
class Update:
    model: Model
    rows: int
    new_terms: int
    poorly_fitted: float
    """The share of the batch's texts that are unlike the earlier ones of their topics."""

    @property
    def should_grow(self) -> bool:
        return self.poorly_fitted > USUAL


def update(model: Model, corpus: Corpus, seed: int = 0) -> Update:
    """Add a batch to the tally, and let the scorer follow the tally. Ids and names stay."""
    study = Study.of(model, corpus, seed)
    history, scorer = study.model.tally, study.model.scorer
    lifts = log_lifts(history, BACKGROUND)
    taught = Tally.of(study.features.counts, _agreed(study), len(scorer.targets))
    change = log_lifts(history + taught, BACKGROUND) - lifts
    change = np.pad(
        np.float32(STEP * _scale(study, lifts)) * change, ((0, scorer.space.dimensions + 1), (0, 0))
    )
    prior = None if scorer.prior is None else scorer.prior + change
    moved = replace(
        study.model, scorer=replace(scorer, coefficients=scorer.coefficients + change, prior=prior)
    )
    batch = moved.counted(corpus, study.sample, study.sampled).tally
    moved = moved.with_tally(history + batch)
    return Update(
        with_terms(
            moved, [new.id for new in moved.taxonomy if _stage(new) != _stage(model.taxonomy[new.id])]
        ),
        batch.total,
        len(scorer.idf) - len(model.scorer.idf),
        float(np.average(study.poor, weights=study.copies)),
    )


def _stage(topic: Topic) -> int:
    """A topic gets new terms at each slight step of its size, however small the batches that bring it there."""
    return int(np.log1p(topic.size) / SLIGHT)


def _agreed(study: Study) -> Ints:
    """Each text's output as its neighbours see it. Its own terms would only confirm the scorer's errors."""
    votes = softmax(study.scores)
    count = min(NEIGHBOURS, len(votes) // (4 * votes.shape[1]))
    if count:
        votes = votes + product(graph(neighbours(study.vectors, count, study.rng)), votes)
    return votes.argmax(axis=1)


def _scale(study: Study, lifts: Floats) -> float:
    """How far the scorer's scores move with naive Bayes's, by least squares."""
    ours = product(study.weighted, lifts)
    theirs = study.scores - study.model.scorer.coefficients[-1]
    ours -= ours.mean(axis=1, keepdims=True)
    return max(float(np.sum(ours * theirs) / (np.sum(ours * ours) + 1e-9)), 0)
