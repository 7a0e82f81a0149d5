"""A model, and where it files the texts. Those of the trainer's sample are filed without being read again."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import polars as pl

from boxwood.analysis import Predictor
from boxwood.analysis.predictions import Outline, padded
from boxwood.arrays import Floats, Ints
from boxwood.corpus import Batch
from boxwood.learning import Trainer
from boxwood.model import UNFILED, Features, Labels, Model
from boxwood.model.examples import KEY, text_keys
from boxwood.workbench.rows import Rows


@dataclass(frozen=True, eq=False)
class Filing:
    rows: Rows
    trainer: Trainer
    model: Model
    _found: dict[bool, pl.DataFrame] = field(default_factory=dict)
    """The model's topics for the texts that have been filed: all of a text's if the key is true, or its best."""

    @classmethod
    def of(cls, model: Model, rows: Rows, seed: int) -> "Filing":
        return cls(rows, Trainer.of(model, rows.corpus, seed), model)

    def edited(self, model: Model) -> "Filing":
        is_alike = model.scorer is self.model.scorer and model.taxonomy.ids == self.model.taxonomy.ids
        return Filing(self.rows, self.trainer.with_model(model), model, self._found if is_alike else {})

    def recounted(self, model: Model) -> Model:
        """The model with the sizes and terms that it gives these texts."""
        return self.trainer.with_model(model).model

    def taught(self, labels: Labels) -> "Filing":
        batch = self.rows.take(self.rows.first(sorted(labels.topics)))
        return Filing(self.rows, self.trainer, self.trainer.fit(labels, batch))

    def queue(self, n: int, skip: Collection[str]) -> list[str]:
        return self.trainer.queue(n, skip, self.model)

    def nearness(self, query: str) -> pl.DataFrame:
        return pl.DataFrame({KEY: self.trainer.keys, "nearness": self.trainer.nearness(query)})

    def features(self, batch: Batch) -> Features:
        places = [self._places.get(key, -1) for key in text_keys(batch.texts)]
        return self.model.features(batch) if -1 in places else self.trainer.features[np.array(places, int)]

    def topics(self, labels: Labels, multi: bool) -> pl.DataFrame:
        """A row for each topic of each filed text, best first: its key, `topic` and `confidence`.

        A text without a topic has one row, with `UNFILED`. A labelled text has its labels, learned or not.
        """
        if multi not in self._found:
            self._found[multi] = self._sample_topics(multi)
        keys = pl.Series(KEY, list(labels.topics), pl.String)
        ids = padded(pl.Series(list(map(list, labels.topics.values())), dtype=pl.List(pl.Int64)))
        ids = ids if multi else ids[:, :1]
        blank = self.rows.index.filter("blank")[KEY].unique()
        return pl.concat(
            [
                self._found[multi].filter(~pl.col(KEY).is_in(pl.concat([keys, blank]).implode())),
                _long(keys, ids, np.ones(ids.shape)),
                _long(blank, np.full((len(blank), 1), UNFILED), np.zeros((len(blank), 1))),
            ]
        )

    def file_all(self, multi: bool) -> None:
        parts = self.rows.corpus.map(partial(_topics_of, Predictor(self.model, multi)), "Filing")
        self._found[multi] = pl.concat(parts).unique([KEY, "topic"], keep="first", maintain_order=True)

    def sizes(self, labels: Labels, multi: bool) -> dict[int, int] | None:
        """The rows in or below each topic, if every text has been filed."""
        if not self.is_complete(multi):
            return None
        tree, copies = self.model.taxonomy, self.rows.index.group_by(KEY).len()
        pairs = [(id, above.id) for id in tree.ids for above in tree.lineage(id)]
        lineages = pl.DataFrame(pairs, ["topic", "above"], orient="row")
        held = self.topics(labels, multi).join(lineages, "topic").unique([KEY, "above"]).join(copies, KEY)
        return dict.fromkeys(tree.ids, 0) | dict(held.group_by("above").agg(pl.col("len").sum()).rows())

    def is_complete(self, multi: bool) -> bool:
        filed = self._found[multi][KEY].n_unique() if multi in self._found else len(self.trainer.keys)
        return filed >= self.rows.distinct

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.trainer.keys)}

    def _sample_topics(self, multi: bool) -> pl.DataFrame:
        if multi:
            found = self.trainer.subjects(self.model)
            columns = Outline(self.model.taxonomy).columns[found.ids]
            return _long(self.trainer.keys, found.ids, np.take_along_axis(found.probabilities, columns, 1))
        ids, confidence = self.model.file(self.trainer.features)
        return _long(self.trainer.keys, ids[:, None], confidence[:, None])


def _topics_of(predict: Predictor, batch: Batch) -> pl.DataFrame:
    found = predict(batch)
    return _long(found.keys, found.ids, found.confidence)


def _long(keys: pl.Series, ids: Ints, confidence: Floats) -> pl.DataFrame:
    wanted = ids != UNFILED
    wanted[:, 0] |= ~wanted.any(axis=1)
    rows, topics = np.nonzero(wanted)[0], ids[wanted].astype(np.int64)
    sure = np.where(topics == UNFILED, np.nan, confidence[wanted]).astype(np.float32)
    return pl.DataFrame({KEY: keys[rows], "topic": topics, "confidence": pl.Series(sure, nan_to_null=True)})
