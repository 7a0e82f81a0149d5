"""From a document's terms and embedding to the numbers that every scorer reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from boxwood.arrays import Bools, Floats, Ints, unit
from boxwood.corpus.columns import as_strings
from boxwood.model.labels import text_keys
from boxwood.parallel import each

Rows = Ints | Bools | slice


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
class Features:
    """What is slow to work out about some documents."""

    counts: csr_array
    embeddings: Floats | None = None
    """The encoder's vectors as `Space.centred` gives them, or their estimates. Zeros for a non-answer."""
    texts: pl.Series | None = None

    def __len__(self) -> int:
        return int(self.counts.shape[0])

    def __getitem__(self, rows: Rows) -> Features:
        places = rows if isinstance(rows, slice) else np.arange(len(self))[rows]
        embeddings = None if self.embeddings is None else self.embeddings[rows]
        some = Features(self.counts[rows], embeddings, None if self.texts is None else self.texts[places])
        if isinstance(rows, slice) and "keys" in vars(self):
            vars(some)["keys"] = self.keys[rows]
        return some

    @classmethod
    def joined(cls, parts: Sequence[Features]) -> Features:
        embeddings = [part.embeddings for part in parts if part.embeddings is not None]
        texts = [as_strings(part.texts) for part in parts if part.texts is not None]
        return cls(
            vstack([part.counts for part in parts], format="csr"),
            np.concatenate(embeddings) if embeddings else None,
            pl.concat(texts) if texts else None,
        )

    @cached_property
    def known(self) -> Bools:
        """Whether each document has anything to go on."""
        if self.embeddings is None:
            return np.diff(self.counts.indptr) > 0
        return np.asarray(self.embeddings.any(axis=1))

    @cached_property
    def keys(self) -> list[str]:
        """What each text is known by in `Labels`."""
        return [""] * len(self) if self.texts is None else text_keys(self.texts).to_list()


@dataclass(frozen=True)
class Inputs:
    """The matrix `[terms, vectors, 1]`, with a row for each document."""

    terms: csr_array
    """TF-IDF."""
    vectors: Floats

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Rows) -> Inputs:
        return Inputs(self.terms[rows], self.vectors[rows])

    @property
    def width(self) -> int:
        return int(self.terms.shape[1] + self.vectors.shape[1] + 1)

    def __matmul__(self, coefficients: Floats) -> Floats:
        terms = self.terms.shape[1]
        return self.vectors @ coefficients[terms:-1] + (self.terms @ coefficients[:terms] + coefficients[-1])

    def scores(self, coefficients: Floats) -> Floats:
        """`self @ coefficients`, on the pool of threads. There must be some rows."""
        return np.concatenate(each(lambda rows: self[rows] @ coefficients, len(self), 2048))

    def transposed_times(self, matrix: Floats) -> Floats:
        return np.vstack([self.terms.T @ matrix, self.vectors.T @ matrix, matrix.sum(axis=0)])


@dataclass(frozen=True)
class Space:
    """A document's vector is the corpus's own and its embedding, side by side. Either may be missing."""

    idf: Floats
    projection: Floats | None = None
    """Terms × dimensions. The corpus's own vector is the direction of `tf_idf @ projection`."""
    centre: Floats | None = None
    """The mean embedding of the corpus, if embeddings are used."""
    estimator: Floats | None = None
    """Terms × dimensions. `tf_idf @ estimator` estimates a centred embedding, without the encoder."""
    own_weight: float = 1.0
    """The length of the corpus's own vector, beside a centred embedding's 1."""

    @property
    def dimensions(self) -> int:
        return sum(part.shape[-1] for part in (self.projection, self.centre) if part is not None)

    def centred(self, embeddings: Floats) -> Floats:
        """Each embedding's direction from the centre, which leaves out what all these texts have in common."""
        return unit(embeddings - np.asarray(self.centre)) * embeddings.any(axis=1, keepdims=True)

    def estimated(self, counts: csr_array, texts: pl.Series | None = None) -> Features:
        """Features that need no encoder."""
        if self.centre is None:
            return Features(counts, None, texts)
        if self.estimator is None:
            return Features(counts, np.zeros((counts.shape[0], len(self.centre)), np.float32), texts)
        return Features(counts, tf_idf(counts, self.idf) @ self.estimator, texts)

    def inputs(self, features: Features) -> Inputs:
        terms, parts = tf_idf(features.counts, self.idf), [np.zeros((len(features), 0), np.float32)]
        if self.projection is not None:
            parts.append(np.float32(self.own_weight) * unit(terms @ self.projection))
        if self.centre is not None:
            parts.append(np.asarray(features.embeddings))
        return Inputs(terms, np.hstack(parts, dtype=np.float32))
