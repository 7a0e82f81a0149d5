import pytest

from boxwood import josh, revision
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
