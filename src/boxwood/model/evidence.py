"""The log odds that a text is about each topic, where it may be about several or none.

They are a weighted sum of kinds of evidence, lowered where other topics already account for the text. A subject
may fill only a clause or a word, so a linear score counts three times: in the whole text, in its best passage and
in its best term (multiple-instance learning). Labels tune the weights, and add a linear score of their own.
"""

from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array

from boxwood.arrays import Floats, maxima, sigmoid, softmax, unit
from boxwood.corpus.columns import as_strings
from boxwood.model.features import Features, Inputs
from boxwood.model.model import BARRED, Model
from boxwood.model.passages import SHORT, Passages

POOLED_NAMES = (0.55, 0.3, 0.45)
WEIGHTS = np.array([2.5, 0.2, 0.9, *POOLED_NAMES, 0, 0], np.float32)
"""Those of `Evidence.kinds`, before any label."""
COMPETITION, NO_RIVAL = 0.45, 0.05
"""A topic's log odds lose `COMPETITION · log(NO_RIVAL + the sum of the other topics' probabilities)`."""
NAMED_THRESHOLD = -1.4
"""F1 is highest at a probability of half the F1 (Lipton et al., 2014), which from names alone is low."""
SURE = 0.995
"""A named topic is a subject if it has this probability in the whole text or in a passage. So it is if a long text
has its seed, since what the rest of such a text says is no evidence against it."""
FLOOR, USUAL_TERMS = 0.01, 8


class Evidence:
    """What some texts, their passages and their terms say of each output, as documents × outputs."""

    def __init__(self, model: Model, features: Features) -> None:
        self.model, self.features, self.inputs = model, features, model.scorer.inputs(features)
        self.passages = Passages.of(model.tokenizer, features)
        self._characters = self.passages.best(self.passages.spans[:, 1:])

    def kinds(self) -> list[Floats]:
        """A seed; the name; the best passage's log probability; `Scorer.names`, `pooled` three ways; length; and 1.

        None has seen a label, so they are as good on the labelled texts as on any.
        """
        scorer, keywords, counts = self.model.scorer, self.model.keywords, self.features.counts
        seeds = keywords.seeds(counts)
        ones = np.ones(seeds.shape, np.float32)
        # The longer the text, the likelier that it uses a name's words by chance.
        brevity = np.sqrt(SHORT / self._characters.clip(SHORT))
        in_passages = self.in_passages if scorer.prior is None else self._in_passages(scorer.prior)
        names = np.zeros_like(scorer.coefficients)
        if scorer.names is not None:
            names[len(scorer.idf) :] = scorer.names
        return [
            ones * seeds,
            brevity * (keywords.names(counts) & ~seeds),
            np.log(self.passages.best(in_passages) + FLOOR),
            *self.pooled(names),
            ones * np.log((counts.sum(axis=1)[:, None] + 1) / USUAL_TERMS),
            ones,
        ]

    def pooled(self, coefficients: Floats) -> list[Floats]:
        """A linear score of the whole text, of its best passage and of its best term."""
        whole, counts = self.inputs @ coefficients, self.features.counts
        places, terms = self._terms
        has_terms, in_term = np.diff(counts.indptr) > 0, whole.copy()
        in_term[has_terms] = maxima((terms @ coefficients)[places], np.diff(counts.indptr)[has_terms])
        return [whole, self.passages.best(self._passages @ coefficients), in_term]

    def log_odds(self) -> tuple[Floats, Floats]:
        """Those of each output, and by how much they pass the threshold."""
        scorer = self.model.scorer
        barred = BARRED * (self.model.keywords.excluded(self.features.counts) | ~self.features.known[:, None])
        if scorer.subjects is not None:
            linear, weights, thresholds = np.split(scorer.subjects, [self.inputs.width, -1])
            kinds = [*self.kinds(), *self.pooled(linear)]
            odds = competing(sum(weight * kind for weight, kind in zip(weights, kinds, strict=True)) - barred)
            return odds, odds - thresholds
        # With no name to go by, or labels of one topic each, a topic must be likelier than not in some part.
        whole = softmax(self.inputs @ scorer.coefficients)
        likeliest = _logit(np.maximum(whole, self.passages.best(self.in_passages)))
        seeds = self.model.keywords.seeds(self.features.counts)
        odds = likeliest + WEIGHTS[0] * seeds
        if scorer.names is None or scorer.prior is not None:
            return odds - barred, odds - barred
        is_named = scorer.names.any(axis=0)
        by_name = competing(np.tensordot(WEIGHTS, self.kinds(), 1) - barred - BARRED * ~is_named)
        is_sure = (seeds & (self._characters > SHORT)) | (likeliest > _logit(np.array(SURE)))
        by_name = np.where(is_sure, by_name.clip(NAMED_THRESHOLD + 0.1), by_name)
        odds = np.where(is_named, by_name, odds) - barred
        return odds, odds - NAMED_THRESHOLD * is_named

    @cached_property
    def in_passages(self) -> Floats:
        """Passages × outputs: the probabilities for one topic a passage."""
        return self._in_passages(self.model.scorer.coefficients)

    def _in_passages(self, coefficients: Floats) -> Floats:
        return softmax(self._passages @ coefficients) * (np.diff(self.passages.counts.indptr)[:, None] > 0)

    @cached_property
    def _passages(self) -> Inputs:
        """Their embeddings are estimated if the model can, so that the encoder reads each text only once."""
        scorer, encoder, passages = self.model.scorer, self.model.encoder, self.passages
        if scorer.space.estimator is not None or not encoder:
            return self._estimated(passages.counts)
        starts, ends = passages.spans.T
        texts = as_strings(pl.Series(self.features.texts))[passages.rows]
        embeddings = encoder.embed(texts.str.slice(pl.Series(starts), pl.Series(ends - starts)))
        return scorer.inputs(Features(passages.counts, scorer.space.centred(embeddings)))

    @cached_property
    def _terms(self) -> tuple[np.ndarray, Inputs]:
        """The place of each of the counts among the distinct terms, and each such term as a text of its own."""
        counts = self.features.counts
        is_used = np.bincount(counts.indices, minlength=counts.shape[1]) > 0
        alone = eye_array(counts.shape[1], dtype=counts.dtype, format="csr")[is_used]
        return (is_used.cumsum() - 1)[counts.indices], self._estimated(alone)

    def _estimated(self, counts: csr_array) -> Inputs:
        embeddings = self.model.scorer.space.estimated(counts).embeddings
        return self.model.scorer.inputs(Features(counts, None if embeddings is None else unit(embeddings)))


def competing(odds: Floats) -> Floats:
    """The log odds, raised where no other topic is likely and lowered where several are."""
    probabilities = sigmoid(odds)
    rivals = probabilities.sum(axis=1, keepdims=True) - probabilities
    return odds - COMPETITION * np.log(rivals + NO_RIVAL)


def _logit(probabilities: Floats) -> Floats:
    return np.log((probabilities + FLOOR / 10) / (1 + FLOOR / 10 - probabilities))
