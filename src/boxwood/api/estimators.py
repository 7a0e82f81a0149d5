"""The two engines as scikit-learn estimators."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Self, Unpack

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from boxwood import boxtm, josh
from boxwood.api import fitting
from boxwood.api.reading import Reading
from boxwood.api.topic_model import TopicModel
from boxwood.arrays import Floats
from boxwood.encoders import AUTO
from boxwood.files import Location
from boxwood.text import TextSettings


class _Estimator(TransformerMixin, BaseEstimator, TopicModel):
    """A `TopicModel` that has parameters, and gets its tree from `fit`."""

    _engine: ClassVar[Callable[..., TopicModel]]

    def fit(self, X: Any, y: Any = None, **reading: Unpack[Reading]) -> Self:
        """Learn the topics. The estimator then has every method of `TopicModel`.

        X: The texts, or a corpus's path.
        y: Ignored, as in any unsupervised step of a pipeline.

        >>> model = boxwood.BoxTM().fit(survey, text_column="answer")
        """
        self.model_ = type(self)._engine(X, reading, **self.get_params(deep=False)).model_
        return self

    def transform(self, X: Any, **reading: Unpack[Reading]) -> Floats:
        """Texts × topics: `proportions` for all the topics.

        X: The texts, or a corpus's path.

        >>> model.transform(["The wifi kept dropping"]).shape
        (1, 16)
        """
        # scikit-learn's `set_output` reaches only the methods that an estimator's own class defines.
        return self.proportions(X, **reading)

    def fit_transform(self, X: Any, y: Any = None, **reading: Unpack[Reading]) -> Floats:
        """`fit` and then `transform`, reading the texts only once.

        X, y: As for `fit`.

        >>> shares = boxwood.BoxTM().fit_transform(survey)
        """
        with self._opened(X, reading) as corpus:
            return self.fit(corpus).proportions(corpus)

    def fit_predict(self, X: Any, y: Any = None, **reading: Unpack[Reading]) -> Any:
        """`fit` and then `predict`, reading the texts only once.

        X, y: As for `fit`.

        >>> paths = boxwood.BoxTM().fit_predict(survey)
        """
        with self._opened(X, reading) as corpus:
            return self.fit(corpus).predict(corpus)

    def _store(self, /, **parameters: Any) -> None:
        """Keep each argument of `__init__` as it was given, as scikit-learn asks."""
        for name in self._get_param_names():
            setattr(self, name, parameters[name])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class BoxTM(_Estimator):
    """Discover a tree of topics. No parameter is needed, and `docs/boxtm.md` says more of each.

    leaves, depth: At most so many leaves, in so many levels. By default the corpus decides.
    levels: Each level's size from the top, in place of those two.
    ignore_by: A column, such as the company. What merely follows it forms no topics.
    recipe: "default", or "paper" for BoxTM as published.
    steps, dimensions, learning_rate: How long and how fast the boxes train, and how many sides they have.
    batch_size, hidden_units, word_weight, topic_weight, recluster_share: For the paper's recipe only.
    sample_size: Distinct texts to train on. Sizes and labels cover every text.
    language, stop_words, tokenized, max_terms: How texts become terms.
    encoder: "auto", None, or the name or folder of a sentence-transformers model.
    device, n_jobs, random_state: Where to train, on how many threads, and from which seed.

    >>> model = boxwood.BoxTM(ignore_by="hotel").fit(boxwood.demo_survey())
    >>> sizes = {topic.path: topic.size for topic in model.taxonomy_}
    """

    _engine = fitting.discover

    def __init__(
        self,
        leaves: int | None = None,
        *,
        depth: int | None = None,
        levels: Sequence[int] | None = None,
        ignore_by: str | None = None,
        recipe: str = "default",
        steps: int | None = None,
        dimensions: int | None = None,
        learning_rate: float = boxtm.Settings.learning_rate,
        batch_size: int = boxtm.Settings.batch_size,
        hidden_units: int = boxtm.Settings.hidden_units,
        word_weight: float = boxtm.Settings.word_weight,
        topic_weight: float = boxtm.Settings.topic_weight,
        recluster_share: float = boxtm.Settings.recluster_share,
        sample_size: int = boxtm.Settings.sample_size,
        language: str | None = None,
        stop_words: Iterable[str] | str | None = (),
        tokenized: bool = False,
        max_terms: int = TextSettings.max_terms,
        encoder: str | None = AUTO,
        device: str = "cpu",
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._store(**locals())


class JoSH(_Estimator):
    """File texts in your own tree of topics, from their names and any labels, and find each one's terms.

    tree: A dict, a list, a data frame or a file's path. By default that of `start`, or else of `examples`.
    start: The model whose tree you edited. What you left alone keeps its texts.
    examples: Labels: a column's name, a filled review, or a label, a list of labels or None for each text.
    recipe: "default", or "paper" for JoSH as published.
    dimensions, window, epochs: Those of the sphere's training. By default the recipe and the corpus choose.
    negatives, margin, learning_rate, subsampling: The text objective's, with the paper's defaults.
    intra_margin: The cosine to which the tree objective draws a topic's terms.
    tree_weight: The tree objective's step against the text's: 1 in the paper's recipe, and otherwise 0.
    rounds: Rounds of self-training.
    word_vectors: A file in word2vec's text format to start from.
    sample_size: The distinct texts to train on. Sizes cover every text.
    language, stop_words, tokenized, max_terms: How texts become terms. The language is detected by default.
    encoder: "auto", None, or the name or folder of a sentence-transformers model.
    device: Where such a model encodes, such as "cuda".
    n_jobs, random_state: Threads, by default one for each core; and the seed.

    >>> model = boxwood.JoSH({"room": ["bed", "noise"], "breakfast": []}).fit(boxwood.demo_survey())
    >>> model.predict(["Breakfast was cold"])[0]
    'breakfast'
    """

    _engine = fitting.mine
    start: TopicModel | Location | None

    def __init__(
        self,
        tree: Any = None,
        *,
        start: TopicModel | Location | None = None,
        examples: Any = None,
        recipe: str = "default",
        dimensions: int | None = None,
        window: int | None = None,
        negatives: int = josh.Settings.negatives,
        margin: float = josh.Settings.margin,
        intra_margin: float = josh.Settings.intra_margin,
        learning_rate: float = josh.Settings.learning_rate,
        subsampling: float = josh.Settings.subsampling,
        epochs: int | None = None,
        tree_weight: float | None = None,
        rounds: int = josh.Settings.rounds,
        word_vectors: Location | None = None,
        sample_size: int = josh.Settings.sample_size,
        language: str | None = None,
        stop_words: Iterable[str] | str | None = (),
        tokenized: bool = False,
        max_terms: int = TextSettings.max_terms,
        encoder: str | None = AUTO,
        device: str = "cpu",
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._store(**locals())

    def __sklearn_clone__(self) -> Self:
        # A clone of `start` would no longer be fitted.
        return super().__sklearn_clone__().set_params(start=self.start)
