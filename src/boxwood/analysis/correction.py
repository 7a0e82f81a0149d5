"""The sums that corrected shares need, gathered beside the counts."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array, diags_array, hstack

from boxwood.analysis.audit import DRAW_AGAIN, FALSE_ALARM, Audit
from boxwood.analysis.intervals import AuditedRows, corrected_sums
from boxwood.analysis.predictions import Predictions, with_unfiled
from boxwood.arrays import Floats, Ints
from boxwood.corpus import Batch
from boxwood.errors import BoxwoodError
from boxwood.model import Model
from boxwood.model.labels import KEY
from boxwood.progress import log


class Correction:
    """Rows with a person's label, and blanks, count as they are. The audit stands for the others.

    Its sums are matrices of groups × places. The places are the topics, no topic, all rows, and then each
    distinct text of the audit.
    """

    def __init__(self, model: Model, audit: Audit, multi: bool) -> None:
        found, labels = audit.compared(model, multi)
        self.answers, self.skipped = audit.answers, audit.skipped
        self.paths = [topic.path for topic in model.taxonomy]
        self.checked_as = found.predictor.outline.columns[audit.checked_as[model.taxonomy.ids]]
        self.is_top = np.array([topic.parent is None for topic in model.taxonomy])
        self.truth = with_unfiled(found.predictor.outline.members(labels)).toarray().astype(float)
        self.predicted = self._probabilities(found)
        self.keys = audit.answers[KEY].unique(maintain_order=True)
        if not multi and labels.shape[1] > 1:
            log.warning(
                "Some audited texts have several topics, and corrected shares count each. Give --multi."
            )

    def sums(self, found: Predictions, weights: csr_array) -> dict[str, coo_array]:
        """From groups × rows: the weight that is `known` to be in each place, and that `expected` of the rest.

        Where a label leaves the subtopic open, the weight is `guessed` to be in one, and `possible` in each.
        """
        outline = found.predictor.outline
        labels, coarse = outline.members(found.labels), weights.multiply(found.refined & ~found.unknown)
        texts = self._positions(found.keys)
        rows = np.flatnonzero(texts >= 0)
        audited = csr_array((np.ones(len(rows)), (rows, texts[rows])), (len(texts), len(self.keys)))
        shares = np.column_stack([self._probabilities(found), np.ones(len(texts))])
        rest = weights.multiply(found.unknown).tocsr()
        return {
            "known": (weights.multiply(~found.unknown) @ with_unfiled(labels)).tocoo(),
            "guessed": (coarse @ (found.members > labels)).tocoo(),
            "possible": (coarse @ (outline.within(found.labels) > labels)).tocoo(),
            "expected": hstack([coo_array(rest @ shares), rest @ audited], "coo"),
        }

    def corrected(
        self, known: csr_array, guessed: csr_array, possible: csr_array, expected: csr_array
    ) -> dict[str, Floats]:
        """Groups × the topics and then no topic: the corrected weight, and its interval."""
        whole = len(self.paths) + 1
        # The file does not say which copy of a text was drawn, so each takes an equal part of the draw.
        drawn = expected[:, whole + 1 + self._positions(self.answers[KEY])]
        weights = (drawn @ diags_array(1 / self.answers["copies"].to_numpy())).tocsr()
        audited = AuditedRows(self.truth, self.predicted, weights, self.skipped)
        predicted = expected[:, :whole].toarray()
        share, low, high = corrected_sums(expected[:, [whole]].toarray()[:, 0], predicted, audited)
        # Where the audit checks only a parent, the model divides it, and a child could be none of it or all.
        children = np.flatnonzero(self.checked_as != np.arange(len(self.paths)))
        parents = self.checked_as[children]
        part = predicted[:, children] / np.maximum(predicted[:, parents], 1e-12)
        share[:, children], low[:, children] = share[:, parents] * part.clip(max=1), 0
        high[:, children] = high[:, parents]
        least, likely, most = (
            part[:, :whole].toarray() for part in (known, known + guessed, known + possible)
        )
        return {"corrected_share": likely + share, "low": least + low, "high": most + high}

    def gather(self, batch: Batch, found: Predictions) -> pl.DataFrame:
        """What `check` needs of a batch."""
        sums = found.probabilities[found.unknown].sum(axis=0, dtype=float)
        return pl.DataFrame({"expected": sums, "rows": found.unknown.sum()}).with_row_index("place")

    def condensed(self, gathered: pl.DataFrame) -> pl.DataFrame:
        return gathered.group_by("place", maintain_order=True).sum()

    def check(self, gathered: pl.DataFrame) -> None:
        """Refuse an audit whose topics are unlike the corpus's.

        By Chernoff's bound, n random rows stray from a share q as far as p with a chance below exp(−n·KL(p‖q)).
        """
        from scipy.special import rel_entr

        shares = self.predicted[:, :-1].mean(axis=0), (gathered["expected"] / gathered["rows"]).to_numpy()
        p, q = np.clip(shares, 1e-6, 1 - 1e-6)
        surprise = len(self.predicted) * (rel_entr(p, q) + rel_entr(1 - p, 1 - q))
        if surprise[worst := surprise.argmax()] > np.log(2 * len(p) / FALSE_ALARM):
            raise BoxwoodError(
                f"The audit is no random sample of these rows: the model puts {p[worst]:.0%} of it in "
                f"{self.paths[worst]!r}, and {q[worst]:.0%} of the corpus. {DRAW_AGAIN}"
            )

    def _probabilities(self, found: Predictions) -> Floats:
        topics = found.probabilities.astype(float)
        return np.column_stack([topics, np.maximum(1 - topics[:, self.is_top].sum(axis=1), 0)])

    def _positions(self, keys: pl.Series) -> Ints:
        return keys.replace_strict(self.keys, range(len(self.keys)), default=-1).to_numpy()
