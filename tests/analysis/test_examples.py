from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood.analysis import write_for_labelling
from boxwood.corpus import read_table
from boxwood.errors import BoxwoodError
from boxwood.model import Labels
from boxwood.model.examples import Examples
from boxwood.model.label_cells import LabelReader, cell_of
from boxwood.model.labels import text_keys


def collected(model, corpus, sources, taught=None):
    """Each labelled text's topics, and the texts that a language model labelled."""
    batch, labels = Examples.find(sources, corpus, model.taxonomy).over(taught or Labels()).collect(corpus)
    keys = dict(zip(batch.texts, text_keys(batch.texts), strict=True))
    by_model = {text for text, key in keys.items() if key in labels.by_model}
    return {text: labels.topics[key] for text, key in keys.items()}, by_model


@pytest.mark.parametrize(
    ("label", "ids"),
    [
        *(("pets/cats", [2]), (" Pets > Cats ", [2]), ("CATS", [2]), ("pets", [1]), ("food / other", [7])),
        *(("food/fruit%2Fveg", [6]), ("food/fruit/veg", [6]), ("fruit/veg", [6]), ("b1", [6])),
        *(("02", [3]), (2, [3]), (2.0, [3]), ("", None), ("N/A", None), (None, None), (float("nan"), None)),
        *(("dogs; B1;", [3, 6]), ("pets;cats;cats", [2]), (["dogs", "food"], [3, 5]), (" (None) ", [])),
    ],
)
def test_a_label_is_a_path_a_name_or_a_code(model, label, ids):
    assert LabelReader(model.taxonomy).column(pl.Series([label])).to_list() == [ids]


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("other", "'pets/other' or 'food/other'"),
        ("catz", "Did you mean 'cats'"),
        ("5", "no topic's path"),
        ("cats, dogs", "Join several labels with ';'"),
        ("cats; (none)", "both a topic and"),
    ],
)
def test_an_unclear_label_is_refused(model, label, message):
    with pytest.raises(BoxwoodError, match=message):
        LabelReader(model.taxonomy).column(pl.Series([label]))


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.sampled_from([2, 3, 4, 6, 7]), unique=True))
def test_a_written_cell_reads_back(model, ids):
    cell = cell_of([model.taxonomy[id].path for id in ids])
    assert LabelReader(model.taxonomy).cell(cell, "") == tuple(ids)


def test_one_column_of_0_and_1_names_them_all(model, corpus):
    texts = corpus(["a", "b", "c"], cats=[1, 0, None], Food=["x", "0", ""], dogs=["many", "few", "none"])
    assert collected(model, texts, "cats")[0] == {"a": (2, 5), "b": ()}


def test_copies_of_a_text_vote_and_blanks_teach_nothing(model, corpus):
    texts = corpus(["a", "a", "a", " ", "b"], mine=["cats", "dogs", "dogs", "food", None])
    assert collected(model, texts, "mine")[0] == {"a": (3,)}


def test_labels_can_stand_beside_the_texts(model, corpus):
    texts = corpus(["a", "b", "c", "d"])
    assert collected(model, texts, [["cats", "food"], None, [], "dogs"])[0] == {
        "a": (2, 5),
        "c": (),
        "d": (3,),
    }
    with pytest.raises(BoxwoodError, match="4 texts and 2 labels"):
        collected(model, texts, ["cats", "dogs"])


def test_a_file_overrules_a_column_but_a_language_model_never_a_person(model, corpus):
    texts = corpus(["a", "b", "c", "d"], mine=["cats", "cats", None, None])
    review = pl.DataFrame(
        {"text": ["a", "b", "c"], "correct_path": ["dogs"] * 3, "labelled_by": [None, "model", "Model"]}
    )
    taught = Labels(dict.fromkeys(text_keys(pl.Series(["a", "d"])), (7,)))
    assert collected(model, texts, ["mine", review], taught) == (
        {"a": (3,), "b": (2,), "c": (3,), "d": (7,)},
        {"c"},
    )


def test_a_correction_to_a_learned_review_is_not_written_over(model, tmp_path):
    keys, file = text_keys(pl.Series(["a", "b"])), tmp_path / "review.csv"
    taught = replace(model, labels=Labels(dict(zip(keys, [(2, 6), (3,)], strict=True))))
    rows = pl.DataFrame({"text_key": keys, "correct_path": ["B1; cats", "cats"]})
    rows.write_csv(file)
    with pytest.raises(BoxwoodError, match="1 filled-in rows"):
        write_for_labelling(rows, file, taught)
    rows.with_columns(correct_path=pl.Series(["B1; cats", "their old name"])).write_csv(file)
    write_for_labelling(rows[:1], file, taught)
    assert len(read_table(file)) == 1


@pytest.mark.parametrize("kind", ["--review", "--audit"])
def test_a_text_too_long_for_excel_can_still_be_labelled_there(boxwood, kind):
    pl.DataFrame({"text": ["kitten " * 6000]}).write_csv("long.csv")
    assert boxwood("classify", "long.csv", kind, "1", "-o", "sheet.xlsx")[0] == 0
    sheet = read_table("sheet.xlsx")
    assert sheet["text"][0].endswith("[cut short]")
    sheet.with_columns(correct_path=pl.lit("dogs")).write_csv("filled.csv")
    assert "pets/dogs" in boxwood("classify", "long.csv", "--examples", "filled.csv")[1]
