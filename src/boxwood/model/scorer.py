"""From a document's features to its topic: one linear classifier, whichever engine trained it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, lead
from boxwood.model.features import Features, Inputs, Space
from boxwood.model.fingerprints import text_hashes
from boxwood.parallel import each

UNFILED = 0
"""The target of an output whose documents get no topic. No topic has this id."""
BLOCK = 2048


def leads_of(scores: Floats, terms: csr_array) -> Floats:
    """By how much each document's best output beats the next. 0 for one without terms."""
    return lead(np.pad(scores, ((0, 0), (1, 0)), constant_values=-1e9)) * (np.diff(terms.indptr) > 0)


@dataclass(frozen=True)
class Scorer:
    """Scores are `space.inputs(features) @ coefficients`, and their softmax is the confidence.

    Each output maps to a topic, so a merge or a move changes `targets` and trains nothing.
    """

    space: Space
    targets: Ints
    """For each output, a topic's id or `UNFILED`. Several may share a topic, and it need not be a leaf."""
    coefficients: Floats
    """(Terms, then dimensions, then 1) × outputs."""
    prior: Floats | None = None
    """The coefficients before any label, if there are labels. Learning starts from these each time."""
    names: Floats | None = None
    """(Dimensions, then 1) × outputs: what a vector says of each name that the user gave, or zeros."""
    subjects: Floats | None = None
    """(Inputs, then each kind of evidence, then a threshold) × outputs, if labels taught several topics a text."""
    margin: float | None = None
    """A text is encoded only if its best output leads by less on its estimated embedding. `None` encodes all."""
    misleading: Ints | None = None
    """The hashes of the training texts that are encoded all the same, since their estimates give other labels."""

    @classmethod
    def on_terms(cls, targets: Ints, idf: Floats, weights: Floats, bias: Floats) -> Scorer:
        """A scorer that reads no vectors."""
        return cls(Space(idf), targets, np.vstack([weights, bias], dtype=np.float32))

    @property
    def idf(self) -> Floats:
        return self.space.idf

    @property
    def weights(self) -> Floats:
        """The coefficients of the terms."""
        return self.coefficients[: len(self.idf)]

    @property
    def vector_weights(self) -> Floats:
        return self.coefficients[len(self.idf) : -1]

    @property
    def untaught(self) -> Floats:
        return self.coefficients if self.prior is None else self.prior

    def inputs(self, features: Features) -> Inputs:
        """In double precision, so that the size of a batch, which picks BLAS's routine, tips no label."""
        inputs = self.space.inputs(features)
        return Inputs(inputs.terms, inputs.vectors.astype(np.float64))

    def scores(self, features: Features) -> Floats:
        """Documents × outputs."""
        parts = each(lambda rows: self.inputs(features[rows]) @ self.coefficients, len(features), BLOCK)
        return np.concatenate([np.zeros((0, len(self.targets)), np.float32), *parts])

    def close_calls(self, estimated: Features) -> Bools:
        """Which texts to encode."""
        margin = np.inf if self.margin is None else self.margin
        close = leads_of(self.scores(estimated), estimated.counts) < margin
        if self.misleading is None or estimated.texts is None:
            return close
        return close | np.isin(text_hashes(estimated.texts), self.misleading)

    def select(self, outputs: Ints | Bools) -> Scorer:
        """The scorer with only these outputs."""
        return self._changed(self.targets[outputs], lambda columns: np.ascontiguousarray(columns[:, outputs]))

    def with_outputs(self, targets: Ints, mixtures: Floats) -> Scorer:
        """The scorer with more outputs, each a mixture of those that it has (old outputs × new)."""
        return self._changed(
            np.concatenate([self.targets, targets]),
            lambda columns: np.hstack([columns, columns @ mixtures], dtype=np.float32),
        )

    def with_terms(self, idf: Floats) -> Scorer:
        """The scorer for a vocabulary with these further terms, which count for nothing yet."""
        space, at = self.space, [len(self.idf)] * len(idf)

        def widened(owner: object, *names: str) -> dict[str, Any]:
            held = {name: rows for name in names if (rows := getattr(owner, name)) is not None}
            return {name: np.insert(rows, at, 0, axis=0) for name, rows in held.items()}

        space = replace(
            space, idf=np.concatenate([space.idf, idf]), **widened(space, "projection", "estimator")
        )
        return replace(self, space=space, **widened(self, "coefficients", "prior", "subjects"))

    def _changed(self, targets: Ints, change: Callable[[Floats], Floats]) -> Scorer:
        held = {name: getattr(self, name) for name in ("coefficients", "prior", "names", "subjects")}
        changed: dict[str, Any] = {name: change(array) for name, array in held.items() if array is not None}
        return replace(self, targets=targets, **changed)
