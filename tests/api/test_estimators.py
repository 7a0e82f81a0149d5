import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import boxwood
from boxwood import BoxTM, BoxwoodError, JoSH, boxtm, josh
from boxwood.text import TextSettings

TREE = {"animal": ["cat", "cow"], "sport": ["striker", "racket"], "food": ["dough", "mango"]}


@pytest.fixture(params=[BoxTM(levels=[3, 6]), JoSH(TREE)], ids=["boxtm", "josh"])
def estimator(request):
    return clone(request.param)


def test_every_setting_is_a_parameter_with_the_same_default():
    for made, kind in (BoxTM(), boxtm.Settings), (JoSH(TREE), josh.Settings):
        defaults = dataclasses.asdict(kind()) | dataclasses.asdict(TextSettings())
        del defaults["seed"]
        assert defaults.items() <= made.get_params().items()


def test_an_unfitted_estimator_says_so(estimator):
    assert not hasattr(estimator, "taxonomy_")
    with pytest.raises(NotFittedError):
        estimator.predict(["cat"])


def test_a_generator_is_read_once(estimator, planted):
    texts, paths = planted
    assert adjusted_rand_score(paths, estimator.fit_predict(text for text in texts)) > 0.9
    assert estimator.fit_transform(iter(texts)).shape == (len(texts), 9)


def test_set_output_and_pickling(estimator, planted):
    column = pd.Series(planted[0], index=np.arange(len(planted[0])) + 100)
    table = estimator.set_output(transform="pandas").fit_transform(column)
    assert list(table.columns) == [topic.path for topic in estimator.taxonomy_]
    assert table.index.equals(column.index)
    assert pickle.loads(pickle.dumps(estimator)).transform(column).equals(table)


def test_a_search_over_a_pipeline_in_worker_processes(planted):
    pipeline = make_pipeline(BoxTM(), LogisticRegression())
    search = GridSearchCV(pipeline, {"boxtm__leaves": np.array([2, 6])}, cv=2, n_jobs=2).fit(*planted)
    assert search.best_params_ == {"boxtm__leaves": 6} and search.best_score_ > 0.9


def test_what_was_learned(estimator, planted):
    estimator.fit(planted[0])
    shape = len(estimator.taxonomy_), len(estimator.terms_)
    assert estimator.components_.shape == estimator.affinity_.shape == shape
    np.testing.assert_allclose(estimator.components_.sum(axis=1), 1, rtol=1e-5)
    row = estimator.taxonomy_.ids.index(estimator.taxonomy_[estimator.predict(["mango peach"])[0]].id)
    leaves = np.isin(estimator.taxonomy_.ids, [leaf.id for leaf in estimator.taxonomy_.leaves])
    for learned in (estimator.components_, estimator.affinity_):
        assert learned[row, (mango := estimator.vocabulary_["mango"])] == learned[leaves, mango].max()
    assert hasattr(estimator, "topic_boxes_") != hasattr(estimator, "topic_vectors_")
    for level in (1, 2):
        np.testing.assert_allclose(estimator.proportions(planted[0], level).sum(axis=1), 1, atol=0.2)


def test_tokens_and_a_matrix_give_the_same_labels(planted):
    texts, paths = planted
    tokens = [text.split() for text in texts]
    assert adjusted_rand_score(paths, BoxTM(6).fit_predict(tokens)) > 0.95
    counts = (vectorizer := CountVectorizer()).fit_transform(texts)
    assert (
        adjusted_rand_score(
            paths, BoxTM(6).fit_predict(counts, vocabulary=vectorizer.get_feature_names_out())
        )
        > 0.95
    )


def test_a_text_gets_the_same_label_alone(docstrings, docstring_model):
    alone = [docstring_model.predict([text])[0] for text in docstrings[::100]]
    assert alone == list(docstring_model.predict(docstrings)[::100])


def test_texts_with_nothing_to_go_on_keep_their_rows(planted_model):
    texts = ["", None, "the and of", "zzzz", "kitten"]
    assert [bool(path) for path in planted_model.predict(texts)] == [False] * 4 + [True]
    assert not planted_model.transform(texts)[:4].any()
    assert planted_model.classify(texts)["path"].null_count() == 4
    assert planted_model.predict([]).shape == (0,)


def test_a_bare_string_is_explained(planted_model):
    with pytest.raises(BoxwoodError) as caught:
        planted_model.predict("my kitten sleeps")
    assert "in a list" in caught.value.__notes__[0]


def test_edits_leave_the_model_as_it_was(planted, planted_model):
    before, top = planted_model.taxonomy_, planted_model.taxonomy_.children()
    edited = planted_model.rename(top[0].id, "first").merge(top[1].id, top[2].id, name="rest")
    assert [topic.name for topic in edited.taxonomy_.children()] == ["first", "rest"]
    assert planted_model.taxonomy_ is before
    table = pl.DataFrame({"text": planted[0], "label": planted[1]})
    assert edited.count(table, text_column="text").filter(path="rest")["texts"].item() == 320
    assert edited.update([f"{text}!" for text in planted[0]]).taxonomy_["rest"].size == 640


def test_labelling_imports_neither_scikit_learn_nor_numba(planted_model, tmp_path):
    planted_model.save(tmp_path / "model")
    script = "import sys, boxwood; print(*boxwood.load(sys.argv[1]).predict(['cat']), *sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "model"], text=True)
    assert printed.startswith(planted_model.predict(["cat"])[0])
    assert not {"sklearn", "numba", "torch", "pandas"} & set(printed.split())


def test_the_package_lists_its_names():
    assert all(getattr(boxwood, name) for name in dir(boxwood))


def test_a_row_of_totals_does_not_halve_the_shares(planted, planted_model):
    table = pl.DataFrame({"text": [*planted[0], "Total"], "weight": [1.5] * 480 + [720]})
    assert planted_model.count(table[:-1], weight="weight").filter(level=1)["share"].sum() == pytest.approx(
        1, 1e-5
    )
    with pytest.raises(BoxwoodError, match="seems to be a total"):
        planted_model.count(table, weight="weight")
