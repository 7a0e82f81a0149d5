"""A model with the features of its corpus, so that learning again repeats none of the reading or encoding."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from boxwood import parallel
from boxwood.arrays import Floats, unit
from boxwood.corpus import Batch, Corpus, Sample
from boxwood.corpus.columns import as_strings
from boxwood.learning import queries
from boxwood.learning.distillation import Estimates
from boxwood.learning.supervised import Unlabelled, with_labels
from boxwood.learning.training_set import affordable
from boxwood.model import Features, Labels, Model, Tally
from boxwood.model.fingerprints import Fingerprints, text_hashes
from boxwood.model.labels import text_keys
from boxwood.model.subjects import Subjects, subjects_of
from boxwood.model.terms import with_terms

SAMPLE_SIZE = 30_000
RELEARNABLE = 0.9
"""The share of a model's labelled texts that a corpus must hold, for them to be learned afresh."""


def with_keys(corpus: Corpus, keys: Collection[str]) -> Batch:
    """A row for each of the corpus's texts that has one of these keys."""
    found = Batch.joined(list(corpus.map(partial(_with_keys, list(keys)), "Finding the labelled texts")))
    return _with_keys(list(keys), found)


def _with_keys(wanted: list[str], batch: Batch) -> Batch:
    keys = text_keys(batch.texts)
    return batch.take((keys.is_first_distinct() & keys.is_in(wanted)).arg_true())


@dataclass(frozen=True)
class Trainer:
    """It never changes, and may be used from several threads.

    >>> trainer = Trainer.of(model, corpus)
    >>> asked = trainer.queue(100)
    >>> trainer = trainer.with_model(trainer.fit(labels, asked))
    """

    model: Model
    sample: Sample
    """Distinct texts that are not blank. Sizes are scaled up from them, unless they are the whole corpus."""
    features: Features
    """The sample's, all encoded."""
    examples: Features | None = None
    """The corpus's texts that the model had labels for."""
    settled: frozenset[str] = frozenset()
    """The keys of the labels that the scorer's prior has seen."""
    _cache: dict[str, Any] = field(default_factory=dict, repr=False)
    """What follows from the features and the scorer's space, and so outlasts a fit or an edit."""

    @classmethod
    def of(cls, model: Model, corpus: Corpus, seed: int = 0) -> Trainer:
        with parallel.threads():
            sample = corpus.sample(SAMPLE_SIZE, seed)
            if model.encoder and sample.embeddings is None:
                sample = sample.head(affordable(sample.texts))
            features, keys = model.features(sample, exact=True), model.labels.topics.keys()
            found = model.features(with_keys(corpus, keys), exact=True) if keys else features[:0]
            if len(found) >= RELEARNABLE * len(keys):
                return cls(model, sample, features, found)
            # What other texts taught cannot be learned again, so it becomes the prior.
            model = replace(model, scorer=replace(model.scorer, prior=None))
            return cls(model, sample, features, None, frozenset(keys))

    @property
    def texts(self) -> pl.Series:
        return self.sample.texts

    @property
    def keys(self) -> list[str]:
        return self.features.keys

    def taught(self, labels: Labels, labelled: Batch | None = None) -> Model:
        """The model with these labels in place of its own, but with its old sizes and terms.

        `labelled` need only have the labelled texts that the sample lacks.
        """
        with parallel.threads():
            wanted, parts = labels.topics.keys() - self.settled, []
            for held in (self.features, self.examples):
                if held is not None:
                    parts.append(held[np.flatnonzero([key in wanted for key in held.keys] if wanted else [])])
                    wanted -= set(parts[-1].keys)
            if labelled is not None and len((rest := _with_keys(list(wanted), labelled)).texts):
                parts.append(self.model.features(rest, exact=True))
            examples = Features.joined(parts)
            model = with_labels(self.model, labels, examples[np.argsort(examples.keys)], self._unlabelled)
            return self._with_margin(model)

    def fit(self, labels: Labels, labelled: Batch | None = None) -> Model:
        """`taught`, with sizes and terms brought up to date."""
        return self._counted(self.taught(labels, labelled))

    def with_model(self, model: Model, recount: bool = False) -> Trainer:
        """The trainer for a fitted or edited model. With `recount`, its sizes and terms come from the sample."""
        if self.settled and model.labels.topics.keys() <= self.settled:
            model = replace(model, scorer=replace(model.scorer, prior=None))
        if model.scorer.space is self.model.scorer.space:
            trainer = replace(self, model=model)
        else:
            features, examples = (
                held and replace(held, counts=model.tokenizer.encode(pl.Series(held.texts)).counts())
                for held in (self.features, self.examples)
            )
            trainer = Trainer(model, self.sample, features or self.features, examples or None, self.settled)
        return replace(trainer, model=trainer._counted(trainer._with_margin(model))) if recount else trainer

    def queue(self, n: int, skip: Collection[str] = (), multi: bool = False) -> Batch:
        """The `n` texts that are most worth a label, but for those that have one and those with keys to `skip`."""
        done = self.model.labels.topics.keys() | set(skip)
        unasked, known = np.array([key not in done for key in self.keys]), self.features.known
        with parallel.threads():
            rows = np.flatnonzero(unasked & ~known)
            texts, copies = as_strings(self.texts[rows]), self.sample.copies
            first = rows[queries.open_non_answers(self.model, texts, copies[rows], int(copies.sum()))][:n]
            rows = np.flatnonzero(unasked & known)
            doubt = queries.merit(self.model, self.features, self.subjects() if multi else None)
            pool = rows[np.argsort(-doubt[rows], kind="stable")[: queries.pool_size(n, len(rows))]]
            chosen = (
                pool[queries.spread(self.model, self.features[pool], n - len(first))]
                if n > len(first)
                else first[:0]
            )
        return self.sample.take(np.concatenate([first, chosen]))

    def subjects(self) -> Subjects:
        """All the topics of each text of the sample."""
        return self._subjects

    def nearness(self, query: str) -> Floats:
        """The cosine of each text of the sample to some words, by their meaning as far as the model knows it."""
        space, words = self.model.scorer.space, pl.Series([query])
        if self.model.encoder:
            features = self.model.features(Batch(words.to_frame(), words), exact=True)
        else:
            features = space.estimated(self.model.tokenizer.encode(words).counts())
        wanted, inputs = space.inputs(features), self._unlabelled.inputs
        cosines = np.zeros(len(self.features))
        by_terms = inputs.terms @ wanted.terms.toarray()[0]
        cosines[self.features.known] = (
            unit(inputs.vectors) @ unit(wanted.vectors[0]) if space.dimensions else by_terms
        )
        return cosines

    def _with_margin(self, model: Model) -> Model:
        """The model that files the sample as it does with every text encoded."""
        return replace(model, scorer=self._estimates.with_margin(model.scorer)) if self._estimates else model

    def _counted(self, model: Model) -> Model:
        sample = self.sample
        with parallel.threads():
            scale = 1 if sample.complete else sample.total / sample.copies.sum()
            copies = np.diff(np.rint(sample.copies.cumsum() * scale), prepend=0)
            outputs = model.outputs(self.features)
            tally = Tally.of(self.features.counts, outputs, len(model.scorer.targets), copies)
            tree = model.taxonomy.changed(
                {id: {"estimated": not sample.complete} for id in model.taxonomy.ids}
            )
            model = replace(model, taxonomy=tree)
            if sample.total != model.tally.total:
                model = replace(model, fingerprints=Fingerprints.of(text_hashes(sample.texts)))
            model = model.with_tally(replace(tally, blank=sample.total - int(tally.documents.sum())))
            before = {topic.id: topic.size for topic in self.model.taxonomy}
            changed = [t.id for t in model.taxonomy if abs(t.size - before.get(t.id, 0)) > 0.05 * t.size]
            return with_terms(model, changed) if changed else model

    @cached_property
    def _subjects(self) -> Subjects:
        with parallel.threads():
            return subjects_of(self.model, self.features)

    @property
    def _unlabelled(self) -> Unlabelled:
        if "unlabelled" not in self._cache:
            self._cache["unlabelled"] = Unlabelled(self.features, self.model.scorer.space)
        return self._cache["unlabelled"]

    @property
    def _estimates(self) -> Estimates | None:
        if "estimates" not in self._cache and self.model.encoder:
            known = self._unlabelled
            self._cache["estimates"] = Estimates.of(known.features, known.inputs, self.model.scorer.space)
        return self._cache.get("estimates")
