import datetime

import polars as pl
import pytest

from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError

REVIEWS = pl.DataFrame(
    [
        ("a", "1", "billing", "31/12/2023", "Paris, Texas", ["x"]),
        ("b", "2.0", "Billing ", "01/01/2024 09:30", "Paris", ["x", "y"]),
        ("c", "10", "login", "15/02/2024", "Texas", []),
        ("d", "unsure", None, None, "Lyon", None),
    ],
    ["text", "rating", "team", "day", "town=city", "tags"],
    orient="row",
).with_columns(
    at=pl.Series([datetime.datetime(2024, 1, day, 12) for day in (1, 2, 3, 4)]),
    n=pl.Series([1.0, 2.5, 3.0, None]),
)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("rating<=2", "ab"),
        ("Rating > 2", "c"),
        ("rating=1,2", "ab"),
        ("rating!=1, 10", "bd"),
        (["rating>=2", "rating<10"], "b"),
        ("team!=billing", "cd"),
        ("team==BILLING", "ab"),
        ("team=", "d"),
        ("day>=2024-01-01", "bc"),
        ("day<=2024-01-01", "ab"),
        ("at=2024-01-02", "b"),
        ("at>2024-01-02", "cd"),
        ("n=1,3", "ac"),
        ("n<2.6", "ab"),
        ("town=city=Paris, Texas", "a"),
        ("town=city=Paris,Texas", "bc"),
        ('town=city="Paris, Texas",Lyon', "ad"),
        ("tags=x", "ab"),
        ({"rating": [1, 10], "team": "billing"}, "a"),
    ],
)
def test_conditions(read, where, kept):
    assert "".join(read(REVIEWS, where=where)["text"]) == kept


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("rating", "takes a condition"),
        ("ratin<2", "Did you mean 'rating'"),
        ("team<billing", "cannot be compared"),
        ("day>01/02/2024", "such as 2024-01-31"),
        ("at>2024", "such as 2024-01-31"),
        ("rating>99", "No row has rating>99"),
        ("town=city=Paris, France", "No row has"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(read, where, message):
    with pytest.raises(BoxwoodError, match=message):
        read(REVIEWS, where=where)


def test_a_corpus_says_which_rows_it_has():
    assert (
        open_corpus(REVIEWS, where=["RATING <= 2", "team=billing"]).described == "rating<=2 and team=billing"
    )


def test_what_cannot_be_compared_is_left_out_aloud(read, caplog):
    read(REVIEWS, where=["rating<=2", "team!=biling"])
    assert "'unsure'" in caplog.text
    assert "No row has team=biling" in caplog.text


def test_dates_that_read_two_ways_need_their_order(read):
    table = pl.DataFrame({"text": ["a", "b"], "day": ["24-03-07", "23-03-15"]})
    with pytest.raises(BoxwoodError, match="--date-order dmy or --date-order ymd"):
        read(table, where="day>=2015-01-01")
    assert read(table, where="day>=2024-01-01", date_order="ymd")["text"].to_list() == ["a"]


@pytest.mark.parametrize("form", ["{:02}/03/24", "03/{:02}/24", "24-03-{:02}"])
def test_a_month_of_days_is_not_read_as_years(read, form):
    table = pl.DataFrame({"text": "a", "day": [form.format(day) for day in range(1, 29)]})
    assert read(table, where=["day>=2024-03-20", "day<2024-04-01"]).height == 9
