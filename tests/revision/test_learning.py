import numpy as np
import pytest

from boxwood import josh, revision
from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError
from boxwood.parallel import threads
from boxwood.taxonomy.read import read_tree
from boxwood.text import TextSettings

ALL = ("cats", "dogs", "fruit", "bread", "birds")


def only_new_topic(before, after):
    (new,) = (topic for topic in after.taxonomy if topic.id not in before.taxonomy)
    return new


@pytest.mark.parametrize("engine", ["josh", "boxtm"])
@pytest.mark.parametrize("embedded", [False, True])
def test_grow_adds_the_missing_subject_under_its_parent(fitted, texts, filed, engine, embedded):
    model, corpus = fitted(engine, embedded), texts(ALL, embedded=embedded)
    grown = revision.grow(model, corpus)
    new, (before, subjects), (after, _) = (
        only_new_topic(model, grown),
        filed(model, corpus),
        filed(grown, corpus),
    )
    assert ((after == new.id) == (subjects == "birds")).all()
    assert (after == before)[subjects != "birds"].all()
    assert embedded or new.parent == model.taxonomy[before[subjects == "cats"][0]].parent
    assert (new.size, new.estimated) == (60, False)
    assert "parrot" in new.terms
    assert all(grown.taxonomy[topic.id].path == topic.path for topic in model.taxonomy)


def test_where_nothing_is_missing_grow_adds_nothing_unless_told(model, texts):
    assert revision.grow(model, texts()) is model
    assert revision.grow(model, texts(("cats",))) is model
    assert len(revision.grow(model, texts(), topics=1).taxonomy) == len(model.taxonomy) + 1


def test_grow_does_not_judge_by_a_few_texts(model, texts):
    with pytest.raises(BoxwoodError, match="4 distinct texts are too few"):
        revision.grow(model, texts(each=1))


def test_a_batch_on_one_new_subject_is_a_new_topic_and_takes_from_no_other(model, texts):
    grown = revision.grow(model, texts(("birds",)))
    assert only_new_topic(model, grown).size == 60
    assert all(grown.taxonomy[leaf.id].size == leaf.size for leaf in model.taxonomy.leaves)


def test_grow_looks_inside_other_but_not_inside_what_is_ignored(texts):
    corpus, tree = texts(ALL), read_tree({"pets": ["cats", "dogs", "other"], "food": ["fruit", "bread"]})
    model = josh.mine(corpus, tree, josh.Settings(), TextSettings(language="en"))
    new = only_new_topic(model, grown := revision.grow(model, corpus))
    assert "parrot" in new.terms
    ignoring = revision.ignore(grown, [new.id])
    assert revision.grow(ignoring, corpus) is ignoring


def test_one_seed_grows_one_tree_on_any_number_of_threads(model, texts):
    def grown(count):
        with threads(count):
            return revision.grow(model, texts(ALL), topics=2, seed=3).taxonomy

    assert grown(1) == grown(3)


def test_growing_on_the_latest_batch_keeps_the_history(model, texts):
    batch = texts(ALL, each=30, seed=1)
    updated = revision.update(model, batch).model
    grown = revision.grow(updated, batch)
    assert grown.tally.total == 240 + 150
    assert sorted(topic.size for topic in grown.taxonomy.leaves) == [30, 90, 90, 90, 90]
    assert only_new_topic(model, grown).estimated


def test_add_gathers_more_than_the_texts_that_use_the_name(model, texts, filed, caplog):
    added = revision.add(model, texts(ALL), "Our birds", seeds=["parrot", "canarry"], parent=1)
    new, (ids, subjects) = only_new_topic(model, added), filed(added, texts(ALL))
    assert ((ids == new.id) == (subjects == "birds")).all()
    assert (new.name, new.parent, new.named_by_user) == ("Our birds", 1, True)
    assert "Did you mean 'canary'" in caplog.text
    with pytest.raises(BoxwoodError, match="No text uses 'volcano'"):
        revision.add(model, texts(), "volcano")


def test_split_undoes_a_merge(mined, texts, filed):
    merged = revision.merge(mined, ["cats", "fruit"])
    ids, subjects = filed(split := revision.split(merged, texts(), "cats", into=2), texts())
    parts = split.taxonomy.children(split.taxonomy["pets/cats"].id)
    assert sorted(list(set(subjects[ids == part.id])) for part in parts) == [["cats"], ["fruit"]]
    assert [part.size for part in parts] == [60, 60]
    for topic, corpus, message in [("pets", texts(), "has children"), ("dogs", texts(each=2), "too few")]:
        with pytest.raises(BoxwoodError, match=message):
            revision.split(mined, corpus, topic)


def test_splitting_on_a_part_of_the_texts_shares_out_all(mined, texts):
    split = revision.split(mined, texts(each=20), "cats", into=2)
    assert split.taxonomy["pets/cats"].size == pytest.approx(60, abs=2)
    assert split.tally.total == 240


def test_update_adds_to_sizes_and_keeps_ids_names_and_labels(model, texts, filed):
    named = revision.rename(model, 2, "mine")
    done = revision.update(named, texts(each=20, seed=1))
    assert [(t.id, t.path, t.size) for t in done.model.taxonomy] == [
        (t.id, t.path, t.size * 4 // 3) for t in named.taxonomy
    ]
    assert (filed(done.model, texts())[0] == filed(named, texts())[0]).all()
    assert (done.rows, done.should_grow) == (80, False)


def test_update_learns_new_words(model, filed, texts):
    words = ["tabby", "purr", "whisker", "litter", "claw", "meow"]
    batch = open_corpus([f"{a}, ragdoll, {b}" for a in words for b in words])
    done = revision.update(model, batch)
    ids, subjects = filed(model, texts())
    found = next(open_corpus(["ragdoll"]).map(lambda b: done.model.file(done.model.features(b))[0], ""))
    assert done.new_terms >= 1
    assert found == ids[subjects == "cats"][0]
    assert len(done.model.geometry.terms) == len(done.model.tokenizer.vocabulary)
    assert np.isfinite(done.model.geometry.terms).all()


def test_update_says_when_a_batch_brings_a_new_subject(model, texts):
    done = revision.update(model, texts(ALL, each=20, seed=1))
    assert done.poorly_fitted == pytest.approx(0.2, abs=0.05)
    assert done.should_grow


def test_a_small_batch_leaves_the_terms_of_the_topics_that_it_misses(model, texts):
    updated = revision.update(model, texts(("cats",), each=10, seed=1)).model
    untouched = [topic for topic in model.taxonomy if updated.taxonomy[topic.id].size == topic.size]
    assert len(untouched) == 4
    assert all(updated.taxonomy[topic.id].terms == topic.terms for topic in untouched)
