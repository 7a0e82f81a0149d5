import json
import re
from datetime import date, timedelta

import polars as pl
import pytest
from typer.testing import CliRunner

from boxwood.cli.app import build_app
from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError
from boxwood.model import save_model
from boxwood.report import report


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.html)[1])


def with_column(rows, name, values):
    cycled = [values[row % len(values)] for row in range(len(rows))]
    return open_corpus(rows.select("text", pl.Series(name, cycled)), text_column="text")


def test_texts_are_in_the_page_only_with_a_corpus_and_a_warning(model, rows, caplog):
    for page in (report(model), report(model, open_corpus(rows), texts=0)):
        assert "🙂" not in page.html and not caplog.messages
    assert "🙂" in report(model, open_corpus(rows)).html
    assert "holds passages of" in caplog.text


def test_sizes_are_those_of_the_corpus_given(model, rows):
    def own(page):
        return [topic["own"] for topic in data_of(page)["topics"]]

    assert own(report(model)) == [1, 0, 60, 40, 0, 30, 20, 10]
    assert own(report(model, open_corpus(rows.head(70)))) == [0, 0, 60, 10, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("days", "every"), [(20, "day"), (200, "week"), (900, "month"), (3000, "quarter"), (9000, "year")]
)
def test_the_period_follows_from_the_span_of_the_dates(model, rows, days, every):
    corpus = with_column(rows, "when", [date(2000, 1, 3), date(2000, 1, 3) + timedelta(days)])
    trend = data_of(report(model, corpus, texts=0))["trend"]
    assert (trend["every"], len(trend["labels"]), trend["places"][0]) == (every, 2, 0)
    assert 20 <= trend["places"][1] < 48


def test_bare_years_make_a_trend(model, rows):
    trend = data_of(report(model, with_column(rows, "year", [2019, 2021])))["trend"]
    assert (trend["labels"], trend["places"]) == (["2019", "2021"], [0, 2])


def test_dates_that_read_two_ways_are_never_guessed(model, rows, caplog):
    corpus = with_column(rows, "when", ["01/02/2024", "03/02/2024"])
    assert data_of(report(model, corpus))["trend"] is None
    assert "--date-order" in caplog.text
    with pytest.raises(BoxwoodError, match="--date-order"):
        report(model, corpus, date="when")
    assert data_of(report(model, corpus, date_order="dmy"))["trend"]["labels"] == ["2024-02-01", "2024-02-03"]


def test_a_column_of_many_values_keeps_the_commonest(model, rows):
    corpus = with_column(pl.concat([rows, rows]), "texts", range(250))
    (split,) = data_of(report(model, corpus, by="TEXTS"))["splits"]
    assert (len(split["labels"]), split["labels"][0], split["labels"][-1]) == (200, "0", "(51 others)")
    assert sum(map(sum, split["own"].values())) == 2 * len(rows)


def test_a_split_needs_a_corpus(model):
    with pytest.raises(BoxwoodError, match="Give the corpus"):
        report(model, by="region")


def test_the_command_writes_the_same_page(model, rows, full_report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(model, "Topics.boxwood")
    rows.write_parquet("texts.parquet")
    command = "report Topics.boxwood texts.parquet --by region -o page.html"
    assert CliRunner().invoke(build_app(), command).exit_code == 0
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == full_report.html
