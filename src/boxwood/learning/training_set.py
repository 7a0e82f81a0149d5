"""The features of the texts that a model is fitted on. The encoder is spent where it pays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints, unit
from boxwood.corpus import Batch
from boxwood.corpus.columns import as_strings
from boxwood.encoders import Encoder
from boxwood.encoders.encoder import TOKENS
from boxwood.errors import BoxwoodError
from boxwood.learning.distillation import estimator_for
from boxwood.model import Features, Inputs, Space
from boxwood.model.features import tf_idf
from boxwood.progress import log

FEWEST_TEXTS = 4
TOKEN_BUDGET = 500_000
"""About how many tokens a fit gives to the encoder, at most."""
SHORT_TOKENS = 64
"""Texts with more, at the median, are long. Their own words say most of what the encoder would."""
OWN_WEIGHT = 0.37
"""The length of the corpus's own vector, beside a short text's embedding."""
LONG_SAMPLE = (160, 600)
"""The range of how many long texts are encoded. Within it, one in a hundred, or eight for each topic."""
LONG_CHARACTERS, LONG_DIMENSIONS = 450, 64
"""How much of each is read, and how many principal axes of their embeddings are kept."""


@dataclass(frozen=True)
class TrainingSet:
    space: Space
    features: Features
    """Those of the sample's first texts: all of them, unless they are too many to encode."""
    encoder: Encoder | None = None
    """The one that the model needs to file a text."""
    read: Callable[[pl.Series], Floats] | None = None
    """Gives the encoder's part of some names' vectors, which is the last."""

    @cached_property
    def rows(self) -> Ints:
        """The texts that have something to go on."""
        return np.flatnonzero(self.features.known)

    @cached_property
    def inputs(self) -> Inputs:
        """Those of `rows`."""
        return self.space.inputs(self.features[self.rows])

    def meanings(self, names: Sequence[str]) -> Floats:
        """Where the encoder puts each name among the texts' vectors, as a unit vector. Zeros without one."""
        if self.read is None:
            return np.zeros((len(names), self.space.dimensions), np.float32)
        vectors = unit(self.read(pl.Series(names, dtype=pl.String)))
        return np.pad(vectors, ((0, 0), (self.space.dimensions - vectors.shape[1], 0)))


def check_enough(counts: csr_array, sample: Batch, encoder: Encoder | None) -> None:
    if sample.embeddings is not None:
        usable = sample.embeddings.any(axis=1).sum()
    elif (usable := (np.diff(counts.indptr) > 0).sum()) < FEWEST_TEXTS and encoder:
        usable = encoder.embed(sample.texts.head(100)).any(axis=1).sum()
    if usable < FEWEST_TEXTS or counts.shape[1] < 2:
        raise BoxwoodError(
            f"Only {usable} distinct texts have words to go on, and a tree needs {FEWEST_TEXTS}. "
            "Add texts, or check that the right column was read."
        )


def training_set(
    sample: Batch, counts: csr_array, own: Space, encoder: Encoder | None, topics: int = 0
) -> TrainingSet:
    """Join the corpus's `own` vectors to the sample's embeddings, or else to the encoder's. The sample is shuffled."""
    if sample.embeddings is not None:
        return _joined(Features(counts, sample.embeddings, sample.texts), own, encoder)
    if encoder is None:
        return TrainingSet(own, Features(counts, None, sample.texts))
    if are_long(sample.texts):
        count = int(np.clip(max(len(sample.texts) // 100, 8 * topics), *LONG_SAMPLE))
        log.info(f"The texts are long, so the encoder reads {count} of them, and the model will not need it.")
        return _extended(Features(counts, None, sample.texts), own, encoder, count)
    count = affordable(sample.texts)
    log.info(f"Encoding {count:,} texts with {encoder.name}.")
    texts = sample.texts.head(count)
    return _joined(Features(counts[:count], encoder.embed(texts), texts), own, encoder)


def are_long(texts: pl.Series) -> bool:
    """Whether the texts are long, and too many to encode."""
    return affordable(texts) < len(texts) and bool(np.median(_tokens(texts)) > SHORT_TOKENS)


def affordable(texts: pl.Series) -> int:
    """How many of the first texts the encoder may read."""
    return int(np.searchsorted(_tokens(texts).cumsum(), TOKEN_BUDGET))


def _tokens(texts: pl.Series) -> Floats:
    # A token takes about four and a half bytes, in most scripts.
    return np.minimum(as_strings(texts).str.len_bytes().to_numpy() / 4.5 + 2, TOKENS)


def _joined(plain: Features, own: Space, encoder: Encoder | None) -> TrainingSet:
    embeddings = np.asarray(plain.embeddings)
    space = replace(own, centre=embeddings[plain.known].mean(axis=0), own_weight=OWN_WEIGHT)
    features = replace(plain, embeddings=space.centred(embeddings))
    space = replace(space, estimator=estimator_for(features, space.idf))
    return TrainingSet(space, features, encoder, reader(space, encoder))


def reader(space: Space, encoder: Encoder | None) -> Callable[[pl.Series], Floats] | None:
    """`TrainingSet.read`, for a space that holds the encoder's vectors."""
    return (lambda names: space.centred(encoder.embed(names))) if encoder else None


def _extended(features: Features, own: Space, encoder: Encoder, count: int) -> TrainingSet:
    """The projection gains dimensions that predict the embeddings, by kernel ridge regression on a few texts."""
    few = features[np.flatnonzero(features.known)[:count]]
    embeddings = encoder.embed(as_strings(pl.Series(few.texts)).str.head(LONG_CHARACTERS))
    terms = tf_idf(few.counts, own.idf)
    centre = embeddings.mean(axis=0)
    axes = np.linalg.svd(embeddings - centre, full_matrices=False)[2][:LONG_DIMENSIONS].T

    def scaled(projection: Floats) -> Floats:
        """So that a text that it was not fitted to has length 1, on average."""
        others = tf_idf(features.counts[-2000:], own.idf) @ projection
        return projection / np.linalg.norm(others, axis=1).mean()

    projection = scaled(np.asarray(own.projection))
    placed = terms @ projection
    kernel = (terms @ terms.T).toarray() + placed @ placed.T + np.eye(len(placed))
    duals = np.linalg.solve(kernel, (embeddings - centre) @ axes).astype(np.float32)
    further = scaled(terms.T @ duals + projection @ (placed.T @ duals))
    space = replace(own, projection=np.hstack([projection, further]))
    return TrainingSet(space, features, None, lambda names: (encoder.embed(names) - centre) @ axes)
