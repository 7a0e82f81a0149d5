"""What the topics' names say of each document, before any has been filed."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, unit
from boxwood.learning.categories import Categories
from boxwood.learning.generative import class_means, tuning_for
from boxwood.learning.training_set import TrainingSet
from boxwood.numeric.kmeans import kmeans
from boxwood.numeric.sparse import one_hot
from boxwood.taxonomy import Topic

FAMILY_WEIGHT = 0.25
"""How far a name is drawn to its parent and siblings, so that "windows" under "computer" is not glass."""
NAMING, NEAR = 0.2, 0.85
"""A leaf accounts for a cluster that uses its name, or lies near it, this share as much as its best one."""
ROOT_COSINE, LEEWAY = 0.3, 0.25
"""A cluster goes to the "Other" with the nearest parent, unless another parent is this much nearer."""


@dataclass(frozen=True)
class Names:
    terms: csr_array
    """Terms × categories, scaled so that the document that uses a name most scores 1."""
    mentions: csr_array
    """Documents × categories: those scores. A catch-all has 1 for the documents that no name accounts for."""
    directions: Floats
    """Dimensions × categories: where each name points, or zeros if nothing is known of it."""
    is_understood: Bools
    """Whether an encoder has read each name."""

    @classmethod
    def read(
        cls, data: TrainingSet, categories: Categories, examples: csr_array, rng: np.random.Generator
    ) -> Names:
        """A name points to its encoded meaning, and to the texts that use its words or are its `examples`."""
        terms, vectors = data.inputs.terms, data.inputs.vectors
        mentions = terms @ categories.anchors.T
        scale = 1 / np.maximum(mentions.max(axis=0).toarray(), 1e-9)
        mentions = csr_array(mentions * scale, dtype=np.float32)
        used = np.unique(categories.anchors.indices)
        company = unit(categories.anchors[:, used] @ class_means(vectors, terms[:, used], prior=1))
        wordings = [_wording(topic) for topic in categories.topics]
        paths = [
            ": ".join([*t.path.split("/")[:-1], own])
            for t, own in zip(categories.topics, wordings, strict=True)
        ]
        meanings = unit(data.meanings(wordings) + data.meanings(paths)) * ~categories.is_catch_all[:, None]
        own = unit(unit(tuning_for(data.space).company * company + meanings) + _shown(vectors, examples))
        family = categories.families(own)
        family[-1] = 0
        own = np.where(categories.is_leaf[:, None], own, family[:-1])
        if categories.is_catch_all.any():
            unnamed = _leftovers(vectors, categories, mentions, own, rng)
            own, mentions = unit(own + _shown(vectors, unnamed)), mentions + unnamed
        directions = unit(own + FAMILY_WEIGHT * family[categories.parents]) * own.any(axis=1, keepdims=True)
        return cls(
            csr_array(categories.anchors.T * scale),
            mentions,
            directions.T.astype(np.float32),
            np.count_nonzero(meanings, axis=1) > 0,
        )


def _wording(topic: Topic) -> str:
    return ", ".join(filter(None, (topic.name, *topic.seeds, topic.description)))


def _shown(vectors: Floats, examples: csr_array) -> Floats:
    """Where each category's examples lie. The more there are, the longer the vector."""
    return class_means(vectors, examples) * np.sqrt(examples.sum(axis=0))[:, None]


def _leftovers(
    vectors: Floats, categories: Categories, mentions: csr_array, directions: Floats, rng: np.random.Generator
) -> csr_array:
    """Documents × categories: 1 for the catch-all that takes each cluster that no name accounts for."""
    others, named = np.flatnonzero(categories.is_catch_all), categories.is_leaf & ~categories.is_catch_all
    count = max(min(10 + 5 * int(named.sum()) // 2, len(vectors) // 10), 2)
    labels, _ = kmeans(unit(vectors), count, rng)
    members = one_hot(labels, count)
    uses = (members.T @ mentions).toarray() / members.sum(axis=0).clip(1)[:, None] - mentions.mean(axis=0)
    cosines = unit(class_means(vectors, members)) @ unit(directions).T
    unnamed = (uses < NAMING * uses.max(axis=0).clip(1e-9)) & (
        cosines < NEAR * cosines.max(axis=0).clip(1e-9)
    )

    to_parents = np.column_stack([cosines, np.full(count, ROOT_COSINE)])[:, categories.parents]
    nearest = others[to_parents[:, others].argmax(axis=1)]
    within_reach = to_parents[np.arange(count), nearest] > to_parents.max(axis=1) - LEEWAY
    return one_hot(
        np.where(unnamed[:, named].all(axis=1) & within_reach, nearest, -1)[labels], len(categories)
    )
