"""The sums that corrected shares need, gathered beside the counts."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array, diags_array, hstack

from boxwood.analysis.audit import FALSE_ALARM, Audit
from boxwood.analysis.intervals import AuditedRows, corrected_sums
from boxwood.analysis.predictions import Predictions, Predictor, padded, with_unfiled
from boxwood.arrays import Floats, Ints
from boxwood.corpus import Batch
from boxwood.model import Model
from boxwood.model.examples import KEY, is_blank, text_keys
from boxwood.progress import log


class Correction:
    """Rows with a label, and blanks, count as they are. The audit stands for the others.

    Its sums are matrices of groups × places. The places are the topics, no topic, all rows, and then each
    distinct text of the audit.
    """

    def __init__(self, model: Model, audit: Audit, multi: bool) -> None:
        found, labels = Predictor(model, multi)(audit.batch), padded(audit.answers["topics"])
        self.audit, self.paths = audit, [topic.path for topic in model.taxonomy]
        self.is_top = np.array([topic.parent is None for topic in model.taxonomy])
        self.truth = with_unfiled(found.predictor.outline.members(labels)).toarray().astype(float)
        self.predicted = self._probabilities(found)
        self.keys = audit.answers[KEY].unique(maintain_order=True)
        if not multi and labels.shape[1] > 1:
            log.warning(
                "Some audited texts have several topics, and corrected shares count each. Give --multi."
            )

    def sums(self, batch: Batch, found: Predictions, weights: csr_array) -> dict[str, coo_array]:
        """The weight that is `known` to be in each place, and the weight `expected` there among the rest."""
        unknown = ~found.labelled & ~is_blank(batch.texts)
        known = weights.multiply(~unknown) @ with_unfiled(found.predictor.outline.members(found.labels))
        texts = self._positions(text_keys(batch.texts))
        rows = np.flatnonzero(texts >= 0)
        audited = csr_array((np.ones(len(rows)), (rows, texts[rows])), (len(texts), len(self.keys)))
        rest = weights.multiply(unknown).tocsr()
        shares = np.column_stack([self._probabilities(found), np.ones(len(texts))])
        return {"known": known.tocoo(), "expected": hstack([coo_array(rest @ shares), rest @ audited], "coo")}

    def corrected(self, known: csr_array, expected: csr_array) -> dict[str, Floats]:
        """Groups × the topics and then no topic: the corrected weight, and its interval."""
        whole, answers = len(self.paths) + 1, self.audit.answers
        weight, predicted = expected[:, [whole]].toarray()[:, 0], expected[:, :whole].toarray()
        # The file does not say which copy of a text was drawn, so each takes an equal part of the draw.
        drawn = expected[:, whole + 1 + self._positions(answers[KEY])]
        weights = (drawn @ diags_array(1 / answers["copies"].to_numpy())).tocsr()
        self._warn_if_unlike(predicted.sum(axis=0) / max(weight.sum(), 1e-12), weights.sum(axis=0))
        sums = corrected_sums(
            weight, predicted, AuditedRows(self.truth, self.predicted, weights, self.audit.skipped)
        )
        labelled = known[:, :whole].toarray()
        return {
            name: labelled + part for name, part in zip(("corrected_share", "low", "high"), sums, strict=True)
        }

    def _probabilities(self, found: Predictions) -> Floats:
        topics = found.probabilities.astype(float)
        return np.column_stack([topics, np.maximum(1 - topics[:, self.is_top].sum(axis=1), 0)])

    def _positions(self, keys: pl.Series) -> Ints:
        return keys.replace_strict(self.keys, range(len(self.keys)), default=-1).to_numpy()

    def _warn_if_unlike(self, shares: Floats, weights: Floats) -> None:
        """By Chernoff's bound, n random rows stray from a topic's share with a chance below exp(−n·KL)."""
        from scipy.special import rel_entr

        if not weights.any():
            return
        seen = np.average(self.predicted, axis=0, weights=weights)
        p, q = (values[:-1].clip(1e-6, 1 - 1e-6) for values in (seen, shares))
        surprise = weights.sum() ** 2 / (weights**2).sum() * (rel_entr(p, q) + rel_entr(1 - p, 1 - q))
        if surprise[worst := surprise.argmax()] > np.log(2 * len(p) / FALSE_ALARM):
            log.warning(
                f"The audit is no random sample of these rows, so its intervals do not hold: the model puts "
                f"{p[worst]:.0%} of it in {self.paths[worst]!r}, and {q[worst]:.0%} of the corpus. If it was "
                "drawn with --where, give the same here."
            )
