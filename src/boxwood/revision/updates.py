"""Learning from a batch of new texts, without the old ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Bools, softmax
from boxwood.corpus import Batch, Corpus, Sample
from boxwood.corpus.columns import as_strings
from boxwood.learning.logistic import Prior, Targets, correction
from boxwood.learning.trainer import SAMPLE_SIZE
from boxwood.model import Inputs, Model, Tally
from boxwood.model.fingerprints import Fingerprints, text_hashes
from boxwood.model.terms import with_terms
from boxwood.revision.add_topics import with_margin
from boxwood.revision.sample import FiledSample
from boxwood.revision.sizes import SLIGHT
from boxwood.taxonomy import Topic

PRIOR = Prior(terms=10, vectors=0.01)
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
    sample, wanted = corpus.sample(SAMPLE_SIZE, seed), _new_rows(model.fingerprints, corpus)
    rows, learned, poor = sum(int(part.sum()) for part in wanted), model, 0.0
    if not rows:
        return Update(model, 0, sample.total)
    if len(unmet := np.flatnonzero(~np.isin(text_hashes(sample.texts), model.fingerprints.hashes))):
        some = Sample(**vars(sample.take(unmet)), copies=sample.copies[unmet], total=rows, complete=False)
        filed = FiledSample.read(model, some, corpus, np.random.default_rng(seed))
        if filed.sampled.known.any():
            learned, poor = (
                _self_trained(filed),
                float(np.average(filed.poor, weights=filed.sample.copies[filed.rows])),
            )
    counts = chain.from_iterable(corpus.run(partial(_count, learned), wanted, "Counting"))
    updated = learned.with_counts(chain([(learned.tally, learned.fingerprints)], counts))
    grown = [new.id for new in updated.taxonomy if _stage(new) != _stage(model.taxonomy[new.id])]
    return Update(with_terms(updated, grown), rows, sample.total - rows, poor)


def _new_rows(counted: Fingerprints, corpus: Corpus) -> list[Bools]:
    """For each partition, which of its rows have not been counted.

    A distinctive text that has been met is a repeat. "No comment" may be someone else's, so the distinctive
    texts tell what share of the batch is old, and just that share of the other rows is left out.
    """
    parts = list(corpus.run(_hashed, repeat(None), "Comparing"))
    rows, hash = pl.concat(parts), pl.col("hash")
    hashes, sizes = rows["hash"].to_numpy(), rows["bytes"].to_numpy()
    met = counted.may_hold(hashes) | (sizes == 0)
    sure = counted.covers(hashes) & (sizes >= DISTINCTIVE_BYTES) & rows["hash"].is_unique().to_numpy()
    old_share = met[sure].mean() if sure.any() else float(met.all())
    # Taken evenly in the order of their hashes, each text loses its share of rows, whatever the file's order.
    unsure = rows.with_row_index().filter(met & ~sure).sort(hash, "index")["index"].to_numpy()
    rate = min(old_share * (~sure).sum() / max(len(unsure), 1), 1)
    met[unsure] = np.diff(np.rint(rate * np.arange(len(unsure) + 1))) > 0
    return np.split(~met, np.cumsum([part.height for part in parts])[:-1])


def _hashed(batches: Sequence[Batch], _: None) -> pl.DataFrame:
    texts = pl.concat(
        [pl.Series([], dtype=pl.String), *(as_strings(b.texts).cast(pl.String) for b in batches)]
    )
    return pl.DataFrame(
        {"hash": text_hashes(texts), "bytes": texts.str.strip_chars().str.len_bytes().fill_null(0)}
    )


def _count(model: Model, batches: Sequence[Batch], wanted: Bools) -> list[tuple[Tally, Fingerprints]]:
    parts = np.split(wanted, np.cumsum([len(batch.texts) for batch in batches], dtype=int))
    return [model.count(b.take(np.flatnonzero(p))) for b, p in zip(batches, parts, strict=False) if p.any()]


def _self_trained(filed: FiledSample) -> Model:
    """Noisy student: the scorer learns the texts' topics from half of their terms, and so learns new terms.

    A text's topic is the likeliest under the scorer and a round of EM together, or else that of its label.
    """
    model, features, mixture, scorer = filed.model, filed.features, filed.mixture, filed.model.scorer
    believed = model.probabilities(features)
    fitted = mixture.fitted(csr_array(believed, dtype=np.float32), with_terms=False)
    taught = (believed * (softmax(mixture.inputs @ fitted / mixture.tuning.temperature) + 1e-9)).argmax(
        axis=1
    )
    # A topic counts for no more than its usual share, so that a batch on one subject does not tilt the scorer.
    usual = (model.tally.documents + 1) / (model.tally.documents + 1).sum()
    weights = np.minimum(usual[taught] * len(taught) / np.bincount(taught)[taught], 1) * believed.any(axis=1)
    held = slice(min(len(taught) // 10, 2000))
    targets = Targets(
        taught[:, None] == np.arange(len(usual)), weights * (np.arange(len(taught)) >= held.stop)
    )

    halved = features.counts.copy()
    halved.data *= filed.rng.random(halved.nnz) < 0.5
    halved.eliminate_zeros()
    inputs = scorer.space.inputs(scorer.space.estimated(halved))
    # A term's weight may move by the share of its texts that are new, and less so if the batch is lopsided.
    new = weights.mean() ** 2 * features.counts.sign().sum(axis=0)
    freedom = np.sqrt(new / (new + model.tally.terms.sum(axis=0) + 1e-9), dtype=np.float32)
    scaled = Inputs(csr_array(inputs.terms * freedom), inputs.vectors)
    change = correction(scaled, targets, inputs @ scorer.coefficients, PRIOR)
    change[: len(freedom)] *= freedom[:, None]
    change[-1] = 0  # The bias would follow this batch's mix of topics.

    # Its own choices are no reason to be surer, so its mean confidence on the held-out texts stays as it was.
    some, scales = scorer.space.inputs(features[held]), np.geomspace(1, 0.25, 40, dtype=np.float32)
    before, after = softmax(some @ scorer.coefficients).max(axis=1), some @ (scorer.coefficients + change)
    scale = min(scales, key=lambda scale: abs(weights[held] @ (softmax(scale * after).max(axis=1) - before)))
    prior = None if scorer.prior is None else scale * (scorer.prior + change)
    scorer = replace(scorer, coefficients=scale * (scorer.coefficients + change), prior=prior)
    return replace(model, scorer=with_margin(scorer, features))


def _stage(topic: Topic) -> int:
    """A topic gets new terms at each slight step of its size, however small the batches that bring it there."""
    return int(np.log1p(topic.size) / SLIGHT)
