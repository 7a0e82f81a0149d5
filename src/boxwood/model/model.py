"""The fitted model that both engines make, and that every other part reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from boxwood.arrays import Floats, Ints, softmax
from boxwood.corpus import Batch, Corpus, Sample
from boxwood.encoders import Encoder
from boxwood.errors import BoxwoodError
from boxwood.model.geometry import Geometry
from boxwood.model.labels import Labels
from boxwood.model.scorer import UNFILED, Features, Scorer
from boxwood.model.tally import Tally
from boxwood.parallel import each
from boxwood.taxonomy import Taxonomy
from boxwood.text import Documents, Tokenizer

FEWEST_TEXTS = 4


def embed(batch: Batch, encoder: Encoder | None) -> Floats | None:
    """The embeddings that came with a batch, or else the encoder's, or else none."""
    return encoder.embed(batch.texts) if batch.embeddings is None and encoder else batch.embeddings


def features_to_learn_from(documents: Documents, sample: Sample, encoder: Encoder | None) -> Features:
    features = Features(documents.counts(), embed(sample, encoder))
    if (usable := features.known.sum()) < FEWEST_TEXTS or documents.n_terms < 2:
        raise BoxwoodError(
            f"Only {usable} distinct texts have words to go on, and a tree needs {FEWEST_TEXTS}. "
            "Add texts, or check that the right column was read."
        )
    return features


def best_outputs(scorer: Scorer, features: Features) -> Ints:
    """Each document's winning output, or -1 if it has nothing to go on."""
    winners = each(lambda rows: scorer.scores(features[rows]).argmax(axis=1), len(features), 4096)
    return np.where(features.known, np.concatenate([np.zeros(0, int), *winners]), -1)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    engine: str
    """`boxtm` or `josh`."""
    tokenizer: Tokenizer
    taxonomy: Taxonomy
    scorer: Scorer
    tally: Tally
    geometry: Geometry
    encoder: Encoder | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The engine's settings, as JSON holds them."""
    loss_curve: tuple[float, ...] = ()
    labels: Labels = field(default_factory=Labels)
    """What the model was taught."""

    def features(self, batch: Batch) -> Features:
        counts = self.tokenizer.encode(batch.texts).counts()
        if not self.scorer.needs_embeddings:
            return Features(counts)
        embeddings, wanted = embed(batch, self.encoder), len(np.asarray(self.scorer.vector_weights))
        if embeddings is None or embeddings.shape[1] != wanted:
            raise BoxwoodError(
                f"This model was fitted on embeddings of {wanted} dimensions. "
                "From Python, pass the same kind with the texts, as `embeddings=`."
            )
        return Features(counts, embeddings)

    @cached_property
    def membership(self) -> csr_array:
        """Topics (in outline order) × outputs: 1 where the output's documents lie in the topic or below it."""
        row = {id: position for position, id in enumerate(self.taxonomy.ids)}
        pairs = [
            (row[topic.id], output)
            for output, target in enumerate(self.scorer.targets.tolist())
            if target != UNFILED
            for topic in self.taxonomy.lineage(target)
        ]
        places = tuple(np.array(pairs, np.int32).reshape(-1, 2).T)
        return csr_array((np.ones(len(pairs), np.int32), places), shape=(len(row), len(self.scorer.targets)))

    @cached_property
    def paths(self) -> NDArray[np.object_]:
        """Each id's path, and an empty string for `UNFILED`."""
        tree = self.taxonomy
        return np.array([tree[id].path if id in tree else "" for id in range(tree.next_id)], object)

    def file(self, features: Features) -> tuple[Ints, Floats]:
        """Each document's topic id (`UNFILED` for none), and the probability of that topic."""
        probabilities = softmax(self.scorer.scores(features))
        ids = np.where(features.known, self.scorer.targets[probabilities.argmax(axis=1)], UNFILED)
        confidence = (probabilities * (self.scorer.targets == ids[:, None])).sum(axis=1)
        return ids, np.where(ids == UNFILED, np.nan, confidence)

    def proportions(self, features: Features) -> Floats:
        """Documents × topics, in outline order. A parent's share includes its children's."""
        probabilities = softmax(self.scorer.scores(features)) * features.known[:, None]
        return np.asarray(probabilities @ self.membership.T, dtype=np.float32)

    def count(self, batch: Batch) -> Tally:
        features = self.features(batch)
        return Tally.of(features.counts, best_outputs(self.scorer, features), len(self.scorer.targets))

    def with_tally(self, tally: Tally) -> "Model":
        """The model with this tally, and with the sizes that follow from it."""
        sizes = zip(self.taxonomy.ids, (self.membership @ tally.documents).tolist(), strict=True)
        taxonomy = self.taxonomy.changed({id: {"size": size} for id, size in sizes})
        return replace(self, taxonomy=taxonomy, tally=tally)

    def counted(self, corpus: Corpus, sample: Sample | None = None, seen: Features | None = None) -> "Model":
        """The model with a tally of every text. A sample that holds them all, with its features, saves a pass."""
        if sample is None or seen is None or not sample.complete:
            return self.with_tally(reduce(add, corpus.map(self.count, "Counting")))
        tally = Tally.of(
            seen.counts, best_outputs(self.scorer, seen), len(self.scorer.targets), sample.copies
        )
        return self.with_tally(replace(tally, blank=sample.total - int(tally.documents.sum())))
