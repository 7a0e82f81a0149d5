"""The fitted model that both engines make, and that every other part reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints, softmax
from boxwood.corpus import Batch, Corpus, Sample
from boxwood.corpus.columns import as_strings
from boxwood.encoders import Encoder
from boxwood.errors import BoxwoodError
from boxwood.model.features import Features
from boxwood.model.fingerprints import Fingerprints, text_hashes
from boxwood.model.geometry import Geometry
from boxwood.model.keywords import Keywords
from boxwood.model.labels import Labels, non_answer_key
from boxwood.model.scorer import UNFILED, Scorer
from boxwood.model.tally import Tally
from boxwood.parallel import each
from boxwood.taxonomy import Taxonomy
from boxwood.text import Tokenizer

BARRED = 1e4
"""Taken from a score, it rules the output out."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """It never changes. The scorer has an *output* for each class that it can choose, which maps to a topic's id."""

    engine: str
    """`boxtm` or `josh`."""
    tokenizer: Tokenizer
    taxonomy: Taxonomy
    scorer: Scorer
    tally: Tally
    geometry: Geometry
    encoder: Encoder | None = None
    """The one that filing a text needs, if any."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The engine's settings, as JSON holds them."""
    loss_curve: tuple[float, ...] = ()
    labels: Labels = field(default_factory=Labels)
    """What the model was taught. These texts keep their labels."""
    non_answers: Labels = field(default_factory=Labels)
    """The topics that the labels gave to kinds of non-answer, by `non_answer_key`."""
    accuracy: float | None = None
    """The share of the labelled texts that it files rightly when it is fitted without them."""
    fingerprints: Fingerprints = field(default_factory=Fingerprints)
    """Those of the texts that the tally counts, so that an update counts none twice."""

    def features(self, batch: Batch, exact: bool = False) -> Features:
        """The texts' term counts and embeddings.

        Unless they are to be `exact`, an embedding is estimated from the terms where that leaves the text's topic
        clear, and the encoder reads only the others.
        """
        counts, space = self.tokenizer.encode(batch.texts).counts(), self.scorer.space
        if space.centre is None:
            return Features(counts, None, batch.texts)
        embeddings = batch.embeddings
        if embeddings is None and self.encoder:
            if not exact and self.scorer.margin is not None:
                estimated = space.estimated(counts, batch.texts)
                close = self.scorer.close_calls(estimated)
                embeddings = np.asarray(estimated.embeddings)
                embeddings[close] = space.centred(self.encoder.embed(batch.texts.filter(close)))
                return Features(counts, embeddings, batch.texts)
            embeddings = self.encoder.embed(batch.texts)
        if embeddings is None or embeddings.shape[1] != len(space.centre):
            raise BoxwoodError(
                f"This model was fitted on embeddings of {len(space.centre)} dimensions. "
                "From Python, pass the same kind with the texts, as `embeddings=`."
            )
        return Features(counts, space.centred(embeddings), batch.texts)

    def as_filed(self, exact: Features) -> Features:
        """From exact features, those that `features` gives by default, without encoding the texts again."""
        if self.scorer.margin is None or exact.embeddings is None:
            return exact
        estimates = self.scorer.space.estimated(exact.counts, exact.texts)
        close = self.scorer.close_calls(estimates)[:, None]
        return replace(exact, embeddings=np.where(close, exact.embeddings, np.asarray(estimates.embeddings)))

    @cached_property
    def membership(self) -> csr_array:
        """Topics (in outline order) × outputs: 1 where the output's documents lie in the topic or below it."""
        row = self.taxonomy.positions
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

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords.of(self.taxonomy, self.tokenizer, self.scorer.targets)

    @cached_property
    def allowed(self) -> Bools:
        """Ids × outputs: where a text with that label may be filed.

        A label that is a parent allows every output below it. But if other texts were labelled with topics below
        it, the user has chosen the parent over those, and it allows only the parent's own output.
        """
        tree = self.taxonomy
        allowed = np.equal.outer(np.arange(tree.next_id), self.scorer.targets)
        is_exact = np.isin(tree.ids, [id for id in self._above_labels if allowed[id].any()])
        allowed[tree.ids] |= self.membership.toarray().astype(bool) & ~is_exact[:, None]
        return allowed

    @cached_property
    def coarse_labels(self) -> frozenset[str]:
        """The keys of the texts whose label leaves the model to choose among a parent's subtopics.

        It does if no text is labelled with any of those, or if the parent has gained one since, as by a split.
        """
        tree, horizons = self.taxonomy, self.labels.horizons
        newest_child = {topic.parent: topic.id for topic in sorted(tree, key=lambda topic: topic.id)}
        return frozenset(
            key
            for key, ids in self.labels.topics.items()
            for id in newest_child.keys() & ids
            if id not in self._above_labels or newest_child[id] >= horizons.get(key, tree.next_id)
        )

    @cached_property
    def _above_labels(self) -> set[int]:
        return {parent.id for id in self.labels.ids for parent in self.taxonomy.lineage(id)[:-1]}

    def given(self, features: Features) -> dict[int, Sequence[int]]:
        """The topic ids of each row that has a label: its text's own, or that of its kind of non-answer."""
        found: dict[int, Sequence[int]] = {}
        if self.non_answers and features.texts is not None:
            rows = np.flatnonzero(~features.known)
            keys = [non_answer_key(text) or "" for text in as_strings(features.texts[rows]).fill_null("")]
            kinds = self.non_answers.topics
            found = {row: kinds[key] for row, key in zip(rows.tolist(), keys, strict=True) if key in kinds}
        if labels := self.labels.topics:
            found |= {row: labels[key] for row, key in enumerate(features.keys) if key in labels}
        return found

    def probabilities(self, features: Features) -> Floats:
        """Documents × outputs. A row is all zeros for a text with nothing to go on, or labelled with no topic."""
        scores, filed = self.scorer.scores(features), features.known.copy()
        excluded = self.keywords.excluded(features.counts)
        scores -= BARRED * excluded
        filed &= ~excluded.all(axis=1)
        for row, ids in self.given(features).items():
            allowed = self.allowed[list(ids)].any(axis=0)
            # Twice as much, so that a label overrules an excluded word.
            scores[row] -= 2 * BARRED * ~allowed
            filed[row] = allowed.any()
        return softmax(scores) * filed[:, None]

    def outputs(self, features: Features) -> Ints:
        """Each document's best output, or -1 for none."""

        def best(rows: slice) -> Ints:
            probabilities = self.probabilities(features[rows])
            return np.where(probabilities.any(axis=1), probabilities.argmax(axis=1), -1)

        return np.concatenate([np.zeros(0, int), *each(best, len(features), 2048)])

    def file(self, features: Features) -> tuple[Ints, Floats]:
        """Each document's topic id (`UNFILED` for none), and the probability of that topic."""
        probabilities, targets = self.probabilities(features), self.scorer.targets
        ids = np.where(probabilities.any(axis=1), targets[probabilities.argmax(axis=1)], UNFILED)
        confidence = (probabilities * (targets == ids[:, None])).sum(axis=1)
        return ids, np.where(ids == UNFILED, np.nan, confidence)

    def proportions(self, features: Features) -> Floats:
        """Documents × topics, in outline order. A parent's share includes its children's."""
        return np.asarray(self.probabilities(features) @ self.membership.T, dtype=np.float32)

    def count(self, batch: Batch) -> tuple[Tally, Fingerprints]:
        """File a batch, and give what `with_counts` adds up."""
        features = self.features(batch)
        tally = Tally.of(features.counts, self.outputs(features), len(self.scorer.targets))
        return tally, Fingerprints.of(text_hashes(batch.texts))

    def with_counts(self, counts: Iterable[tuple[Tally, Fingerprints]]) -> Model:
        """The model whose tally and fingerprints are the sums of these."""
        tally, fingerprints = reduce(lambda a, b: (a[0] + b[0], a[1] | b[1]), counts)
        return replace(self, fingerprints=fingerprints).with_tally(tally)

    def with_tally(self, tally: Tally) -> Model:
        """The model with this tally, and with the sizes that follow from it."""
        sizes = zip(self.taxonomy.ids, (self.membership @ tally.documents).tolist(), strict=True)
        taxonomy = self.taxonomy.changed({id: {"size": size} for id, size in sizes})
        return replace(self, taxonomy=taxonomy, tally=tally)

    def counted(
        self, corpus: Corpus | None, sample: Sample | None = None, seen: Features | None = None
    ) -> Model:
        """The model with a tally of every text of the corpus.

        `seen` has the exact features of the `sample`'s first texts, which are not worked out again.
        """
        if sample is None or seen is None:
            assert corpus
            return self.with_counts(corpus.map(self.count, "Counting"))
        sample, outputs = sample.head(len(seen)), self.outputs(self.as_filed(seen))
        tally = Tally.of(seen.counts, outputs, len(self.scorer.targets), sample.copies)
        fingerprints = Fingerprints.of(text_hashes(sample.texts))
        if sample.complete:
            return self.with_counts(
                [(replace(tally, blank=sample.total - int(tally.documents.sum())), fingerprints)]
            )
        assert corpus, "Only a sample that holds every text can stand for the corpus."
        others = sample.others()
        rest = corpus.map(lambda batch: self.count(others(batch)), "Counting")
        return self.with_counts(chain([(tally, fingerprints)], rest))
