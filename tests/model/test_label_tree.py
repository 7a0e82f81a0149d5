import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError
from boxwood.model.label_cells import LabelReader
from boxwood.model.label_tree import tree_of_labels


def tree_of(**columns):
    table = pl.DataFrame(columns).with_columns(text=pl.lit("some words"))
    return tree_of_labels(open_corpus(table, text_column="text"), list(columns))


@pytest.mark.parametrize(
    ("cells", "paths"),
    [
        (["login", "Billing ", "billing", "billing", None, "", "N/A", "(none)"], ["billing", "login"]),
        (["food; staff", "gym;food;", "late_post", "late post"], ["food", "gym", "late post", "staff"]),
        (
            ["orders/refunds", "orders/late", "orders", "login"],
            ["login", "orders", "orders/late", "orders/refunds"],
        ),
        (["tech > AI/ML", "tech > web"], ["tech", "tech/AI%2FML", "tech/web"]),
        ([["food", "staff"], [], ["a;b"]], ["a;b", "food", "staff"]),
        (["Loans, cards", "50%de remise"], ["50%25de remise", "Loans, cards"]),
        ([2, 1, None], ["1", "2"]),
    ],
)
def test_each_label_is_a_topic_whatever_the_order_of_the_rows(cells, paths):
    tree = tree_of(team=cells)
    assert [topic.path for topic in tree] == paths and tree == tree_of(team=cells[::-1])
    assert LabelReader(tree).column(pl.Series(cells)).drop_nulls().len() > 1


def test_several_columns_give_their_labels_or_else_their_names():
    assert [t.name for t in tree_of(first=["b", "c"], second=["a", None])] == ["a", "b", "c"]
    assert [t.name for t in tree_of(staff=[0, 1], food=["x", None])] == ["food", "staff"]


def test_labels_joined_by_commas_do_not_become_a_topic():
    cells = pl.Series(["food", "staff", "food, staff"])
    with pytest.raises(BoxwoodError, match="Join several labels with ';'"):
        LabelReader(tree_of(team=cells)).column(cells)


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["", "(none)"], "no row has a label"), (list(range(300)), "stand in one row only")],
)
def test_a_column_that_holds_no_labels_is_refused(cells, message):
    with pytest.raises(BoxwoodError, match=f"'team': .*{message}"):
        tree_of(team=cells)


@given(st.lists(st.lists(st.sampled_from([*"aAb_/>;. ", " > ", "%2F"]), max_size=6).map("".join), max_size=5))
def test_every_label_is_found_in_its_tree(cells):
    cells = pl.Series([*cells, "other"])
    assert LabelReader(tree_of(team=cells)).column(cells).len() == len(cells)
