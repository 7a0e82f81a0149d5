import pickle
from dataclasses import replace
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from boxwood.analysis import Labeller
from boxwood.analysis.review import for_review
from boxwood.errors import BoxwoodError
from boxwood.model import Labels
from boxwood.model.examples import Examples
from boxwood.model.labels import text_keys


def labelled(model, corpus, **options):
    return pl.concat(corpus.map(pickle.loads(pickle.dumps(Labeller(model, **options))), ""))


def test_doubtful_texts_can_be_left_unfiled(model, corpus):
    texts = corpus(["kitten purr tabby", "kitten puppy", "unheard", None])
    assert labelled(model, texts)["path"].is_null().to_list() == [False, False, True, True]
    assert labelled(model, texts, min_confidence=0.8)["path"].to_list() == ["pets/cats", None, None, None]
    with pytest.raises(BoxwoodError, match="from 0 to 1"):
        Labeller(model, min_confidence=80)


def test_a_text_on_several_subjects_gets_each(model, corpus):
    texts = corpus(["kitten, purr, tabby, litter, apple, mango, carrot", "kitten, purr, tabby", ""])
    found = labelled(model, texts, multi=True)
    assert found["paths"].to_list() == ["pets/cats; food/fruit%2Fveg", "pets/cats", None]
    assert found.select("topic_ids", "codes").row(0) == ("2; 6", "01; B1")


def test_stray_words_are_no_subject_and_do_not_add_up_across_texts(model, corpus):
    texts = ["apple kitten purr mango tabby litter carrot", "mango whisker purr tabby apple"]
    assert labelled(model, corpus(texts * 2), multi=True)["paths"].to_list() == ["pets/cats"] * 4


def test_the_deciding_terms_are_those_for_the_label(model, corpus):
    found = labelled(model, corpus(["Kittens, kittens, a tabby and one apple", None]), explain=True)
    assert found["deciding_terms"].to_list() == ["kitten, tabby", None]


def test_rows_stay_as_the_user_labelled_them(model, corpus):
    texts = corpus(["kitten", "kitten", None], mine=["dogs", None, "food"])
    examples = Examples.find("mine", texts, model.taxonomy)
    found = labelled(model, texts, examples=examples, multi=True)
    assert found["path"].to_list() == found["paths"].to_list() == ["pets/dogs", "pets/cats", "food"]
    assert found["by_user"].to_list() == [True, False, True]


def test_a_review_has_distinct_close_calls_that_nobody_has_labelled(model, corpus):
    texts = ["kitten purr", "kitten puppy", "kitten puppy", "apple soup", "cage bark", ""]
    rows = corpus(texts, mine=[None, None, None, None, "dogs", None])
    model = replace(model, labels=Labels({"another text": (2,)}))
    review = for_review(model, rows, 2, Examples.find("mine", rows, model.taxonomy))
    assert set(review["text"]) == {"kitten puppy", "apple soup"}
    assert set(review.filter(text="kitten puppy").select("path", "runner_up").row(0)) == {
        "pets/cats",
        "pets/dogs",
    }


@pytest.mark.parametrize("header", ["text,id", "text,path"])
def test_a_corrected_review_is_fed_back(boxwood, header):
    Path("a.csv").write_text(f'{header}\n,1\n"=kitten\npuppy",2\n"=kitten\npuppy",3\n')
    options = ["a.csv", "--text-column", "text"]
    boxwood("classify", *options, "--review", "1", "-o", "review.csv")
    status, message = boxwood("classify", *options, "--examples", "review.csv")
    assert status == 2
    assert "is empty" in message
    review = pl.read_csv("review.csv")
    review = review.with_columns(pl.lit("Food").alias(review.columns[-2]))
    review.rename(lambda name: name.replace("_", " ").title()).write_csv("review.csv", separator=";")
    boxwood("classify", *options, "--examples", "review.csv", "--prefix", "new_", "-o", "labels.csv")
    assert pl.read_csv("labels.csv")["new_path"].to_list() == [None, "food", "food"]


def test_labels_can_go_to_a_folder(boxwood):
    Path("a.csv").write_text("text\nkitten purr\n")
    assert boxwood("classify", "a.csv", "-o", "labels/")[0] == 0
    assert pl.read_parquet("labels/*.parquet")["path"].to_list() == ["pets/cats"]


def test_wide_columns_count_a_parent_once_and_read_back_as_labels(model, corpus):
    texts = corpus(["a", "b", "apple mango"], mine=["cats; dogs", "(none)", None])
    found = labelled(
        model, texts, examples=Examples.find("mine", texts, model.taxonomy), multi=True, wide=True
    )
    flags = found.select(topic.path for topic in model.taxonomy)
    assert flags.rows() == [(1, 1, 1, 0, 0, 0, 0), (0,) * 7, (0, 0, 0, 0, 1, 1, 0)]
    assert found.select("paths", "confidences").row(0) == ("pets/cats; pets/dogs", "1.0; 1.0")
    again = corpus(found["text"], **flags.to_dict())
    read = labelled(model, again, examples=Examples.find("pets", again, model.taxonomy), multi=True)
    assert read["paths"].equals(found["paths"])


def test_each_subject_is_explained_by_a_passage_of_its_text(model, corpus):
    text = "Kitten purr tabby litter whisker. Apple mango carrot banana lettuce."
    found = labelled(model, corpus([text, None]), multi=True, explain=True)
    passages = dict(line.split(": ") for line in found["passages"][0].splitlines())
    assert list(passages) == found["paths"][0].split("; ")
    assert "tabby" in passages["pets/cats"] and "mango" in passages["food/fruit%2Fveg"]
    assert all(passage in text for passage in passages.values()) and found["passages"][1] is None


def test_a_taught_text_keeps_its_label_and_only_a_persons_is_certain(model, corpus):
    keys = text_keys(pl.Series(["kitten", "purr", "tabby"]))
    labels = Labels(dict(zip(keys, [(3,), (3,), ()], strict=True)), by_model=frozenset([keys[1]]))
    found = labelled(replace(model, labels=labels), corpus(["kitten", "purr", "tabby", "litter"]))
    assert found["path"].to_list() == ["pets/dogs", "pets/dogs", None, "pets/cats"]
    assert found["confidence"][0] == 1 and found["confidence"][1] < 0.5


@pytest.mark.parametrize("multi", [False, True])
def test_the_model_chooses_the_subtopic_where_a_label_leaves_it_open(model, corpus, multi):
    texts = corpus(["apple kitten", "apple puppy", "kitten puppy apple"], mine=["pets", None, None])
    keys = text_keys(texts.rows(texts.partitions[0])["text"])

    def paths(labels, horizon=8, **options):
        taught = Labels(dict(zip(keys, labels, strict=True)), horizons=dict.fromkeys(keys, horizon))
        return labelled(replace(model, labels=taught), texts, multi=multi, **options)["path"].to_list()[:2]

    assert paths([(1,), (1,), (1,)]) == ["pets/cats", "pets/dogs"]
    assert paths([(1,), (1,), (3,)]) == ["pets", "pets"]
    assert paths([(1,), (1,), (3,)], horizon=2) == ["pets/cats", "pets/dogs"]
    assert paths([(1,)] * 3, examples=Examples.find("mine", texts, model.taxonomy)) == ["pets", "pets/dogs"]
    assert multi or paths([(1,)] * 3, min_confidence=1) == ["pets", "pets"]


def test_a_review_of_several_topics_has_the_same_columns_and_offers_the_topics(boxwood):
    Path("a.csv").write_text("text\nkitten purr tabby. apple mango carrot\npuppy bark\nsoup cage\n")
    assert boxwood("classify", "a.csv", "--review", "3", "-o", "one.csv")[0] == 0
    assert boxwood("classify", "a.csv", "--review", "3", "--multi", "-o", "all.xlsx")[0] == 0
    book = openpyxl.load_workbook("all.xlsx")
    header, *rows = book.worksheets[0].values
    assert list(header) == pl.read_csv("one.csv").columns
    assert {"pets/cats", "food/fruit%2Fveg"} in [set((row[1] or "").split("; ")) for row in rows]
    assert {("pets/cats",), ("(none)",)} <= set(book.worksheets[1].values)
