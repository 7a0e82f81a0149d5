"""Learning from a batch of new texts, without the old ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, softmax
from boxwood.corpus import Batch, Corpus, Sample
from boxwood.corpus.columns import as_strings
from boxwood.learning.logistic import Prior, Targets, correction
from boxwood.learning.trainer import SAMPLE_SIZE
from boxwood.model import Inputs, Model, Tally
from boxwood.model.fingerprints import Fingerprints, text_hashes
from boxwood.model.terms import with_terms
from boxwood.revision.add_topics import with_wider_margin
from boxwood.revision.sample import FiledSample
from boxwood.revision.sizes import SLIGHT
from boxwood.taxonomy import Topic

PRIOR = Prior(terms=10, vectors=0.01)
MOST_HELD_OUT = 2000
"""A tenth of the batch, up to so many texts, is kept out of training to calibrate the confidence."""
DISTINCTIVE_BYTES = 30
"""Two people seldom write the same text of this length."""
USUAL_POOR_SHARE = 0.15
"""If more of a batch fits poorly, it may have a subject that the tree lacks."""


@dataclass(frozen=True)
class Update:
    model: Model
    rows: int
    """Those that were new."""
    repeated: int
    """The rows that the model had counted already, and that were left out."""
    poorly_fitted: float = 0.0
    """The share of the new texts that are unlike the earlier ones of their topics."""


def update(model: Model, corpus: Corpus, seed: int = 0) -> Update:
    """Learn from the rows that the model has not counted, and add them to its sizes. Ids and names stay."""
    sample, is_new = corpus.sample(SAMPLE_SIZE, seed), _new_rows(model.fingerprints, corpus)
    rows = sum(int(part.sum()) for part in is_new)
    if not rows:
        return Update(model, 0, sample.total)
    learned, poorly_fitted = _learned(model, corpus, sample, rows, seed)
    counts = chain.from_iterable(corpus.run(partial(_count, learned), is_new, "Counting"))
    updated = learned.with_counts(chain([(learned.tally, learned.fingerprints)], counts))
    grown = [
        topic.id for topic in updated.taxonomy if _size_step(topic) != _size_step(model.taxonomy[topic.id])
    ]
    return Update(with_terms(updated, grown), rows, sample.total - rows, poorly_fitted)


def _learned(model: Model, corpus: Corpus, sample: Sample, rows: int, seed: int) -> tuple[Model, float]:
    """The model trained on the sample's texts that it has not counted, and the share of those that fit poorly."""
    unseen = np.flatnonzero(~np.isin(text_hashes(sample.texts), model.fingerprints.hashes))
    if not len(unseen):
        return model, 0.0
    sample = replace(sample.only(unseen), total=rows)
    filed = FiledSample.read(model, sample, corpus, np.random.default_rng(seed))
    if not filed.sampled.known.any():
        return model, 0.0
    return _self_trained(filed), float(np.average(filed.poor, weights=filed.sample.copies[filed.rows]))


def _new_rows(counted: Fingerprints, corpus: Corpus) -> list[Bools]:
    """For each partition, which of its rows have not been counted.

    A distinctive text that has been counted is a repeat. "No comment" may be someone else's, so the distinctive
    texts tell what share of the batch is old, and just that share of the other rows is left out.
    """
    parts = list(corpus.run(_hashed, repeat(None), "Comparing"))
    rows = pl.concat(parts)
    hashes, sizes = rows["hash"].to_numpy(), rows["bytes"].to_numpy()
    is_old = counted.may_hold(hashes) | (sizes == 0)
    is_distinctive = (
        counted.covers(hashes) & (sizes >= DISTINCTIVE_BYTES) & rows["hash"].is_unique().to_numpy()
    )
    old_share = is_old[is_distinctive].mean() if is_distinctive.any() else float(is_old.all())
    # Taken evenly in the order of their hashes, each text loses its share of rows, whatever the file's order.
    unsure = rows.with_row_index().filter(is_old & ~is_distinctive).sort("hash", "index")["index"].to_numpy()
    rate = min(old_share * (~is_distinctive).sum() / max(len(unsure), 1), 1)
    is_old[unsure] = np.diff(np.rint(rate * np.arange(len(unsure) + 1))) > 0
    return np.split(~is_old, np.cumsum([part.height for part in parts])[:-1])


def _hashed(batches: Sequence[Batch], _: None) -> pl.DataFrame:
    """Each row's `hash`, and the `bytes` in its text."""
    parts = [as_strings(batch.texts).cast(pl.String) for batch in batches]
    texts = pl.concat([pl.Series(dtype=pl.String), *parts])
    sizes = texts.str.strip_chars().str.len_bytes().fill_null(0)
    return pl.DataFrame({"hash": text_hashes(texts), "bytes": sizes})


def _count(model: Model, batches: Sequence[Batch], is_new: Bools) -> list[tuple[Tally, Fingerprints]]:
    """`Model.count` for the new rows of one partition."""
    by_batch = np.split(is_new, np.cumsum([len(batch.texts) for batch in batches], dtype=int))
    pairs = zip(batches, by_batch, strict=False)
    return [model.count(batch.take(np.flatnonzero(wanted))) for batch, wanted in pairs if wanted.any()]


def _self_trained(filed: FiledSample) -> Model:
    """Noisy student: the scorer learns the texts' topics from half of their terms, and so learns new terms."""
    model, scorer = filed.model, filed.model.scorer
    outputs, weights = _pseudo_labels(filed)
    n_held_out = min(len(outputs) // 10, MOST_HELD_OUT)
    is_trained_on = np.arange(len(outputs)) >= n_held_out
    targets = Targets(outputs[:, None] == np.arange(len(scorer.targets)), weights * is_trained_on)
    change = _change(filed, targets, balance=float(weights.mean()))

    held_out = scorer.space.inputs(filed.features[:n_held_out])
    scale = _calibration(held_out, weights[:n_held_out], scorer.coefficients, scorer.coefficients + change)
    prior = None if scorer.prior is None else scale * (scorer.prior + change)
    scorer = replace(scorer, coefficients=scale * (scorer.coefficients + change), prior=prior)
    return replace(model, scorer=with_wider_margin(scorer, filed.features))


def _pseudo_labels(filed: FiledSample) -> tuple[Ints, Floats]:
    """Each text's likeliest output, under the scorer and a round of EM together, and its weight in training.

    A topic counts for no more than its usual share, so that a batch on one subject does not tilt the scorer.
    """
    model, mixture = filed.model, filed.mixture
    by_scorer = model.probabilities(filed.features)
    coefficients = mixture.fitted(csr_array(by_scorer, dtype=np.float32), with_terms=False)
    by_mixture = softmax(mixture.inputs @ coefficients / mixture.tuning.temperature)
    outputs = (by_scorer * (by_mixture + 1e-9)).argmax(axis=1)
    usual_shares = (model.tally.documents + 1) / (model.tally.documents + 1).sum()
    weights = np.minimum(usual_shares[outputs] * len(outputs) / np.bincount(outputs)[outputs], 1)
    return outputs, weights * by_scorer.any(axis=1)


def _change(filed: FiledSample, targets: Targets, balance: float) -> Floats:
    """The change to the coefficients by which the texts, each with half of its terms dropped, meet the targets.

    A term's prior variance is scaled by the share of its texts that are new. `balance`, from 0 to 1, lowers that
    for a batch whose mix of topics is unusual.
    """
    scorer, counts = filed.model.scorer, filed.features.counts
    halved = counts.copy()
    halved.data *= filed.rng.random(halved.nnz) < 0.5
    halved.eliminate_zeros()
    inputs = scorer.space.inputs(scorer.space.estimated(halved))

    new_uses, old_uses = balance**2 * counts.sign().sum(axis=0), filed.model.tally.terms.sum(axis=0)
    deviations = np.sqrt(new_uses / (new_uses + old_uses + 1e-9), dtype=np.float32)
    scaled = Inputs(csr_array(inputs.terms * deviations), inputs.vectors)
    change = correction(scaled, targets, inputs @ scorer.coefficients, PRIOR)
    change[: len(deviations)] *= deviations[:, None]
    change[-1] = 0  # The bias would follow this batch's mix of topics.
    return change


def _calibration(inputs: Inputs, weights: Floats, before: Floats, after: Floats) -> np.float32:
    """The factor on the coefficients `after` that keeps the mean confidence on these texts as it was `before`.

    A model's own choices are no reason for it to be surer.
    """
    confidence, scores = softmax(inputs @ before).max(axis=1), inputs @ after

    def gap(scale: np.float32) -> float:
        return float(abs(weights @ (softmax(scale * scores).max(axis=1) - confidence)))

    return min(np.geomspace(1, 0.25, 40, dtype=np.float32), key=gap)


def _size_step(topic: Topic) -> int:
    """The size on a scale with a step for each `SLIGHT` growth, so that many small batches bring new terms too."""
    return int(np.log1p(topic.size) / SLIGHT)
