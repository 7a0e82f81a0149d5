"""From a corpus to a fitted model."""

from dataclasses import asdict, replace

import numpy as np

from boxwood import parallel
from boxwood.arrays import top
from boxwood.boxtm.assembly import assemble
from boxwood.boxtm.grouping import Profiles
from boxwood.boxtm.leaves import find_leaves, gathered, leaf_scorer, repeated_texts, with_margin
from boxwood.boxtm.nuisance import Nuisance
from boxwood.boxtm.paper import train_as_published
from boxwood.boxtm.settings import Settings
from boxwood.boxtm.stability import with_stability
from boxwood.boxtm.warm import train_from_leaves
from boxwood.corpus import Corpus, Sample
from boxwood.devices import check_device
from boxwood.encoders import AUTO, NONE, choose_encoder
from boxwood.errors import BoxwoodError
from boxwood.learning.distillation import Estimates
from boxwood.learning.training_set import TrainingSet, are_long, check_enough, training_set
from boxwood.model import Model, Space
from boxwood.model.features import inverse_frequency, tf_idf
from boxwood.model.names import repeated_names, with_names
from boxwood.model.terms import TERMS, with_ranked_terms, with_terms
from boxwood.numeric.lsa import lsa
from boxwood.progress import log
from boxwood.text import TextSettings, learn_tokenizer

LARGE, SPARE = 150, 0.18
"""Clustering cuts a large subject in pieces. So where leaves would average so many texts, this share may be merged."""


def discover(corpus: Corpus, settings: Settings, text: TextSettings, encoder: str | None = AUTO) -> Model:
    check_device(settings.device)
    if settings.ignore_by is not None:
        settings = replace(settings, ignore_by=corpus.column(settings.ignore_by))
    with parallel.threads():
        sample = corpus.sample(settings.sample_size, settings.seed)
        recipe = _as_published if settings.recipe == "paper" else _by_default
        model = replace(recipe(corpus, sample, settings, text, encoder), settings=asdict(settings))
    taxonomy = model.taxonomy
    log.info(
        f"Found {len(taxonomy.leaves)} leaves in {taxonomy.depth} level{'s' * (taxonomy.depth > 1)}, "
        f"from {sample.total:,} texts and {len(model.tokenizer.vocabulary):,} terms."
    )
    return model


def _by_default(
    corpus: Corpus, sample: Sample, settings: Settings, text: TextSettings, encoder: str | None
) -> Model:
    tokenizer, documents = learn_tokenizer(sample.texts, text)
    counts, rng = documents.counts(), np.random.default_rng(settings.seed)
    nuisance = Nuisance.find(sample, counts, tokenizer.vocabulary, settings.ignore_by)
    if nuisance.words:
        log.info("Ignoring words that only say whose text it is: %s.", ", ".join(map(repr, nuisance.words)))
        text = replace(text, stop_words=(*text.stop_words, *nuisance.words))
        tokenizer, documents = learn_tokenizer(sample.texts, text, language=tokenizer.stems.language)
        counts = documents.counts()
    # Encoding long texts would take longer than all the rest, and their own words give as good leaves.
    only_names = encoder == AUTO and sample.embeddings is None and are_long(sample.texts)
    if only_names and tokenizer.stems.language != "en":
        encoder = NONE  # The multilingual one is slow to load.
    pretrained = choose_encoder(encoder, tokenizer, sample, settings.device)
    reader = None if only_names else pretrained
    check_enough(counts, sample, reader)
    idf = inverse_frequency(tokenizer.vocabulary.frequency, tokenizer.vocabulary.documents)
    fewest = 128 if reader is None and sample.embeddings is None else 64
    dimensions = int(np.clip(1.3 * (settings.leaves_asked or 0), fewest, 192))
    axes, values = lsa(tf_idf(counts, idf), min(dimensions, 4 + len(documents) // 8), rng, rounds=2)
    data = training_set(sample, counts, Space(idf, axes / values**0.25), reader, settings.leaves_asked or 0)
    if settings.ignore_by and data.space.centre is not None:
        # Words differ by company or language in more ways than a few directions hold, and meanings do not.
        data = replace(data, space=replace(data.space, own_weight=0.0))
    space, inputs, copies = data.space, nuisance.removed(data.inputs, data.rows), sample.copies[data.rows]

    count = _leaves(settings, sample, data)
    alone = repeated_texts(copies, count)
    if settings.leaves_asked:
        alone = alone[: count // 2]
        count -= len(alone)
    spare = round(SPARE * count) if not settings.levels and len(inputs) >= LARGE * count else 0
    labels = find_leaves(inputs, space, count, alone, rng, spare)
    if not settings.levels:
        labels = gathered(labels, inputs, data, tokenizer)
    scorer = leaf_scorer(inputs, space, labels)
    trained = train_from_leaves(Profiles.of(inputs, space, labels), scorer, settings, rng)
    filed = (inputs @ scorer.coefficients).argmax(axis=1)
    sizes = np.bincount(filed, copies, len(scorer.targets)).astype(int)
    model, _ = assemble(trained, tokenizer, sizes, 0 if settings.levels else float(np.median(sizes)))
    if data.encoder and (estimates := Estimates.of(data.features[data.rows], data.inputs, space)):
        model = replace(model, scorer=with_margin(model.scorer, estimates))
    model = replace(model, encoder=data.encoder).counted(corpus, sample, data.features)
    model = with_stability(model, inputs, settings, rng)
    model = with_terms(model, documents=documents)
    quoted = repeated_names(model, data.features[data.rows[alone]], copies[alone])
    model = replace(
        model, taxonomy=model.taxonomy.changed({id: {"name": name} for id, name in quoted.items()})
    )
    return with_names(model, set(model.taxonomy.ids) - set(quoted), data.features, pretrained)


def _as_published(
    corpus: Corpus, sample: Sample, settings: Settings, text: TextSettings, encoder: str | None
) -> Model:
    if encoder not in (None, AUTO, NONE) or sample.embeddings is not None:
        raise BoxwoodError("The paper's recipe has no use for embeddings. Leave out one or the other.")
    if settings.ignore_by is not None:
        raise BoxwoodError("The paper's recipe cannot ignore a column. Leave out one or the other.")
    tokenizer, documents = learn_tokenizer(sample.texts, text)
    counts, rng = documents.counts(), np.random.default_rng(settings.seed)
    check_enough(counts, sample, None)
    idf = inverse_frequency(tokenizer.vocabulary.frequency, tokenizer.vocabulary.documents)
    data = training_set(sample, counts, Space(idf), None)
    usable = data.features[data.rows]
    trained = train_as_published(usable.counts, idf, _leaves(settings, sample, data), settings, rng)
    sizes = np.bincount(trained.scorer.scores(usable).argmax(axis=1), minlength=len(trained.scorer.targets))
    model, numbers = assemble(trained, tokenizer, sizes, 0 if settings.levels else sizes.mean())
    ranked = top(np.asarray(trained.relevance)[numbers], TERMS).tolist()
    model = model.counted(corpus, sample, data.features)
    model = with_ranked_terms(model, dict(zip(model.taxonomy.ids, ranked, strict=True)))
    return with_names(model, features=data.features)


def _leaves(settings: Settings, sample: Sample, data: TrainingSet) -> int:
    is_whole = sample.complete and len(data.features) == len(sample.texts)
    scale = 1 if is_whole else sample.total / sample.copies[: len(data.features)].sum()
    return settings.leaves_for(round(len(data.rows) * scale), len(data.rows))
