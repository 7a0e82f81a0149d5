import json
from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import log

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn import metrics
from typer.testing import CliRunner

from boxwood.cli.app import build_app
from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError
from boxwood.evaluation import agreement, evaluate
from boxwood.evaluation.accuracy import accuracy_figures, count_outcomes
from boxwood.model import Labels, Model, Scorer, Sphere, Tally, save_model
from boxwood.model.labels import text_keys
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import TextSettings, learn_tokenizer

ROWS = [
    ("lion zebra animal", "animals/wild"),
    ("lion zebra", "Animals > Wild"),
    ("lion cat", "animals/pets"),
    ("cat dog animal", "pets"),
    ("cat dog", "animals/pets"),
    ("oak elm", "trees"),
    ("oak dog", None),
    ("42", "trees"),
]
TABLE = pl.DataFrame(ROWS, schema=["text", "label"], orient="row")
TOPICS = [
    Topic(1, None, "animals", ("animal", "lion", "cat")),
    Topic(2, 1, "wild", ("lion", "zebra")),
    Topic(3, 1, "pets", ("cat", "dog")),
    Topic(4, None, "trees", ("oak", "elm", "unicorn")),
]


def model_of(engine):
    """It files a text with lion as wild, then one with oak as trees, and any other as pets."""
    tokenizer, _ = learn_tokenizer(TABLE["text"], TextSettings(tokenized=True, stop_words=("42",)))
    n = len(tokenizer.vocabulary)
    weights = np.zeros((n, 3), np.float32)
    weights[tokenizer.lookup("lion"), 0] = weights[tokenizer.lookup("oak"), 2] = 10
    scorer = Scorer.on_terms(
        np.array([2, 3, 4]), np.ones(n, np.float32), weights, np.array([0, 1, 0], np.float32)
    )
    geometry = Sphere(np.arange(1, 5), np.ones((4, 1), np.float32), np.ones((n, 1), np.float32))
    return Model(
        engine, tokenizer, Taxonomy(TOPICS), scorer, Tally(np.zeros(3, int), csr_array((3, n))), geometry
    )


def npmi(*pair):
    a, b, both = (
        sum(set(words) <= set(text.split()) for text, _ in ROWS) / len(ROWS)
        for words in (pair[:1], pair[1:], pair)
    )
    return log(both / a / b) / -log(both) if both else 0


def test_the_terms_figures_follow_their_definitions():
    figures = evaluate(model_of("boxtm"), open_corpus(TABLE, text_column="text"))
    totals = [sum(npmi(*pair) for pair in combinations(topic.terms, 2)) for topic in TOPICS]
    per_pair = np.mean([1 / 10, 1 / 45, 1 / 105])
    assert figures["coherence"] == pytest.approx(np.mean(totals) * per_pair)
    assert figures["levels"][1]["coherence"] == pytest.approx(np.mean(totals[1:3]) * per_pair)
    assert figures["diversity"] == pytest.approx(7 / 4 * np.mean([1 / 5, 1 / 10, 1 / 15]))
    unshared = [("zebra", "animal"), ("zebra", "cat"), ("dog", "animal"), ("dog", "lion")]
    edges = np.mean([max(npmi(*pair), 0) for pair in unshared])
    assert figures["hierarchical_coherence"] == pytest.approx(edges * np.mean([1, 1 / 2, 1 / 3]))
    assert figures["assigned"] == figures["term_reach"] == 7 / 8
    assert "leaf_nmi" not in figures


def test_a_mined_tree_is_held_to_its_labels_however_they_are_typed():
    figures = evaluate(model_of("josh"), open_corpus(TABLE, text_column="text"), "Label")
    assert (figures["labelled"], figures["leaf_micro_f1"], figures["top_micro_f1"]) == (7, 5 / 7, 6 / 7)
    assert figures["leaf_macro_f1"] == pytest.approx(np.mean([4 / 5, 4 / 5, 2 / 3]))
    assert figures["term_accuracy"] == pytest.approx(np.mean([3, 2, 2, 2]) / 10)
    assert figures["term_reach"] == pytest.approx(np.mean([1, 1, 1, 1 / 2]))
    assert figures["confusions"] == [
        {"label": "animals/pets", "path": "animals/wild", "texts": 1},
        {"label": "trees", "path": "", "texts": 1},
    ]


def test_batches_add_up(tmp_path):
    for part, rows in enumerate(TABLE.iter_slices(3)):
        rows.write_parquet(tmp_path / f"{part}.parquet")
    whole, split = (
        evaluate(model_of("josh"), open_corpus(source, text_column="text"), "label")
        for source in (TABLE, tmp_path)
    )
    assert whole == split


def test_labels_outside_the_tree_are_mistakes_and_get_a_warning(caplog):
    table = TABLE.with_columns(pl.col("label").replace("trees", "plants"))
    figures = evaluate(model_of("josh"), open_corpus(table, text_column="text"), "label")
    assert (figures["leaf_micro_f1"], figures["path_accuracy"]) == (4 / 5, 4 / 7)
    assert "'plants'" in caplog.text


@pytest.mark.parametrize(("column", "message"), [("lable", "Did you mean 'label'"), ("empty", "no labels")])
def test_a_wrong_label_column_is_named(column, message):
    corpus = open_corpus(TABLE.with_columns(empty=None), text_column="text")
    with pytest.raises(BoxwoodError, match=message):
        evaluate(model_of("boxtm"), corpus, column)


def test_the_command_prints_a_table_or_json(tmp_path):
    save_model(model_of("josh"), tmp_path / "model.boxwood")
    TABLE.write_csv(tmp_path / "texts.csv")
    command = [
        "evaluate",
        str(tmp_path / "model.boxwood"),
        str(tmp_path / "texts.csv"),
        "--label-column",
        "label",
    ]
    printed = CliRunner().invoke(build_app(), command).stdout
    assert "Accuracy 71.4% (95% interval 35.9% to 91.8%) on 7 labelled texts" in printed
    assert "animals/pets filed in animals/wild" in printed
    assert json.loads(CliRunner().invoke(build_app(), [*command, "--json"]).stdout)["path_accuracy"] == 5 / 7


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=8, max_size=40))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_agreement_is_scikit_learns(pairs):
    table, (labels, paths) = Counter(pairs), zip(*pairs, strict=True)
    (_, wrong), (missed, right) = metrics.pair_confusion_matrix(labels, paths)
    assert agreement.nmi(table) == pytest.approx(
        metrics.normalized_mutual_info_score(labels, paths), abs=1e-9
    )
    assert agreement.ari(table) == pytest.approx(metrics.adjusted_rand_score(labels, paths))
    assert agreement.pair_f1(table) == pytest.approx(2 * right / (2 * right + wrong + missed))
    macro = metrics.f1_score(labels, paths, labels=sorted(set(labels)), average="macro")
    assert agreement.macro_f1(table) == pytest.approx(macro)


def evaluated(rows, model=None, **options):
    table = pl.DataFrame(rows, schema=["text", "label"], orient="row")
    return evaluate(model or model_of("josh"), open_corpus(table, text_column="text"), "label", **options)


def test_blank_texts_change_no_figure():
    assert evaluated([*ROWS, *[("", "trees"), (None, "pets"), (" ", "wild")] * 9]) == evaluated(ROWS)
    with pytest.raises(BoxwoodError, match="is empty"):
        evaluated([("", "trees")])


def test_a_flat_tree_has_one_macro_f1():
    flat = replace(model_of("josh"), taxonomy=Taxonomy(replace(topic, parent=None) for topic in TOPICS))
    rows = [("lion", "wild"), ("cat", "wild"), ("cat dog", "pets"), ("dog", "(none)"), ("lion", "ships")]
    figures = evaluated(rows, flat)
    assert figures["leaf_macro_f1"] == figures["top_macro_f1"] == pytest.approx((2 / 3 + 2 / 4) / 2)


def test_no_text_is_scored_by_a_model_that_was_taught_it():
    model = replace(model_of("josh"), labels=Labels(dict.fromkeys(text_keys(TABLE["text"][:2]), (2,))))
    assert evaluated(ROWS, model)["path_accuracy"] == 3 / 5
    with pytest.raises(BoxwoodError, match="was taught every text"):
        evaluated(ROWS[:2], model)


def test_without_multi_any_of_several_labels_is_right(caplog):
    assert evaluated([("lion", "trees; wild"), ("cat", "trees; wild")])["accuracy"] == 1 / 2
    assert "Give --multi" in caplog.text


@given(st.lists(st.lists(st.booleans(), min_size=6, max_size=6), min_size=1, max_size=20))
@settings(max_examples=25)
def test_the_figures_for_sets_of_topics_are_scikit_learns(ticks):
    true, filed = np.hsplit(np.array([[1, 0, 0, 1, 0, 0], *ticks]), 2)
    outcomes = count_outcomes(true * [2, 3, 4], filed * [2, 3, 4], np.ones(filed.shape))
    figures = accuracy_figures(outcomes, Taxonomy(TOPICS))
    assert figures["accuracy"] == pytest.approx(metrics.accuracy_score(true, filed))
    micro = metrics.precision_recall_fscore_support(true, filed, average="micro")[:3]
    assert [figures[key] for key in ("precision", "recall", "micro_f1")] == pytest.approx(micro)
    macro = metrics.f1_score(true, filed, labels=np.flatnonzero(true.any(axis=0)), average="macro")
    assert figures["macro_f1"] == pytest.approx(macro)
