"""The documents' side of the default recipe: how much each belongs to each leaf, and the terms that follow."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, softmax, unit
from boxwood.model import Features, Scorer
from boxwood.model.scorer import tf_idf
from boxwood.numeric.clustering import cluster_documents
from boxwood.numeric.sparse import product, transposed_product

SMOOTHING = 2.0
"""Each leaf's terms are mixed with the corpus's, as if from this many leaves of average size."""
TERM_SCALE, EMBEDDING_SCALE = 5.0, 60.0
"""Log odds for each unit of mean log lift, and of cosine."""
WARM_ROUNDS = 4


@dataclass(frozen=True)
class Mixture:
    documents: csr_array
    """TF-IDF."""
    embeddings: Floats | None
    walk: csr_array
    memberships: Floats
    """Documents × leaves."""

    @classmethod
    def warm_start(cls, features: Features, idf: Floats, leaves: int, rng: np.random.Generator) -> "Mixture":
        """A clustering of the documents, after a few rounds of naive Bayes EM."""
        clustering = cluster_documents(features, idf, leaves, rng)
        memberships = np.eye(clustering.labels.max() + 1, dtype=np.float32)[clustering.labels]
        mixture = cls(tf_idf(features.counts, idf), features.embeddings, clustering.walk, memberships)
        for _ in range(WARM_ROUNDS):
            mixture = mixture.reassigned(log_lift(mixture.term_counts(), mixture.background))
        return mixture

    @property
    def shares(self) -> Floats:
        return (self.memberships.sum(axis=0) + 1e-3) / len(self.memberships)

    @property
    def background(self) -> Floats:
        """Each term's share of the corpus."""
        mass = self.documents.sum(axis=0) + np.float32(1e-3)
        return mass / mass.sum()

    def term_counts(self) -> Floats:
        """Leaves × terms, smoothed."""
        counts = transposed_product(self.documents, self.memberships).T
        return np.ascontiguousarray(counts + SMOOTHING * counts.sum() / len(counts) * self.background)

    def _vector_weights(self) -> Floats | None:
        return (
            None
            if self.embeddings is None
            else EMBEDDING_SCALE * unit(self.memberships.T @ self.embeddings).T
        )

    def _scores(self, lift: Floats) -> Floats:
        scores = TERM_SCALE * product(self.documents, lift.T)
        return scores if self.embeddings is None else scores + self.embeddings @ self._vector_weights()

    def reassigned(self, lift: Floats) -> "Mixture":
        """The E-step. A document takes its neighbours' posterior, as its own terms would only confirm it."""
        agreed = np.square(product(self.walk, softmax(self._scores(lift)) + np.float32(1e-9)))
        return replace(self, memberships=agreed / agreed.sum(axis=1, keepdims=True))

    def scorer(self, lift: Floats, idf: Floats) -> Scorer:
        """The classifier, scaled so that its confidence best predicts where a document's neighbours are filed."""
        scores = self._scores(lift)
        judged = slice(4000)
        votes = self.walk[judged] @ np.eye(len(lift), dtype=np.float32)[scores.argmax(axis=1)]
        scales = np.geomspace(0.1, 10, 25, dtype=np.float32)
        scale = scales[np.argmin([np.square(softmax(s * scores[judged]) - votes).sum() for s in scales])]
        vector_weights = self._vector_weights()
        return Scorer(
            targets=np.arange(len(lift)),
            idf=idf,
            weights=np.ascontiguousarray(scale * TERM_SCALE * lift.T),
            bias=np.zeros(len(lift), np.float32),
            vector_weights=None if vector_weights is None else scale * vector_weights,
        )


def log_lift(counts: Floats, background: Floats) -> Floats:
    """`log Φ - log p(word)`: how much commoner each term is in each topic than in the corpus."""
    return np.log(counts / counts.sum(axis=1, keepdims=True) / background)
