"""Default names: the phrase of a topic's own texts that is nearest to them, and furthest from other topics'."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus.columns import as_strings
from boxwood.encoders import Encoder
from boxwood.model.features import Features
from boxwood.model.model import Model
from boxwood.model.name_evidence import Evidence, Fit
from boxwood.taxonomy import Topic
from boxwood.text import Tokenizer
from boxwood.text.headings import headings, spelt

TEXTS, CHARACTERS, BUDGET = 400, 400, 40_000
"""For each leaf: how many texts are searched for phrases, how much of each, and how many characters in all."""
FEWEST_USES, JOINED = 5, 12
"""A topic tries phrases that so many clauses use, and sets of the best so many."""
WHOLE, NOUN = 0.2, 0.12
"""What the logs count of the share of a phrase's uses that are whole, and of how surely it ends in a noun."""
WHOLE_ENOUGH = 0.5, 0.18
"""That share counts up to this: for several words, and for one, which may well qualify others."""
PROPER = 0.05
"""A player's name is near in meaning to a whole sport, so retrieval counts this more for each word of a name."""
INHERITED = 0.2
"""What a parent of few children gains by joining their names."""
PLURAL = 4
"""A heading is rather plural, so each use of such a wording counts as so many."""
LONGEST = 40


@dataclass(frozen=True)
class _Style:
    """A leaf's name should say much, and a parent's must cover its children."""

    candidates: int
    sentence: float
    """Several words that end in no noun, as "payment was declined" does, still count as this much of one."""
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


LEAF, PARENT = _Style(24, 0.45, 0.05, 0.13, 2, 0.14, 2, 1), _Style(50, 0, 0.16, 0.03, 1, 0.11, 3, 2)


def with_names(
    model: Model,
    ids: Iterable[int] | None = None,
    features: Features | None = None,
    encoder: Encoder | None = None,
) -> Model:
    """The model with fresh names for these topics, or for all. A name that the user gave stays.

    `features` are those of some distinct texts of the corpus. A topic that has none of them is named by its terms.
    An `encoder` reads the phrases for a model that needs none to file a text.
    """
    tree, leaves = model.taxonomy, model.taxonomy.leaves
    wanted = {id for id in (tree.ids if ids is None else ids) if not tree[id].named_by_user}
    names = {topic.id: topic.name for topic in tree if topic.id not in wanted}
    keys = {id: _key(name, model.tokenizer) for id, name in names.items()}
    offers = (
        _offers(model, wanted, features, model.encoder or encoder)
        if features is not None and features.texts is not None
        else {}
    )
    # Leaves choose first, since a parent can join phrases if its best is taken.
    for topic in sorted((tree[id] for id in wanted), key=lambda t: (len(tree.subtree(t.id)), -t.size, t.id)):
        relatives = [*tree.children(topic.parent), *tree.lineage(topic.id), *tree.subtree(topic.id), *leaves]
        taken = {keys[other.id] for other in relatives if other.id in keys}
        choices = (name for source in (offers.get(topic.id, ()), _from_terms(topic)) for name in source)
        free = (name for name in choices if _key(name, model.tokenizer) not in taken)
        names[topic.id] = next(free, f"topic {topic.id}")
        keys[topic.id] = _key(names[topic.id], model.tokenizer)
    return replace(model, taxonomy=tree.changed({id: {"name": names[id]} for id in wanted}))


def repeated_names(model: Model, repeated: Features, copies: Ints) -> dict[int, str]:
    """A leaf that is mostly one text of a few plain words is named by it."""
    if not len(copies):
        return {}
    texts = as_strings(pl.Series(repeated.texts)).str.extract(r"^\W*(\p{L}+(?:[ ,'’-]{1,2}\p{L}+){0,4})\W*$")
    names: dict[int, str] = {}
    for id, text, count in zip(model.file(repeated)[0].tolist(), texts, copies, strict=True):
        is_new = text and text.casefold() not in map(str.casefold, names.values())
        if is_new and len(text) <= LONGEST and id in model.taxonomy and 2 * count > model.taxonomy[id].size:
            names[id] = text
    return names


def _key(name: str, tokenizer: Tokenizer) -> frozenset[str]:
    """Names with the same stems are the same name."""
    words = name.casefold().replace(",", " ").replace("&", " ").replace("-", " ").split()
    return frozenset(filter(None, tokenizer.stems.of(words))) or frozenset(words)


def _from_terms(topic: Topic) -> Iterator[str]:
    yield from (f"{a} & {b}" for a, b in combinations(topic.terms, 2) if set(a.split()).isdisjoint(b.split()))
    yield from topic.terms


def _offers(
    model: Model, wanted: set[int], features: Features, encoder: Encoder | None
) -> dict[int, Iterator[str]]:
    """Each topic's possible names, best first. A parent's are to be read after its children's."""
    features, outputs = _sampled(model, features)
    if not len(outputs):
        return {}
    texts, tree = as_strings(pl.Series(features.texts)), model.taxonomy
    members = dict(zip(tree.ids, model.membership.toarray().astype(bool), strict=True))
    styles = {id: PARENT if tree.children(id) else LEAF for id in wanted}
    uses = headings(texts.str.head(CHARACTERS), model.tokenizer).unique(["text", "phrase"], keep="first")
    uses = uses.with_columns(overall=pl.len().over("key"))
    leaves = outputs[uses["text"].to_numpy()]
    queries = [_candidates(uses.filter(members[id][leaves]).lazy(), style) for id, style in styles.items()]
    found = dict(zip(styles, pl.collect_all(queries), strict=True))
    phrases = pl.Series(
        sorted({phrase for one in found.values() for phrase in one["phrase"]}), dtype=pl.String
    )
    if phrases.is_empty():
        return {}
    evidence, offered = Evidence(model, features, outputs, phrases, encoder), dict[int, list[str]]()

    def offers(id: int) -> Iterator[str]:
        own, written, children = members[id], found[id]["phrase"], tree.children(id)
        stems = [{stem[:4] for stem in _key(phrase, model.tokenizer)} for phrase in written]
        fit = evidence.fit(phrases.search_sorted(written).to_numpy(), own)
        sample = texts.filter(own[outputs]).head(len(fit.weights))
        below = [part for child in children for part in offered.get(child.id, ())]
        inherited = np.isin(written, below) & (len(children) <= PARENT.phrases)
        for chosen in _ranked(fit, found[id], stems, inherited, styles[id]):
            offered[id] = [written[i] for i in chosen]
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


def _candidates(uses: pl.LazyFrame, style: _Style) -> pl.LazyFrame:
    """The phrases that are common in a topic and rare elsewhere, each in its best wording.

    A quotation or a subject line counts once.
    """
    words, whole, noun = pl.col("words"), pl.col("whole") + 0.1, pl.col("noun")
    wordings = uses.group_by("phrase").agg(
        pl.col("key", "words", "overall", "noun", "plural", "proper").first(),
        pl.col("whole").mean(),
        uses=pl.col("clause").n_unique(),
        texts=pl.len(),
    )
    wordings = wordings.filter(pl.col("uses") >= pl.col("uses").max().clip(upper_bound=FEWEST_USES))
    wordings = wordings.with_columns(noun=noun.clip(style.sentence * (words > 1)).clip(0.03, 0.7))
    usual = pl.col("uses") * whole * noun**2 * (1 + (PLURAL - 1) * pl.col("plural"))
    best = (
        wordings.sort(-usual, "phrase")
        .group_by("key")
        .agg(pl.exclude("uses", "texts").first(), pl.col("uses", "texts").sum())
    )
    precision = pl.col("texts") / pl.col("overall")
    promise = pl.col("uses") * precision * words**style.words_exponent * whole * noun
    return best.sort(-promise, "phrase").head(style.candidates)


def _ranked(
    fit: Fit, candidates: pl.DataFrame, stems: list[set[str]], inherited: Bools, style: _Style
) -> list[tuple[int, ...]]:
    """Single phrases, and sets of short ones that say different things, best first."""
    phrases = candidates["phrase"].to_list()
    words, whole, noun, proper = (
        candidates[name].to_numpy() for name in ("words", "whole", "noun", "proper")
    )
    form = WHOLE * np.log((whole / np.where(words > 1, *WHOLE_ENOUGH)).clip(0.06, 1)) + NOUN * np.log(noun)
    form += style.several_words * (np.char.count(phrases, " ") > 0) * ~proper

    def merit(sets: Ints) -> Floats:
        retrieval = (style.retrieval + PROPER * (proper * words)[sets].mean(axis=1)) * np.log(
            fit.f1(sets) + 0.01
        )
        reading = form[sets].min(axis=1) - style.further_phrase * sets.shape[1]
        return fit.nearness(sets) + retrieval + reading + INHERITED * inherited[sets].all(axis=1)

    def is_tidy(chosen: tuple[int, ...]) -> bool:
        return (
            apart.issuperset(combinations(chosen, 2)) and sum(len(phrases[i]) + 2 for i in chosen) <= LONGEST
        )

    alone = merit(np.arange(len(phrases))[:, None])
    merits: dict[tuple[int, ...], float] = {(i,): value for i, value in enumerate(alone)}
    short = [i for i in np.argsort(-alone, stable=True).tolist() if phrases[i].count(" ") < style.words][
        :JOINED
    ]
    apart = {(a, b) for a, b in combinations(short, 2) if not (stems[a] & stems[b] or fit.synonyms[a, b])}
    for size in range(2, style.phrases + 1):
        if sets := list(filter(is_tidy, combinations(short, size))):
            merits |= zip(sets, merit(np.array(sets)), strict=True)
    return sorted(merits, key=merits.__getitem__, reverse=True)
