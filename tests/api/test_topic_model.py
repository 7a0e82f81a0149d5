import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import boxwood


def test_a_loaded_model_stays_as_it_is_in_a_pipeline(planted, planted_model, tmp_path):
    planted_model.save(tmp_path / "model")
    pipeline = make_pipeline(loaded := boxwood.load(tmp_path / "model"), LogisticRegression())
    assert cross_val_score(pipeline, *planted, cv=2).min() > 0.95
    texts = pd.Series(planted[0], range(100, 580))
    table = pipeline.set_output(transform="pandas").fit(texts, planted[1])[:1].transform(texts)
    assert list(table.columns) == [topic.path for topic in planted_model.taxonomy_]
    assert table.index.equals(texts.index) and loaded.taxonomy_ == planted_model.taxonomy_


def test_a_topic_is_given_in_any_form(planted_model):
    tree = planted_model.taxonomy_
    top = tree.children()[0]
    for key in (top, top.id, top.path, f"#{top.id}"):
        assert len(tree.children(key)) == 2 and tree.subtree(key) == [top, *tree.children(top.id)]
        assert planted_model.rename(key, "first").taxonomy_[top.id].name == "first"


def test_columns_and_seeds_come_as_python_users_hold_them(planted, planted_model):
    table = pd.DataFrame({"path": planted[1], "text": planted[0]})
    assert planted_model.count(table, by=table.columns[:1])["path"].n_unique() == 6
    assert planted_model.findings(table, by=table.columns[:1]).differences["value"].n_unique() == 6
    added = planted_model.add("puppy", table, seeds="kennel, leash")
    assert added.taxonomy_["puppy"].seeds == ("kennel", "leash")


def test_a_count_below_one_is_refused(planted, planted_model):
    for ask in (
        lambda: planted_model.review(planted[0], -1),
        lambda: planted_model.excerpts(1, planted[0], 0),
        lambda: planted_model.find("cat", 0),
    ):
        with pytest.raises(boxwood.BoxwoodError, match="1 or more"):
            ask()
