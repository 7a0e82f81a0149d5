"""The edits that train nothing. Each changes the tree, and the map from the scorer's outputs to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from boxwood.arrays import Bools, softmax, unit
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, Model
from boxwood.revision.sizes import as_estimates, passed_on, refreshed
from boxwood.taxonomy import Key, Taxonomy, Topic

SHARPNESS = 12
"""How strongly a removed topic's texts are expected to favour the topics most like it."""


def rename(model: Model, topic: Key, name: str) -> Model:
    change = {"name": tidy(name), "named_by_user": True}
    return replace(model, taxonomy=model.taxonomy.changed({model.taxonomy[topic].id: change}))


def move(model: Model, topic: Key, parent: Key | None) -> Model:
    """Put a topic, with all that is below it, under another; or with `None`, at the top level."""
    tree = model.taxonomy
    moved, above = tree[topic], None if parent is None else tree[parent]
    if above and above in tree.subtree(moved.id):
        where = "itself" if above == moved else f"{above.path!r}, which is below it"
        raise BoxwoodError(f"{moved.path!r} cannot go under {where}. Choose another parent.")
    return refreshed(model, replace(model, taxonomy=tree.changed({moved.id: {"parent": above and above.id}})))


def merge(model: Model, topics: Sequence[Key], name: str | None = None) -> Model:
    """The first topic takes the texts, children and seeds of the others. Children of one name merge too."""
    tree = model.taxonomy
    ids = list(dict.fromkeys(tree[topic].id for topic in topics))
    if len(ids) < 2:
        raise BoxwoodError("A merge takes two different topics, or more.")
    nodes, heirs = {topic.id: topic for topic in tree}, np.arange(tree.next_id)

    def absorb(keeper: int, other: int) -> None:
        gone, own = nodes.pop(other), nodes[keeper]
        # A word that only one of them excluded would now turn away the other's texts.
        excluded = tuple(word for word in own.excluded if word in gone.excluded)
        nodes[keeper] = replace(own, seeds=tuple(dict.fromkeys(own.seeds + gone.seeds)), excluded=excluded)
        heirs[heirs == other] = keeper
        nodes.update({t.id: replace(t, parent=keeper) for t in nodes.values() if t.parent == other})

    def absorb_namesakes(parent: int) -> None:
        first: dict[str, int] = {}
        for child in [topic for topic in nodes.values() if topic.parent == parent]:
            if first.setdefault(child.name, child.id) != child.id:
                absorb(first[child.name], child.id)
                absorb_namesakes(first[child.name])

    # Where the first lies below another, it takes that one's place, or it would end up below itself.
    highest = next(topic for topic in tree.lineage(ids[0]) if topic.id in ids)
    nodes[ids[0]] = replace(nodes[ids[0]], parent=highest.parent)
    if name is not None:
        nodes[ids[0]] = replace(nodes[ids[0]], name=tidy(name), named_by_user=True)
    for other in ids[1:]:
        absorb(ids[0], other)
    absorb_namesakes(ids[0])
    scorer = replace(model.scorer, targets=heirs[model.scorer.targets])
    sizes = np.array([[1 + tree[id].size for id in ids]], np.float32)
    geometry = model.geometry.placed(ids[:1], model.geometry.blend(sizes, model.geometry.of(ids)))
    merged = Taxonomy(nodes.values(), tree.next_id)
    relabelled = _relabelled(model, dict(enumerate(heirs.tolist())))
    return refreshed(model, replace(relabelled, taxonomy=merged, scorer=scorer, geometry=geometry))


def remove(model: Model, topics: Iterable[Key]) -> Model:
    """Drop topics, and all below them. Their texts go to their next best topics, so sizes are estimates."""
    tree, gone = _without(model, topics)
    profiles = unit(model.tally.terms.toarray() * model.scorer.idf)
    likeness = SHARPNESS * profiles[gone] @ profiles[~gone].T
    tally = passed_on(model.tally, gone, softmax(likeness + np.log1p(model.tally.documents[~gone])))
    relabelled = _relabelled(model, {id: id for id in tree.ids})
    after = replace(relabelled, taxonomy=tree, scorer=model.scorer.select(~gone), tally=tally)
    return refreshed(model, as_estimates(after, True) if model.tally.documents[gone].any() else after)


def ignore(model: Model, topics: Iterable[Key]) -> Model:
    """Drop topics, and all below them. The texts that would have gone there stay unfiled."""
    tree, gone = _without(model, topics)
    scorer = replace(model.scorer, targets=np.where(gone, UNFILED, model.scorer.targets))
    relabelled = _relabelled(model, {id: id if id in tree else UNFILED for id in model.taxonomy.ids})
    return refreshed(model, replace(relabelled, taxonomy=tree, scorer=scorer))


def _relabelled(model: Model, heirs: Mapping[int, int]) -> Model:
    """An edit changes what the labels mean, so the accuracy on them no longer holds."""
    labels, non_answers = model.labels.passed_to(heirs), model.non_answers.passed_to(heirs)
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
    kept: list[Topic] = [topic for topic in tree if topic.id not in dropped]
    return Taxonomy(kept, tree.next_id), np.isin(model.scorer.targets, list(dropped))
