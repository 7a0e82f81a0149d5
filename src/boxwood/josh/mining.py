"""From a corpus and a tree of names to a fitted model."""

import os
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from boxwood import parallel
from boxwood.corpus import Batch, Corpus
from boxwood.devices import check_device
from boxwood.encoders import AUTO, NONE, Encoder, choose_encoder
from boxwood.errors import BoxwoodError
from boxwood.josh import notices
from boxwood.josh.classifiers import self_trained_scorer, vmf_scorer
from boxwood.josh.continuing import Continuation
from boxwood.josh.edits import Edits
from boxwood.josh.embedding import train
from boxwood.josh.settings import Settings
from boxwood.josh.space import placed, projection
from boxwood.josh.start import starting_words
from boxwood.josh.terms import with_densest_terms, with_telling_terms
from boxwood.learning.categories import Categories, wording
from boxwood.learning.multilabel import with_name_scores
from boxwood.learning.trainer import RELEARNABLE, Trainer, with_keys
from boxwood.learning.training_set import check_enough, training_set
from boxwood.model import Labels, Model, Space, Sphere, Tally
from boxwood.model.examples import Examples
from boxwood.model.features import inverse_frequency, tf_idf
from boxwood.model.label_tree import tree_of_labels
from boxwood.model.labels import text_keys
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy
from boxwood.text import TextSettings, Tokenizer, learn_tokenizer

MOST_CATEGORIES = 2000
"""A model holds a weight for each term and category, and several such tables are in use at once."""


def mine(
    corpus: Corpus,
    tree: Taxonomy | None,
    settings: Settings,
    text: TextSettings,
    encoder: str | None = AUTO,
    examples: Any = None,
    start: Model | None = None,
) -> Model:
    """`start` is the model whose tree was edited. Its labels, encoder and text settings carry over.

    Without a `tree`, it is that of `start`, or else that of the labels in the columns `examples`.
    """
    check_device(settings.device)
    with parallel.threads():
        tree, edits, inherited = _tree(corpus, tree, examples, start), None, Labels()
        sample = corpus.sample(settings.sample_size, settings.seed)
        if settings.as_published:
            _check_names_alone(encoder, start, examples, sample.embeddings)
            encoder = None
        if start:
            edits = Edits.between(start.taxonomy, tree)
            tree, text = edits.tree, start.tokenizer.settings if text == TextSettings() else text
            inherited = start.labels.passed_to(edits.successors)
        given = Examples.find(examples, corpus, tree)
        labelled, labels = _labels(corpus, given, inherited)

        tokenizer, documents = learn_tokenizer(sample.texts, text, wording(tree))
        vocabulary, counts = tokenizer.vocabulary, documents.counts()
        pretrained = _encoder(encoder, tokenizer, sample, start, settings.device)
        check_enough(counts, sample, pretrained)
        idf = inverse_frequency(vocabulary.frequency, vocabulary.documents)
        categories, weighted = Categories.read(tree, tokenizer, idf), tf_idf(counts, idf)
        if not (pretrained or categories.is_named.any() or labels or (edits and edits.kept)):
            raise notices.nothing_to_go_on(tree, tokenizer)
        notices.warn_of_unknown_seeds(tree, tokenizer)

        rng = np.random.default_rng(settings.seed)
        size = settings.dimensions_for(len(documents), int(categories.is_leaf.sum()))
        words = starting_words(weighted, vocabulary.terms, size, settings, rng)
        embedding = train(documents, categories, words, placed(weighted, words), settings, rng)
        own = Space(idf, projection(weighted, embedding.words))
        data = training_set(sample, counts, own, pretrained, len(tree.leaves))
        seen, earlier = sample.head(len(data.features)), None
        if start and edits:
            earlier = Continuation.of(_untaught(start, labelled), seen, data.rows, categories, edits)
        if settings.as_published:
            scorer = vmf_scorer(data, categories, embedding.categories)
        else:
            scorer = self_trained_scorer(data, categories, earlier, labels, settings.rounds, rng)

        model = Model(
            "josh",
            tokenizer,
            tree,
            scorer,
            Tally.of(counts[:0], np.zeros(0, int), len(scorer.targets)),
            Sphere(categories.ids, embedding.categories, embedding.words),
            data.encoder,
            asdict(settings) | {"encoder": pretrained and pretrained.name},
            embedding.losses,
            inherited,
        )
        model = with_name_scores(model, data.features)
        model = Trainer(model, seen, data.features).taught(labels, labelled)
        if earlier and earlier.is_taught:
            model = replace(model, accuracy=None)
        model = model.counted(corpus, sample, data.features)
        model = with_densest_terms(model) if settings.as_published else with_telling_terms(model, documents)
    log.info(f"Mined {len(tree):,} categories from {sample.total:,} texts and {len(vocabulary):,} terms.")
    notices.tell_accuracy(model, reviewed=bool(given.reviewed))
    notices.warn_of_empty_leaves(model.taxonomy, tokenizer)
    return model


def _check_names_alone(encoder: str | None, *further: object) -> None:
    if encoder not in (None, AUTO, NONE) or any(given is not None for given in further):
        raise BoxwoodError(
            "The paper's recipe learns from the names alone. Leave it out, to use embeddings, examples "
            "or an earlier model."
        )


def _labels(corpus: Corpus, given: Examples, inherited: Labels) -> tuple[Batch | None, Labels]:
    """The corpus's labelled texts, and all the labels."""
    if not given:
        return with_keys(corpus, inherited.topics.keys()) if inherited else None, inherited
    labelled, found = given.over(inherited).collect(corpus)
    return labelled, inherited | found


def _untaught(start: Model, labelled: Batch | None) -> Model:
    """The earlier model without its labels, if they can be learned again. Otherwise they would count twice."""
    at_hand = start.labels.topics.keys() & set(text_keys(labelled.texts) if labelled else ())
    if len(at_hand) < RELEARNABLE * len(start.labels):
        return start
    return replace(start, scorer=replace(start.scorer, coefficients=start.scorer.untaught), labels=Labels())


def _tree(corpus: Corpus, tree: Taxonomy | None, examples: Any, start: Model | None) -> Taxonomy:
    if tree is None and start:
        tree = start.taxonomy
    elif tree is None:
        columns = [examples] if isinstance(examples, str) else examples
        if not isinstance(columns, list | tuple) or not all(isinstance(column, str) for column in columns):
            raise BoxwoodError("Give your categories with --tree, or a column of labels with --examples.")
        tree = tree_of_labels(corpus, [column for column in columns if not os.path.isfile(column)] or columns)  # noqa: PTH113
    if len(tree) > MOST_CATEGORIES:
        raise BoxwoodError(
            f"A mined tree can have {MOST_CATEGORIES:,} categories, and this one has {len(tree):,}. "
            "Mine its upper levels, and then each branch on its own texts."
        )
    return tree


def _encoder(
    asked: str | None, tokenizer: Tokenizer, sample: Batch, start: Model | None, device: str
) -> Encoder | None:
    if asked == AUTO and start and start.encoder:
        return replace(start.encoder, device=device)
    if asked == AUTO and start:
        asked = start.settings.get("encoder")
    return choose_encoder(asked, tokenizer, sample, device)
