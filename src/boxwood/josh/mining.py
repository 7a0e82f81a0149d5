"""From a corpus and a tree of names to a fitted model."""

from dataclasses import asdict, replace

import numpy as np

from boxwood.arrays import softmax, top, unit
from boxwood.corpus import Corpus
from boxwood.josh.settings import Settings
from boxwood.model import Features, Model, Scorer, Sphere, Tally
from boxwood.model.scorer import inverse_frequency, tf_idf
from boxwood.numeric.lsa import lsa
from boxwood.numeric.sparse import product
from boxwood.taxonomy import Taxonomy
from boxwood.text import TextSettings, learn_tokenizer

SAMPLE_SIZE = 60_000


def mine(
    corpus: Corpus,
    tree: Taxonomy,
    settings: Settings,
    text: TextSettings,
    encoder: str | None = None,
    examples: str | None = None,
    start: Model | None = None,
) -> Model:
    sample = corpus.sample(SAMPLE_SIZE, settings.seed)
    tokenizer, documents = learn_tokenizer(sample.texts, text, [n for t in tree for n in (t.name, *t.seeds)])
    vocabulary, counts = tokenizer.vocabulary, documents.counts()
    idf = inverse_frequency(vocabulary.frequency, vocabulary.documents)
    weighted = tf_idf(counts, idf)
    basis, _ = lsa(weighted, 150, np.random.default_rng(settings.seed))
    words, vectors = unit(basis), unit(product(weighted, basis))
    names = np.zeros((len(tree), len(vocabulary)), np.float32)
    for row, topic in enumerate(tree):
        for name in (topic.name, *topic.seeds):
            names[row, tokenizer.lookup(name)] = 1
    named = unit((names * idf) @ words)
    is_leaf = np.array([not tree.children(id) for id in tree.ids])
    centres, bias = named, np.where(is_leaf, 0, -8).astype(np.float32)
    for _ in range(8):
        centres = unit(unit(softmax(25 * vectors @ centres.T + bias).T @ vectors) + 0.5 * named)
    ids = np.array(tree.ids)
    scorer = Scorer(ids, idf, np.zeros(names.shape[::-1], np.float32), bias, 25 * centres.T, basis)
    tally = Tally.of(counts, np.full(len(documents), -1), len(ids))
    model = Model("josh", tokenizer, tree, scorer, tally, Sphere(ids, centres, words), None, asdict(settings))
    model = model.counted(corpus, sample, Features(counts))
    sizes = model.membership @ model.tally.documents
    rates = (model.membership @ model.tally.terms).toarray() / np.maximum(sizes, 1)[:, None]
    best = top(rates**0.7 * np.log((rates + 1e-4) / (rates.mean(axis=0) + 1e-4)), 20)
    terms = {
        id: {"terms": tuple(vocabulary.terms[t] for t in row), "weights": tuple(rate[row].tolist())}
        for id, row, rate in zip(tree.ids, best, rates, strict=True)
    }
    return replace(model, taxonomy=model.taxonomy.changed(terms))
