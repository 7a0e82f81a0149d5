import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from boxwood import BoxTM, BoxwoodError


def assert_usable(tree):
    assert len(tree.children()) >= 2 or len(tree) == 1
    for topic in tree:
        children = tree.children(topic.id)
        assert len(children) != 1
        assert topic.size > 0 and topic.terms
        assert topic.name not in [child.name for child in children]
        assert not children or topic.size == sum(child.size for child in children)


def level_sizes(tree):
    return np.bincount([topic.level for topic in tree])[1:].tolist()


def tops(paths):
    return [path.partition("/")[0] for path in paths]


def test_a_planted_tree_is_recovered(planted, planted_model):
    texts, paths = planted
    found = planted_model.predict(texts)
    assert adjusted_rand_score(paths, found) > 0.98
    assert adjusted_rand_score(tops(paths), tops(found)) > 0.98


def test_a_parents_terms_are_those_that_its_children_share(planted_model):
    tree = planted_model.taxonomy_
    leaf = tree[planted_model.predict(["racket volley umpire"])[0]]
    assert set(tree[leaf.parent].terms[:3]) <= {"sport", "match", "player", "tournament", "coach"}


def test_real_text_gives_a_usable_tree(docstrings, docstring_model):
    tree = docstring_model.taxonomy_
    assert_usable(tree)
    assert tree.depth == 3 and 24 <= len(tree.leaves) <= 30
    assert all(len(topic.terms) >= 15 for topic in tree)
    figures = docstring_model.evaluate(docstrings)
    assert figures["coherence_x_diversity"] > 0.22 and figures["assigned"] > 0.99
    network, statistics = docstring_model.predict(
        ["connect a socket to the server", "null hypothesis p-value"]
    )
    assert tops([network]) != tops([statistics])


def test_a_child_lies_within_its_larger_parent(docstring_model):
    tree = docstring_model.taxonomy_
    box = dict(zip(tree.ids, docstring_model.topic_boxes_, strict=True))
    pairs = np.array([(box[topic.id], box[topic.parent]) for topic in tree if topic.parent])
    sides = pairs[:, :, 1] - pairs[:, :, 0]
    shared = pairs[:, :, 1].min(axis=1) - pairs[:, :, 0].max(axis=1)
    assert np.mean(shared / sides[:, 0]) > 0.85
    assert np.mean(np.log(sides[:, 1] / sides[:, 0]).sum(axis=1) > 0) > 0.9


def test_chosen_levels_have_their_sizes(docstrings):
    assert level_sizes(BoxTM(levels=[3, 8, 20]).fit(docstrings[:2500]).taxonomy_) == [3, 8, 20]


@pytest.mark.parametrize("options", [{}, {"recipe": "paper", "steps": 12}])
def test_threads_do_not_change_the_model(docstrings, options, tmp_path):
    for threads in (1, 3):
        BoxTM(n_jobs=threads, **options).fit(docstrings[:3000]).save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_the_order_of_texts_does_not_matter_and_the_seed_does(docstrings):
    texts = docstrings[:800]
    first = BoxTM().fit(texts).taxonomy_
    assert first == BoxTM().fit(texts[::-1]).taxonomy_
    assert first != BoxTM(random_state=1).fit(texts).taxonomy_


def test_the_papers_recipe_learns_from_random_boxes(planted):
    texts, paths = planted
    model = BoxTM(12, depth=2, recipe="paper", steps=500, batch_size=120, hidden_units=32).fit(texts)
    assert np.mean(model.loss_curve_[-20:]) < 0.95 * np.mean(model.loss_curve_[:20])
    assert adjusted_rand_score(tops(paths), model.predict(texts)) > 0.4


@pytest.mark.parametrize("options", [{}, {"recipe": "paper", "steps": 4, "recluster_share": 0.3}])
def test_pytorch_trains_the_same_model(planted, options):
    with torch.compiler.set_stance("force_eager"):
        numba, tensors = (BoxTM(levels=[3, 6], device=d, **options).fit(planted[0]) for d in ("cpu", "cpu:0"))
    np.testing.assert_allclose(numba.loss_curve_, tensors.loss_curve_, rtol=2e-3)
    assert isinstance(tensors.term_boxes_, np.ndarray)


def test_a_missing_gpu_is_named(planted):
    with pytest.raises(BoxwoodError, match="no GPU called 'cuda:99'"):
        BoxTM(device="cuda:99").fit(planted[0])


def test_embeddings_decide_where_words_cannot(planted):
    texts, rng = planted[0], np.random.default_rng(0)
    groups = rng.integers(3, size=len(texts))
    embeddings = np.eye(8)[groups] + 0.05 * rng.standard_normal((len(texts), 8))
    model = BoxTM(3).fit(texts, embeddings=embeddings)
    assert adjusted_rand_score(groups, model.predict(texts, embeddings=embeddings)) > 0.98
    with pytest.raises(BoxwoodError, match="embeddings of 8 dimensions"):
        model.predict(texts)


WORDS = st.sampled_from(
    ["apple", "pear", "plum", "bus", "train", "tram", "rain", "snow", "hail", "red", "green", "blue"]
)


@settings(max_examples=60)
@given(
    st.lists(st.lists(WORDS, max_size=5).map(" ".join), min_size=1, max_size=40),
    st.sampled_from([{}, {"leaves": 4}, {"depth": 2}, {"levels": [2, 4]}, {"recipe": "paper", "steps": 3}]),
)
def test_any_small_corpus_gives_a_usable_tree_or_a_message(texts, options):
    try:
        model = BoxTM(**options).fit(texts)
    except BoxwoodError:
        assert len({frozenset(text.split()) for text in texts if text}) < 4
        return
    assert_usable(model.taxonomy_)
    assert np.isfinite(model.transform(texts)).all()


def test_a_handful_of_texts_is_enough():
    pets = ["my cat chased the dog", "the dog and the cat sleep", "a cat is not a dog"]
    trains = ["the train was late", "late train again today", "another train ticket, late"]
    found = BoxTM().fit_predict(pets + trains)
    assert adjusted_rand_score([0, 0, 0, 1, 1, 1], found) == 1
