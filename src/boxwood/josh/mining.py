"""From a corpus and a tree of names to a fitted model."""

from dataclasses import asdict, replace

import numpy as np
from scipy.sparse import csr_array

from boxwood import parallel
from boxwood.corpus import Corpus
from boxwood.devices import check_device
from boxwood.encoders import choose_encoder
from boxwood.errors import BoxwoodError
from boxwood.josh import notices
from boxwood.josh.categories import Categories, wording
from boxwood.josh.edits import Edits
from boxwood.josh.embedding import Embedding, train
from boxwood.josh.lesson import Labels, Lesson, labelled
from boxwood.josh.scorers import self_trained_scorer, vmf_scorer
from boxwood.josh.settings import Settings
from boxwood.josh.space import placed
from boxwood.josh.start import starting_words
from boxwood.josh.terms import with_densest_terms, with_telling_terms
from boxwood.model import Model, Sphere, Tally
from boxwood.model.model import features_to_learn_from
from boxwood.model.scorer import inverse_frequency, tf_idf
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy
from boxwood.text import Documents, TextSettings, learn_tokenizer

MOST_CATEGORIES = 2000
"""A model holds a weight for each term and category, and several such tables are in use at once."""


def mine(
    corpus: Corpus,
    tree: Taxonomy,
    settings: Settings,
    text: TextSettings,
    encoder: str | None = None,
    examples: Labels | None = None,
    start: Model | None = None,
) -> Model:
    """`start` is the model whose tree was edited. Its encoder and text settings hold unless others are given."""
    check_device(settings.device)
    if len(tree) > MOST_CATEGORIES:
        raise BoxwoodError(
            f"A mined tree can have {MOST_CATEGORIES:,} categories, and this one has {len(tree):,}. "
            "Mine its upper levels, and then each branch on its own texts."
        )
    with parallel.threads():
        sample = corpus.sample(settings.sample_size, settings.seed)
        if settings.as_published and any(
            x is not None for x in (encoder, start, examples, sample.embeddings)
        ):
            raise BoxwoodError(
                "The paper's recipe learns from the names alone. Leave it out, to use embeddings, examples "
                "or an earlier model."
            )
        pretrained = choose_encoder(encoder, None, settings.device)
        edits = Edits.between(start.taxonomy, tree) if start else None
        if start and edits:
            tree, text = edits.tree, start.tokenizer.settings if text == TextSettings() else text
            pretrained = pretrained or (start.encoder and replace(start.encoder, device=settings.device))
        given = None if examples is None else labelled(corpus, tree, examples, settings.sample_size)

        tokenizer, documents = learn_tokenizer(sample.texts, text, wording(tree))
        vocabulary, features = tokenizer.vocabulary, features_to_learn_from(documents, sample, pretrained)
        notices.warn_of_unknown_seeds(tree, tokenizer)
        idf = inverse_frequency(vocabulary.frequency, vocabulary.documents)
        lesson = Lesson.of(Categories.read(tree, tokenizer, idf), features)
        if start and edits:
            same = pretrained and start.encoder and pretrained.name == start.encoder.name
            seen = replace(sample, embeddings=features.embeddings) if same else sample
            lesson = lesson.after(start, edits, seen)
        if given:
            lesson = lesson.with_examples(*given, sample, tokenizer, pretrained)
        categories = lesson.guidance.categories
        if not (pretrained or categories.is_named.any() or lesson.guidance.vouched.any()):
            raise notices.nothing_to_go_on(tree, tokenizer)

        rng = np.random.default_rng(settings.seed)
        embedding = _embedded(
            documents, tf_idf(features.counts, idf), vocabulary.terms, categories, settings, rng
        )
        if settings.as_published:
            scorer = vmf_scorer(lesson, idf, embedding)
        else:
            scorer = self_trained_scorer(lesson, idf, embedding, pretrained, settings.rounds, rng)
        nothing = Tally.of(features.counts[:0], np.zeros(0, int), len(scorer.targets))
        sphere = Sphere(categories.ids, embedding.categories, embedding.words)
        model = Model("josh", tokenizer, tree, scorer, nothing, sphere, pretrained, asdict(settings))
        model = replace(model, loss_curve=embedding.losses).counted(corpus, sample, features)
        model = with_densest_terms(model) if settings.as_published else with_telling_terms(model)
    log.info(f"Mined {len(tree):,} categories from {sample.total:,} texts and {len(vocabulary):,} terms.")
    notices.warn_of_empty_leaves(model.taxonomy, tokenizer)
    return model


def _embedded(
    documents: Documents,
    weighted: csr_array,
    terms: list[str],
    categories: Categories,
    settings: Settings,
    rng: np.random.Generator,
) -> Embedding:
    size = settings.dimensions_for(len(documents), int(categories.is_leaf.sum()))
    words = starting_words(weighted, terms, size, settings, rng)
    return train(documents, categories, words, placed(weighted, words), settings, rng)
