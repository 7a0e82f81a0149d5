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
from boxwood.model.labels import KEY, text_keys
from boxwood.workbench.rows import Rows


@dataclass(frozen=True, eq=False)
class Filing:
    rows: Rows
    base: Trainer
    """As the last edit left it. Each fit starts from here, so that it does not depend on the fits before."""
    trainer: Trainer
    """With the latest fit."""
    _found: dict[bool, pl.DataFrame] = field(default_factory=dict)
    """The model's topics for the texts that have been filed: all of a text's if the key is true, or its best."""

    @classmethod
    def of(cls, model: Model, rows: Rows, seed: int) -> Filing:
        trainer = Trainer.of(model, rows.corpus, seed)
        # Sizes that were counted over all of a large corpus are better than the sample's.
        recount = trainer.sample.complete or model.tally.total != len(rows)
        trainer = trainer.with_model(trainer.model, recount)
        return cls(rows, trainer, trainer)

    @property
    def model(self) -> Model:
        return self.trainer.model

    @cached_property
    def keys(self) -> pl.Series:
        """Those of the sample."""
        return pl.Series(KEY, self.trainer.keys, pl.String)

    def edited(self, model: Model) -> Filing:
        trainer, is_alike = self.trainer.with_model(model), model.scorer is self.model.scorer
        return Filing(self.rows, trainer, trainer, self._found if is_alike else {})

    def restored(self, model: Model, seed: int) -> Filing:
        """For any earlier or later version. Only one from another start needs the texts encoded again."""
        ours, theirs = (np.asarray(one.scorer.space.centre) for one in (self.model, model))
        if model.encoder != self.model.encoder or not np.array_equal(ours, theirs):
            return Filing.of(model, self.rows, seed)
        trainer = self.trainer.with_model(model, recount=model.tally.total != len(self.rows))
        return Filing(self.rows, trainer, trainer)

    def is_settled(self, labels: Labels) -> bool:
        """Whether it has learned these labels, and has no estimate for a size that it could count."""
        is_rough = self.trainer.sample.complete and any(topic.estimated for topic in self.model.taxonomy)
        return self.model.labels == labels and not is_rough

    def settled(self, labels: Labels) -> Filing:
        if self.model.labels == labels:
            return Filing(self.rows, self.base, self.base.with_model(self.model, recount=True), self._found)
        outside = self.rows.take(self.rows.first(sorted(labels.topics.keys() - self._places.keys())))
        return Filing(self.rows, self.base, self.base.with_model(self.base.fit(labels, outside)))

    def queue(self, n: int, skip: Collection[str], multi: bool) -> list[str]:
        return text_keys(self.trainer.queue(n, skip, multi).texts).to_list()

    def nearness(self, query: str) -> pl.DataFrame:
        return pl.DataFrame({KEY: self.keys, "nearness": self.trainer.nearness(query)})

    def features(self, batch: Batch) -> Features:
        places = [self._places.get(key, -1) for key in text_keys(batch.texts)]
        return (
            self.model.features(batch, exact=True)
            if -1 in places
            else self.trainer.features[np.array(places, int)]
        )

    def topics(self, labels: Labels, multi: bool) -> pl.DataFrame:
        """A row for each topic of each filed text, best first: its key, `topic` and `confidence`.

        A text without a topic has one row, with `UNFILED`. A labelled text has its labels, learned or not,
        or the subtopics that the model has chosen within them.
        """
        if multi not in self._found:
            self._found[multi] = self._sample_topics(multi)
        learned, filed = self.model.labels.topics, self._found[multi][KEY]
        refined = set(filed.filter(filed.is_in(list(self.model.coarse_labels))))
        fixed = {key: ids for key, ids in labels.topics.items() if key not in refined or ids != learned[key]}
        keys = pl.Series(KEY, list(fixed), pl.String)
        ids = padded(pl.Series(list(map(list, fixed.values())), dtype=pl.List(pl.Int64)))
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

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.trainer.keys)}

    def _sample_topics(self, multi: bool) -> pl.DataFrame:
        if multi:
            found = self.trainer.subjects()
            columns = Outline(self.model.taxonomy).columns[found.ids]
            return _long(self.keys, found.ids, np.take_along_axis(found.probabilities, columns, 1))
        ids, confidence = self.model.file(self.model.as_filed(self.trainer.features))
        return _long(self.keys, ids[:, None], confidence[:, None])


def _topics_of(predict: Predictor, batch: Batch) -> pl.DataFrame:
    found = predict(batch)
    return _long(found.keys, found.ids, found.confidence)


def _long(keys: pl.Series, ids: Ints, confidence: Floats) -> pl.DataFrame:
    wanted = ids != UNFILED
    wanted[:, 0] |= ~wanted.any(axis=1)
    rows, topics = np.nonzero(wanted)[0], ids[wanted].astype(np.int64)
    sure = np.where(topics == UNFILED, np.nan, confidence[wanted]).astype(np.float32)
    return pl.DataFrame({KEY: keys[rows], "topic": topics, "confidence": pl.Series(sure, nan_to_null=True)})
