"""A fitted model of either engine, as Python users hold it. It does not import scikit-learn."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boxwood import analysis
from boxwood.api.reading import Reading
from boxwood.api.revising import Key, Revising
from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Batch, write_batches
from boxwood.errors import BoxwoodError
from boxwood.files import Location, check_output
from boxwood.model import Model, load_model, save_model
from boxwood.model.examples import Examples
from boxwood.taxonomy import Topic

if TYPE_CHECKING:
    from boxwood.report import Page


class TopicModel(Revising):
    """Wherever a method takes texts, they may be an iterable, a data frame or column, or a file's path."""

    def __init__(self, model: Model, n_jobs: int | None = None) -> None:
        self.model_, self.n_jobs = model, n_jobs

    def __repr__(self) -> str:
        return f"<TopicModel of {len(self.taxonomy_):,} topics and {len(self.terms_):,} terms>"

    def predict(self, texts: Any, **reading: Unpack[Reading]) -> NDArray[np.object_]:
        """Each text's path, or an empty string where it has nothing to go on."""
        with self._opened(texts, reading) as corpus:
            ids = list(corpus.map(partial(_topic_ids, self._model), "Classifying"))
        return self._model.paths[np.concatenate(ids)]

    def transform(self, texts: Any, **reading: Unpack[Reading]) -> Floats:
        """Documents × topics: probabilities, in which a parent's includes its children's."""
        return self.proportions(texts, **reading)

    def proportions(self, texts: Any, level: int | None = None, **reading: Unpack[Reading]) -> Floats:
        """The columns of `transform` for the topics of `taxonomy_.at_level(level)`, or for all."""
        tree = self.taxonomy_
        if level is not None and not 1 <= level <= tree.depth:
            raise BoxwoodError(f"This tree has the levels 1 to {tree.depth}, not {level}.")
        wanted = np.isin(tree.ids, [topic.id for topic in (tree.at_level(level) if level else tree)])
        with self._opened(texts, reading) as corpus:
            return np.concatenate(list(corpus.map(partial(_shares, self._model, wanted), "Classifying")))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The paths of the columns of `transform`."""
        return self._model.paths[self.taxonomy_.ids]

    def classify(
        self,
        texts: Any,
        output: Location | None = None,
        *,
        min_confidence: float = 0,
        multi: bool = False,
        explain: bool = False,
        examples: Sequence[str] | str = (),
        prefix: str = "",
        **reading: Unpack[Reading],
    ) -> pl.DataFrame | None:
        """Every row with its labels: returned, or else written to `output` as they are made."""
        if output is not None:
            check_output(output, *filter(_is_path, (texts, *_listed(examples))), folder=True)
        with self._opened(texts, reading) as corpus:
            given = Examples.find(_listed(examples), corpus, self.taxonomy_) if examples else None
            label = analysis.Labeller(
                self._model,
                min_confidence=min_confidence,
                multi=multi,
                explain=explain,
                examples=given,
                prefix=prefix,
            )
            if output is None:
                return pl.concat(corpus.map(label, "Classifying"))
            write_batches(corpus, label, output, "Classifying")
            return None

    def review(
        self, texts: Any, n: int, *, examples: Sequence[str] | str = (), **reading: Unpack[Reading]
    ) -> pl.DataFrame:
        """The `n` rows that are most worth a person's look."""
        with self._opened(texts, reading) as corpus:
            given = Examples.find(_listed(examples), corpus, self.taxonomy_) if examples else None
            return analysis.for_review(self._model, corpus, n, given)

    def count(
        self,
        texts: Any,
        *,
        by: Sequence[str] | str = (),
        every: str | None = None,
        date_column: str | None = None,
        date_order: str | None = None,
        weight: str | None = None,
        mean: str | None = None,
        decimal: str | None = None,
        **reading: Unpack[Reading],
    ) -> pl.DataFrame:
        """Texts and shares for each topic: in all, by columns, or over time."""
        breakdown = analysis.Breakdown(_listed(by), every, date_column, date_order, weight, mean, decimal)
        with self._opened(texts, reading) as corpus:
            return analysis.count(self._model, corpus, breakdown)

    def find(self, query: str, limit: int = 10) -> list[tuple[Topic, float]]:
        """The topics that best fit some words, each with a score from 0 to 1."""
        return analysis.find(self._model, query, limit)

    def excerpts(
        self, topic: Key, texts: Any, n: int = 3, *, random_state: int = 0, **reading: Unpack[Reading]
    ) -> dict[str, list[analysis.Excerpt]]:
        """Some of a topic's texts: `typical`, `random` and `doubtful` ones."""
        id = self.taxonomy_[topic].id
        with self._opened(texts, reading) as corpus:
            found = analysis.summarise(self._model, corpus, (), analysis.KINDS, n, random_state, id)
        return {kind: by_topic.get(id, []) for kind, by_topic in found.texts.items()}

    def evaluate(
        self, texts: Any, label_column: str | None = None, **reading: Unpack[Reading]
    ) -> dict[str, Any]:
        """The terms' coherence on these texts and, given a column of true labels, how well they are filed."""
        from boxwood.evaluation import evaluate

        with self._opened(texts, reading) as corpus:
            return evaluate(self._model, corpus, label_column)

    def report(
        self,
        texts: Any = None,
        *,
        by: Sequence[str] | str = (),
        every: str | None = None,
        date_column: str | None = None,
        date_order: str | None = None,
        passages: int = 3,
        title: str = "Topics",
        **reading: Unpack[Reading],
    ) -> "Page":
        """The explorer, to `save` or to show in a notebook. Given texts, it holds passages of them."""
        from boxwood.report import report

        with self._opened_if_given(texts, reading) as corpus:
            return report(
                self._model,
                corpus,
                by,
                date_column,
                every=every,
                date_order=date_order,
                texts=passages,
                title=title,
            )

    def export(self, output: Location, format: str | None = None, *, base: str | None = None) -> None:
        """Write the tree for another program. By default the extension says in which format."""
        from boxwood.export import export

        export(self._model, format, output, base)

    def save(self, location: Location) -> None:
        save_model(self._model, location)


def load(location: Location, n_jobs: int | None = None) -> TopicModel:
    """Open a model that `save` or a command wrote."""
    return TopicModel(load_model(location), n_jobs)


def _topic_ids(model: Model, batch: Batch) -> Ints:
    return model.file(model.features(batch))[0]


def _shares(model: Model, topics: Bools, batch: Batch) -> Floats:
    return model.proportions(model.features(batch))[:, topics]


def _listed(names: Sequence[str] | str) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _is_path(source: Any) -> bool:
    return isinstance(source, str) or hasattr(source, "__fspath__")
