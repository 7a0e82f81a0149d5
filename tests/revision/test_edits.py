import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood import revision
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, load_model, save_model

EDITS = ("rename", "move", "merge", "remove", "ignore", "add", "split")


def edited(model, corpus, edit, first, second):
    match edit:
        case "rename":
            return revision.rename(model, first, f"50%/{second % 2}")
        case "move":
            return revision.move(model, first, None if first == second else second)
        case "merge":
            return revision.merge(model, [first, second])
        case "add":
            return revision.add(model, corpus, ["kitten", "melon"][first % 2], parent=second)
        case "split":
            return revision.split(model, corpus, first, into=2)
    return getattr(revision, edit)(model, [first])


def refusals(model, filed, edit, first, second):
    """The messages with which this edit may be refused, given each text's topic."""
    tree = model.taxonomy
    below = {topic.id for topic in tree.subtree(first)}
    names = [topic.name for topic in tree]
    may_clash = len(set(names)) < len(names) or {"50%/0", "50%/1", "kitten", "melon"} & set(names)
    reasons = {
        "Two topics would be called": may_clash and edit in ("rename", "move", "merge", "add"),
        "cannot go under": edit == "move" and second in below,
        "two different topics": edit == "merge" and first == second,
        "no topic to file": edit in ("remove", "ignore") and set(model.scorer.targets) <= {UNFILED, *below},
        "has children": edit == "split" and len(below) > 1,
        "too few": edit == "split" and (filed == first).sum() < 6,
    }
    return [message for message, applies in reasons.items() if applies]


@settings(max_examples=40)
@given(steps=st.lists(st.tuples(st.sampled_from(EDITS), st.integers(0, 20), st.integers(0, 20)), max_size=6))
def test_any_edits_leave_a_sound_model(model, texts, filed, tmp_path_factory, steps):
    corpus, used = texts(), set(model.taxonomy.ids)
    for edit, *picks in steps:
        tree, (before, _) = model.taxonomy, filed(model, corpus)
        first, second = (tree.ids[pick % len(tree)] for pick in picks)
        try:
            changed = edited(model, corpus, edit, first, second)
        except BoxwoodError as error:
            assert any(reason in str(error) for reason in refusals(model, before, edit, first, second))
            continue
        assert (filed(model, corpus)[0] == before).all()
        model, (after, _) = changed, filed(changed, corpus)
        inside = np.isin(before, [topic.id for topic in tree.subtree(first)])
        if edit in ("rename", "move"):
            assert (after == before).all()
        elif edit == "merge":
            assert (after[before == second] == first).all()
            for old, new in set(zip(before[before != second], after[before != second], strict=True)):
                assert old == new or tree[old].name == tree[new].name
        elif edit in ("remove", "ignore"):
            assert (after == before)[~inside].all()
            assert edit == "remove" or (after[inside] == UNFILED).all()
        assert not (set(model.taxonomy.ids) - set(tree.ids)) & used
        used |= set(model.taxonomy.ids)
        assert set(after) <= {UNFILED, *model.taxonomy.ids}
        assert model.tally.total == len(after)
        for topic in model.taxonomy:
            below = [other.id for other in model.taxonomy.subtree(topic.id)]
            assert topic.size == model.tally.documents[np.isin(model.scorer.targets, below)].sum()
            assert topic.estimated or topic.size == np.isin(after, below).sum()
    save_model(model, path := tmp_path_factory.getbasetemp() / "edited.boxwood")
    assert load_model(path).taxonomy == model.taxonomy
    assert (filed(load_model(path), corpus)[0] == filed(model, corpus)[0]).all()


def test_terms_and_sizes_follow_a_move(mined):
    tree = revision.move(revision.move(mined, "fruit", "pets"), "cats", None).taxonomy
    assert (tree["pets"].size, tree["food"].size, tree["cats"].parent) == (120, 60, None)
    assert tree["pets/fruit"].id == mined.taxonomy["fruit"].id
    assert "banana" not in tree["food"].terms


def test_children_of_one_name_merge_with_their_parents(mined):
    alike = revision.rename(revision.rename(mined, "dogs", "other"), "bread", "other")
    tree = revision.merge(alike, ["pets", "food"], name="all").taxonomy
    assert {topic.path: topic.size for topic in tree} == {
        "all": 240,
        "all/cats": 60,
        "all/other": 120,
        "all/fruit": 60,
    }


def test_a_topic_that_takes_in_its_parent_takes_its_place(mined):
    tree = revision.merge(mined, ["cats", "pets"]).taxonomy
    assert (tree["cats"].parent, tree["dogs"].path) == (None, "cats/dogs")


def test_a_removed_topics_texts_are_estimated_until_they_are_counted(mined, texts):
    removed = revision.remove(mined, ["dogs"])
    assert removed.taxonomy["cats"].estimated
    assert removed.taxonomy["pets"].size > removed.taxonomy["food"].size - 30
    exact = revision.recount(removed, texts()).taxonomy
    assert not any(topic.estimated for topic in exact)
    assert exact["pets"].size + exact["food"].size == 240


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        ("move", ["pets", "cats"], "which is below it"),
        ("move", ["pets", "pets"], "under itself"),
        ("move", ["kats", "food"], "Did you mean 'cats'"),
        ("rename", ["cats", " dogs "], "Two topics would be called 'pets/dogs'"),
        ("rename", ["cats", " "], "blank"),
        ("merge", [["cats", "pets/cats"]], "two different"),
        ("remove", [["pets", "food"]], "no topic to file texts in"),
    ],
)
def test_an_edit_that_cannot_be_made_is_refused(mined, edit, arguments, message):
    with pytest.raises(BoxwoodError, match=message):
        getattr(revision, edit)(mined, *arguments)


def test_sizes_are_estimates_once_an_excluded_word_reaches_other_texts(mined, texts):
    strict = revision.reseed(mined, texts(), "food", ["-purr"])
    assert not revision.move(strict, "cats", None).taxonomy["cats"].estimated
    for edited in (revision.move(strict, "cats", "food"), revision.merge(strict, ["fruit", "cats"])):
        exact = revision.recount(edited, texts()).taxonomy
        assert edited.taxonomy["food"].estimated and edited.taxonomy["food"].size > exact["food"].size
