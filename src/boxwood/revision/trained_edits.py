"""The edits that learn from texts: adding a topic by its name, changing its seeds, and splitting it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boxwood.arrays import Bools, Floats, unit
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.josh.notices import warn_of_unknown_seeds
from boxwood.josh.settings import Settings
from boxwood.learning.categories import CATCH_ALL, Categories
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
from boxwood.revision.sizes import estimated_if_refiled
from boxwood.taxonomy import Key, Taxonomy, Topic
from boxwood.taxonomy.draft import seeds_and_excluded

type Seeds = Sequence[str] | str
"""Words and phrases, as a list or with commas between."""

SEED_ODDS = 3.0
"""The log odds that a text gives to a topic whose seed it holds."""
LEAST_USE, LEAST_COSINE = 0.01, 0.5
"""An added topic's texts bear it out if this share use its words, or their mean has this cosine with its name."""
FEWEST_TEXTS = 3
"""For each part of a split."""


def add(
    model: Model, texts: Texts, name: str, seeds: Seeds = (), parent: Key | None = None, seed: int = 0
) -> Model:
    """A topic for the texts that use its name or seeds, and for those like them."""
    old = model.taxonomy
    above = None if parent is None else old[parent]
    topic = _with_seeds(
        Topic(old.next_id, above.id if above else None, tidy(name), named_by_user=True), seeds
    )
    tree, phrases = Taxonomy([*old, topic], old.next_id), (topic.name, *topic.seeds)
    filed = FiledSample.of(model, texts, seed, (*phrases, *topic.excluded))
    trained_as = topic
    if above and not old.children(above):
        # A parent's texts go to its children, so a leaf that is to keep most of its own competes with its first
        # child as a sibling. The space keeps their names apart.
        trained_as = replace(topic, parent=above.parent, name=f"{topic.name} ")
    group = _log_odds(filed, Taxonomy([*old, trained_as]), [topic.id])[:, 0] > 0
    if model.encoder and group.any() and not CATCH_ALL.match(topic.name):
        group = _supported(filed, group, phrases)
    if not group.any():
        near = did_you_mean(phrases[-1], filed.model.tokenizer.vocabulary.terms)
        raise BoxwoodError(
            f"No text uses {' or '.join(map(repr, phrases))}.{near} Give words that they use as --seeds."
        )
    warn_of_unknown_seeds([tree[topic.id]], filed.model.tokenizer)
    return add_topics(filed, tree, [topic.id], group[:, None])


def _supported(filed: FiledSample, group: Bools, phrases: Sequence[str]) -> Bools:
    """The group, if its texts use these phrases or lie near their meaning. Otherwise just the texts that use them.

    An encoder gives any name a meaning, so self-training finds a group even for a subject that no text has.
    """
    model, features = filed.model, filed.features
    terms = [term for phrase in phrases for term in model.tokenizer.lookup(phrase)]
    uses = features.counts[:, terms].sum(axis=1) > 0
    meaning = filed.data.meanings([", ".join(phrases)])[0]
    embeddings = np.asarray(filed.data.features.embeddings)
    cosine = unit(embeddings[group].mean(axis=0)) @ meaning[-embeddings.shape[1] :]
    return group if uses[group].mean() >= LEAST_USE or cosine >= LEAST_COSINE else group & uses


def reseed(model: Model, texts: Texts, topic: Key, seeds: Seeds, seed: int = 0) -> Model:
    """Replace a topic's seeds, and learn it again with all that is below it."""
    changed = _with_seeds(model.taxonomy[topic], seeds)
    tree = model.taxonomy.changed({changed.id: {"seeds": changed.seeds, "excluded": changed.excluded}})
    filed = FiledSample.of(model, texts, seed, (*changed.seeds, *changed.excluded))
    warn_of_unknown_seeds([changed], filed.model.tokenizer)
    branch = [t.id for t in tree.subtree(changed) if t.id in model.scorer.targets or not tree.children(t)]
    odds = _reseeded_log_odds(filed, tree, branch)
    groups = (odds > 0) & (odds.argmax(axis=1)[:, None] == np.arange(len(branch)))
    has_texts = groups.any(axis=0)
    if not has_texts.any():
        return estimated_if_refiled(model, replace(filed.model, taxonomy=tree))
    ids = np.array(branch)[has_texts].tolist()
    return add_topics(filed, tree, ids, groups[:, has_texts], replacing=ids)


def _reseeded_log_odds(filed: FiledSample, tree: Taxonomy, ids: Sequence[int]) -> Floats:
    """Texts × topics: the log odds of each of these topics, with its seeds in `tree`, against the best other.

    They are the model's own, moved by the difference that the change of seeds makes to self-training. So what
    labels or discovery taught it is kept.
    """
    model, targets = filed.model, filed.model.scorer.targets
    old_seeds, new_seeds = _log_odds(filed, model.taxonomy, ids), _log_odds(filed, tree, ids)
    scores, outputs_of = model.scorer.scores(filed.features), np.equal.outer(ids, targets)
    best_other = scores[:, ~outputs_of.any(axis=0)].max(axis=1, initial=-BARRED)
    own = np.column_stack([scores[:, of].max(axis=1, initial=-2 * BARRED) - best_other for of in outputs_of])
    has_texts = (own > 0).any(axis=0)
    odds = np.where(has_texts, own + new_seeds - old_seeds, new_seeds)
    # A text that is filed at a parent has no leaf to lose, so a seed is enough to take it.
    is_at_parent = np.isin(targets, [topic.parent for topic in tree if topic.parent])[scores.argmax(axis=1)]
    return np.where(is_at_parent[:, None] & _seeded(filed, tree, ids), odds.clip(SEED_ODDS), odds)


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
    if np.allclose(vectors, vectors[0], atol=1e-4):
        raise BoxwoodError(f"The texts of {parent.path!r} are too much alike to split.")
    labels = cluster(vectors, into, filed.rng).labels
    groups = np.zeros((len(inside), labels.max() + 1), bool)
    groups[inside] = labels[:, None] == np.argsort(-np.bincount(labels), kind="stable")
    ids = range(tree.next_id, tree.next_id + groups.shape[1])
    tree = Taxonomy([*tree, *(Topic(id, parent.id, f"topic {id}") for id in ids)], tree.next_id)
    return add_topics(filed, tree, ids, groups, [parent.id])


def _with_seeds(topic: Topic, words: Seeds) -> Topic:
    """As in a tree's file, a word after a minus is excluded. An excluded word stays so, unless it is a seed."""
    listed = [word for word in map(tidy, words.split(",") if isinstance(words, str) else words) if word]
    seeds, excluded = seeds_and_excluded(listed, topic.excluded)
    still_excluded = (word for word in dict.fromkeys(excluded) if word not in seeds)
    return replace(topic, seeds=tuple(dict.fromkeys(seeds)), excluded=tuple(still_excluded))


def _seeded(filed: FiledSample, tree: Taxonomy, ids: Sequence[int]) -> Bools:
    """Texts × topics: whether the text holds one of the topic's seeds."""
    return Phrases.of([tree[id].seeds for id in ids], filed.model.tokenizer)(filed.features.counts)


def _log_odds(filed: FiledSample, tree: Taxonomy, ids: Sequence[int]) -> Floats:
    """Texts × topics: the log odds of each of these topics against the best of the others.

    They come from self-training as in `mine`, in which a text may move only into these topics or out of them.
    """
    model, is_labelled = filed.model, filed.is_labelled
    categories = Categories.read(tree, model.tokenizer, model.scorer.idf)
    columns, is_free = categories.positions(np.array(ids)), np.isin(categories.ids, ids)
    # The column of each text's present topic, or -1.
    current = categories.positions(np.append(model.scorer.targets, UNFILED))[filed.outputs]
    is_restricted = (current >= 0) & (is_labelled | ~is_free[current])
    examples = one_hot(np.where(is_labelled, current, -1), len(categories))
    names = Names.read(filed.data, categories, examples, np.random.default_rng(0))
    has_texts = np.bincount(current[current >= 0], minlength=len(categories)) > 0
    live = has_texts | (is_free & (categories.is_named | categories.is_catch_all | names.is_understood))
    seeded = _seeded(filed, tree, ids)
    mixture, temperature = filed.mixture, filed.mixture.tuning.temperature

    def offsets(rows: slice) -> Floats:
        """What is added to these texts' scores: a bar on the moves that are not allowed, and a gain for a seed."""
        allowed = (np.arange(len(categories)) == current[rows, None]) | (is_free & ~is_labelled[rows, None])
        added = np.float32(-BARRED) * (is_restricted[rows, None] & ~allowed)
        added[:, columns] += temperature * SEED_ODDS * seeded[rows]
        return added

    if not live[columns].any():
        return np.full(seeded.shape, -BARRED)
    coefficients, _ = self_train(mixture, categories, names, live, has_texts, Settings.rounds, offsets)
    scores = mixture.inputs @ coefficients + offsets(slice(None)) / temperature
    odds = scores[:, columns] - scores[:, ~is_free].max(axis=1, initial=-BARRED, keepdims=True)
    # A topic that would take nothing gets at least the texts that hold its seeds.
    return np.where(seeded & (odds.max(axis=0) <= 0), SEED_ODDS, odds)
