"""The two classifiers, each as the `Scorer` that a model holds."""

import numpy as np
import polars as pl

from boxwood.arrays import Bools, Floats, unit
from boxwood.encoders import Encoder
from boxwood.josh import vmf
from boxwood.josh.categories import Categories
from boxwood.josh.classifier import ENCODED, ON_SPHERE, self_train
from boxwood.josh.embedding import Embedding
from boxwood.josh.guidance import Guidance
from boxwood.josh.lesson import Lesson
from boxwood.josh.names import Names
from boxwood.josh.space import Space, placed, projection
from boxwood.model import Scorer
from boxwood.model.scorer import tf_idf


def vmf_scorer(lesson: Lesson, idf: Floats, embedding: Embedding) -> Scorer:
    """The slides' classifier. It files every text at a leaf."""
    categories, weighted = lesson.guidance.categories, tf_idf(lesson.features.counts, idf)
    live = categories.is_named & (categories.is_leaf | ~(categories.is_named & categories.is_leaf).any())
    slopes, bias = vmf.classifier(placed(weighted, embedding.words), embedding.categories[live])
    weights = np.zeros((len(idf), live.sum()), np.float32)
    return Scorer(categories.ids[live], idf, weights, bias, slopes, projection(weighted, embedding.words))


def self_trained_scorer(
    lesson: Lesson,
    idf: Floats,
    embedding: Embedding,
    encoder: Encoder | None,
    rounds: int,
    rng: np.random.Generator,
) -> Scorer:
    """Documents lie on the sphere, unless they came with embeddings."""
    guidance, embeddings = lesson.guidance, lesson.features.embeddings
    categories, weighted = guidance.categories, tf_idf(lesson.features.counts, idf)
    if embeddings is None:
        space = Space(weighted, placed(weighted, embedding.words))
        onto: Floats | None = projection(weighted, embedding.words)
        meanings = unit(embedding.categories - space.background @ embedding.words)
        meanings *= categories.is_named[:, None]
    else:
        space, onto = Space(weighted, embeddings), None
        meanings = _encoded(categories, encoder, embeddings.shape[1])
    live = _able(guidance, categories.is_named | categories.is_catch_all | meanings.any(axis=1))
    reliance = ON_SPHERE if embeddings is None else ENCODED
    names = Names.read(space, categories, reliance.meaning * meanings, guidance.examples, rng)
    linear, live = self_train(space, categories, names, guidance, reliance, live, rounds)
    parts = (linear.weights, linear.bias - linear.bias[live].mean(), linear.vector_weights)
    weights, bias, slopes = (np.asarray(part, np.float32) for part in parts)
    return Scorer(categories.ids, idf, weights, bias, slopes, onto).select(live)


def _able(guidance: Guidance, has_clue: Bools) -> Bools:
    """The categories that may hold texts of their own, given those of which anything is known."""
    categories, below = guidance.categories, guidance.categories.below[:-1]
    is_new_fork = categories.is_fork & guidance.newcomers & (below @ has_clue > 0)
    live = guidance.vouched | np.where(categories.is_leaf, has_clue, is_new_fork)
    # A parent stands in for children that the corpus does not name.
    return live | (has_clue & (below @ (live & categories.is_leaf) == 0))


def _encoded(categories: Categories, encoder: Encoder | None, size: int) -> Floats:
    if encoder is None:
        return np.zeros((len(categories), size), np.float32)
    wordings = [", ".join(filter(None, (t.name, *t.seeds, t.description))) for t in categories.topics]
    return encoder.embed(pl.Series(wordings)) * ~categories.is_catch_all[:, None]
