import doctest
import inspect
import re

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import boxwood

METHODS = [method for name, method in vars(boxwood.TopicModel).items() if name[0] != "_" and callable(method)]


@pytest.mark.parametrize("function", [*METHODS, boxwood.load], ids=lambda function: function.__name__)
def test_help_gives_the_parameters_and_an_example(function):
    explained = ", ".join(re.findall(r"^ *([\w, ]+): ", function.__doc__, re.MULTILINE)).split(", ")
    assert set(inspect.signature(function).parameters) - {"self", "texts", "reading"} <= set(explained)
    examples = doctest.DocTestParser().get_examples(function.__doc__)
    assert examples and all(compile(example.source, "", "exec") for example in examples)


def test_a_loaded_model_stays_as_it_is_in_a_pipeline(planted, planted_model, tmp_path):
    planted_model.save(tmp_path / "model")
    pipeline = make_pipeline(loaded := boxwood.load(tmp_path / "model"), LogisticRegression())
    assert cross_val_score(pipeline, *planted, cv=2).min() > 0.95
    texts = pd.Series(planted[0], range(100, 580))
    table = pipeline.set_output(transform="pandas").fit(texts, planted[1])[:1].transform(texts)
    assert list(table.columns) == [topic.path for topic in planted_model.taxonomy_]
    assert table.index.equals(texts.index) and loaded.taxonomy_ == planted_model.taxonomy_
