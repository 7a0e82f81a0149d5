"""The edits that learn from texts: adding a topic by its name, changing its seeds, and splitting it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boxwood.arrays import Floats
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.josh.notices import warn_of_unknown_seeds
from boxwood.josh.settings import Settings
from boxwood.learning.categories import Categories
from boxwood.learning.names import Names
from boxwood.learning.self_training import self_train
from boxwood.model import UNFILED, Model
from boxwood.model.keywords import Phrases
from boxwood.model.model import BARRED
from boxwood.numeric.clustering import cluster
from boxwood.numeric.sparse import one_hot
from boxwood.revision.add_topics import add_topics
from boxwood.revision.edits import tidy
from boxwood.revision.sample import FiledSample, Texts
from boxwood.taxonomy import Key, Taxonomy, Topic
from boxwood.taxonomy.draft import seeds_and_excluded

SEED_ODDS = 3.0
"""The log odds that a text gives to a topic whose seed it holds."""
FEWEST_TEXTS = 3
"""For each part of a split."""


def add(
    model: Model, texts: Texts, name: str, seeds: Sequence[str] = (), parent: Key | None = None, seed: int = 0
) -> Model:
    """A topic for the texts that use its name or seeds, and for those like them."""
    old = model.taxonomy
    above = None if parent is None else old[parent].id
    topic = _with_seeds(Topic(old.next_id, above, tidy(name), named_by_user=True), seeds)
    tree = Taxonomy([*old, topic], old.next_id)
    filed = FiledSample.of(model, texts, seed, (topic.name, *topic.seeds, *topic.excluded))
    # A leaf is to keep most of its texts, so it meets its first child as a sibling, under a name of its own.
    is_first = above is not None and not old.children(above)
    rival = replace(topic, parent=old[above].parent, name=f"{topic.name} ") if above and is_first else topic
    groups = _leads(filed, Taxonomy([*old, rival]), [topic.id]) > 0
    if not groups.any():
        phrases = (topic.name, *topic.seeds)
        near = did_you_mean(phrases[-1], filed.model.tokenizer.vocabulary.terms)
        raise BoxwoodError(
            f"No text uses {' or '.join(map(repr, phrases))}.{near} Give words that they use as --seeds."
        )
    warn_of_unknown_seeds([tree[topic.id]], filed.model.tokenizer)
    return add_topics(filed, tree, [topic.id], groups)


def reseed(model: Model, texts: Texts, topic: Key, seeds: Sequence[str], seed: int = 0) -> Model:
    """Replace a topic's seeds, and learn it again with all that is below it."""
    changed = _with_seeds(model.taxonomy[topic], seeds)
    tree = model.taxonomy.changed({changed.id: {"seeds": changed.seeds, "excluded": changed.excluded}})
    filed = FiledSample.of(model, texts, seed, (*changed.seeds, *changed.excluded))
    warn_of_unknown_seeds([changed], filed.model.tokenizer)
    below = [
        t.id for t in tree.subtree(changed.id) if t.id in model.scorer.targets or not tree.children(t.id)
    ]
    before, after = (_leads(filed, each, below) for each in (model.taxonomy, tree))
    scores, owners = filed.model.scorer.scores(filed.features), np.equal.outer(below, model.scorer.targets)
    rest = scores[:, ~owners.any(axis=0)].max(axis=1, initial=-BARRED)
    now = np.column_stack([scores[:, own].max(axis=1, initial=-2 * BARRED) - rest for own in owners])
    # The model moves by what the change of seeds says, so what labels or discovery taught it is kept.
    leads = np.where((now > 0).any(axis=0), now + after - before, after)
    # A text that has stopped at a parent has no leaf to lose, so a seed is enough.
    stopped = np.isin(model.scorer.targets, [t.parent or -1 for t in tree])[scores.argmax(axis=1), None]
    seeded = Phrases.of([tree[id].seeds for id in below], filed.model.tokenizer)(filed.features.counts)
    leads = np.where(stopped & seeded, leads.clip(SEED_ODDS), leads)
    groups = (leads > 0) & (leads.argmax(axis=1)[:, None] == np.arange(len(below)))
    if not (found := groups.any(axis=0)).any():
        return replace(filed.model, taxonomy=tree)
    ids = np.array(below)[found].tolist()
    return add_topics(filed, tree, ids, groups[:, found], ids)


def split(model: Model, texts: Texts, topic: Key, into: int | None = None, seed: int = 0) -> Model:
    """Share out the texts filed in a topic among new children. By default, more texts get more of them."""
    tree = model.taxonomy
    parent = tree[topic]
    if children := tree.children(parent.id):
        raise BoxwoodError(f"{parent.path!r} has children already. Split one, such as {children[0].path!r}.")
    if into is not None and into < 2:
        raise BoxwoodError(f"A topic splits into 2 or more, not {into}.")
    filed = FiledSample.of(model, texts, seed)
    inside = np.isin(filed.outputs, np.flatnonzero(model.scorer.targets == parent.id))
    into = into or int(np.clip(np.sqrt(inside.sum()) / 8, 2, 6))
    if inside.sum() < FEWEST_TEXTS * into:
        raise BoxwoodError(
            f"{parent.path!r} has {inside.sum()} distinct texts here, too few for {into} parts. "
            "Give a larger corpus, or ask for fewer with --into."
        )
    vectors = replace(filed, sampled=filed.features[inside]).mixture.inputs.vectors
    labels = cluster(vectors - vectors.mean(axis=0), into, filed.rng).labels
    if not labels.any():
        raise BoxwoodError(f"The texts of {parent.path!r} are too much alike to split.")
    groups = np.zeros((len(inside), labels.max() + 1), bool)
    groups[inside] = labels[:, None] == np.argsort(-np.bincount(labels), kind="stable")
    ids = range(tree.next_id, tree.next_id + groups.shape[1])
    tree = Taxonomy([*tree, *(Topic(id, parent.id, f"topic {id}") for id in ids)], tree.next_id)
    return add_topics(filed, tree, ids, groups, [parent.id])


def _with_seeds(topic: Topic, words: Sequence[str]) -> Topic:
    """As in a tree's file, a word after a minus is excluded. An excluded word stays so, unless it is a seed."""
    listed = [word for word in map(tidy, words.split(",") if isinstance(words, str) else words) if word]
    seeds, excluded = seeds_and_excluded(listed, topic.excluded)
    kept = (word for word in dict.fromkeys(excluded) if word not in seeds)
    return replace(topic, seeds=tuple(dict.fromkeys(seeds)), excluded=tuple(kept))


def _leads(filed: FiledSample, tree: Taxonomy, ids: Sequence[int]) -> Floats:
    """Texts × topics: the log odds of each of these topics against the best of the others.

    They come from self-training as in `mine`, in which a text may move only into these topics or out of them.
    """
    model, features = filed.model, filed.features
    categories = Categories.read(tree, model.tokenizer, model.scorer.idf)
    columns, is_free = categories.positions(np.array(ids)), np.isin(categories.ids, ids)
    places = categories.positions(np.append(model.scorer.targets, UNFILED))[filed.outputs]
    is_labelled = np.isin(np.arange(len(features)), list(model.given(features)))
    is_held = (places >= 0) & (is_labelled | ~is_free[places])
    examples = one_hot(np.where(is_labelled, places, -1), len(categories))
    names = Names.read(filed.data, categories, examples, np.random.default_rng(0))
    vouched = np.bincount(places[places >= 0], minlength=len(categories)) > 0
    live = vouched | (is_free & (categories.is_named | categories.is_catch_all | names.is_understood))
    seeded = Phrases.of([tree[id].seeds for id in ids], model.tokenizer)(features.counts)
    mixture, temperature = filed.mixture, filed.mixture.tuning.temperature

    def offsets(rows: slice) -> Floats:
        allowed = (np.arange(len(categories)) == places[rows, None]) | (is_free & ~is_labelled[rows, None])
        found = np.float32(-BARRED) * (is_held[rows, None] & ~allowed)
        found[:, columns] += temperature * SEED_ODDS * seeded[rows]
        return found

    if not live[columns].any():
        return np.full(seeded.shape, -BARRED)
    coefficients, _ = self_train(mixture, categories, names, live, vouched, Settings.rounds, offsets)
    scores = mixture.inputs @ coefficients + offsets(slice(None)) / temperature
    leads = scores[:, columns] - scores[:, ~is_free].max(axis=1, initial=-BARRED, keepdims=True)
    # A topic that wins nothing gets at least the texts that hold its seeds.
    return np.where(seeded & (leads.max(axis=0) <= 0), SEED_ODDS, leads)
