"""From a corpus to a fitted model."""

from dataclasses import asdict, replace

import numpy as np

from boxwood import parallel
from boxwood.arrays import Bools, Ints
from boxwood.boxtm.backend import backend_for
from boxwood.boxtm.boxes import as_rows
from boxwood.boxtm.mixture import Mixture
from boxwood.boxtm.paper import train_as_published
from boxwood.boxtm.settings import Settings
from boxwood.boxtm.trained import Trained
from boxwood.boxtm.warm import train_from_clusters
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.model import Boxes, Features, Model, Tally
from boxwood.model.model import best_outputs, embed
from boxwood.model.names import with_names
from boxwood.model.scorer import inverse_frequency
from boxwood.model.terms import choose_terms, with_ranked_terms
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import TextSettings, Tokenizer, learn_tokenizer
from boxwood.text.encoder import Encoder

FEWEST_TEXTS = 4


def discover(corpus: Corpus, settings: Settings, text: TextSettings, encoder: str | None = None) -> Model:
    backend_for(settings.device)
    with parallel.threads():
        sample = corpus.sample(settings.sample_size, settings.seed)
        tokenizer, documents = learn_tokenizer(sample.texts, text)
        pretrained = Encoder(encoder, settings.device, download=True) if encoder else None
        features = Features(documents.counts(), embed(sample, pretrained))
        usable, vocabulary = features[features.known], tokenizer.vocabulary
        if len(usable) < FEWEST_TEXTS or len(vocabulary) < 2:
            raise BoxwoodError(
                f"Only {len(usable)} distinct texts have words to go on, and a tree needs {FEWEST_TEXTS}. "
                "Add texts, or check that the right column was read."
            )
        distinct = round(len(usable) * (1 if sample.complete else sample.total / sample.copies.sum()))
        leaves, rng = settings.leaves_for(distinct, len(usable)), np.random.default_rng(settings.seed)
        idf = inverse_frequency(vocabulary.frequency, vocabulary.documents)
        if settings.recipe == "paper":
            if features.embeddings is not None:
                raise BoxwoodError(
                    "The paper's recipe has no use for embeddings. Leave out one or the other."
                )
            trained = train_as_published(usable.counts, idf, leaves, settings, rng)
        else:
            trained = train_from_clusters(Mixture.warm_start(usable, idf, leaves, rng), idf, settings, rng)
        model, rows = assemble(trained, tokenizer, usable)
        model = replace(model, encoder=pretrained, settings=asdict(settings))
        if settings.recipe == "paper":
            terms = choose_terms(model.taxonomy, trained.relevance[rows])
        else:
            held = documents.take(slice(20_000)).without_repeats().counts()
            terms = choose_terms(model.taxonomy, trained.relevance[rows], vocabulary, held)
        model = with_names(with_ranked_terms(model.counted(corpus, sample, features), terms))
    taxonomy = model.taxonomy
    log.info(
        f"Found {len(taxonomy.leaves)} leaves in {taxonomy.depth} level{'s' * (taxonomy.depth > 1)}, "
        f"from {sample.total:,} texts and {len(vocabulary):,} terms."
    )
    return model


def assemble(trained: Trained, tokenizer: Tokenizer, features: Features) -> tuple[Model, Ints]:
    """A model without names or terms, and for each of its topics the number that it had in training."""
    outputs = best_outputs(trained.scorer, features)
    tally = Tally.of(features.counts, outputs, len(trained.scorer.targets))
    filled: Bools = tally.documents > 0
    scorer, tally = trained.scorer.select(filled), tally.select(filled)
    taxonomy, rows = tidy_tree(
        trained.parents, dict(zip(scorer.targets.tolist(), tally.documents, strict=True))
    )
    ids = np.zeros(len(trained.parents), np.int64)
    ids[rows] = taxonomy.ids
    geometry = Boxes(ids[rows], as_rows(trained.topics)[rows], as_rows(trained.words))
    scorer = replace(scorer, targets=ids[scorer.targets])
    return Model(
        "boxtm", tokenizer, taxonomy, scorer, tally, geometry, loss_curve=tuple(trained.losses)
    ), rows


def tidy_tree(parents: Ints, leaf_sizes: dict[int, int]) -> tuple[Taxonomy, Ints]:
    """The tree over these leaves, larger topics first, where an only child takes its parent's place."""
    sizes, children = dict(leaf_sizes), dict[int, list[int]]()
    for number, parent in enumerate(parents.tolist()):
        if number in sizes:
            sizes[parent] = sizes.get(parent, 0) + sizes[number]
            children.setdefault(parent, []).append(number)

    def branching(number: int) -> int:
        return branching(children[number][0]) if len(children.get(number, [])) == 1 else number

    topics: list[Topic] = []
    rows: list[int] = []

    def add(numbers: list[int], parent: int | None) -> None:
        for number in sorted(map(branching, numbers), key=lambda number: -sizes[number]):
            topics.append(Topic(id := len(topics) + 1, parent, f"topic {id}", size=int(sizes[number])))
            rows.append(number)
            add(children.get(number, []), id)

    add(children.get(branching(-1), children[-1]), None)
    return Taxonomy(topics), np.array(rows)
