"""The edits that need texts: adding a topic by its name, and splitting one."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Floats
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.model import Model
from boxwood.model.features import inverse_frequency
from boxwood.numeric.clustering import cluster_documents
from boxwood.progress import log
from boxwood.revision.contest import Contest
from boxwood.revision.edits import Key, tidy
from boxwood.revision.planting import planted
from boxwood.revision.study import Study
from boxwood.taxonomy import Taxonomy, Topic

ROUNDS = 6
NEAREST = 20
"""With an encoder, this many texts nearest the name count as using it."""
LEAST_TEXTS = 3
"""For each part of a split."""


def add(
    model: Model,
    corpus: Corpus,
    name: str,
    seeds: Sequence[str] = (),
    parent: Key | None = None,
    seed: int = 0,
) -> Model:
    """A topic for the texts that use its name or seeds, and for those like them."""
    tree, seeds = model.taxonomy, tuple(filter(None, map(tidy, [seeds] if isinstance(seeds, str) else seeds)))
    above = None if parent is None else tree[parent].id
    topic = Topic(tree.next_id, above, tidy(name), seeds=seeds, named_by_user=True)
    Taxonomy([*tree, topic])  # A name that is blank or taken is refused before any work.
    study = Study.of(model, corpus, seed, keep=(topic.name, *seeds))
    return planted(study, [topic], _gathered(study, _mentions(study, topic))[:, None])


def split(model: Model, corpus: Corpus, topic: Key, into: int | None = None, seed: int = 0) -> Model:
    """Share out the texts filed in a topic among new children. By default, more texts get more of them."""
    tree = model.taxonomy
    parent = tree[topic]
    if children := tree.children(parent.id):
        raise BoxwoodError(f"{parent.path!r} has children already. Split one, such as {children[0].path!r}.")
    if into is not None and into < 2:
        raise BoxwoodError(f"A topic splits into 2 or more, not {into}.")
    study = Study.of(model, corpus, seed)
    inside = model.scorer.targets[study.outputs] == parent.id
    into = into or int(np.clip(np.sqrt(inside.sum()) / 8, 2, 6))
    if inside.sum() < LEAST_TEXTS * into:
        raise BoxwoodError(
            f"{parent.path!r} has {inside.sum()} distinct texts here, too few for {into} parts. "
            "Give a larger corpus, or ask for fewer with --into."
        )
    texts = study.features[inside]
    # The terms that all of these texts share must count for little, however rare they are elsewhere.
    idf = inverse_frequency(texts.counts.sign().sum(axis=0), len(texts))
    labels = cluster_documents(texts, idf, into, study.rng).labels
    if not labels.any():
        raise BoxwoodError(f"The texts of {parent.path!r} are too much alike to split.")
    groups = np.zeros((len(inside), labels.max() + 1), bool)
    groups[inside] = labels[:, None] == np.argsort(-np.bincount(labels), kind="stable")
    parts = [
        Topic(id, parent.id, f"topic {id}") for id in range(tree.next_id, tree.next_id + groups.shape[1])
    ]
    return planted(study, parts, groups, replacing=parent.id)


def _mentions(study: Study, topic: Topic) -> Floats:
    """How much each text uses the topic's name and seeds."""
    model, phrases = study.model, (topic.name, *topic.seeds)
    uses = study.uses(phrases)
    mentions = uses.sum(axis=1)
    if model.encoder:
        nearness = study.vectors @ model.encoder.embed(pl.Series(phrases)).sum(axis=0)
        mentions[np.argsort(-nearness, kind="stable")[: min(NEAREST, 1 + len(nearness) // 20)]] += 1
    unused = [phrase for phrase, use in zip(phrases, uses.T, strict=True) if not use.any()]
    near = "".join(did_you_mean(phrase, model.tokenizer.vocabulary.terms) for phrase in unused[-1:])
    if not mentions.any():
        raise BoxwoodError(
            f"No text uses {' or '.join(map(repr, unused))}.{near} Give words that they use as --seeds."
        )
    if unused := [phrase for phrase in unused if phrase in topic.seeds]:
        log.warning(f"No text uses the seed {' or '.join(map(repr, unused))}.{near}")
    if topic.parent:
        # A name is read in its parent's light: "windows" under "computer".
        mentions *= 0.2 + model.proportions(study.features)[:, model.taxonomy.ids.index(topic.parent)]
    return mentions


def _gathered(study: Study, mentions: Floats) -> Bools:
    """The texts that the new topic wins from the leaves, starting with those that use its name."""
    mentions = (mentions / mentions.max()).astype(np.float32)
    contest = Contest(study.centred, np.column_stack([study.mentions, mentions]))
    shares = np.column_stack([study.homes * (1 - mentions[:, None]), mentions])
    for _ in range(ROUNDS):
        # Sizes count, so that a narrow topic stays narrow.
        sizes = shares.sum(axis=0) + 1e-3
        shares = contest.shares(contest.scores(shares) + np.log(sizes / sizes.mean()))
    won = shares.argmax(axis=1) == len(study.leaves)
    return won if mentions[won].any() else mentions > 0
