"""Default names: the phrase of a topic's own texts that is nearest to them, and furthest from other topics'."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import polars as pl

from boxwood.arrays import Floats, Ints
from boxwood.corpus.columns import as_strings
from boxwood.model.features import Features
from boxwood.model.model import Model
from boxwood.model.name_evidence import Evidence, Fit
from boxwood.taxonomy import Topic
from boxwood.text import Tokenizer
from boxwood.text.headings import headings, spelt

TEXTS, CHARACTERS, BUDGET = 400, 400, 40_000
"""For each leaf: how many texts are searched for phrases, how much of each, and how many characters in all."""
FEWEST_USES, CANDIDATES, JOINED = 5, 30, 12
"""A topic tries so many phrases that so many clauses use, and sets of the best so many."""
WHOLE, NOUN = 0.2, 0.12
"""What the logs of the shares of a phrase's uses that are whole, and like a noun's, count."""
LONGEST = 40


@dataclass(frozen=True)
class _Style:
    """A leaf's name should say much, and a parent's must cover its children."""

    retrieval: float
    """What the log F1 counts that a search for the name's words has in finding the topic's texts."""
    several_words: float
    words_exponent: int
    """What a longer phrase gains in merit, and in its chance of being a candidate."""
    further_phrase: float
    """What each phrase after the first costs."""
    phrases: int
    words: int
    """A name joins at most so many phrases, of so many words each."""


LEAF, PARENT = _Style(0.04, 0.13, 2, 0.21, 2, 1), _Style(0.3, 0.08, 1, 0.18, 3, 2)


def with_names(model: Model, ids: Iterable[int] | None = None, features: Features | None = None) -> Model:
    """The model with fresh names for these topics, or for all. A name that the user gave stays.

    `features` are those of some distinct texts of the corpus. A topic that has none of them is named by its terms.
    """
    tree, leaves = model.taxonomy, model.taxonomy.leaves
    wanted = {id for id in (tree.ids if ids is None else ids) if not tree[id].named_by_user}
    names = {topic.id: topic.name for topic in tree if topic.id not in wanted}
    keys = {id: _key(name, model.tokenizer) for id, name in names.items()}
    offers = _offers(model, wanted, features) if features is not None and features.texts is not None else {}
    # Leaves choose first, since a parent can join phrases if its best is taken.
    for topic in sorted((tree[id] for id in wanted), key=lambda t: (len(tree.subtree(t.id)), -t.size, t.id)):
        relatives = [*tree.children(topic.parent), *tree.lineage(topic.id), *tree.subtree(topic.id), *leaves]
        taken = {keys[other.id] for other in relatives if other.id in keys}
        choices = (name for source in (offers.get(topic.id, ()), _from_terms(topic)) for name in source)
        free = (name for name in choices if _key(name, model.tokenizer) not in taken)
        names[topic.id] = next(free, f"topic {topic.id}")
        keys[topic.id] = _key(names[topic.id], model.tokenizer)
    return replace(model, taxonomy=tree.changed({id: {"name": names[id]} for id in wanted}))


def _key(name: str, tokenizer: Tokenizer) -> frozenset[str]:
    """Names with the same stems are the same name."""
    words = name.casefold().replace(",", " ").replace("&", " ").replace("-", " ").split()
    return frozenset(filter(None, tokenizer.stems.of(words))) or frozenset(words)


def _from_terms(topic: Topic) -> Iterator[str]:
    yield from (f"{a} & {b}" for a, b in combinations(topic.terms, 2) if set(a.split()).isdisjoint(b.split()))
    yield from topic.terms


def _offers(model: Model, wanted: set[int], features: Features) -> dict[int, Iterator[str]]:
    """Each topic's possible names, best first."""
    features, outputs = _sampled(model, features)
    if not len(outputs):
        return {}
    texts, space = as_strings(pl.Series(features.texts)), model.scorer.space
    members = dict(zip(model.taxonomy.ids, model.membership.toarray().astype(bool), strict=True))
    styles = {id: PARENT if model.taxonomy.children(id) else LEAF for id in wanted}
    uses = headings(texts.str.head(CHARACTERS), model.tokenizer).unique(["text", "phrase"], keep="first")
    uses = uses.with_columns(overall=pl.len().over("phrase"))
    found = {
        id: _candidates(uses.filter(members[id][outputs[uses["text"].to_numpy()]]), styles[id])
        for id in wanted
    }
    phrases = pl.Series(
        sorted({phrase for one in found.values() for phrase in one["phrase"]}), dtype=pl.String
    )
    if phrases.is_empty():
        return {}
    read = space.estimated(model.tokenizer.encode(phrases).counts())
    if model.encoder:
        read = replace(read, embeddings=space.centred(model.encoder.embed(phrases)))
    evidence, said = Evidence(model, features, outputs), space.inputs(read)

    def offers(id: int) -> Iterator[str]:
        own, style, written = members[id], styles[id], found[id]["phrase"]
        keys = [{stem[:4] for stem in _key(phrase, model.tokenizer)} for phrase in written]
        fit = evidence.fit(said[phrases.search_sorted(written).to_numpy()], own)
        sample = texts.filter(own[outputs]).head(len(fit.weights))
        for chosen in _ranked(fit, _form(found[id], style), written.to_list(), keys, style):
            *others, last = (spelt(written[i], sample.filter(fit.holds[i])) for i in chosen)
            yield f"{', '.join(others)} & {last}" if others else last

    return {id: offers(id) for id in wanted if found[id].height}


def _sampled(model: Model, features: Features) -> tuple[Features, Ints]:
    """The first texts of each of the scorer's outputs, and those outputs."""
    features = features[: TEXTS * len(model.scorer.targets)]
    sizes = as_strings(pl.Series(features.texts)).str.len_chars().clip(BUDGET // TEXTS, CHARACTERS)
    outputs = model.outputs(features)
    spent = pl.DataFrame({"size": sizes, "leaf": outputs}).select(pl.col("size").cum_sum().over("leaf"))
    rows = np.flatnonzero((outputs >= 0) & (spent["size"].to_numpy() <= BUDGET))
    return features[rows], outputs[rows]


def _candidates(uses: pl.DataFrame, style: _Style) -> pl.DataFrame:
    """The phrases that are common in a topic and rare elsewhere. A quotation or a subject line counts once."""
    counted = uses.group_by("phrase").agg(
        pl.col("words", "overall").first(),
        pl.col("whole", "noun").mean(),
        uses=pl.col("clause").n_unique(),
        texts=pl.len(),
    )
    counted = counted.filter(pl.col("uses") >= pl.col("uses").max().clip(upper_bound=FEWEST_USES))
    precision, length = pl.col("texts") / pl.col("overall"), pl.col("words") ** style.words_exponent
    promise = pl.col("uses") * precision * length * (pl.col("whole") + 0.1)
    return counted.sort(-promise, "phrase").head(CANDIDATES)


def _form(candidates: pl.DataFrame, style: _Style) -> Floats:
    """How well each phrase reads as a heading."""
    whole, noun, words = (candidates[name].to_numpy() for name in ("whole", "noun", "words"))
    noun = noun / np.where(words > 1, 0.7, 0.3)
    return (
        WHOLE * np.log(whole.clip(0.03, 0.5))
        + NOUN * np.log(noun.clip(0.1, 1))
        + style.several_words * (words > 1)
    )


def _ranked(
    fit: Fit, form: Floats, phrases: list[str], keys: list[set[str]], style: _Style
) -> list[list[int]]:
    """Single phrases, and sets of short ones that share no stem, best first."""

    def merit(chosen: list[int]) -> float:
        fitness = fit.nearness(chosen) + style.retrieval * np.log(fit.f1(chosen) + 0.01)
        return fitness + form[chosen].mean() - style.further_phrase * len(chosen)

    def is_tidy(chosen: list[int]) -> bool:
        stems = [stem for i in chosen for stem in keys[i]]
        return len(set(stems)) == len(stems) and sum(len(phrases[i]) + 2 for i in chosen) <= LONGEST

    alone = sorted(([i] for i in range(len(phrases))), key=merit, reverse=True)
    short = [i for (i,) in alone if phrases[i].count(" ") < style.words][:JOINED]
    sets = (list(chosen) for size in range(2, style.phrases + 1) for chosen in combinations(short, size))
    return sorted([*alone, *filter(is_tidy, sets)], key=merit, reverse=True)
