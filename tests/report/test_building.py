import json
import re
from dataclasses import replace
from datetime import date, timedelta

import openpyxl
import polars as pl
import pytest
from typer.testing import CliRunner

from boxwood import TopicModel
from boxwood.analysis.findings import Questions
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
    def sizes(page):
        return [topic["size"] for topic in data_of(page)["topics"]]

    assert sizes(report(model)) == [161, 100, 60, 40, 50, 30, 20, 10]
    assert sizes(report(model, open_corpus(rows.head(70)))) == [70, 70, 60, 10, 0, 0, 0, 0]


def test_the_shares_of_terms_are_those_of_the_corpus_given(model, rows):
    space, medicine = data_of(report(model, open_corpus(rows.head(20))))["topics"][2:4]
    for term, share in space["terms"]:
        assert share == pytest.approx(rows["text"].head(20).str.contains(term).mean())
    assert [share for _, share in medicine["terms"]] == [0] * 5


def test_contacts_are_masked_in_the_page_and_the_tables(model, rows):
    signed = rows.with_columns(pl.col("text") + " Ring 020 7946 0958 or jo@example.org.")
    page = report(model, open_corpus(signed))
    assert "7946" not in page.html and "jo@example" not in page.html
    assert page.findings.common["quotation"].str.ends_with("Ring [number] or [e-mail].").all()


def test_no_part_of_a_number_is_left_where_a_long_text_is_cut(model):
    texts = [
        f"The rocket is in orbit. {'so ' * n}Ring 020 7946 0958. {'so ' * 300}" for n in range(85, 145, 3)
    ]
    page = report(model, open_corpus(texts), texts=20)
    passages = ["".join(pieces) for pieces in data_of(page)["topics"][2]["texts"]]
    assert len(passages) == 20 and not re.search(r"\d", "".join(passages))


def test_a_word_that_few_texts_use_stays_out_of_the_index(model):
    frequency = model.tokenizer.vocabulary.frequency.copy()
    frequency[model.tokenizer.lookup("puck")] = 4
    vocabulary = replace(model.tokenizer.vocabulary, frequency=frequency)
    rare = replace(model, tokenizer=replace(model.tokenizer, vocabulary=vocabulary))
    words = [entry[1] for entry in data_of(report(rare))["index"]["terms"]]
    assert "goalie" in words and "puck" not in words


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
        report(model, corpus, Questions(date_column="when"))
    trend = data_of(report(model, replace(corpus, conventions={"date_order": "dmy"})))["trend"]
    assert trend["labels"] == ["2024-02-01", "2024-02-03"]


def test_a_column_of_many_values_keeps_the_commonest(model, rows):
    corpus = with_column(pl.concat([rows] * 10), "texts", range(250))
    (split,) = data_of(report(model, corpus, Questions("TEXTS")))["splits"]
    assert (len(split["labels"]), split["labels"][0], split["labels"][-1]) == (201, "0", "(50 others)")
    assert sum(split["counts"]["0"]) == 10 * (len(rows) - 1)


@pytest.mark.parametrize("asked", [{"by": "region"}, {"mean": "rating"}, {"audit": pl.DataFrame()}, {}])
def test_findings_need_a_corpus(model, asked, tmp_path):
    with pytest.raises(BoxwoodError, match="Give the corpus"):
        TopicModel(model).report(**asked).save(tmp_path / "findings.xlsx")


def test_a_page_is_not_saved_under_the_name_of_another_format(full_report, tmp_path):
    with pytest.raises(BoxwoodError, match="Print the page for a PDF"):
        full_report.save(tmp_path / "report.PDF")
    assert not any(tmp_path.iterdir())


def test_the_workbook_has_the_tables_and_their_notes(model, survey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(model, "m.boxwood")
    survey.write_csv("survey.csv")
    command = "report m.boxwood survey.csv --by trust --mean rating -o findings.xlsx"
    assert CliRunner().invoke(build_app(), command).exit_code == 0
    book = openpyxl.load_workbook("findings.xlsx")
    titles = ["Most common", "Rising and falling", "Drivers", "Differences", "Over time", "Base", "Notes"]
    assert book.sheetnames == titles
    drivers = TopicModel(model).findings(survey, mean="rating").drivers
    header, first, *_ = book["Drivers"].values
    assert dict(zip(header, first, strict=True)) == pytest.approx(drivers.row(0, named=True))
    assert book["Most common"]["F2"].number_format == "0.0%"
    assert any("association" in note for _, note in book["Notes"].values)


def test_the_command_writes_the_same_page(model, rows, full_report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(model, "Topics.boxwood")
    rows.write_parquet("texts.parquet")
    command = "report Topics.boxwood texts.parquet --by region -o page.html"
    assert CliRunner().invoke(build_app(), command).exit_code == 0
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == full_report.html
