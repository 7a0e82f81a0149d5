"""Algorithm 1 of the slides: words, contexts, documents and categories, trained on one sphere by EM."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from boxwood import parallel
from boxwood.arrays import Floats, Ints, top, unit
from boxwood.josh import kernels
from boxwood.josh.settings import Settings
from boxwood.josh.vmf import concentration
from boxwood.learning.categories import Categories
from boxwood.numeric.sparse import product
from boxwood.progress import track
from boxwood.text import Documents

ROUNDS, TEXT_ONLY_ROUNDS = 10, 2
"""Training is cut into rounds. Each after the first few begins with an E-step, which takes one more term."""
BATCH = 4096
"""Terms whose gradients are all worked out before any is applied. Those of many more would not stay in the cache."""
FEWEST_BATCHES = 64
SMALLEST_SHARE = 1024
"""Terms of a batch that are worth a thread."""
LONGEST = 256
"""The default recipe thins a longer document to about this many terms in each epoch, so that none dominates."""
NOISE_POWER, NOISE_TABLE = 0.75, 1 << 18
TREE_RATE = 0.5
"""The tree objective takes one step a batch, at this share of the learning rate. Faster, it draws in wrong terms."""
RIVALS = 32
"""A category is held apart from its nearest siblings only, so that a wide tree costs no more than a deep one."""


@dataclass(frozen=True)
class Embedding:
    words: Floats
    categories: Floats
    losses: tuple[float, ...] = ()
    """For each round, the share of sampled words that missed the margin."""


def train(
    documents: Documents,
    categories: Categories,
    words: Floats,
    vectors: Floats,
    settings: Settings,
    rng: np.random.Generator,
) -> Embedding:
    """Start from these unit vectors for the words, and these for the documents, which move in place."""
    # The table's rows are the words, their contexts, the categories, and last the root.
    table = np.concatenate([words, words, np.zeros((len(categories) + 1, words.shape[1]), np.float32)])
    text, tree = _TextObjective(table, documents, vectors, settings, rng), _TreeObjective(table, categories)
    epochs = settings.epochs_for(len(documents.terms))
    missed, seen, begun = np.zeros(ROUNDS), np.zeros(ROUNDS), -1
    for done, thinned, positions in track(text.batches(epochs), "Training", None):
        current, rate = int(done * ROUNDS), settings.learning_rate * max(1 - done, 0.02)
        if current > begun and current >= TEXT_ONLY_ROUNDS and settings.tree_step and len(tree.live):
            tree.retrieve(current - TEXT_ONLY_ROUNDS)
            begun = current
        missed[current] += text.step(thinned, positions, np.float32(rate))
        seen[current] += 1
        if begun >= 0:
            tree.step(settings.intra_margin, rate * settings.tree_step * TREE_RATE)
    if begun < 0:
        tree.place()
    losses = missed[seen > 0] / seen[seen > 0]
    return Embedding(table[: len(words)].copy(), tree.centres[:-1].copy(), tuple(losses.round(4).tolist()))


class _TextObjective:
    """Each batch has two phases, so that threads never race: gradients by document, then steps by word."""

    def __init__(
        self,
        table: Floats,
        documents: Documents,
        vectors: Floats,
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        self.table, self.documents, self.vectors, self.rng = table, documents, vectors, rng
        self.window, self.slots = settings.reach, 2 + settings.negatives
        self.margin = np.float32(settings.margin)
        counts = np.bincount(documents.terms, minlength=documents.n_terms)
        # Mikolov's subsampling of frequent words, and his distribution of sampled ones.
        rarity = settings.subsampling * counts.sum() / np.maximum(counts, 1)
        self.kept = np.minimum(np.sqrt(rarity) + rarity, 1).astype(np.float32)
        noise = np.cumsum(counts**NOISE_POWER)
        self.noise = np.searchsorted(noise, (np.arange(NOISE_TABLE) + 0.5) * noise[-1] / NOISE_TABLE)
        self.noise = self.noise.astype(np.int32)
        self.longest = np.inf if settings.as_published else LONGEST
        self.gradients = np.empty(((BATCH + LONGEST) * self.slots, table.shape[1]), np.float32)

    def batches(self, epochs: float) -> Iterator[tuple[float, Documents, slice]]:
        """The share of training that is done, a thinned copy of the documents, and a run of its positions."""
        lengths = np.diff(self.documents.offsets)
        thinning = np.minimum(self.longest / np.maximum(lengths, 1), 1).astype(np.float32)
        chances = self.kept.take(self.documents.terms) * np.repeat(thinning, lengths)
        for epoch in range(ceil(epochs)):
            thinned = self.documents.only(self.rng.random(len(chances), np.float32) < chances)
            total = len(thinned.terms)
            marks = np.append(np.arange(0, total, min(BATCH, 1 + total // FEWEST_BATCHES)), total)
            # A batch runs on to the end of its last document, unless that is far off.
            cuts = np.minimum(thinned.offsets[thinned.offsets.searchsorted(marks)], marks + LONGEST)
            for start, stop in pairwise(np.unique(cuts).tolist()):
                if (done := (epoch + start / total) / epochs) < 1:
                    yield done, thinned, slice(start, stop)

    def step(self, documents: Documents, positions: slice, rate: np.float32) -> float:
        """Train on these terms. Returns the share of sampled words that missed the margin."""
        terms = documents.terms[positions]
        first, last = documents.offsets.searchsorted([positions.start, positions.stop - 1], "right") - 1
        offsets = (documents.offsets[first : last + 2] - positions.start).clip(0, len(terms))
        vectors = self.vectors[first : last + 1]
        rows = np.empty((len(terms), self.slots), np.int32)
        rows[:, 0], rows[:, 1] = terms + documents.n_terms, terms
        rows[:, 2:] = self.noise.take(self.rng.integers(NOISE_TABLE, size=(len(terms), self.slots - 2)))
        reach = self.rng.integers(1, self.window + 1, len(terms), np.int32)
        # Neither phase depends on how its work is shared out, so the shares can follow the number of cores.
        lanes = min(parallel.available_cores(), ceil(len(terms) / SMALLEST_SHARE))
        cuts = offsets.searchsorted(np.arange(lanes + 1) * len(terms) // lanes)

        def differentiate(lane: slice) -> None:
            start, stop = cuts[lane.start], cuts[lane.stop]
            share = vectors[start:stop], offsets[start : stop + 1]
            kernels.text_gradients(
                self.table, *share, reach, self.window, rows, self.gradients, self.margin, rate
            )

        def apply(lane: slice) -> None:
            kernels.ascend(self.table, rows.ravel(), self.gradients, rate, lane.start, lanes)

        parallel.each(differentiate, lanes, 1)
        parallel.each(apply, lanes, 1)
        return np.count_nonzero(rows[:, 2:] >= 0) / rows[:, 2:].size


class _TreeObjective:
    """Equation (9), and the categories' part of (10). The `live` categories have a name at or below them."""

    def __init__(self, table: Floats, categories: Categories) -> None:
        self.table, self.categories = table, categories
        self.first = len(table) - len(categories) - 1
        self.words, self.centres = table[: self.first // 2], table[self.first :]
        self.live = np.flatnonzero(categories.below[:-1] @ categories.is_named)
        anchors = categories.anchors[self.live]
        width = max(1, np.diff(anchors.indptr).max(initial=0))
        self.names, self.weights = np.zeros((len(self.live), width), int), np.zeros((len(self.live), width))
        places = np.arange(width) < np.diff(anchors.indptr)[:, None]
        self.names[places], self.weights[places] = anchors.indices, anchors.data**2

    def place(self) -> None:
        """Put each category at its name. One that the corpus does not name lies amid its children, or all words."""
        named = unit(product(self.categories.anchors, self.words))
        self.centres[:] = self.categories.families(named)
        self.centres[:-1][self.categories.is_named] = named[self.categories.is_named]
        self.centres[~self.centres.any(axis=1)] = unit(self.words.sum(axis=0))

    def retrieve(self, count: int) -> None:
        """The E-step: a category's members are its name and the `count` other terms of highest vMF density."""
        if not self.centres.any():
            self.place()
        centres, size = self.centres[self.live], self.table.shape[1]

        def densest(rows: slice) -> Ints:
            cosines = centres[rows] @ self.words.T
            cosines[self.categories.anchors[self.live[rows]].nonzero()] = -1
            return top(cosines, max(count, 1))[:, :count]

        found = np.concatenate(parallel.each(densest, len(centres), 64))
        self.members = np.hstack([self.names, found])
        shares = np.hstack([self.weights, np.ones(found.shape)])
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
        cosines = np.einsum("ck,cmk->cm", centres, self.words[self.members])
        kappa = concentration(np.minimum((shares * cosines).sum(axis=1), 0.9), size)
        self.pulls = (shares * kappa[:, None] / size).astype(np.float32)
        self._find_rivals()

    def _find_rivals(self) -> None:
        """Each category's nearest siblings, and its level's margin: the mean lead of a parent over a sibling."""
        parents, levels = self.categories.parents[self.live], self.categories.levels[self.live]
        self.rivals, leads = np.full((len(self.live), RIVALS), -1), np.zeros(len(self.live))
        for parent in np.unique(parents):
            family = np.flatnonzero(parents == parent)
            centres = self.centres[self.live[family]]
            for rows in parallel.blocks(len(family) * (len(family) > 1), 256):
                cosines = centres[rows] @ centres.T
                np.fill_diagonal(cosines[:, rows], -2)
                nearest = top(cosines, min(RIVALS, len(family) - 1))
                self.rivals[family[rows], : nearest.shape[1]] = self.first + self.live[family[nearest]]
                apart = np.take_along_axis(cosines, nearest, axis=1).mean(axis=1)
                leads[family[rows]] = centres[rows] @ self.centres[parent] - apart
        contested = np.bincount(levels, self.rivals[:, 0] >= 0)
        self.margins = (np.bincount(levels, leads) / np.maximum(contested, 1))[levels].astype(np.float32)

    def step(self, intra_margin: float, rate: float) -> None:
        kernels.tree_step(
            self.table,
            self.first + self.live,
            self.first + self.categories.parents[self.live],
            self.rivals,
            self.margins,
            self.members,
            self.pulls,
            np.float32(intra_margin),
            np.float32(rate),
        )
