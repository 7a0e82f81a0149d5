import json
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from boxwood import TopicModel
from boxwood.analysis import Breakdown, count
from boxwood.analysis.dates import date_columns
from boxwood.corpus.partition import in_memory
from boxwood.errors import BoxwoodError

TEXTS = ["kitten purr", "tabby", "puppy", "apple", None]


def column(table, name, path):
    return table.filter(pl.col("path").eq_missing(path))[name].to_list()


def row_by_row(corpus):
    rows = corpus.partitions[0].read()
    return replace(corpus, partitions=[in_memory(row)[0] for row in rows.iter_slices(1)])


def test_every_level_is_counted_and_the_top_adds_up(model, corpus):
    table = count(model, corpus(TEXTS))
    assert table["path"].to_list() == [*(topic.path for topic in model.taxonomy), None]
    assert table["texts"].to_list() == [3, 2, 1, 0, 1, 1, 0, 1]
    assert table.filter(level=1)["share"].sum() == pytest.approx(1)


def test_groups_have_their_own_shares_in_natural_order(model, corpus):
    table = count(model, corpus(TEXTS, Shop=["10", " 9", "10", "", "9"]), Breakdown(by=("shop",)))
    assert column(table, "Shop", "pets/cats") == ["9", "10", None]
    assert column(table, "share", "pets/cats") == [0.5, 0.5, 0]


def test_shares_can_be_of_some_of_the_rows(model, corpus):
    table = count(model, corpus(TEXTS), Breakdown(within=lambda batch, _: batch.texts.is_not_null()))
    assert column(table, "share", "pets") == [0.75]


def test_letter_case_makes_no_new_group(model, corpus):
    table = count(
        model, corpus(TEXTS, shop=["North", "NORTH", "North", "south", None]), Breakdown(by=("shop",))
    )
    assert table.filter(path="pets").select("shop", "texts").rows() == [("North", 3), ("south", 0), (None, 0)]


def test_a_group_may_have_the_name_of_one_of_our_columns(model, corpus):
    table = count(model, corpus(TEXTS, level=list("aaabb")), Breakdown(by=("level",)))
    assert set(table["level"]) == {"a", "b"}
    assert table["boxwood_texts"][0] == 3


def test_weights_and_means(model, corpus, caplog):
    survey = corpus(TEXTS, w=["3", "1", "0,5", "N/A", "0,5"], stars=[5, 1, None, 2, 3])
    table = count(model, survey, Breakdown(weight="w", mean="stars"))
    assert table.filter(path="pets").select("texts", "weight", "share", "mean").row(0) == (3, 4.5, 0.9, 4)
    assert column(table, "mean", "pets/dogs") == [None]
    assert "weigh nothing" in caplog.text


def test_the_last_partition_can_settle_the_order_of_day_and_month(model, corpus):
    dated = corpus(TEXTS, sent=["01/02/2024", "03/02/2024", "", "01/03/2024", "13/03/2024"])
    table = count(model, dated, Breakdown(every="month"))
    assert column(table, "period", "pets") == ["2024-02", "2024-03", None]
    assert column(table, "texts", "pets") == [2, 0, 1]
    assert count(model, row_by_row(dated), Breakdown(every="month")).equals(table)


@pytest.mark.parametrize(
    ("cells", "asked", "message"),
    [
        (
            ["01/02/2024", "03/03/2024"],
            {"every": "day"},
            "'01/02/2024'.*--date-order dmy or --date-order mdy",
        ),
        (["13/02/2024", "02/13/2024"], {"every": "day"}, "is not a date"),
        (["2024-01-02", "soon"], {"every": "day", "date_column": "x"}, "'soon'"),
        (["red", "blue"], {"every": "day"}, "--date-column"),
        (["1,234", "12"], {"mean": "x"}, "--decimal point or --decimal comma"),
        (["4", "don't know"], {"mean": "x"}, "don't know"),
        (["-1", "2"], {"weight": "x"}, "negative"),
        (["a", "b"], {"every": "decade"}, "day, week, month"),
        ([["a"], ["b"]], {"by": ("x",)}, "holds lists"),
    ],
)
def test_what_is_unclear_gets_a_message_and_no_guess(model, corpus, cells, asked, message):
    with pytest.raises(BoxwoodError, match=message):
        count(model, corpus(TEXTS[:2], x=cells), Breakdown(**asked))


def test_an_option_settles_what_the_column_leaves_open(model, corpus):
    unclear = pl.DataFrame({"text": ["tabby"], "day": ["01/02/03"], "price": ["1,234"]})
    for order, period in {"dmy": "2003-02-01", "mdy": "2003-01-02", "ymd": "2001-02-03"}.items():
        table = TopicModel(model).count(unclear, every="day", date_order=order, mean="price", decimal="comma")
        assert table.select("period", "mean").row(0) == (period, 1.234)


def test_ids_and_prices_are_not_taken_for_dates(corpus):
    rows = corpus(TEXTS[:2], id=[45001, 45002], price=["1.50", "2.99"], seen=["3 May 2020", None])
    assert date_columns(rows) == ["seen"]


def test_the_command(boxwood):
    Path("a.csv").write_text("text,shop\nkitten purr,north\napple mango,south\n")
    _, printed = boxwood("count", "a.csv", "--by", "shop")
    assert printed.splitlines()[:2] == ["shop,topic_id,path,level,texts,share", "north,1,pets,1,1,1.0"]
    assert json.loads(boxwood("count", "a.csv", "--json")[1])[0]["share"] == 0.5
    assert boxwood("count", "a.csv", "-o", "a.csv")[0] == 2


def test_with_several_topics_a_share_is_one_of_texts_and_a_parent_counts_each_once(model, corpus):
    texts = corpus(["a", "b", "c", "apple"], mine=["cats; dogs", "cats; b1", "(none)", None])
    table = count(model, texts, multi=True, examples="mine")
    assert table["texts"].to_list() == [2, 2, 1, 0, 2, 2, 0, 1]
    assert column(table, "share", "pets") == [0.5]


def test_a_table_of_findings_in_place_of_the_counts(boxwood):
    Path("a.csv").write_text("text,stars\n" + "kitten purr,1\napple mango,5\n" * 20)
    table = pl.read_csv(boxwood("count", "a.csv", "--mean", "stars", "--findings", "drivers")[1].encode())
    assert column(table, "mean", "pets/cats") == [1]
    assert boxwood("count", "a.csv", "--weight", "stars", "--findings", "common")[0] == 2
