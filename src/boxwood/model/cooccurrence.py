"""Which documents hold some terms, a bit for each, to measure how those terms go together."""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints


class Cooccurrence:
    def __init__(self, counts: csr_array, terms: Ints) -> None:
        self._terms, self._documents = np.unique(terms), counts.shape[0]
        holders = counts[:, self._terms].tocoo()
        words = -(-self._documents // 32)
        places = holders.col.astype(np.int64) * words + holders.row // 32
        bits = np.bincount(places, 2.0 ** (holders.row % 32), len(self._terms) * words).astype(np.uint32)
        self._bits = np.pad(bits.reshape(-1, words), ((0, 0), (0, words % 2))).view(np.uint64)
        self._frequency = np.bitwise_count(self._bits).sum(axis=1)

    def frequency(self, terms: Ints) -> Ints:
        return self._frequency[np.searchsorted(self._terms, terms)]

    def npmi(self, left: Ints, right: Ints) -> Floats:
        """Less one meeting of each pair, so that rare terms do not seem close by chance. Never negative."""
        a, b = (self._bits[np.searchsorted(self._terms, terms)] for terms in (left, right))
        meetings = np.bitwise_count(a[:, None] & b).sum(axis=2, dtype=np.int32)
        joint = np.maximum(meetings - 1, 1e-9) / self._documents
        apart = np.outer(self.frequency(left) + 1, self.frequency(right) + 1) / self._documents**2
        return np.maximum(np.log(joint / apart) / -np.log(joint), 0)
