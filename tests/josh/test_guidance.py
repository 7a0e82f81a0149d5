"""Learning from examples, and from the model whose tree was edited."""

import json

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from boxwood.cli.app import build_app
from boxwood.errors import BoxwoodError
from boxwood.josh.edits import Edits
from boxwood.taxonomy import read_tree
from boxwood.taxonomy.outline import to_outline

CODES = {"A": ["A1", "A2"], "B": ["B1", "B2"], "C": ["C1", "C2"]}
EVERY_25TH = pl.int_range(pl.len()) % 25 == 0


@pytest.fixture
def outline(tmp_path):
    def written(text):
        (file := tmp_path / "outline.txt").write_text(text, encoding="utf-8")
        return file

    return written


@pytest.fixture(scope="module")
def coded(world, rows):
    paths = [f"{top}/{leaf}" for top, leaves in CODES.items() for leaf in leaves]
    rows = rows.with_columns(pl.col("label").replace(list(world.subjects), paths))
    return rows.with_columns(given=pl.when(EVERY_25TH).then("label"))


def test_examples_teach_categories_whose_names_say_nothing(world, coded):
    assert world.accuracy(world.mine(coded, CODES, "given"), coded) > 0.95


def test_labels_beside_the_texts_equal_a_column(world, coded):
    by_column, beside = (
        world.mine(coded, CODES, "given"),
        world.mine(coded.select("text"), CODES, coded["given"]),
    )
    assert (by_column.scorer.weights == beside.scorer.weights).all()
    with pytest.raises(BoxwoodError, match="600 texts and 599 labels"):
        world.mine(coded, CODES, coded["given"][1:])


def test_examples_count_even_if_the_sample_misses_them(world, coded):
    assert world.accuracy(world.mine(coded, CODES, "given", sample_size=100), coded) > 0.9


def test_a_correction_reaches_texts_like_it(world, rows):
    goats = pl.DataFrame(
        {"text": [f"pygmy goat alpaca {word}" for word in ["barn", "hay", "cow", "sheep", "fur", "paw"]]}
    )
    given = pl.concat([rows, goats.with_columns(given=pl.lit("pets"))], how="diagonal")
    unseen = pl.DataFrame({"text": ["my pygmy goat and alpaca"]})
    assert world.file(world.mine(given), unseen)[0] == "animals/farm"
    assert world.file(world.mine(given, examples="given"), unseen)[0] == "animals/pets"


def test_a_label_at_the_top_level_leaves_the_leaf_to_the_model(world, rows):
    coarse = rows.with_columns(given=pl.col("label").str.split("/").list.first())
    assert world.accuracy(world.mine(coarse, examples="given"), rows) > 0.95


def test_topics_keep_their_ids_through_a_move_a_renaming_and_new_seeds(outline):
    old = read_tree(outline("a: x\n  b: y, z\n  c: w\nd\n  e: v\n  f: u\ng\n  h\n"))
    edits = Edits.between(old, read_tree(outline("a: x\n  bee: z, y\n  e: v\nd\n  f: t\n  new\ng\n")))
    ids = {topic.path: topic.id for topic in edits.tree}
    assert ids == {"a": 1, "a/bee": 2, "a/e": 5, "d": 4, "d/f": 6, "d/new": 9, "g": 7}
    assert edits.kept == {1, 2, 4, 5, 7}
    assert edits.heirs.tolist() == [0, 1, 2, 0, 4, 5, 0, 7, 7]
    assert edits.branches() == {1: 1, 2: 1, 5: 1, 7: 7}


def test_branches_left_alone_keep_their_ids_and_texts(world, docstrings, docstring_model, outline):
    start, rows = docstring_model.model_, pl.DataFrame({"text": docstrings})
    *left_alone, removed = start.taxonomy.children()
    lines = to_outline(start.taxonomy).splitlines()[: -len(start.taxonomy.subtree(removed.id))]
    model = world.mine(rows, outline("\n".join([*lines, "errors: exception, raise"])), start=start, epochs=1)
    before, after = world.file(start, rows)[0], world.file(model, rows)[0]
    for top in left_alone:
        paths = {topic.path: topic.id for topic in start.taxonomy.subtree(top.id)}
        assert paths == {topic.path: topic.id for topic in model.taxonomy.subtree(top.id)}
        assert (before == after)[np.isin(before, list(paths))].mean() >= 0.9
    assert model.taxonomy["errors"].id == start.taxonomy.next_id
    assert model.taxonomy["errors"].size > 20


def test_a_leaf_that_is_given_children_shares_its_texts_among_them(world, rows):
    start = world.mine(rows, world.tree | {"sport": []})
    assert world.accuracy(world.mine(rows, start=start), rows) > 0.95


def test_the_command_mines_then_mines_again_from_its_model(rows, outline, tmp_path):
    def boxwood(*arguments):
        done = CliRunner().invoke(build_app(), list(map(str, arguments)))
        assert done.exit_code == 0, done.output
        return done

    texts, first, second = (tmp_path / name for name in ("texts.csv", "first.boxwood", "second.boxwood"))
    rows.select("text", given=pl.when(EVERY_25TH).then("label")).write_csv(texts)
    tree = outline("animals\n  pets\n  farm\nsport\n  football\n  tennis\nfood\n  baking\n  fruit\nopera\n")
    done = boxwood("mine", texts, "--tree", tree, "--examples", "given", "-o", first, "--epochs", 1)
    assert "tennis #6 (100)" in done.stdout
    assert "Warning: 'opera' is empty" in done.stderr
    boxwood("export", first, "--format", "outline", "-o", tree)
    tree = outline(tree.read_text(encoding="utf-8").replace("tennis:", "rackets:"))
    done = boxwood("mine", texts, "--tree", tree, "--from", first, "-o", second, "--json", "--epochs", 1)
    nodes = {node["path"]: (node["id"], node["size"]) for node in json.loads(done.stdout)["nodes"]}
    assert nodes["sport/rackets"] == (6, 100)


def test_labels_at_the_top_level_teach_parents_whose_children_have_no_names(world, coded):
    coarse = coded.with_columns(pl.col("label", "given").str.slice(0, 1))
    assert world.accuracy(world.mine(coarse, CODES, "given"), coarse) > 0.95
