"""The edits that train nothing. Each changes the tree, and the map from the scorer's outputs to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from boxwood.arrays import Bools, Ints, softmax, unit
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, Model
from boxwood.revision.sizes import as_estimates, estimated_if_refiled, passed_on, refreshed
from boxwood.taxonomy import Key, Taxonomy

COSINE_WEIGHT = 12
"""A removed topic's texts are expected to go to another with odds of its size times `exp(this · their cosine)`."""


def rename(model: Model, topic: Key, name: str) -> Model:
    change = {"name": tidy(name), "named_by_user": True}
    return replace(model, taxonomy=model.taxonomy.changed({model.taxonomy[topic].id: change}))


def move(model: Model, topic: Key, parent: Key | None) -> Model:
    """Put a topic, with all that is below it, under another; or with `None`, at the top level."""
    tree = model.taxonomy
    moved, above = tree[topic], None if parent is None else tree[parent]
    if above and above in tree.subtree(moved):
        where = "itself" if above == moved else f"{above.path!r}, which is below it"
        raise BoxwoodError(f"{moved.path!r} cannot go under {where}. Choose another parent.")
    after = replace(model, taxonomy=tree.changed({moved.id: {"parent": above and above.id}}))
    return refreshed(model, estimated_if_refiled(model, after))


def merge(model: Model, topics: Sequence[Key], name: str | None = None) -> Model:
    """The first topic takes the texts, children and seeds of the others. Children of one name merge too."""
    ids = list(dict.fromkeys(model.taxonomy[topic].id for topic in topics))
    if len(ids) < 2:
        raise BoxwoodError("A merge takes two different topics, or more.")
    tree, new_ids = _merged_tree(model.taxonomy, ids, name)
    sizes = np.array([[1 + model.taxonomy[id].size for id in ids]], np.float32)
    place = model.geometry.blend(sizes, model.geometry.of(ids))
    after = replace(
        _relabelled(model, dict(enumerate(new_ids.tolist()))),
        taxonomy=tree,
        scorer=replace(model.scorer, targets=new_ids[model.scorer.targets]),
        geometry=model.geometry.placed(ids[:1], place),
    )
    return refreshed(model, estimated_if_refiled(model, after))


def _merged_tree(tree: Taxonomy, ids: list[int], name: str | None) -> tuple[Taxonomy, Ints]:
    """The tree with these topics merged into the first, and for each old id the new one."""
    topics, new_ids = {topic.id: topic for topic in tree}, np.arange(tree.next_id)

    def absorb(keeper: int, other: int) -> None:
        kept, gone = topics[keeper], topics.pop(other)
        # A word that only one of them excluded would now turn away the other's texts.
        excluded = tuple(word for word in kept.excluded if word in gone.excluded)
        topics[keeper] = replace(kept, seeds=tuple(dict.fromkeys(kept.seeds + gone.seeds)), excluded=excluded)
        topics.update({t.id: replace(t, parent=keeper) for t in topics.values() if t.parent == other})
        new_ids[new_ids == other] = keeper

    def absorb_children_of_one_name(parent: int) -> None:
        first: dict[str, int] = {}
        for child in [topic for topic in topics.values() if topic.parent == parent]:
            if first.setdefault(child.name, child.id) != child.id:
                absorb(first[child.name], child.id)
                absorb_children_of_one_name(first[child.name])

    keeper, *others = ids
    # Where the first lies below another, it takes that one's place, or it would end up below itself.
    highest = next(topic for topic in tree.lineage(keeper) if topic.id in ids)
    topics[keeper] = replace(topics[keeper], parent=highest.parent)
    if name is not None:
        topics[keeper] = replace(topics[keeper], name=tidy(name), named_by_user=True)
    for other in others:
        absorb(keeper, other)
    absorb_children_of_one_name(keeper)
    return Taxonomy(topics.values(), tree.next_id), new_ids


def remove(model: Model, topics: Iterable[Key]) -> Model:
    """Drop topics, and all below them. Their texts go to their next best topics, so sizes are estimates."""
    tree, gone = _without(model, topics)
    profiles = unit(model.tally.terms.toarray() * model.scorer.idf)
    likeness = COSINE_WEIGHT * profiles[gone] @ profiles[~gone].T
    tally = passed_on(model.tally, gone, softmax(likeness + np.log1p(model.tally.documents[~gone])))
    relabelled = _relabelled(model, {id: id for id in tree.ids})
    after = replace(relabelled, taxonomy=tree, scorer=model.scorer.select(~gone), tally=tally)
    return refreshed(model, as_estimates(after, True) if model.tally.documents[gone].any() else after)


def ignore(model: Model, topics: Iterable[Key]) -> Model:
    """Drop topics, and all below them. The texts that would have gone there stay unfiled."""
    tree, gone = _without(model, topics)
    scorer = replace(model.scorer, targets=np.where(gone, UNFILED, model.scorer.targets))
    relabelled = _relabelled(model, {id: id if id in tree else UNFILED for id in model.taxonomy.ids})
    after = replace(relabelled, taxonomy=tree, scorer=scorer)
    # A text whose label also allows other topics moves to one of those.
    reaching = set(np.flatnonzero(model.allowed[:, gone].any(axis=1)).tolist())
    moves = any(ids and reaching & {*model.labels.topics[key]} for key, ids in after.labels.topics.items())
    return refreshed(model, as_estimates(after, True) if moves else after)


def _relabelled(model: Model, new_ids: Mapping[int, int]) -> Model:
    """The model with its labels under the new ids, and without its accuracy, which was measured on the old."""
    labels, non_answers = model.labels.passed_to(new_ids), model.non_answers.passed_to(new_ids)
    return replace(model, labels=labels, non_answers=non_answers, accuracy=None)


def tidy(name: str) -> str:
    """A name on one line, without padding."""
    return " ".join(name.split())


def _without(model: Model, topics: Iterable[Key]) -> tuple[Taxonomy, Bools]:
    """The tree without these branches, and which of the scorer's outputs led to them."""
    tree = model.taxonomy
    dropped = {below.id for topic in topics for below in tree.subtree(tree[topic].id)}
    if set(model.scorer.targets.tolist()) <= dropped | {UNFILED}:
        raise BoxwoodError("That would leave no topic to file texts in. Keep at least one.")
    kept = [topic for topic in tree if topic.id not in dropped]
    return Taxonomy(kept, tree.next_id), np.isin(model.scorer.targets, list(dropped))
