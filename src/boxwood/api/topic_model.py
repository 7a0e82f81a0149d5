"""A fitted model of either engine, as Python users hold it. Each method opens its texts and makes one call.

It does not import scikit-learn, and what only some methods need is imported when they are called.
"""

# So that `inspect.signature` does not look for the classes that are imported only when they are used.
from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boxwood import analysis, revision
from boxwood.api.reading import Reading, check_not_over_inputs, opened
from boxwood.arrays import Floats
from boxwood.corpus import Corpus, write_batches
from boxwood.errors import BoxwoodError
from boxwood.files import Location
from boxwood.model import Boxes, Model, Sphere, load_model, save_model
from boxwood.model.examples import Examples
from boxwood.model.label_cells import NO_TOPIC
from boxwood.progress import log
from boxwood.taxonomy import Key, Taxonomy, Topic

if TYPE_CHECKING:
    from boxwood.analysis.findings import Findings
    from boxwood.report import Page


class TopicModel:
    """A tree of topics that files texts. `boxwood.load` gives one, and a fitted `BoxTM` or `JoSH` is one.

    A method that changes the tree returns a new model, and leaves this one as it is. Many methods share these:

    texts: An iterable of strings or of lists of tokens, a data frame or column, or the path of a corpus.
    **reading: Which texts to take: `text_column`, `where`, `sheet`, `header`, `encoding`, `date_order` and
        `decimal`, as on the command line; `vocabulary`, for a matrix of counts; your own `embeddings`; or a Dask
        `client`.
    topic: A `Topic`, its id, a path such as "food/dinner", or a name that only one topic has.
    multi: Give each text all of its topics, or none, in place of the best one.
    examples: Your own labels: a column's name, a review file or its data frame, or a list of those.

    The examples of the methods go on from this one:

    >>> survey = boxwood.demo_survey(600)
    >>> tree = {"room": ["cleanliness", "noise", "bed", "temperature"], "food": ["breakfast", "dinner"]}
    >>> tree |= {"service": ["staff", "check-in"], "facilities": ["wifi", "parking", "gym"], "price": []}
    >>> boxwood.JoSH(tree).fit(survey).save("survey.boxwood")
    >>> model = boxwood.load("survey.boxwood")
    """

    model_: Model
    n_jobs: int | None = None
    _container = "default"
    new_rows_: int
    """After `update`, the rows that it learned from."""
    repeated_rows_: int
    """After `update`, the rows that it left out, as they had been counted already."""
    poorly_fitted_: float
    """After `update`, the share of the new texts that fitted poorly."""

    def __init__(self, model: Model, n_jobs: int | None = None) -> None:
        self.model_, self.n_jobs = model, n_jobs

    def __repr__(self) -> str:
        return f"<TopicModel of {len(self.taxonomy_):,} topics and {len(self.terms_):,} terms>"

    # Filing texts

    def predict(self, texts: Any, **reading: Unpack[Reading]) -> NDArray[np.object_]:
        """Each text's path, or an empty string where it has nothing to go on.

        texts: The texts, or a corpus's path. Put a single text in a list.

        >>> model.predict(["The wifi kept dropping"])
        array(['facilities/wifi'], dtype=object)
        """
        with self._opened(texts, reading) as corpus:
            return analysis.paths(self._model, corpus)

    def proportions(self, texts: Any, level: int | None = None, **reading: Unpack[Reading]) -> Floats:
        """Texts × topics: probabilities, in which a parent's includes its children's.

        level: Only the columns for `taxonomy_.at_level(level)`. By default all, in the order of `taxonomy_`.

        >>> model.proportions(survey, level=1).shape
        (600, 5)
        """
        with self._opened(texts, reading) as corpus:
            return analysis.proportions(self._model, corpus, level)

    def classify(
        self,
        texts: Any,
        output: Location | None = None,
        *,
        min_confidence: float = 0,
        multi: bool = False,
        wide: bool = False,
        explain: bool = False,
        examples: Any = None,
        prefix: str = "",
        **reading: Unpack[Reading],
    ) -> pl.DataFrame | None:
        """Every row with its `topic_id`, `path`, `confidence` and a column for each level.

        output: A file or folder to write the rows to as they are made. Without it they are returned.
        min_confidence: From 0 to 1. A text is not given a topic whose confidence is lower.
        multi: Also list all of each text's topics, under `paths`.
        wide: Add a 0/1 column for each topic.
        explain: Add the `deciding_terms` and, with `multi`, the `passages` behind the topics.
        examples: Labels to keep, besides those that the model was taught.
        prefix: Goes before the names of the added columns.

        >>> model.classify(survey, "coded.xlsx", multi=True, wide=True)
        """
        check_not_over_inputs(output, texts, examples, folder=True)
        with self._opened(texts, reading) as corpus:
            label = analysis.Labeller(
                self._model,
                min_confidence=min_confidence,
                multi=multi,
                wide=wide,
                explain=explain,
                examples=self._examples(examples, corpus),
                prefix=prefix,
            )
            if output is None:
                return pl.concat(corpus.map(label, "Classifying"))
            write_batches(corpus, label, output, "Classifying")
            return None

    # Labelling and checking

    def review(
        self,
        texts: Any,
        n: int,
        output: Location | None = None,
        *,
        multi: bool = False,
        examples: Any = None,
        prefix: str = "",
        **reading: Unpack[Reading],
    ) -> pl.DataFrame:
        """The rows that are most worth a label. Fill in their `correct_path`, and give them as `examples`.

        n: How many distinct texts.
        output: A file to write them to as well. In Excel it offers the topics as a drop-down list.
        multi: Show all of each text's topics. A filled `correct_path` is then its whole set, joined by `;`.
        examples: Labels that you have already, whose texts are left out like those that the model was taught.
        prefix: Goes before the names of the added columns.

        >>> rows = model.review(survey, 100, "review.xlsx", multi=True)
        """
        from boxwood.analysis.review import for_review

        _check_at_least(1, "n", n)
        check_not_over_inputs(output, texts, examples)
        with self._opened(texts, reading) as corpus:
            rows = for_review(self._model, corpus, n, self._examples(examples, corpus), prefix, multi)
        return self._to_fill_in(rows, output, "--examples")

    def audit(
        self,
        texts: Any,
        n: int,
        output: Location | None = None,
        *,
        examples: Any = None,
        random_state: int = 0,
        **reading: Unpack[Reading],
    ) -> pl.DataFrame:
        """Rows drawn at random, without the model's answers. Fill in their `correct_path` for `count` and `evaluate`.

        n: How many rows. A larger draw starts with the rows of a smaller one.
        output: A file to write them to as well. In Excel it offers the topics as a drop-down list.
        examples: Labels that you have already, whose texts are left out like those that the model was taught.
        random_state: The seed of the draw.

        >>> rows = model.audit(survey, 300, "audit.xlsx")
        """
        check_not_over_inputs(output, texts, examples)
        with self._opened(texts, reading) as corpus:
            rows = analysis.draw_audit(self._model, corpus, n, random_state, self._examples(examples, corpus))
        return self._to_fill_in(rows, output, "--audit of count or evaluate")

    def evaluate(
        self,
        texts: Any,
        label_column: str | None = None,
        *,
        audit: Any = None,
        multi: bool = False,
        **reading: Unpack[Reading],
    ) -> dict[str, Any]:
        """How coherent the topics' terms are, and how well the texts are filed. Taught texts are not scored.

        label_column: A column of true labels.
        audit: A filled audit, as a file or a data frame. Only the figures for its texts are then given.
        multi: Compare all of each text's topics with all of its labels.

        >>> figures = model.evaluate(survey, "key", multi=True)
        >>> figures["accuracy_low"] < figures["accuracy"] < figures["accuracy_high"]
        True
        """
        from boxwood.evaluation import evaluate

        with self._opened(texts, reading) as corpus:
            return evaluate(self._model, corpus, label_column, audit=audit, multi=multi)

    # Counting and looking

    def count(
        self,
        texts: Any,
        *,
        by: Sequence[str] | str = (),
        every: str | None = None,
        date_column: str | None = None,
        weight: str | None = None,
        mean: str | None = None,
        multi: bool = False,
        examples: Any = None,
        audit: Any = None,
        **reading: Unpack[Reading],
    ) -> pl.DataFrame:
        """The `texts` and `share` of each topic: in all, by columns, or over time.

        by: One or more columns, each of whose values is counted apart.
        every: "day", "week", "month", "quarter" or "year".
        date_column: The column of dates, if there are several.
        weight: A column that says what each row counts for.
        mean: A column of numbers to average, such as a rating.
        multi: Count a text in each of its topics, and once in a parent.
        examples: Labels to count as they are, besides those that the model was taught.
        audit: A filled audit, as a file or a data frame. It adds the `corrected_share`, without the model's
            errors, and its 95% interval from `low` to `high`.

        >>> model.count(survey, by="hotel", multi=True).columns
        ['hotel', 'topic_id', 'path', 'level', 'texts', 'share']
        """
        breakdown = analysis.Breakdown(_columns(by), every, date_column, weight, mean)
        with self._opened(texts, reading) as corpus:
            table = analysis.count(
                self._model, corpus, breakdown, multi=multi, examples=examples, audit=audit
            )
        if audit is None:
            log.info(
                "These shares are the model's, and unchecked. `classify --audit 300` draws rows to check."
            )
        return table

    def find(self, query: str, limit: int = 10) -> list[tuple[Topic, float]]:
        """The topics that best fit some words, each with a score from 0 to 1.

        query: The words.
        limit: The most topics to give.

        >>> topic, score = model.find("dinner")[0]
        >>> topic.path
        'food/dinner'
        """
        _check_at_least(1, "limit", limit)
        return analysis.find(self._model, query, limit)

    def excerpts(
        self,
        topic: Key,
        texts: Any,
        n: int = 3,
        *,
        multi: bool = False,
        random_state: int = 0,
        **reading: Unpack[Reading],
    ) -> dict[str, list[analysis.Excerpt]]:
        """Some of a topic's texts, with their deciding terms: `typical`, `random` and `doubtful` ones.

        topic: An id, a path or a name.
        n: How many of each kind.
        multi: Include the texts that have it as a further topic.
        random_state: The seed of the random ones.

        >>> texts = [excerpt.text for excerpt in model.excerpts("breakfast", survey)["typical"]]
        """
        _check_at_least(1, "n", n)
        id = self.taxonomy_[topic].id
        with self._opened(texts, reading) as corpus:
            found = analysis.summarise(
                self._model, corpus, (), analysis.KINDS, n, random_state, id, multi=multi
            )
        return {kind: by_topic.get(id, []) for kind, by_topic in found.texts.items()}

    def findings(
        self,
        texts: Any,
        *,
        by: Sequence[str] | str = (),
        every: str | None = None,
        date_column: str | None = None,
        mean: str | None = None,
        multi: bool = False,
        examples: Any = None,
        audit: Any = None,
        passages: int = 3,
        **reading: Unpack[Reading],
    ) -> Findings:
        """Tables of what comes up most, what is rising or falling, what goes with a rating, and how groups differ.

        by: Columns whose groups are compared, each column alone.
        mean: A column of numbers, such as a rating, whose drivers are wanted.
        every, date_column: As for `count`. A corpus's only column of dates is used unasked.
        multi, examples, audit: As for `count`.
        passages: Each topic's quotation is chosen from this many typical texts. 0 leaves quotations out.

        >>> found = model.findings(survey, by="hotel", mean="rating")
        >>> drivers = found.drivers.drop_nulls("finding")
        """
        from boxwood.analysis.findings import Questions, findings

        asked = Questions(_columns(by), every, date_column, mean, multi, examples, audit)
        with self._opened(texts, reading) as corpus:
            return findings(self._model, corpus, asked, passages)

    def report(
        self,
        texts: Any = None,
        *,
        by: Sequence[str] | str = (),
        every: str | None = None,
        date_column: str | None = None,
        mean: str | None = None,
        multi: bool = False,
        examples: Any = None,
        audit: Any = None,
        passages: int = 3,
        title: str = "Topics",
        **reading: Unpack[Reading],
    ) -> Page:
        """A page with the texts' findings and an explorer of the tree, to `save` or to show in a notebook.

        by, every, date_column, mean, multi, examples, audit: As for `findings`.
        passages: How many of each topic's texts the page holds.
        title: The page's heading.

        >>> model.report(survey, by="hotel", mean="rating").save("report.html")
        """
        from boxwood.analysis.findings import Questions
        from boxwood.report import report

        asked = Questions(_columns(by), every, date_column, mean, multi, examples, audit)
        with self._opened_if_given(texts, reading) as corpus:
            return report(self._model, corpus, asked, texts=passages, title=title)

    def export(self, output: Location, format: str | None = None, *, base: str | None = None) -> None:
        """Write the tree for another program.

        output: The file.
        format: Such as "outline" or "json". By default the extension says which.
        base: The address that a SKOS export's concepts start with.

        >>> model.export("codebook.xlsx")
        """
        from boxwood.export import export

        export(self._model, format, output, base)

    def save(self, location: Location) -> None:
        """Write the model for `boxwood.load` and the commands.

        location: The file.

        >>> model.save("survey.boxwood")
        """
        save_model(self._model, location)

    # Changing the tree

    def rename(self, topic: Key, name: str) -> Self:
        """Give a topic a name that no later command changes.

        topic: An id, a path or a name.
        name: The new name.

        >>> model = model.rename("wifi", "internet")
        >>> model.taxonomy_["internet"].path
        'facilities/internet'
        """
        return self._with(revision.rename(self._model, topic, name))

    def move(self, topic: Key, parent: Key | None) -> Self:
        """Move a topic, with all below it.

        topic: An id, a path or a name.
        parent: Its new parent, or `None` for the top level.

        >>> model = model.move("wifi", "room")
        >>> model.taxonomy_["wifi"].path
        'room/wifi'
        """
        return self._with(revision.move(self._model, topic, parent))

    def merge(self, *topics: Key, name: str | None = None) -> Self:
        """Make one topic of several.

        topics: The first takes the texts and the children of the others.
        name: A new name for it.

        >>> model = model.merge("breakfast", "dinner", name="meals")
        """
        return self._with(revision.merge(self._model, topics, name))

    def remove(self, *topics: Key) -> Self:
        """Drop topics. Their texts go to their next best topics.

        topics: Ids, paths or names.

        >>> model = model.remove("gym")
        """
        return self._with(revision.remove(self._model, topics))

    def ignore(self, *topics: Key) -> Self:
        """Drop topics. Their texts stay unfiled.

        topics: Ids, paths or names.

        >>> model = model.ignore("gym", "parking")
        """
        return self._with(revision.ignore(self._model, topics))

    def recount(self, texts: Any, **reading: Unpack[Reading]) -> Self:
        """Take the topics' sizes and terms from some texts, in place of any estimates.

        texts: The whole corpus.

        >>> model = model.remove("gym").recount(survey)
        """
        with self._opened(texts, reading) as corpus:
            return self._with(revision.recount(self._model, corpus))

    def add(
        self,
        name: str,
        texts: Any,
        *,
        under: Key | None = None,
        seeds: Sequence[str] | str = (),
        random_state: int = 0,
        **reading: Unpack[Reading],
    ) -> Self:
        """Add a topic, for the texts that use its name or seeds and for those like them.

        name: Its name.
        under: Its parent. By default it is at the top level.
        seeds: Words and phrases that mark its texts, as a list or with commas between.
        random_state: The seed of the training.

        >>> model = model.add("bathroom", survey, under="room", seeds=["shower", "sink"])
        """
        with self._opened(texts, reading) as corpus:
            return self._with(revision.add(self._model, corpus, name, seeds, under, random_state))

    def reseed(
        self,
        topic: Key,
        seeds: Sequence[str] | str,
        texts: Any,
        *,
        random_state: int = 0,
        **reading: Unpack[Reading],
    ) -> Self:
        """Replace a topic's seeds, and learn it again. The other topics only gain or lose its texts.

        topic: An id, a path or a name.
        seeds: Words and phrases that mark its texts, as a list or with commas between.
            One after a minus rules a text out.
        random_state: The seed of the training.

        >>> model = model.reseed("parking", ["car park", "garage"], survey)
        """
        with self._opened(texts, reading) as corpus:
            return self._with(revision.reseed(self._model, corpus, topic, seeds, random_state))

    def split(
        self,
        topic: Key,
        texts: Any,
        *,
        into: int | None = None,
        random_state: int = 0,
        **reading: Unpack[Reading],
    ) -> Self:
        """Share out a leaf's texts among new children.

        topic: An id, a path or a name.
        into: How many children. By default the texts decide.
        random_state: The seed of the clustering.

        >>> model = model.split("breakfast", survey, into=3)
        >>> len(model.taxonomy_.children("breakfast"))
        3
        """
        with self._opened(texts, reading) as corpus:
            return self._with(revision.split(self._model, corpus, topic, into, random_state))

    def grow(
        self, texts: Any, *, topics: int | None = None, random_state: int = 0, **reading: Unpack[Reading]
    ) -> Self:
        """Add the topics that the tree misses.

        topics: Add this many, however weak. By default only clear ones are added.
        random_state: The seed of the clustering.

        >>> model = model.grow(survey)
        """
        with self._opened(texts, reading) as corpus:
            return self._with(revision.grow(self._model, corpus, topics, random_state))

    def update(self, texts: Any, *, random_state: int = 0, **reading: Unpack[Reading]) -> Self:
        """Learn from new texts, without the old ones. Ids and names stay.

        texts: The new batch.
        random_state: The seed of the training.

        >>> model = model.update(["The sauna was closed for the whole of our stay"])
        >>> model.new_rows_
        1
        """
        with self._opened(texts, reading) as corpus:
            done = revision.update(self._model, corpus, random_state)
        updated = self._with(done.model)
        updated.new_rows_, updated.repeated_rows_ = done.rows, done.repeated
        updated.poorly_fitted_ = done.poorly_fitted
        return updated

    def name(
        self,
        url: str,
        llm: str,
        *,
        send_texts: Any = None,
        language: str | None = None,
        timeout: float = 120,
        **reading: Unpack[Reading],
    ) -> Self:
        """Have a language model name the topics.

        url, llm: The address of an OpenAI-compatible server, and the name of a model there.
        send_texts: A corpus, some of whose passages the server then sees. Without it, it sees only terms.
        language: The language of the names.
        timeout: The seconds to wait for each answer.

        >>> model = model.name("http://localhost:11434/v1", "llama3.2")
        """
        from boxwood.naming import name_topics

        with self._opened_if_given(send_texts, reading) as corpus, self._keeping_answers():
            return self._with(name_topics(self._model, url, llm, corpus, language=language, timeout=timeout))

    def teach(
        self,
        texts: Any,
        url: str,
        llm: str,
        *,
        budget: int = 300,
        answers: Location | None = None,
        multi: bool = False,
        examples: Any = None,
        timeout: float = 120,
        **reading: Unpack[Reading],
    ) -> Self:
        """Have a language model label the most useful texts, and learn from its answers.

        url, llm: The address of an OpenAI-compatible server, and the name of a model there.
        budget: The most texts to send, counting those in `answers`. Contacts in them are masked.
        answers: A review file that gets each answer as it comes, and that a stopped run goes on from.
        multi: Ask for every topic of a text, and not its best.
        examples: Your own labels, whose texts are learned from and not sent.
        timeout: The seconds to wait for each answer.

        >>> model = model.teach(survey, "http://localhost:11434/v1", "llama3.2", budget=20, answers="llm.csv")
        """
        from boxwood.teaching import teach

        with self._opened(texts, reading) as corpus, self._keeping_answers():
            taught = teach(
                self._model,
                corpus,
                url,
                llm,
                budget=budget,
                answers=answers,
                multi=multi,
                examples=examples,
                timeout=timeout,
            )
        return self._with(taught)

    # What was learned. Rows for topics are in the order of `taxonomy_`, and those for terms in that of `terms_`.

    @property
    def taxonomy_(self) -> Taxonomy:
        """The tree: its topics in outline order, indexed by id, path or name."""
        return self._model.taxonomy

    @property
    def terms_(self) -> list[str]:
        """The words and phrases that the model knows."""
        return self._model.tokenizer.vocabulary.terms

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each term's position in `terms_`."""
        return dict(self._model.tokenizer.vocabulary.ids)

    @property
    def loss_curve_(self) -> list[float]:
        """The loss at each step of training."""
        return list(self._model.loss_curve)

    @property
    def components_(self) -> Floats:
        """Topics × terms: the distribution of terms in the documents that each topic holds."""
        counts = (self._model.membership @ self._model.tally.terms).astype(np.float32).toarray()
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    @property
    def affinity_(self) -> Floats:
        """Topics × terms, from the geometry alone: `log Ra(topic | term)` for boxes, and cosine on the sphere."""
        if isinstance(self._model.geometry, Sphere):
            return self.topic_vectors_ @ self.term_vectors_.T
        from boxwood.boxtm.boxes import log_containment

        scores, _ = log_containment(np.moveaxis(self.topic_boxes_, 0, 2), np.moveaxis(self.term_boxes_, 0, 2))
        return scores

    @property
    def topic_boxes_(self) -> Floats:
        """Topics × 2 × dimensions, for a discovered model: each lower corner, then the upper."""
        return np.stack(Boxes.corners(self._geometry(Boxes).of(self.taxonomy_.ids)), axis=1)

    @property
    def term_boxes_(self) -> Floats:
        """Terms × 2 × dimensions, for a discovered model."""
        return np.stack(Boxes.corners(self._geometry(Boxes).terms), axis=1)

    @property
    def topic_vectors_(self) -> Floats:
        """Topics × dimensions, for a mined model: unit vectors."""
        return self._geometry(Sphere).of(self.taxonomy_.ids)

    @property
    def term_vectors_(self) -> Floats:
        """Terms × dimensions, for a mined model: unit vectors."""
        return self._geometry(Sphere).terms

    # As a step of a scikit-learn pipeline, a loaded model is frozen.

    def fit(self, X: Any, y: Any = None) -> Self:
        """Leave the model as it is, so that it can stand in a pipeline.

        X, y: Ignored.

        >>> from sklearn.linear_model import Ridge
        >>> from sklearn.pipeline import make_pipeline
        >>> pipeline = make_pipeline(model, Ridge()).fit(survey["answer"], survey["rating"])
        """
        return self

    def transform(self, texts: Any, **reading: Unpack[Reading]) -> Any:
        """Texts × topics: `proportions` for all the topics, as an array unless `set_output` asked for a frame.

        texts: The texts, or a corpus's path.

        >>> model.transform(["The wifi kept dropping"]).shape
        (1, 16)
        """
        shares = self.proportions(texts, **reading)
        if self._container == "default":
            return shares
        table = pl.DataFrame(shares, list(self.get_feature_names_out()), orient="row")
        if self._container == "polars":
            return table
        return table.to_pandas().set_axis(texts.index) if hasattr(texts, "iloc") else table.to_pandas()

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose what `transform` returns.

        transform: "default" for an array, "pandas" or "polars".

        >>> table = model.set_output(transform="polars").transform(survey)
        """
        if transform not in (None, "default", "pandas", "polars"):
            raise BoxwoodError(f"`transform` is 'default', 'pandas' or 'polars'; not {transform!r}.")
        if transform:
            self._container = transform
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The paths of the columns of `transform`.

        input_features: Ignored.

        >>> model.get_feature_names_out()[:2]
        array(['room', 'room/cleanliness'], dtype=object)
        """
        return self._model.paths[self.taxonomy_.ids]

    def __sklearn_clone__(self) -> Self:
        return copy(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs = InputTags(string=True, two_d_array=False)
        return Tags(None, TargetTags(required=False), TransformerTags(), input_tags=inputs)

    # What the methods share

    @property
    def _model(self) -> Model:
        if "model_" not in vars(self):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call `fit` first.")
        return self.model_

    def _with(self, model: Model) -> Self:
        revised = copy(self)
        revised.model_ = model
        return revised

    def _opened(self, texts: Any, reading: Reading) -> AbstractContextManager[Corpus]:
        return opened(texts, reading, self.n_jobs)

    def _opened_if_given(self, texts: Any, reading: Reading) -> AbstractContextManager[Corpus | None]:
        return nullcontext() if texts is None else self._opened(texts, reading)

    def _examples(self, examples: Any, corpus: Corpus) -> Examples:
        return Examples.find(examples, corpus, self.taxonomy_)

    def _to_fill_in(self, rows: pl.DataFrame, output: Location | None, option: str) -> pl.DataFrame:
        if output is not None:
            column = analysis.write_for_labelling(rows, output, self._model)
            log.info(
                f"Under {column}, write each text's topics, joined by ';', or {NO_TOPIC}. "
                f"Then give the file to {option}."
            )
        return rows

    @contextmanager
    def _keeping_answers(self) -> Iterator[None]:
        """If the work of a language model stops part of the way, the error carries what has been paid for."""
        from boxwood.chat import Unfinished

        try:
            yield
        except Unfinished as stopped:
            stopped.partial = self._with(stopped.model)
            stopped.add_note("The error's `partial` is the model with the answers so far.")
            raise

    def _geometry(self, kind: type) -> Any:
        if not isinstance(self._model.geometry, kind):
            raise AttributeError("A discovered model has boxes, and a mined one has vectors.")
        return self._model.geometry


def load(location: Location, n_jobs: int | None = None) -> TopicModel:
    """Open a model that `save` or a command wrote.

    location: The file's path or URL.
    n_jobs: How many threads its methods use. By default, one for each core.

    >>> model = boxwood.load("survey.boxwood")
    """
    return TopicModel(load_model(location), n_jobs)


def _columns(names: Iterable[str] | str | None) -> tuple[str, ...]:
    if names is None:
        return ()
    return (names,) if isinstance(names, str) else tuple(names)


def _check_at_least(least: int, name: str, value: int) -> None:
    if value < least:
        raise BoxwoodError(f"`{name}` must be {least} or more, not {value}.")
