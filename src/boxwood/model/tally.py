"""What has been filed where. Tallies add up, so a model learns from a batch without the earlier texts."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Tally:
    documents: Ints
    """For each of the scorer's outputs, how many documents were filed there."""
    terms: csr_array
    """Outputs × terms: how many of those documents hold each term."""
    blank: int = 0
    """The documents with nothing to go on."""

    @classmethod
    def of(cls, counts: csr_array, outputs: Ints, n_outputs: int, copies: Ints | None = None) -> Tally:
        """Count documents, given each one's output (-1 for none) and how many rows hold its text."""
        copies = np.ones(len(outputs), np.int32) if copies is None else copies.astype(np.int32)
        filed = np.flatnonzero(outputs >= 0).astype(np.int32)
        places = (outputs[filed].astype(np.int32), filed)
        members = csr_array((copies[filed], places), shape=(n_outputs, len(outputs)))
        holds = csr_array((np.ones(counts.nnz, np.int32), counts.indices, counts.indptr), shape=counts.shape)
        return cls(members.sum(axis=1), members @ holds, int(copies[outputs < 0].sum()))

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.documents + other.documents, self.terms + other.terms, self.blank + other.blank)

    @property
    def total(self) -> int:
        """All the rows that were counted, filed or not."""
        return int(self.documents.sum()) + self.blank

    def select(self, outputs: Ints | Bools) -> Tally:
        """The tally of only these outputs."""
        return Tally(self.documents[outputs], self.terms[outputs], self.blank)

    def log_lifts(self, background: float, held_out: int = 0) -> Floats:
        """Terms × outputs: the log of how much likelier a term is in an output's documents than in all.

        The share `background` of every output's terms is taken to be the corpus's at large. With `held_out=1`
        it is the lift that one of the counted documents would see if it had not been counted.
        """
        counts = self.terms.T.astype(np.float32).toarray()
        overall = np.maximum(1 - held_out + counts.sum(axis=1, keepdims=True), 1) / max(counts.sum(), 1)
        own = np.maximum(counts - held_out, 0) / np.maximum(counts.sum(axis=0), 1)
        return np.log(background + (1 - background) * own / overall)
