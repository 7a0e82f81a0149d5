import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from boxwood import BoxwoodError, TopicModel
from boxwood.model import Labels
from boxwood.model.labels import text_keys

KINDS = [
    ("kitten purr", "pets/cats", 0.4),
    ("puppy leash", "pets/dogs", 0.2),
    ("kitten tabby", "pets/dogs", 0.15),
    ("apple mango", "(none)", 0.1),
    ("bread soup", "food/other", 0.15),
]
"""Words, the true label of their texts, and their share. The model is wrong about the third and fourth."""


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    kinds = rng.choice(len(KINDS), 2000, p=[kind[2] for kind in KINDS])
    return pl.DataFrame(
        {
            "text": [f"{KINDS[kind][0]} {n}" for n, kind in enumerate(kinds)],
            "truth": [KINDS[kind][1] for kind in kinds],
            "shop": rng.choice(["north", "south"], len(kinds)),
            "month": np.repeat(["2024-01-15", "2024-02-15"], len(kinds) // 2),
            "w": 1.0 + 3 * (kinds == 2),
        }
    )


@pytest.fixture(scope="module")
def pets(model):
    return TopicModel(model)


@pytest.fixture(scope="module")
def audit(pets, rows):
    return filled(pets.audit(rows, 300), rows)


def filled(audit, rows):
    return audit.with_columns(correct_path=audit["text"].replace_strict(dict(rows["text", "truth"].rows())))


def taught(model, texts, ids=(3,)):
    return TopicModel(replace(model, labels=Labels(dict.fromkeys(text_keys(texts), ids))))


def test_a_draw_hides_the_answers_and_skips_blanks_and_taught_texts(model):
    texts = ["kitten", "puppy", "puppy", " ", None, "soup", "apple"]
    table = pl.DataFrame({"text": texts, "mine": [None] * 6 + ["food"]})
    drawn = taught(model, pl.Series(["soup"]), ()).audit(table, 9, examples="mine", text_column="text")
    assert drawn.columns == ["text", "text_key", "correct_path"]
    assert sorted(drawn["text"]) == ["kitten", "puppy", "puppy"]
    assert drawn["correct_path"].null_count() == 3


def test_a_larger_draw_extends_a_smaller_and_another_seed_differs(pets, rows, audit):
    assert pets.audit(rows, 50)["text"].equals(audit["text"][:50])
    assert not pets.audit(rows, 50, random_state=1)["text"].equals(audit["text"][:50])


def test_a_file_that_is_sorted_and_has_grown_keeps_its_draw(pets, rows, audit):
    grown = pl.concat([rows["text"][:200] + " more", rows["text"].reverse()])
    kept = pets.audit(grown, 300)["text"].filter(~pets.audit(grown, 300)["text"].str.ends_with("more"))
    assert 250 < len(kept) < 300 and kept.equals(audit["text"][: len(kept)])


@pytest.mark.parametrize(
    ("options", "group"),
    [({}, None), ({"by": "shop"}, "shop"), ({"every": "month", "weight": "w", "multi": True}, "month")],
)
def test_corrected_shares_are_near_the_truth_where_the_models_are_not(pets, rows, audit, options, group):
    table = pets.count(rows, audit=audit, **options).filter(path="pets/dogs")
    weight = pl.col("w") if "weight" in options else pl.col("w") * 0 + 1
    share = ((pl.col("truth") == "pets/dogs") * weight).sum() / weight.sum()
    true = rows.group_by(key=group or pl.lit(0)).agg(true=share).sort("key")["true"]
    # One draw, so three standard errors. How often the intervals hold is in test_intervals.py.
    assert ((table["corrected_share"] - true).abs() < 0.75 * (table["high"] - table["low"])).all()
    assert (table["share"] < table["low"]).all()


def test_labelled_rows_and_blanks_count_as_they_are(model):
    table = pl.DataFrame({"text": ["kitten", "kitten", "puppy", None, "soup"], "truth": "cats"})
    pets = taught(model, pl.Series(["kitten"]))
    audit = filled(pets.audit(table, 5, text_column="text"), table)
    counts = pets.count(table, audit=audit, text_column="text")
    shares = {path: tuple(rest) for path, *rest in counts["path", "corrected_share", "low", "high"].rows()}
    assert (shares["pets/cats"], shares["pets/dogs"], shares[None]) == ((0.4,) * 3, (0.4,) * 3, (0.2,) * 3)


def test_a_repeated_text_is_shared_among_its_groups_and_a_filter_keeps_its_part(pets, rows):
    repeats = rows.with_columns(text=pl.when(truth="(none)").then(pl.lit("apple")).otherwise("text"))
    audit = filled(pets.audit(repeats, 300), repeats)
    true = (repeats.filter(shop="north")["truth"] == "(none)").mean()
    for table in (
        pets.count(repeats, by="shop", audit=audit),
        pets.count(repeats, audit=audit, where="shop=north"),
    ):
        assert table.filter(pl.col("path").is_null())["corrected_share"][0] == pytest.approx(true, abs=0.03)


def test_accuracy_on_an_audit(pets, rows, audit):
    figures, words = pets.evaluate(rows, audit=audit), audit["text"].str.extract(r"(\D+) ").to_list()
    cats, dogs, mistaken, no_topic, _ = (words.count(kind[0]) for kind in KINDS)
    assert figures["accuracy"] == pytest.approx(1 - (mistaken + no_topic) / 300)
    assert figures["accuracy_low"] < 0.75 < figures["accuracy_high"]
    topics = {topic["path"]: (topic["precision"], topic["recall"]) for topic in figures["topics"]}
    assert topics["pets/cats"] == (cats / (cats + mistaken), 1)
    assert topics["pets/dogs"] == (1, dogs / (dogs + mistaken))
    assert (topics["pets"], topics["pets/other"]) == ((1, 1), (None, None))
    assert {"label": "pets/dogs", "path": "pets/cats", "texts": mistaken} in figures["confusions"]


def test_an_audit_that_stops_at_a_parent_says_nothing_of_its_children(pets, rows, audit, caplog):
    coarse = audit.with_columns(pl.col("correct_path").str.replace("pets/.*", "pets"))
    table = pets.count(rows, audit=coarse)
    parent, cats = (table.filter(path=path).row(0, named=True) for path in ("pets", "pets/cats"))
    assert cats["corrected_share"] == pytest.approx(cats["share"], abs=0.03)
    assert (cats["low"], cats["high"]) == (0, parent["high"])
    assert pets.evaluate(rows, audit=coarse)["accuracy"] == (audit["correct_path"] != "(none)").mean()
    assert "'pets' but nothing below" in caplog.text and "'food/fruit%2Fveg', where the model" in caplog.text


def test_the_thresholds_are_those_of_classify(pets):
    rows = pl.DataFrame({"text": ["kitten purr tabby", "kitten puppy", "puppy bark leash"]})
    rows = rows.with_columns(truth=pl.Series(["cats", "food", "dogs"]))
    figures = pets.evaluate(rows, audit=filled(pets.audit(rows, 3), rows))
    assert [figures["thresholds"][tenths]["accuracy"] for tenths in (0, 8)] == [2 / 3, 1]
    for row in figures["thresholds"]:
        paths = pets.classify(rows, min_confidence=row["min_confidence"])["path"]
        assert row["assigned"] == paths.is_not_null().mean()


def test_a_partly_filled_audit_counts_as_far_as_it_goes_and_skipping_widens(pets, rows, audit, caplog):
    def interval(kept):
        part = audit.with_columns(correct_path=pl.when(kept).then("correct_path"))
        counts, figures = pets.count(rows, audit=part), pets.evaluate(rows, audit=part)
        assert figures["audited"] == 150
        return counts["high"][0] - counts["low"][0], figures["accuracy_high"] - figures["accuracy_low"]

    assert max(interval(pl.int_range(300) < 150)) < 0.15
    assert "only the first 150" in caplog.text
    assert min(interval(pl.int_range(300) % 2 == 1)) > 0.4
    assert "150 skipped" in caplog.text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"correct_path": None}, "nothing under correct_path"),
        ({"text_key": pl.col("text_key") + "0"}, "drawn from another"),
        ({"labelled_by": pl.lit("model")}, "language model's labels"),
        ({"runner_up": pl.lit("pets")}, "review file"),
    ],
)
def test_what_is_no_audit_of_this_corpus_is_refused(pets, rows, audit, changes, message):
    with pytest.raises(BoxwoodError, match=message):
        pets.count(rows, audit=audit.with_columns(**changes))


def test_an_audit_needs_no_keys_but_must_not_be_pasted_twice(pets, rows, audit):
    assert pets.evaluate(rows.rename({"text": "answer"}), audit=audit.drop("text_key"))["audited"] == 300
    with pytest.raises(BoxwoodError, match="rows that were copied"):
        pets.evaluate(rows, audit=pl.concat([audit, audit]))


def test_the_files_that_a_corpus_is_split_into_change_no_figure(pets, rows, audit, tmp_path):
    for number, part in enumerate(rows.iter_slices(700)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    whole, split = (pets.count(source, audit=audit, by="shop", weight="w") for source in (rows, tmp_path))
    assert_frame_equal(whole, split, abs_tol=2e-6)


def test_a_review_file_is_no_audit(pets, rows):
    with pytest.raises(BoxwoodError, match="review file"):
        pets.evaluate(rows, audit=filled(pets.review(rows, 5), rows))


def test_an_audit_of_some_rows_does_not_stand_for_all(pets, rows):
    with pytest.raises(BoxwoodError, match="bunched"):
        pets.count(rows, audit=filled(pets.audit(rows[:1000], 300), rows))
    with pytest.raises(BoxwoodError, match="no random sample"):
        pets.count(rows, audit=filled(pets.audit(rows.filter(truth="pets/cats"), 200), rows))


@pytest.mark.parametrize("method", ["count", "evaluate", "findings"])
def test_an_audit_that_was_drawn_with_where_stands_for_just_those_rows(pets, rows, method):
    part = filled(pets.audit(rows, 100, where=["shop=north", "w<9"]), rows)
    getattr(pets, method)(rows, audit=part, where=["w<9", "Shop=North"])
    for where in (None, "shop=south"):
        with pytest.raises(BoxwoodError, match="drawn from the rows where shop=north and w<9"):
            getattr(pets, method)(rows, audit=part, where=where)


def test_a_language_models_labels_are_checked_like_any_other_guess(model, rows):
    keys = text_keys(rows["text"].gather_every(3))
    pets = TopicModel(replace(model, labels=Labels(dict.fromkeys(keys, (6,)), frozenset(keys))))
    audit = filled(pets.audit(rows, 300), rows)
    counts = pets.count(rows, audit=audit).filter(path="food/fruit%2Fveg").row(0, named=True)
    assert counts["share"] > 1 / 3 and counts["high"] < 0.02
    assert pets.evaluate(rows, audit=audit)["audited"] == (~audit["text_key"].is_in(keys.implode())).sum()


def test_an_audit_that_was_trained_on_is_refused_but_a_chance_overlap_is_left_out(model, rows, audit, caplog):
    for n in (300, 40):
        with pytest.raises(BoxwoodError, match="used for training"):
            taught(model, audit["text"][:n]).evaluate(rows, audit=audit)
    others = rows["text"].gather_every(20)
    overlap = audit["text"].is_in(others.implode()).sum()
    assert taught(model, others).evaluate(rows, audit=audit)["audited"] == 300 - overlap < 300
    assert "left out of the audit" in caplog.text


def test_a_subtopic_that_the_model_chose_within_a_label_is_not_counted_as_certain(model):
    rows = pl.DataFrame({"text": ["kitten"] * 30 + ["puppy"] * 20 + ["apple"] * 50})
    coarse = taught(model, pl.Series(["kitten", "puppy"]), ids=(1,))
    audit = coarse.audit(rows, 50).with_columns(correct_path=pl.lit("B1"))
    table = coarse.count(rows, audit=audit).select("path", "corrected_share", "low", "high")
    shares = {path: figures for path, *figures in table.rows()}
    assert shares["pets"] == pytest.approx([0.5, 0.5, 0.5], abs=0.04)
    assert shares["pets/cats"] == pytest.approx([0.3, 0, 0.5], abs=0.04)


@pytest.mark.parametrize("method", ["audit", "review"])
def test_a_new_draw_replaces_no_labels_that_the_model_lacks(model, pets, rows, method, tmp_path):
    file = tmp_path / "sheet.csv"
    for _ in range(2):
        done = getattr(pets, method)(rows, 5, file).with_columns(correct_path=pl.lit("dogs"))
    done.write_csv(file)
    with pytest.raises(BoxwoodError, match="5 filled-in rows"):
        getattr(pets, method)(rows, 9, file)
    assert file.read_text() == done.write_csv()
    getattr(taught(model, done["text"]), method)(rows, 9, file)
    assert len(pl.read_csv(file)) == 9


def test_the_commands(boxwood, rows, caplog):
    rows.drop("truth").write_csv("a.csv")
    assert boxwood("classify", "a.csv", "--audit", "60", "-o", "audit.xlsx")[0] == 0
    book = openpyxl.load_workbook("audit.xlsx")
    assert [rule.type for rule in book.active.data_validations.dataValidation] == ["list"]
    truths = dict(rows["text", "truth"].rows())
    for text, _, answer in book.active.iter_rows(min_row=2):
        answer.value = truths[text.value]
    book.save("audit.xlsx")
    printed = boxwood("count", "a.csv", "--audit", "audit.xlsx")[1]
    assert printed.startswith("topic_id,path,level,texts,share,corrected_share,low,high")
    assert "unchecked" not in caplog.text
    boxwood("count", "a.csv", "--by", "shop")
    assert caplog.text.count("unchecked") == 1
    printed = boxwood("evaluate", "a.csv", "--audit", "audit.xlsx", "--multi")[1]
    assert all(part in printed for part in ("on 60 audited texts", "pets/dogs filed in pets/cats", "Recall"))
    assert json.loads(boxwood("evaluate", "a.csv", "--audit", "audit.xlsx", "--json")[1])["audited"] == 60
    before = Path("audit.xlsx").read_bytes()
    assert boxwood("count", "a.csv", "--audit", "audit.xlsx", "-o", "audit.xlsx")[0] == 2
    assert Path("audit.xlsx").read_bytes() == before
