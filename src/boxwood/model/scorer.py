"""From a document's terms to its topic: one linear classifier, whichever engine trained it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, unit

UNFILED = 0
"""The target of an output whose documents get no topic. No topic has this id."""


@dataclass(frozen=True)
class Features:
    """Some documents as a scorer sees them."""

    counts: csr_array
    embeddings: Floats | None = None
    """From a pretrained encoder; zeros for a text without a letter."""

    def __len__(self) -> int:
        return int(self.counts.shape[0])

    def __getitem__(self, rows: Ints | Bools | slice) -> "Features":
        return Features(self.counts[rows], None if self.embeddings is None else self.embeddings[rows])

    @property
    def known(self) -> Bools:
        """Whether each document has anything to go on."""
        if self.embeddings is None:
            return np.diff(self.counts.indptr) > 0
        return np.count_nonzero(self.embeddings, axis=1) > 0


def inverse_frequency(frequency: Ints, documents: int) -> Floats:
    return np.log1p(documents / (1 + frequency)).astype(np.float32)


def tf_idf(counts: csr_array, idf: Floats, normalise: bool = True) -> csr_array:
    """`(1 + log count) · idf`, with each row scaled to length 1."""
    values = (1 + np.log(counts.data, dtype=np.float32)) * idf[counts.indices]
    if normalise:
        lengths = np.diff(counts.indptr)
        norms = np.sqrt(np.add.reduceat(values * values, counts.indptr[:-1][lengths > 0]))
        values /= np.repeat(np.maximum(norms, 1e-12), lengths[lengths > 0])
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


@dataclass(frozen=True)
class Scorer:
    """Scores are `tf_idf @ weights + vector @ vector_weights + bias`, and their softmax is the confidence.

    Each output maps to a topic, so a merge or a move changes `targets` and trains nothing.
    """

    targets: Ints
    """For each output, a topic's id or `UNFILED`. Several may share a topic, and it need not be a leaf."""
    idf: Floats
    weights: Floats
    """Terms × outputs."""
    bias: Floats
    vector_weights: Floats | None = None
    """Dimensions × outputs, for a document's unit vector: its embedding, or else its projection."""
    projection: Floats | None = None
    """Terms × dimensions."""

    @property
    def needs_embeddings(self) -> bool:
        return self.vector_weights is not None and self.projection is None

    def scores(self, features: Features) -> Floats:
        """Documents × outputs."""
        weighted = tf_idf(features.counts, self.idf)
        scores = weighted @ self.weights + self.bias
        if self.vector_weights is not None:
            vectors = features.embeddings if self.projection is None else unit(weighted @ self.projection)
            # In double precision, so that the size of a batch, which picks BLAS's routine, tips no label.
            scores += np.asarray(vectors, dtype=np.float64) @ self.vector_weights
        return scores

    def select(self, outputs: Ints | Bools) -> "Scorer":
        """The scorer with only these outputs."""
        return replace(
            self,
            targets=self.targets[outputs],
            weights=np.ascontiguousarray(self.weights[:, outputs]),
            bias=self.bias[outputs],
            vector_weights=None if self.vector_weights is None else self.vector_weights[:, outputs],
        )
