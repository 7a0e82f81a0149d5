"""How well each topic comes back when the tree is found again from half of the texts (Hennig, 2007)."""

from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.boxtm.grouping import Profiles, group_levels
from boxwood.boxtm.leaves import find_leaves
from boxwood.boxtm.settings import Settings
from boxwood.model import Inputs, Model
from boxwood.numeric.sparse import one_hot
from boxwood.parallel import imap

LARGEST, PER_LEAF = 5000, 50
"""A half is cut to this many texts, or so many for each leaf if that is more."""


def with_stability(model: Model, inputs: Inputs, settings: Settings, rng: np.random.Generator) -> Model:
    """A topic's stability is its Jaccard index with the closest topic of each half's tree, on average."""
    space, count = model.scorer.space, len(model.scorer.targets)
    size = min(len(inputs) // 2, max(LARGEST, PER_LEAF * count))
    if size < 2 * count:
        return model

    def trial(drawn: tuple[Ints, np.random.Generator]) -> Floats:
        rows, rng = drawn
        half = inputs[rows]
        labels = find_leaves(half, space, count, rows[:0], rng)
        ancestry = np.hstack(group_levels(Profiles.of(half, space, labels), settings).ancestry)
        filed = one_hot((half @ model.scorer.coefficients).argmax(axis=1), count)
        crossed = model.membership @ (filed.T @ one_hot(labels, len(ancestry))).toarray()
        both = crossed @ ancestry
        return (both / (crossed.sum(axis=1, keepdims=True) + np.bincount(labels) @ ancestry - both)).max(
            axis=1
        )

    halves = rng.permutation(len(inputs))[: 2 * size].reshape(2, size)
    found = np.mean(list(imap(trial, zip(halves, rng.spawn(2), strict=True))), axis=0).tolist()
    changes = {
        id: {"stability": round(value, 3)} for id, value in zip(model.taxonomy.ids, found, strict=True)
    }
    return replace(model, taxonomy=model.taxonomy.changed(changes))
