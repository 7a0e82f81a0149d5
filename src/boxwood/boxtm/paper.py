"""The paper's recipe: Algorithm 1, from random boxes.

Equations     What they give                        Where
(1), (2)      affinity and containment              `boxes`
(3) to (9)    the encoder, Θ, Φ and the decoder     `objective`
(10) to (13)  each level from the one below         `levels`
(14), (16)    the word and topic constraints        `constraints`
(17) to (19)  the loss                              `objective`
"""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, isqrt

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints, softmax
from boxwood.boxtm.adam import Adam
from boxwood.boxtm.backend import Backend, backend_for
from boxwood.boxtm.boxes import log_containment, nearly_full, within_bounds
from boxwood.boxtm.hierarchy import Trained, spans
from boxwood.boxtm.layers import log_softmax
from boxwood.boxtm.levels import build_levels, decided, parents_of, variation
from boxwood.boxtm.objective import Minibatch, new_encoder, paper_loss
from boxwood.boxtm.settings import Settings
from boxwood.model import Scorer
from boxwood.model.features import tf_idf
from boxwood.parallel import blocks
from boxwood.progress import track

STEPS = 2000
DIMENSIONS = 50
RECLUSTERINGS = 20
"""How often the upper levels are rebuilt, during the first `recluster_share` of the steps."""
SMALLEST_GROUP = 32
"""Words on each side of the word constraint's batch. Their pairs are as many as the authors' largest batch."""


def train_as_published(
    counts: csr_array, idf: Floats, leaves: int, settings: Settings, rng: np.random.Generator
) -> Trained:
    """Minimise `paper_loss` by Adam over minibatches of these documents × terms counts."""
    backend, optimiser = backend_for(settings.device), Adam(settings.learning_rate)
    steps, dimensions = STEPS if settings.steps is None else settings.steps, settings.dimensions or DIMENSIONS
    # The upper levels start at random too, and stay so only if reclustering is switched off.
    sizes = [leaves, *settings.sizes_above(leaves)]
    start = new_encoder(len(idf), settings.hidden_units, leaves, rng) | {
        "words": nearly_full(len(idf), dimensions, rng),
        "topics": nearly_full(sum(sizes), dimensions, rng),
    }
    parameters = {name: backend.array(array) for name, array in start.items()}
    settled = round(settings.recluster_share * steps)
    reclusterings = set(np.linspace(0, settled, RECLUSTERINGS).round()) if settled else set()
    batches = _minibatches(tf_idf(counts, idf, normalise=False), leaves, settings.batch_size, backend, rng)
    losses = []
    for step in track(range(steps), "Training boxes", steps):
        if step in reclusterings:
            topics, words = (backend.host(parameters[name]) for name in ("topics", "words"))
            levels = build_levels(topics[..., :leaves], words, settings)
            sizes = [level.shape[2] for level in levels]
            parameters["topics"] = backend.array(np.concatenate(levels, axis=2))
            optimiser.forget("topics")
        topic_weight = settings.topic_weight * min(1, (step + 1) / (settled + 1))
        loss, gradients = paper_loss(parameters, sizes, next(batches), settings.word_weight, topic_weight)
        optimiser.step(parameters, gradients)
        parameters |= {name: within_bounds(parameters[name]) for name in ("words", "topics")}
        losses.append(loss)
    topics, words = (backend.host(parameters[name]) for name in ("topics", "words"))
    return _read_off(topics, words, sizes, idf, tuple(map(float, losses)))


def _sharpened(topics: Floats, words: Floats) -> Floats:
    """`Φ · CV` for one level, by which its terms are ranked."""
    phi = softmax(log_containment(topics, words)[0])
    return phi * (variation(phi, axis=0) + 1e-12)


def _read_off(
    topics: Floats, words: Floats, sizes: list[int], idf: Floats, losses: tuple[float, ...]
) -> Trained:
    """The tree that the boxes hold, and a scorer that files a text by its likelihood under each leaf's Φ."""
    places = spans(sizes)
    levels = [topics[..., place] for place in places]
    parents = [
        above.start + parents_of(topics[..., below], topics[..., above]) for below, above in pairwise(places)
    ]
    kept = np.flatnonzero(decided(levels[0], levels[1])) if parents else np.arange(sizes[0])
    log_phi = log_softmax(log_containment(levels[0], words)[0], axis=1)[kept]
    scorer = Scorer.on_terms(kept, idf, np.ascontiguousarray(log_phi.T), np.zeros(len(kept), np.float32))
    relevance = np.log(np.concatenate([_sharpened(level, words) for level in levels]) + 1e-30)
    return Trained(
        topics, words, np.concatenate([*parents, np.full(sizes[-1], -1)]), scorer, losses, relevance
    )


def _minibatches(
    documents: csr_array, leaves: int, size: int, backend: Backend, rng: np.random.Generator
) -> Iterator[Minibatch]:
    """For ever. The documents come in random order, so they are cut once, and stay on the device."""
    count = documents.shape[0]
    even_size = ceil(count / ceil(count / size))
    parts = [backend.sparse(documents[rows]) for rows in blocks(count, even_size)]
    pairs = word_pairs(documents, rng)
    while True:
        for part in rng.permutation(len(parts)):
            noise = rng.standard_normal((parts[part].shape[0], leaves), dtype=np.float32)
            yield Minibatch(parts[part], *map(backend.array, (noise, *next(pairs))))


def word_pairs(documents: csr_array, rng: np.random.Generator) -> Iterator[tuple[Ints, Ints, Floats]]:
    """For ever: two sets of words, and `P(wi | wj) = Xij / Xj`, where `X` counts the documents that hold both.

    Each pass shuffles the vocabulary into groups and takes every pair of groups, so it sees every pair of
    words once. A run of `STEPS` steps makes a whole pass.
    """
    holders = (documents.T > 0).astype(np.float32).tocsr()
    partners = np.maximum(holders @ (np.diff(documents.indptr) - 1), 1).astype(np.float32)
    count = min(isqrt(STEPS), ceil(len(partners) / SMALLEST_GROUP))
    while True:
        groups = np.array_split(rng.permutation(len(partners)), count)
        rows = [holders[group] for group in groups]
        for pair in rng.permutation(count * count):
            i, j = divmod(pair, count)
            together = (rows[i] @ rows[j].T).toarray()
            together[groups[i][:, None] == groups[j]] = 0
            yield groups[i], groups[j], together / partners[groups[j]]
