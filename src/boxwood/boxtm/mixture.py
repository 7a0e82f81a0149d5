"""The documents' side of the default recipe: how much each belongs to each leaf, and the terms that follow."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, softmax, top, unit
from boxwood.boxtm.hierarchy import Hierarchy
from boxwood.model import Features, Scorer, Space
from boxwood.model.features import tf_idf
from boxwood.model.terms import BREADTH
from boxwood.numeric.clustering import cluster_documents
from boxwood.numeric.sparse import product, transposed_product

SMOOTHING = 2.0
"""A leaf of average size has its terms mixed with twice as many of the corpus's, so that chance counts little."""
LONG = 40
"""Documents with fewer terms get less of that, since more of their words are to the point."""
SIZE_POWER, CROWD = 0.3, 170
"""So does a smaller leaf, or it would lose its documents to its neighbours; the more so in a crowd of leaves."""
TERM_SCALE, EMBEDDING_SCALE = 5.0, 60.0
"""Log odds for each unit of weighted lift, and of cosine."""
BESIDE_EMBEDDINGS = 0.2
"""What terms still count for where there are embeddings."""
WARM_ROUNDS = 4
COMMON_TERMS = 6000
"""Relatives share common terms. A rare one tells only how a leaf differs."""


@dataclass(frozen=True)
class Mixture:
    """A topic's `lift` is `log Φ - log p(word)`: how much commoner each term is there than in the corpus."""

    documents: csr_array
    """TF-IDF."""
    embeddings: Floats | None
    walk: csr_array
    background: Floats
    """Each term's share of the corpus."""
    memberships: Floats
    """Documents × leaves."""

    @classmethod
    def warm_start(cls, features: Features, idf: Floats, leaves: int, rng: np.random.Generator) -> "Mixture":
        """A clustering of the documents, after a few rounds of naive Bayes EM."""
        documents = tf_idf(features.counts, idf)
        clustering = cluster_documents(features, idf, leaves, rng)
        memberships = np.eye(clustering.labels.max() + 1, dtype=np.float32)[clustering.labels]
        mass = documents.sum(axis=0) + np.float32(1e-3)
        mixture = cls(documents, features.embeddings, clustering.walk, mass / mass.sum(), memberships)
        for _ in range(WARM_ROUNDS):
            mixture = mixture.reassigned(mixture.lift)
        return mixture

    @cached_property
    def _counts(self) -> Floats:
        return np.ascontiguousarray(transposed_product(self.documents, self.memberships).T)

    @cached_property
    def shares(self) -> Floats:
        """Each leaf's share of the corpus's terms."""
        mass = self._counts.sum(axis=1) + np.float32(1e-3)
        return mass / mass.sum()

    @cached_property
    def _smoothing(self) -> Floats:
        """For each leaf, the share of its Φ that comes from the corpus at large."""
        length = min(self.documents.nnz / self.documents.shape[0] / LONG, 1)
        size, power = (
            self.shares[:, None] * len(self.shares),
            min(max(len(self.shares) / CROWD, SIZE_POWER), 1),
        )
        return 1 / (1 + size ** (1 - power) / (SMOOTHING * length))

    @property
    def lift(self) -> Floats:
        own = self._counts / (self._counts.sum() * self.shares[:, None] * self.background)
        return np.log(self._smoothing + (1 - self._smoothing) * own)

    def ratios(self, hierarchy: Hierarchy) -> list[Floats]:
        """For each level, `Φ / p(word)`. A parent's favours the terms that its leaves share."""
        means = (mean ** (1 / BREADTH) for mean in hierarchy.means(np.exp(BREADTH * self.lift), self.shares))
        return [mean / (mean @ self.background)[:, None] for mean in means]

    def likeness(self, lift: Floats) -> Floats:
        """Leaves × leaves: the cosine of how each one's `√Φ` differs from the mean leaf's."""
        common = top(self.background, COMMON_TERMS)
        unsmoothed = np.maximum(np.exp(lift[:, common]) - self._smoothing, 1e-4)
        likeness = self._cosines(unit(np.sqrt(unsmoothed * self.background[common])))
        if self._vector_weights is None:
            return likeness
        return likeness + self._cosines(self._vector_weights.T)

    def _cosines(self, profiles: Floats) -> Floats:
        differences = unit(profiles - self.shares @ profiles)
        return differences @ differences.T

    @cached_property
    def _vector_weights(self) -> Floats | None:
        if self.embeddings is None:
            return None
        return EMBEDDING_SCALE * unit(self.memberships.T @ self.embeddings).T

    def _weights(self, lift: Floats) -> Floats:
        return np.ascontiguousarray(
            TERM_SCALE * (1 if self.embeddings is None else BESIDE_EMBEDDINGS) * lift.T
        )

    def _scores(self, lift: Floats) -> Floats:
        scores = product(self.documents, self._weights(lift))
        if self.embeddings is None or self._vector_weights is None:
            return scores
        return scores + self.embeddings @ self._vector_weights

    def reassigned(self, lift: Floats) -> "Mixture":
        """The E-step. A document takes its neighbours' posterior, as its own terms would only confirm it."""
        agreed = np.square(product(self.walk, softmax(self._scores(lift)) + np.float32(1e-9)))
        return replace(self, memberships=agreed / agreed.sum(axis=1, keepdims=True))

    def scorer(self, lift: Floats, space: Space) -> Scorer:
        """The classifier, scaled so that its confidence best predicts where a document's neighbours are filed."""
        scores, judged = self._scores(lift), slice(2000)
        votes = self.walk[judged] @ np.eye(len(lift), dtype=np.float32)[scores.argmax(axis=1)]
        scales = np.geomspace(0.05, 10, 25, dtype=np.float32)
        scale = scales[np.argmin([np.square(softmax(s * scores[judged]) - votes).sum() for s in scales])]
        parts = [self._weights(lift), self._vector_weights, np.zeros(len(lift), np.float32)]
        return Scorer(space, np.arange(len(lift)), scale * np.vstack([p for p in parts if p is not None]))
