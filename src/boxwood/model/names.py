"""Default names: the phrase of a topic's own texts that is nearest to them, and furthest from other topics'."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.corpus.columns import as_strings
from boxwood.model.features import Features, Inputs
from boxwood.model.model import Model
from boxwood.taxonomy import Topic
from boxwood.text import Tokenizer
from boxwood.text.headings import headings, spelt

TEXTS, CHARACTERS, BUDGET = 400, 400, 40_000
"""For each leaf: how many texts are searched for phrases, how much of each, and how many characters in all."""
FEWEST_USES, CANDIDATES, JUDGED = 5, 30, 1000
ENCODED, UNENCODED = (0.3, 1.0), (2.0, 0.4)
"""What the cosines of TF-IDF and of vectors count, with an encoder to read the phrases and without."""
RIVAL = 0.3
"""What a phrase loses by its nearness to the nearest other leaf."""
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
    tree = model.taxonomy
    wanted = {id for id in (tree.ids if ids is None else ids) if not tree[id].named_by_user}
    names = {topic.id: topic.name for topic in tree if topic.id not in wanted}
    offers = _offers(model, wanted, features) if features is not None and features.texts is not None else {}
    for topic in sorted((tree[id] for id in wanted), key=lambda topic: (topic.level, -topic.size, topic.id)):
        relatives = [
            *tree.children(topic.parent),
            *tree.lineage(topic.id),
            *tree.subtree(topic.id),
            *tree.leaves,
        ]
        taken = {_key(names[other.id], model.tokenizer) for other in relatives if other.id in names}
        choices = (name for source in (offers.get(topic.id, ()), _from_terms(topic)) for name in source)
        free = (name for name in choices if _key(name, model.tokenizer) not in taken)
        names[topic.id] = next(free, f"topic {topic.id}")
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
    evidence = _Evidence.of(model, features, outputs)
    said = space.inputs(read)

    def offers(id: int) -> Iterator[str]:
        own, written = members[id], found[id]["phrase"]
        style = styles[id]
        keys = [{stem[:4] for stem in _key(phrase, model.tokenizer)} for phrase in written]
        worth = evidence.judge(own, said[phrases.search_sorted(written).to_numpy()], style)
        sample = texts.filter(own[outputs]).head(TEXTS)
        for chosen in _ranked(worth, _form(found[id], style), written.to_list(), keys, style):
            *others, last = (spelt(written[i], sample) for i in chosen)
            yield f"{', '.join(others)} & {last}" if others else last

    return {id: offers(id) for id in wanted if found[id].height}


@dataclass(frozen=True)
class _Evidence:
    """Some texts of each leaf, against which phrases are judged."""

    texts: Inputs
    leaves: Ints
    weights: Floats
    """How many of the corpus's texts each stands for."""
    means: Inputs
    """Each leaf's."""
    scales: tuple[Floats, Floats]
    """For each leaf, what turns a product with its mean terms, and with its mean vector, into a weighted cosine."""
    holders: csr_array
    """Terms × texts."""

    @classmethod
    def of(cls, model: Model, features: Features, leaves: Ints) -> "_Evidence":
        inputs, sizes = model.scorer.space.inputs(features), model.tally.documents
        texts = Inputs(inputs.terms, inputs.vectors - inputs.vectors.mean(axis=0))
        shares = (1 / np.bincount(leaves)[leaves]).astype(np.float32)
        averaging = csr_array((shares, (leaves, np.arange(len(leaves)))), (len(sizes), len(leaves)))
        means = Inputs(averaging @ texts.terms, averaging @ texts.vectors)
        by_terms, by_vectors = (
            weight / (np.sqrt(squares.sum(axis=1))[:, None] + np.float32(1e-6))
            for weight, squares in zip(
                ENCODED if model.encoder else UNENCODED, (means.terms.power(2), means.vectors**2), strict=True
            )
        )
        holders = csr_array((inputs.terms > 0).T, dtype=np.float32)
        return cls(texts, leaves, shares * (sizes[leaves] + 1), means, (by_terms, by_vectors), holders)

    def judge(self, own: Bools, phrases: Inputs, style: _Style) -> Callable[[list[int]], float]:
        """What a set of these phrases is worth as the name of the leaves `own`. Each text counts the nearest."""
        inside = own[self.leaves]
        rows, words = np.flatnonzero(inside)[:JUDGED], (phrases.terms > 0).astype(np.float32)
        near, weights = (
            self._nearness(phrases, self.texts[rows], self.leaves[rows]),
            self.weights[rows] / self.weights[rows].sum(),
        )
        rival = self._nearness(phrases, self.means, slice(None))[:, ~own].max(axis=1, initial=0)
        held = (words @ self.holders).toarray() >= words.sum(axis=1)[:, None]
        hits, strays = held[:, rows], held @ (self.weights * ~inside) / self.weights[inside].sum()

        def worth(chosen: list[int]) -> float:
            recall = hits[chosen].any(axis=0) @ weights
            f1 = 2 * recall / (1 + recall + strays[chosen].sum())
            return float(
                near[chosen].max(axis=0) @ weights
                - RIVAL * rival[chosen].mean()
                + style.retrieval * np.log(f1 + 0.01)
            )

        return worth

    def _nearness(self, phrases: Inputs, texts: Inputs, leaves: Ints | slice) -> Floats:
        """Phrases × texts, on such a scale that the mean over a leaf's texts is the cosine to their mean."""
        by_terms, by_vectors = (
            (texts.terms @ phrases.terms.T).toarray(),
            texts.vectors @ unit(phrases.vectors).T,
        )
        return np.ascontiguousarray(
            (by_terms * self.scales[0][leaves] + by_vectors * self.scales[1][leaves]).T
        )


def _sampled(model: Model, features: Features) -> tuple[Features, Ints]:
    """The first texts of each of the scorer's outputs, and those outputs."""
    features = features[: TEXTS * len(model.scorer.targets)]
    sizes = as_strings(pl.Series(features.texts)).str.len_chars().clip(BUDGET // TEXTS, CHARACTERS)
    outputs = model.outputs(features)
    spent = (
        pl.DataFrame({"size": sizes, "output": outputs})
        .select(pl.col("size").cum_sum().over("output"))["size"]
        .to_numpy()
    )
    rows = np.flatnonzero((outputs >= 0) & (spent <= BUDGET))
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
    promise = (
        pl.col("uses")
        * pl.col("texts")
        / pl.col("overall")
        * pl.col("words") ** style.words_exponent
        * (pl.col("whole") + 0.1)
    )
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
    worth: Callable[[list[int]], float], form: Floats, phrases: list[str], keys: list[set[str]], style: _Style
) -> list[tuple[int, ...]]:
    """Single phrases, and sets of short ones that share no stem, best first."""
    merit = {(i,): worth([i]) + form[i] for i in range(len(phrases))}
    short = [i for (i,) in sorted(merit, key=lambda one: -merit[one]) if phrases[i].count(" ") < style.words][
        :12
    ]
    for size in range(2, style.phrases + 1):
        for chosen in combinations(short, size):
            stems = [stem for i in chosen for stem in keys[i]]
            if len(set(stems)) == len(stems) and sum(len(phrases[i]) + 2 for i in chosen) <= LONGEST:
                merit[chosen] = (
                    worth(list(chosen)) + form[list(chosen)].mean() - style.further_phrase * (size - 1)
                )
    return sorted(merit, key=lambda chosen: -merit[chosen])
