"""Floors for accuracy on real text: the demo's docstrings, whose modules say what they are about.

The texts vary a little with what is installed, so each floor is about .03 below what is reached.
"""

from functools import cache

import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import boxwood
from boxwood.api.demo import TREE, labelled_texts


@pytest.fixture(scope="module")
def rows():
    return labelled_texts().drop_nulls().sample(fraction=1, shuffle=True, seed=0)


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    (tree := tmp_path_factory.mktemp("tree") / "tree.txt").write_text(TREE)
    return lambda rows, **given: boxwood.JoSH(tree, **given).fit(rows["text"])


@pytest.fixture(scope="module")
def taught(rows, mine):
    """The model that has the labels of so many of the first texts."""
    return cache(
        lambda n: mine(rows, examples=[*rows["label"][:n], *[None] * (len(rows) - n)] if n else None)
    )


def right(model, rows):
    return model.predict(rows["text"]) == rows["label"].to_numpy()


def test_from_names(rows, taught):
    assert right(taught(0), rows).mean() > 0.72


def test_from_names_with_the_encoder(rows, mine, default_encoder):
    few = rows.with_columns(pl.col("text").str.head(160)).head(1000)
    with_it, without = (right(mine(few, encoder=name), few).mean() for name in (default_encoder.name, None))
    assert with_it > max(0.71, without + 0.05)


def test_the_encoder_gives_no_texts_to_an_absent_subject(rows, default_encoder):
    few = rows.with_columns(pl.col("text").str.head(160)).head(1000)
    tree = [*dict.fromkeys(few["label"]), "dentistry"]
    assert boxwood.JoSH(tree, encoder=default_encoder.name).fit(few["text"]).taxonomy_["dentistry"].size == 0


def test_more_labels_are_better_and_never_behind_a_plain_classifier(rows, taught):
    test = rows[1000:]
    scores = [right(taught(n), test).mean() for n in (0, 30, 200, 1000)]
    assert np.diff(scores).min() > -0.01
    assert scores[2] > 0.79 and scores[3] > 0.85
    plain = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC())
    assert scores[3] >= plain.fit(rows["text"][:1000], rows["label"][:1000]).score(
        test["text"], test["label"]
    )


def test_with_labels_the_confidence_and_the_stated_accuracy_are_true(rows, taught):
    model, test = taught(1000), rows[1000:]
    accuracy = right(model, test).mean()
    assert model.classify(test["text"])["confidence"].mean() == pytest.approx(accuracy, abs=0.05)
    assert model.model_.accuracy == pytest.approx(accuracy, abs=0.05)


def test_under_skew(rows, mine):
    topics = rows["label"].value_counts().sort("count", "label", descending=True)["label"]
    sizes = np.geomspace(300, 10, len(topics)).astype(int)
    skewed = pl.concat(rows.filter(label=topic).head(size) for topic, size in zip(topics, sizes, strict=True))
    found = mine(skewed).predict(skewed["text"])
    assert f1_score(skewed["label"], found, labels=topics.to_list(), average="macro") > 0.63
