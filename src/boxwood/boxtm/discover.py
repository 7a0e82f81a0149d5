"""From a corpus to a fitted model."""

from dataclasses import asdict, replace

import numpy as np

from boxwood import parallel
from boxwood.arrays import top
from boxwood.boxtm.assembly import assemble
from boxwood.boxtm.mixture import Mixture
from boxwood.boxtm.paper import train_as_published
from boxwood.boxtm.settings import Settings
from boxwood.boxtm.warm import train_from_clusters
from boxwood.corpus import Corpus, Sample
from boxwood.devices import check_device
from boxwood.encoders import AUTO, NONE, Encoder, choose_encoder
from boxwood.errors import BoxwoodError
from boxwood.learning.training_set import check_enough, training_set
from boxwood.model import Model, Space
from boxwood.model.features import inverse_frequency
from boxwood.model.names import with_names
from boxwood.model.terms import TERMS, choose_terms, with_ranked_terms
from boxwood.progress import log
from boxwood.text import Documents, TextSettings, Tokenizer, learn_tokenizer

JUDGED = 20_000
"""Documents enough to tell which terms go together."""


def discover(corpus: Corpus, settings: Settings, text: TextSettings, encoder: str | None = AUTO) -> Model:
    check_device(settings.device)
    with parallel.threads():
        sample = corpus.sample(settings.sample_size, settings.seed)
        if settings.recipe == "paper" and (
            encoder not in (None, AUTO, NONE) or sample.embeddings is not None
        ):
            raise BoxwoodError("The paper's recipe has no use for embeddings. Leave out one or the other.")
        tokenizer, documents = learn_tokenizer(sample.texts, text)
        pretrained = (
            None
            if settings.recipe == "paper"
            else choose_encoder(encoder, tokenizer, sample, settings.device)
        )
        model = fit(tokenizer, documents, sample, settings, corpus, pretrained)
    taxonomy = model.taxonomy
    log.info(
        f"Found {len(taxonomy.leaves)} leaves in {taxonomy.depth} level{'s' * (taxonomy.depth > 1)}, "
        f"from {sample.total:,} texts and {len(model.tokenizer.vocabulary):,} terms."
    )
    return model


def fit(
    tokenizer: Tokenizer,
    documents: Documents,
    sample: Sample,
    settings: Settings,
    corpus: Corpus,
    encoder: Encoder | None,
) -> Model:
    """Train on the sample's documents, then count the corpus and describe each topic."""
    counts, vocabulary = documents.counts(), tokenizer.vocabulary
    idf = inverse_frequency(vocabulary.frequency, vocabulary.documents)
    check_enough(counts, sample, encoder)
    data = training_set(sample, counts, Space(idf), encoder)
    features, usable, encoder = data.features, data.features[data.rows], data.encoder
    distinct = round(len(usable) * (1 if sample.complete else sample.total / sample.copies.sum()))
    leaves, rng = settings.leaves_for(distinct, len(usable)), np.random.default_rng(settings.seed)
    if settings.recipe == "paper":
        trained = train_as_published(usable.counts, idf, leaves, settings, rng)
    else:
        trained = train_from_clusters(Mixture.warm_start(usable, idf, leaves, rng), data.space, settings, rng)
    model, relevance = assemble(trained, tokenizer, usable, keep_small=settings.levels is not None)
    if settings.recipe == "paper":
        terms = dict(zip(model.taxonomy.ids, top(relevance, TERMS).tolist(), strict=True))
    else:
        judged = documents.take(slice(JUDGED)).without_repeats().counts()
        terms = choose_terms(model.taxonomy, relevance, vocabulary, judged)
    model = replace(model, encoder=encoder, settings=asdict(settings)).counted(corpus, sample, features)
    return with_names(with_ranked_terms(model, terms))
