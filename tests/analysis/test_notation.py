from datetime import date, datetime

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood.analysis.dates import periods
from boxwood.corpus.dates import parse_dates
from boxwood.corpus.numbers import parse_numbers


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-07", "2024/3/7", "20240307", 20240307, "7.3.2024", "07/03/24", "7-Mar-24", "2024年3月7日"),
        *("March 7th, 2024", "7 March 2024", "Thursday, the 7th of March 2024", "Mar 7, 2024 at 9:05 PM"),
        *("2024-03-07T23:59:59.123-08:00", "2024-03-07 00:10Z", "07/03/2024 1:05 pm", "20240307T101500Z"),
        *("Thu, 07 Mar 2024 10:00:00 +0000", "Thu Mar 07 10:00:00 +0000 2024", "2024-03-07 10:00:00 UTC"),
        *("2024/03/07 10:22:31 AM GMT+1", "2024/03/07 1:22:31 PM GMT+5:30"),
        *(45358, "45358.75", 1709812800, "1709812800000", datetime(2024, 3, 7, 23), date(2024, 3, 7)),
    ],
)
def test_dates_as_people_write_them(written):
    assert parse_dates(pl.Series([written]), "dmy").item() == date(2024, 3, 7)


@pytest.mark.parametrize("written", ["31/02/2024", "7 Foo 2024", "yesterday", "2024-03", "12", "7/3"])
def test_what_is_no_day_is_not_read_as_one(written):
    assert parse_dates(pl.Series([written]), "dmy").item() is None


def test_a_month_will_do_for_months():
    months = parse_dates(pl.Series(["2024-03", "March 2024", "3/2024"]), "dmy", every="month")
    assert set(months) == {date(2024, 3, 1)}


def test_periods():
    sunday = pl.Series([date(2023, 1, 1)])
    found = [periods(sunday, every).item() for every in ("day", "week", "month", "quarter", "year")]
    assert found == ["2023-01-01", "2022-12-26", "2023-01", "2023-Q1", "2023"]


@pytest.mark.parametrize(
    ("written", "decimal", "number"),
    [
        *(("1,234.5", "point", 1234.5), ("1.234,5", "comma", 1234.5), ("1\u202f234,5", "comma", 1234.5)),
        *(("1'234.5", "point", 1234.5), ("12,34,567", "point", 1234567), ("$12", "point", 12)),
        *(("12,5 €", "comma", 12.5), ("(12)", "point", -12), ("−3", "point", -3), ("-$3", "point", -3)),
        *(("50%", "point", 0.5), ("1.5E+2", "point", 150), (".5", "point", 0.5), ("Yes", "point", 1)),
        *(("0,123", "point", None), ("1,5", "point", None), ("1.2k", "point", None), ("inf", "point", None)),
    ],
)
def test_numbers_as_people_write_them(written, decimal, number):
    assert parse_numbers(pl.Series([written]), decimal).item() == number


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(-(10**12), 10**12))
def test_any_amount_is_read_back_in_both_conventions(cents):
    english = f"{cents / 100:,.2f}"
    german = english.translate(str.maketrans(",.", ".,"))
    assert parse_numbers(pl.Series([english]), "point").item() == cents / 100
    assert parse_numbers(pl.Series([german]), "comma").item() == cents / 100
