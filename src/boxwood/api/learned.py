"""What a fitted model has learned, as scikit-learn users look for it."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from boxwood.api.reading import Reading, opened
from boxwood.arrays import Floats
from boxwood.corpus import Corpus
from boxwood.model import Boxes, Model, Sphere
from boxwood.taxonomy import Taxonomy


class Learned:
    """Rows for topics are in the order of `taxonomy_`, and those for terms in the order of `terms_`."""

    model_: Model
    n_jobs: int | None = None

    @property
    def _model(self) -> Model:
        if "model_" not in vars(self):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call `fit` first.")
        return self.model_

    def _opened(self, texts: Any, reading: Reading) -> AbstractContextManager[Corpus]:
        return opened(texts, reading, None if self.n_jobs == -1 else self.n_jobs)

    def _opened_if_given(self, texts: Any, reading: Reading) -> AbstractContextManager[Corpus | None]:
        return nullcontext() if texts is None else self._opened(texts, reading)

    @property
    def taxonomy_(self) -> Taxonomy:
        return self._model.taxonomy

    @property
    def terms_(self) -> list[str]:
        return self._model.tokenizer.vocabulary.terms

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each term's position in `terms_`."""
        return {term: position for position, term in enumerate(self.terms_)}

    @property
    def loss_curve_(self) -> list[float]:
        return list(self._model.loss_curve)

    @property
    def components_(self) -> Floats:
        """Topics × terms: the distribution of terms in the documents that each topic holds."""
        held = (self._model.membership @ self._model.tally.terms).astype(np.float32).toarray()
        return held / np.maximum(held.sum(axis=1, keepdims=True), 1)

    @property
    def affinity_(self) -> Floats:
        """Topics × terms, from the geometry alone: `log Ra(topic | term)` for boxes, and cosine on the sphere."""
        if isinstance(self._model.geometry, Sphere):
            return self.topic_vectors_ @ self.term_vectors_.T
        from boxwood.boxtm.boxes import log_containment

        return log_containment(*(np.moveaxis(b, 0, 2) for b in (self.topic_boxes_, self.term_boxes_)))[0]

    @property
    def topic_boxes_(self) -> Floats:
        """Topics × 2 × dimensions: each lower corner, then the upper."""
        return np.stack(Boxes.corners(self._geometry(Boxes).of(self.taxonomy_.ids)), axis=1)

    @property
    def term_boxes_(self) -> Floats:
        return np.stack(Boxes.corners(self._geometry(Boxes).terms), axis=1)

    @property
    def topic_vectors_(self) -> Floats:
        return self._geometry(Sphere).of(self.taxonomy_.ids)

    @property
    def term_vectors_(self) -> Floats:
        return self._geometry(Sphere).terms

    def _geometry(self, kind: type) -> Any:
        if not isinstance(self._model.geometry, kind):
            raise AttributeError("A discovered model has boxes, and a mined one has vectors.")
        return self._model.geometry
