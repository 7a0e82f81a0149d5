"""Adding the topics that a tree misses, each under the parent that suits it."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, unit
from boxwood.errors import BoxwoodError
from boxwood.learning.categories import Categories
from boxwood.learning.names import Names
from boxwood.model import Model
from boxwood.numeric.sparse import one_hot
from boxwood.revision.add_topics import add_topics
from boxwood.revision.missing import missing_groups
from boxwood.revision.sample import FiledSample, Texts
from boxwood.taxonomy import Taxonomy, Topic

LEAST_FIT = 0.05
"""A group that fits no topic of a level better than this goes no lower."""
HALF_TRUST = 100
"""Without an encoder a name means what its texts are about, and counts half if so many use it."""


def grow(model: Model, texts: Texts, topics: int | None = None, seed: int = 0) -> Model:
    """The model with a new leaf for each subject that it misses, or the same model if it misses none.

    Given a number of `topics`, it adds that many of the best candidates, however weak.
    """
    if topics is not None and topics < 1:
        raise BoxwoodError(f"The number of topics to add must be 1 or more, not {topics}.")
    filed, tree = FiledSample.of(model, texts, seed), model.taxonomy
    groups = missing_groups(filed, topics)
    if not groups.size:
        return model
    ids = range(tree.next_id, tree.next_id + groups.shape[1])
    added = [Topic(id, up, f"topic {id}") for id, up in zip(ids, parents_for(filed, groups), strict=True)]
    return add_topics(filed, Taxonomy([*tree, *added], tree.next_id), ids, groups)


def parents_for(filed: FiledSample, groups: Bools) -> list[int | None]:
    """Each group goes down the tree, to the topic with the highest sum of two cosines, until that is a leaf.

    One is to the topic's nearest leaf. The other is to its name, which says what else it is meant to hold:
    medicine is like no leaf of "science", but its texts use that word.
    """
    model, vectors, tree = filed.model, filed.mixture.inputs.vectors, filed.model.taxonomy
    staying = one_hot(np.where(groups.any(axis=1), -1, filed.outputs), len(model.scorer.targets))
    centres = unit(groups.T.astype(np.float32) @ vectors)
    to_outputs = centres @ unit(staying.T @ vectors).T
    is_leaf = np.isin(model.scorer.targets, [leaf.id for leaf in tree.leaves])
    below = dict(zip(tree.ids, model.membership.toarray().astype(bool) & is_leaf, strict=True))
    parents = np.zeros(len(centres), int)
    for above in [0, *tree.ids]:
        children = tree.children(above or None)
        forks = np.array([child.id * bool(tree.children(child.id)) for child in children], int)
        if forks.any() and (here := parents == above).any():
            nearest = [to_outputs[:, below[child.id]].max(axis=1, initial=0) for child in children]
            fit = np.column_stack(nearest) + (centres @ _name_directions(filed, children)).clip(0)
            chosen = forks[fit.argmax(axis=1)] * (fit.max(axis=1) > LEAST_FIT)
            parents = np.where(here & (chosen > 0), chosen, parents)
    return [parent or None for parent in parents.tolist()]


def _name_directions(filed: FiledSample, topics: list[Topic]) -> Floats:
    """Dimensions × topics: where their own names point, whatever is below them."""
    tree, model = Taxonomy(replace(topic, parent=None) for topic in topics), filed.model
    categories = Categories.read(tree, model.tokenizer, model.scorer.idf)
    none = csr_array((len(filed.features), len(topics)), dtype=np.float32)
    names = Names.read(filed.data, categories, none, filed.rng)
    uses = names.mentions.sign().sum(axis=0)
    trust = np.where(names.is_understood, 1, uses / (uses + HALF_TRUST))
    return (names.directions * trust)[:, categories.positions(np.array(tree.ids))]
