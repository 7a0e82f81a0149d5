"""What becomes of each topic when an exported tree is edited by hand."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxwood.errors import BoxwoodError
from boxwood.export.formats import export_tree
from boxwood.josh.edits import Edits
from boxwood.taxonomy import Taxonomy, Topic, read_tree, to_outline

OLD = Taxonomy(
    [
        Topic(5, None, "orders", terms=("order", "shop")),
        Topic(2, 5, "delivery", terms=("parcel", "courier"), code="D", description="Late parcels"),
        Topic(8, 5, "billing", terms=("invoice", "refund"), code="B"),
        Topic(3, None, "login", seeds=("password",)),
    ],
    next_id=10,
)
EXPORTED = to_outline(OLD)


def edited(text, ids=True):
    return Edits.between(OLD, read_tree(text if ids else re.sub(r"\[#.*?\]", "", text)))


def heirs(edits):
    return {id: edits.tree[int(edits.heirs[id])].path for id in OLD.ids if edits.heirs[id]}


with_and_without_ids = pytest.mark.parametrize("ids", [True, False])


@with_and_without_ids
def test_swapped_names_keep_their_own_ids_and_texts(ids):
    edits = edited(
        EXPORTED.replace("delivery", "*").replace("billing", "delivery").replace("*", "billing"), ids
    )
    assert heirs(edits) == {5: "orders", 2: "orders/billing", 8: "orders/delivery", 3: "login"}
    assert (edits.tree["billing"].id, edits.tree["billing"].code) == (2, "D")


@with_and_without_ids
def test_a_topic_can_take_a_deleted_siblings_name(ids):
    edits = edited(re.sub(r"  billing.*\n", "", EXPORTED).replace("delivery", "billing"), ids)
    assert heirs(edits) == {5: "orders", 2: "orders/billing", 3: "login"}
    assert 8 not in edits.tree and 8 not in edits.successors


@pytest.mark.parametrize(
    "line",
    [
        "service: help [#2 #8]",
        "service [#2, #8]",
        "service [#2] [#8]: help",
        '"service" [#2+8]: help',
        "[#2][#8] service",
        "service: parcel, courier  [#2] invoice, refund  [#8]",
        "service: parcel, courier, invoice, refund",
    ],
)
def test_a_merge_keeps_all_texts_and_the_first_id_code_and_description(line):
    edits = edited(f"orders [#5]\n  {line}\n  returns\nlogin [#3]\n")
    assert heirs(edits) == {5: "orders", 2: "orders/service", 8: "orders/service", 3: "login"}
    merged = edits.tree["service"]
    assert (merged.id, merged.code, merged.description) == (2, "D", "Late parcels")
    assert set(merged.seeds) in (set(), {"help"}, {"parcel", "courier", "invoice", "refund"})
    assert edits.tree["returns"].id == 10


def test_a_new_name_with_new_seeds_keeps_the_id_and_the_labels_but_not_the_texts():
    edits = edited(EXPORTED.replace("delivery: parcel, courier", "shipping: van"))
    assert edits.tree["shipping"].id == edits.successors[2] == 2 and 2 not in heirs(edits)


@pytest.mark.parametrize("start", [OLD, None])
def test_one_outline_serves_again_for_the_model_that_was_mined_from_it(start):
    tree = read_tree("orders [#5]\n  service: help [#2 #8]\n  returns: send back\nlogin [#3]\n")
    second = Edits.between(start, tree).tree if start else tree
    again = Edits.between(second, tree)
    assert again.tree == second and again.kept == set(second.ids)


def test_another_models_ids_are_set_aside(caplog):
    edits = edited("orders: order, shop [#2]\n  delivery: parcel, courier [#3]\nlogin: password [#11]\n")
    assert heirs(edits) == {5: "orders", 2: "orders/delivery", 3: "login"}
    assert "another model's" in caplog.text


def test_a_mistyped_id_is_refused():
    with pytest.raises(BoxwoodError, match="'login' has the id #33"):
        edited(EXPORTED.replace("#3", "#33"))


@pytest.mark.parametrize("format", ["json", "csv"])
def test_the_other_exports_carry_ids_too(tmp_path, format):
    export_tree(OLD, format, file := tmp_path / f"tree.{format}")
    file.write_text(file.read_text().replace("delivery", "shipping").replace("parcel", "van"))
    assert Edits.between(OLD, read_tree(file)).tree["shipping"].id == 2


@given(st.permutations([topic.name for topic in OLD]), st.permutations(OLD.ids), st.integers(1, 4))
def test_texts_follow_the_ids_whatever_the_names(names, ids, lines):
    groups = {name: ids[start::lines] for start, name in enumerate(names[:lines])}
    edits = edited("".join(f"{name} [#{' #'.join(map(str, group))}]\n" for name, group in groups.items()))
    assert heirs(edits) == {id: name for name, group in groups.items() for id in group}
