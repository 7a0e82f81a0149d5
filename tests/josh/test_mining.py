import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boxwood
from boxwood import josh
from boxwood.api.demo import TREE
from boxwood.arrays import unit
from boxwood.errors import BoxwoodError
from boxwood.model import save_model
from boxwood.parallel import threads


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_both_recipes_file_unseen_texts_and_find_each_categorys_terms(world, rows, recipe):
    model = world.mine(rows, recipe=recipe, epochs=None)
    assert world.accuracy(model, world.draw(30, seed=1)) > 0.95
    for path, words in world.subjects.items():
        topic = model.taxonomy[path]
        assert set(topic.terms[:4]) <= set(words.split())
        assert topic.name not in topic.terms
    assert model.loss_curve[-1] < model.loss_curve[0]
    assert np.linalg.norm(model.geometry.terms, axis=1) == pytest.approx(1, abs=1e-4)
    assert np.linalg.norm(model.geometry.topics, axis=1) == pytest.approx(1, abs=1e-4)


def test_a_parents_terms_are_those_that_its_children_share(mined):
    assert set(mined.taxonomy["sport"].terms[:4]) == {"match", "player", "tournament", "coach"}


def test_the_tree_objective_draws_a_child_to_its_parent(world, rows):
    def kinship(weight):
        model = world.mine(rows, recipe="paper", tree_weight=weight)
        leaves, place = model.taxonomy.leaves, model.geometry.of
        return (
            (place([leaf.id for leaf in leaves]) * place([leaf.parent for leaf in leaves])).sum(axis=1).mean()
        )

    assert kinship(1) > kinship(0) + 0.05


def test_one_seed_gives_one_model_at_any_number_of_threads(world, docstrings, tmp_path):
    (outline := tmp_path / "tree.txt").write_text(TREE + "other\n")
    for count in (1, 3):
        with threads(count):
            model = world.mine(pl.DataFrame({"text": docstrings}), outline, epochs=1)
        save_model(model, tmp_path / f"{count}.boxwood")
    assert (tmp_path / "1.boxwood").read_bytes() == (tmp_path / "3.boxwood").read_bytes()


@settings(max_examples=4)
@given(st.randoms())
def test_the_order_of_siblings_and_of_rows_changes_nothing(world, rows, mined, random):
    tree = {top: random.sample(world.tree[top], 2) for top in random.sample(list(world.tree), 3)}
    shuffled = world.mine(rows.sample(fraction=1, shuffle=True, seed=random.randrange(99)), tree)
    for ours, theirs in zip(world.file(shuffled, rows), world.file(mined, rows), strict=True):
        assert (ours == theirs).all()


def test_a_text_that_fits_no_child_stops_at_the_parent(world):
    rows = world.draw(dict.fromkeys([*world.subjects, "sport"], 100))
    assert world.accuracy(world.mine(rows), rows) > 0.95


def test_a_category_thirty_times_smaller_keeps_its_own_texts(world):
    rows = world.draw(dict(zip(world.subjects, [600, 20, 300, 40, 150, 75], strict=True)))
    assert world.accuracy(world.mine(rows), rows) > 0.97


def test_confidence_is_lower_for_a_text_on_two_subjects(world, mined):
    _, confidence = world.file(
        mined, pl.DataFrame({"text": ["cat dog kitten puppy", "cat dog racket volley"]})
    )
    assert confidence[0] > 0.9 > confidence[1]


def test_other_takes_what_its_siblings_do_not(world, rows):
    model = world.mine(rows, world.tree | {"sport": ["football", "Other"], "Miscellaneous": []})
    assert world.accuracy(model, rows.with_columns(pl.col("label").str.replace("tennis", "Other"))) > 0.95


def test_an_absent_category_stays_empty_and_the_user_is_told(world, rows, caplog):
    in_passing = pl.when(pl.int_range(pl.len()) % 150 == 0).then(pl.col("text") + " chess").otherwise("text")
    model = world.mine(
        rows.with_columns(text=in_passing), world.tree | {"games": ["chess", "poker"], "opera": []}
    )
    for name in ("games/poker", "opera"):
        assert (model.taxonomy[name].size, model.taxonomy[name].terms) == (0, ())
        assert f"'{name}' is empty" in caplog.text
    assert model.taxonomy["games"].size <= 4  # At most the texts that use a name of it.
    assert world.accuracy(model, rows) > 0.95


def test_names_as_people_write_them(world, rows, tmp_path, caplog):
    (outline := tmp_path / "tree.txt").write_text(
        "Animals\n  Cats/Dogs\n  On the FARM: fur\n"
        "Sport\n  General: goal, strikr\n  Tennis (lawn)\n"
        "Food\n  General: oven, fur\n  Fruits\n"
    )
    model = world.mine(rows, outline)
    paths = dict(zip(world.subjects, (leaf.path for leaf in model.taxonomy.leaves), strict=True))
    assert world.accuracy(model, rows.with_columns(pl.col("label").replace(paths))) > 0.95
    assert "'strikr' of 'Sport/General'" in caplog.text
    assert "Did you mean 'striker'" in caplog.text


def test_a_parent_stands_in_for_children_that_no_text_names(world, rows):
    model = world.mine(rows, world.tree | {"sport": ["curling", "luge"]})
    assert model.taxonomy["sport"].size == pytest.approx(200, abs=10)


def test_five_hundred_categories(world):
    rng = np.random.default_rng(0)
    words = ["".join(letters) + "x" for letters in rng.choice(list("bcdfgklmnprtvz"), (2000, 6))]
    subjects = np.array(words).reshape(500, 4)
    texts = [" ".join(rng.choice(own, 6)) for own in subjects for _ in range(8)]
    tree = {f"group {n}": list(map(str, subjects[n::20, 0])) for n in range(20)}
    labels = [f"group {n % 20}/{own[0]}" for n, own in enumerate(subjects) for _ in range(8)]
    rows = pl.DataFrame({"text": texts, "label": labels})
    assert world.accuracy(world.mine(rows, tree), rows) > 0.9


@settings(max_examples=25)
@given(
    st.lists(
        st.lists(st.sampled_from(["cat", "dog", "goal", "oven", "the"]), max_size=5), min_size=1, max_size=12
    ),
    st.sampled_from(
        [{"cat": []}, {"cat": ["dog", "other"]}, {"x": ["goal", "y"], "other": [], "oven": ["z"]}]
    ),
    st.sampled_from(["default", "paper"]),
)
def test_a_tiny_corpus_gives_a_sound_model_or_a_message(world, texts, tree, recipe):
    rows = pl.DataFrame({"text": [" ".join(words) for words in texts]})
    try:
        model = world.mine(rows, tree, recipe=recipe)
    except BoxwoodError:
        named = {*tree, *(name for children in tree.values() for name in children)}
        are_few = len({frozenset(words) - {"the"} for words in texts} - {frozenset()}) < 4
        assert are_few or named.isdisjoint(word for words in texts for word in words)
        return
    paths, confidence = world.file(model, rows)
    assert np.isfinite(model.geometry.terms).all()
    assert ((confidence > 0) == (paths != "")).all()
    assert sum(topic.size for topic in model.taxonomy.children()) == (paths != "").sum()


def test_a_dozen_texts_are_enough(world):
    rows = world.draw(3).filter(
        pl.col("label").is_in(["animals/pets", "sport/tennis", "food/fruit", "food/baking"])
    )
    assert world.accuracy(world.mine(rows, epochs=None), rows) > 0.8


def test_embeddings_file_texts_that_share_no_word_with_their_category(world, rows):
    rng, classes = np.random.default_rng(0), np.repeat(np.arange(6), 100)
    embeddings = unit(np.eye(16)[classes] + 0.1 * rng.standard_normal((600, 16)))
    model = world.mine(rows, embeddings=embeddings)
    paths, _ = world.file(model, pl.DataFrame({"text": ["unheard words"] * 6}), np.eye(16)[:6])
    assert paths.tolist() == list(world.subjects)
    with pytest.raises(BoxwoodError, match="names alone"):
        world.mine(rows, embeddings=embeddings, recipe="paper")


def test_word_vectors_are_the_start(world, rows, mined, tmp_path):
    terms, given = mined.tokenizer.vocabulary.terms, mined.geometry.terms[:, :20]
    lines = [
        f"{term.replace(' ', '_').title()} {' '.join(map(str, row))}"
        for term, row in zip(terms, given, strict=True)
    ]
    (file := tmp_path / "vectors.txt").write_text("\n".join([f"{len(lines) - 1} 20", *lines[1:]]))
    model = world.mine(rows, word_vectors=str(file), epochs=0)
    assert (model.geometry.terms * unit(given)).sum(axis=1)[1:].min() > 0.99
    assert world.accuracy(model, rows) > 0.95


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cat 1 2 3\ndog 1 2\n", "line 2"),
        ("2 3\ncat 1 nan 3\n", "line 2"),
        ("chat 1 2 3\n", "none of the corpus's"),
    ],
)
def test_bad_word_vectors_get_a_message(world, rows, tmp_path, content, message):
    (file := tmp_path / "vectors.txt").write_text(content)
    with pytest.raises(BoxwoodError, match=message):
        world.mine(rows, word_vectors=str(file))


def test_refusals_name_their_cause(world, rows):
    with pytest.raises(BoxwoodError, match="none of the tree's names"):
        world.mine(rows, {"opera": [], "ballet": []})
    with pytest.raises(BoxwoodError, match="2,000 categories"):
        world.mine(rows, {f"topic {n}": [] for n in range(2001)})
    with pytest.raises(BoxwoodError, match="window must be"):
        josh.Settings(window=0)


def test_real_texts_are_filed_alike_by_different_seeds(docstrings, tmp_path):
    (outline := tmp_path / "tree.txt").write_text(TREE)
    first, second = (
        boxwood.JoSH(outline, epochs=2, random_state=seed).fit_predict(docstrings) for seed in (0, 1)
    )
    assert (first == second).mean() > 0.7
