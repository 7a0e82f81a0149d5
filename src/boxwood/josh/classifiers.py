"""The two classifiers from names, each as the `Scorer` that a model holds."""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats
from boxwood.josh import vmf
from boxwood.josh.continuing import Continuation
from boxwood.learning.categories import Categories
from boxwood.learning.generative import Mixture, tuning_for
from boxwood.learning.names import Names
from boxwood.learning.self_training import calibrated, self_train
from boxwood.learning.training_set import TrainingSet
from boxwood.model import UNFILED, Labels, Scorer


def vmf_scorer(data: TrainingSet, categories: Categories, centres: Floats) -> Scorer:
    """The slides' classifier. It files every text at a leaf."""
    live = categories.is_named & (categories.is_leaf | ~(categories.is_named & categories.is_leaf).any())
    slopes, bias = vmf.classifier(data.inputs.vectors, centres[live])
    weights = np.zeros((len(data.space.idf), live.sum()))
    return Scorer(data.space, categories.ids[live], np.vstack([weights, slopes, bias], dtype=np.float32))


def self_trained_scorer(
    data: TrainingSet,
    categories: Categories,
    earlier: Continuation | None,
    labels: Labels,
    rounds: int,
    rng: np.random.Generator,
) -> Scorer:
    examples = (
        earlier.examples if earlier else csr_array((len(data.inputs), len(categories)), dtype=np.float32)
    )
    names, vouched = Names.read(data, categories, examples, rng), examples.sum(axis=0) > 0
    has_clue = categories.is_named | categories.is_catch_all | names.is_understood
    live = vouched | _able(
        categories, has_clue, earlier.is_new if earlier else np.ones(len(categories), bool)
    )
    if not live.any():  # Only the labels can teach anything.
        ids = np.unique([id for own in labels.topics.values() for id in own] or categories.ids[:1])
        return Scorer(data.space, ids, np.zeros((data.inputs.width, len(ids)), np.float32))
    mixture = Mixture(data.inputs, tuning_for(data.space))
    coefficients, live = self_train(
        mixture, categories, names, live, vouched, rounds, earlier.offsets if earlier else None
    )
    if earlier:
        coefficients = earlier.enforced(data.inputs, coefficients, mixture.tuning.temperature, live)
    else:
        coefficients = calibrated(
            mixture, np.ascontiguousarray(coefficients[:, live]), categories.is_leaf[live]
        )
    unfiled = coefficients.shape[1] - int(live.sum())
    targets = np.pad(categories.ids[live], (0, unfiled), constant_values=UNFILED)
    directions = np.pad(names.directions[:, live], ((0, 1), (0, unfiled)))
    return Scorer(data.space, targets, coefficients, names=directions)


def _able(categories: Categories, has_clue: Bools, is_new: Bools) -> Bools:
    """The categories that may hold texts of their own, given those of which anything is known."""
    below = categories.below[:-1]
    live = np.where(categories.is_leaf, has_clue, categories.is_fork & is_new & (below @ has_clue > 0))
    # A parent stands in for children that the corpus does not name.
    return live | (has_clue & (below @ (live & categories.is_leaf) == 0))
