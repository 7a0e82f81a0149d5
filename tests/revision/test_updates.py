import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood import revision
from boxwood.corpus import open_corpus
from boxwood.model import fingerprints, load_model, save_model
from boxwood.revision.updates import USUAL_POOR_SHARE

ALL = ("cats", "dogs", "fruit", "bread", "birds")


def test_update_adds_to_sizes_and_keeps_ids_names_and_labels(model, texts, filed):
    named = revision.rename(model, 2, "mine")
    done = revision.update(named, texts(each=20, seed=1))
    assert [(t.id, t.path, t.size) for t in done.model.taxonomy] == [
        (t.id, t.path, t.size * 4 // 3) for t in named.taxonomy
    ]
    assert (filed(done.model, texts())[0] == filed(named, texts())[0]).all()
    assert done.rows == 80 and done.poorly_fitted < USUAL_POOR_SHARE


def test_update_learns_new_words(model, filed, texts):
    words = ["tabby", "purr", "whisker", "litter", "claw", "meow"]
    batch = open_corpus([f"{a}, ragdoll, {b}" for a in words for b in words])
    done = revision.update(model, batch)
    ids, subjects = filed(model, texts())
    found = next(open_corpus(["ragdoll"]).map(lambda b: done.model.file(done.model.features(b))[0], ""))
    assert len(done.model.scorer.idf) > len(model.scorer.idf)
    assert found == ids[subjects == "cats"][0]
    assert len(done.model.geometry.terms) == len(done.model.tokenizer.vocabulary)
    assert np.isfinite(done.model.geometry.terms).all()


def test_update_says_when_a_batch_brings_a_new_subject(model, texts):
    done = revision.update(model, texts(ALL, each=20, seed=1))
    assert done.poorly_fitted == pytest.approx(0.2, abs=0.05)
    assert done.poorly_fitted > USUAL_POOR_SHARE


def test_a_small_batch_leaves_the_terms_of_the_topics_that_it_misses(model, texts):
    updated = revision.update(model, texts(("cats",), each=10, seed=1)).model
    untouched = [topic for topic in model.taxonomy if updated.taxonomy[topic.id].size == topic.size]
    assert len(untouched) == 4
    assert all(updated.taxonomy[topic.id].terms == topic.terms for topic in untouched)


def listed(corpus):
    return pl.concat(corpus.map(lambda batch: batch.texts, "")).to_list()


def test_a_batch_is_counted_once_in_any_order_and_so_is_the_first_corpus(model, texts, tmp_path):
    batch = [*listed(texts(each=10, seed=1)), "no", "no", "", None]
    save_model(revision.update(model, open_corpus(batch)).model, tmp_path / "once")
    once = load_model(tmp_path / "once")
    assert once.tally.total == 240 + 44
    for again in (open_corpus(batch[::-1]), texts()):
        done = revision.update(once, again)
        assert (done.model, done.rows) == (once, 0)


@settings(max_examples=10)
@given(start=st.integers(0, 60), stop=st.integers(61, 100))
def test_overlapping_exports_count_each_row_once(mined, texts, start, stop):
    rows = listed(texts(each=25, seed=2))
    first = revision.update(mined, open_corpus(rows[:60])).model
    done = revision.update(first, open_corpus(rows[start:stop]))
    assert (done.model.tally.total, done.repeated) == (240 + stop, 60 - start)


def test_stock_answers_of_new_people_are_counted(mined, texts):
    march, april = ([*listed(texts(each=10, seed=seed)), *["good cats"] * 20] for seed in (3, 4))
    model = revision.update(mined, open_corpus(march)).model
    assert revision.update(model, open_corpus(april)).rows == 60
    assert revision.update(model, open_corpus(march + april)).rows == 60


def test_a_history_too_long_to_keep_whole_still_tells_the_overlap(mined, texts, monkeypatch):
    monkeypatch.setattr(fingerprints, "SKETCH_SIZE", 120)
    model = revision.recount(mined, texts())
    assert len(model.fingerprints.hashes) == 120
    assert revision.update(model, texts()).rows == 0
    assert revision.update(model, texts(seed=6)).rows == 240
    both = open_corpus(listed(texts()) + listed(texts(seed=6)))
    assert revision.update(model, both).rows == pytest.approx(240, abs=25)
