"""From a corpus and a tree of names to a fitted model."""

from dataclasses import asdict

import numpy as np

from boxwood import parallel
from boxwood.arrays import unit
from boxwood.corpus import Corpus
from boxwood.josh import vmf
from boxwood.josh.categories import Categories, wording
from boxwood.josh.classifier import self_train
from boxwood.josh.embedding import train
from boxwood.josh.guidance import Guidance
from boxwood.josh.settings import Settings
from boxwood.josh.space import Space, on_sphere
from boxwood.josh.terms import with_mined_terms
from boxwood.model import Features, Model, Scorer, Sphere, Tally
from boxwood.model.model import embed
from boxwood.model.scorer import inverse_frequency, tf_idf
from boxwood.numeric.lsa import lsa
from boxwood.numeric.sparse import product
from boxwood.taxonomy import Taxonomy
from boxwood.text import TextSettings, learn_tokenizer
from boxwood.text.encoder import Encoder


def mine(
    corpus: Corpus,
    tree: Taxonomy,
    settings: Settings,
    text: TextSettings,
    encoder: str | None = None,
    examples: str | None = None,
    start: Model | None = None,
) -> Model:
    with parallel.threads():
        rng = np.random.default_rng(settings.seed)
        sample = corpus.sample(settings.sample_size, settings.seed)
        tokenizer, documents = learn_tokenizer(sample.texts, text, wording(tree))
        pretrained = Encoder(encoder, settings.device, download=True) if encoder else None
        features = Features(documents.counts(), embed(sample, pretrained))
        vocabulary = tokenizer.vocabulary
        idf = inverse_frequency(vocabulary.frequency, vocabulary.documents)
        weighted = tf_idf(features.counts, idf)
        categories = Categories.read(tree, tokenizer, idf)
        basis, values = lsa(weighted[:20000], settings.dimensions_and_window()[0], rng, rounds=2)
        words = unit(basis * values**0.5)
        embedding = train(documents, categories, words, on_sphere(weighted, words)[0].vectors, settings, rng)
        space, projection = on_sphere(weighted, embedding.words)
        if features.embeddings is not None:
            space, projection = Space(weighted, features.embeddings), None
        directions = unit(product(categories.anchors, space.company))
        outputs = np.arange(len(categories))
        linear = self_train(space, categories, directions, outputs, Guidance(), settings.rounds)
        scorer = Scorer(categories.ids, idf, linear.weights, linear.bias, linear.vector_weights, projection)
        tally = Tally.of(features.counts[:0], np.zeros(0, int), len(outputs))
        sphere = Sphere(categories.ids, embedding.categories, embedding.words)
        model = Model("josh", tokenizer, tree, scorer, tally, sphere, pretrained, asdict(settings), embedding.losses)
        return with_mined_terms(model.counted(corpus, sample, features))
