"""Adding the topics that a tree misses."""

import numpy as np

from boxwood.arrays import Bools
from boxwood.errors import BoxwoodError
from boxwood.model import Model
from boxwood.revision.add_topics import add_topics
from boxwood.revision.gaps import missing_groups
from boxwood.revision.sample import FiledSample, Texts
from boxwood.revision.study import Study
from boxwood.taxonomy import Taxonomy, Topic


def grow(model: Model, texts: Texts, topics: int | None = None, seed: int = 0) -> Model:
    """The model with a new leaf for each subject that it misses, or the same model if it misses none.

    Given a number of `topics`, it adds that many of the best candidates, however weak.
    """
    if topics is not None and topics < 1:
        raise BoxwoodError(f"The number of topics to add must be 1 or more, not {topics}.")
    filed = FiledSample.of(model, texts, seed)
    study = Study(filed.model, filed.sample, filed.sampled, filed.rng)
    groups = missing_groups(study, topics)
    if not groups.size:
        return model
    ids = range(model.taxonomy.next_id, model.taxonomy.next_id + groups.shape[1])
    parents = (_lowest_holder(model.taxonomy, shares, None) for shares in _belonging(study, groups))
    added = [Topic(id, up, f"topic {id}") for id, up in zip(ids, parents, strict=True)]
    return add_topics(filed, Taxonomy([*model.taxonomy, *added], model.taxonomy.next_id), ids, groups)


def _belonging(study: Study, groups: Bools) -> list[dict[int, float]]:
    """For each group, how much it belongs under each topic: its share there, less if it shuns a parent's name.

    Texts that fit nowhere are filed almost by chance, so medicine may have gone under religion, not science.
    """
    tree, proportions = study.model.taxonomy, study.model.proportions(study.features)
    names = [topic.name if topic.named_by_user and tree.children(topic.id) else "" for topic in tree]
    uses, members = study.uses(names), groups.T.astype(np.float32)
    usual = (uses * proportions).sum(axis=0) / (proportions.sum(axis=0) + 1)
    # Where a name is too rare to tell, this is a half.
    kinship = np.minimum((members @ uses + 1) / (np.outer(groups.sum(axis=0), usual) + 2), 1)
    return [dict(zip(tree.ids, shares, strict=True)) for shares in members @ proportions * kinship]


def _lowest_holder(tree: Taxonomy, shares: dict[int, float], parent: int | None) -> int | None:
    """Go down for as long as one topic with children outweighs its siblings."""
    children = [topic.id for topic in tree.children(parent)]
    best = max(children, key=shares.__getitem__)
    clear = 2 * shares[best] > sum(shares[id] for id in children)
    return _lowest_holder(tree, shares, best) if clear and tree.children(best) else parent
