"""What has been filed where. Tallies add up, so a model learns from a batch without the earlier texts."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Ints


@dataclass(frozen=True)
class Tally:
    documents: Ints
    """For each of the scorer's outputs, the documents that it won."""
    terms: csr_array
    """Outputs × terms: how many of those documents hold each term."""
    blank: int = 0
    """The documents with nothing to go on."""

    @classmethod
    def of(cls, counts: csr_array, outputs: Ints, n_outputs: int, copies: Ints | None = None) -> "Tally":
        """Count documents, given each one's output (-1 for none) and how many rows hold its text."""
        copies = np.ones(len(outputs), np.int32) if copies is None else copies.astype(np.int32)
        filed = np.flatnonzero(outputs >= 0).astype(np.int32)
        places = (outputs[filed].astype(np.int32), filed)
        won = csr_array((copies[filed], places), shape=(n_outputs, len(outputs)))
        holds = csr_array((np.ones(counts.nnz, np.int32), counts.indices, counts.indptr), shape=counts.shape)
        return cls(won.sum(axis=1), won @ holds, int(copies[outputs < 0].sum()))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.documents + other.documents, self.terms + other.terms, self.blank + other.blank)

    @property
    def total(self) -> int:
        return int(self.documents.sum()) + self.blank

    def select(self, outputs: Ints | Bools) -> "Tally":
        return Tally(self.documents[outputs], self.terms[outputs], self.blank)
