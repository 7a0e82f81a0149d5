import re
import struct
from xml.etree import ElementTree

import polars as pl
import pypdfium2
import pytest
from playwright.sync_api import expect

from boxwood import TopicModel


@pytest.fixture(scope="module")
def survey_report(model, survey):
    return TopicModel(model).report(survey, by="trust", mean="rating", title="Spring survey")


@pytest.fixture
def page(visit, survey_report):
    return visit(survey_report.html)


def figures(page, table, topic):
    row = page.get_by_role("table", name=table, exact=True).get_by_role("row")
    return row.filter(has=page.get_by_role("link", name=topic)).first.locator("strong").all_inner_texts()


def test_the_first_view_has_the_tables_figures(page, survey_report):
    found = survey_report.findings
    expect(page.locator(".headlines a")).to_have_text(["space", "hockey", "medicine", "cooking"])
    broadest = found.common.filter(level=1).row(0, named=True)
    expect(page.locator(".headlines")).to_contain_text(f"“{broadest['path']}”, with {broadest['share']:.0%}")
    expect(page.locator(".base strong")).to_have_text([f"{rows:,}" for rows in found.base["rows"]])
    row = found.common.filter(path="science/space").row(0, named=True)
    assert figures(page, "Most common topics", "space") == [f"{row['share']:.1%}"]
    row = found.changes.filter(path="sport/hockey").row(0, named=True)
    shown = [f"{row['earlier_share']:.1%}", f"{row['later_share']:.1%}", f"+{100 * row['change']:.1f} pts"]
    assert figures(page, "Rising and falling topics", "hockey") == shown
    row = found.drivers.filter(path="science/medicine").row(0, named=True)
    shown = [f"{row['texts']:,}", f"{row['mean']:.2f}", f"+{row['shift']:.2f}"]
    assert figures(page, "Mean rating by topic", "medicine") == shown
    row = found.differences.filter(path="cooking", value="north").row(0, named=True)
    assert figures(page, "What stands out by trust", "cooking")[:2] == [f"{row['share']:.1%}", "0%"]
    expect(page.locator(".findings")).to_contain_text("association, not cause")


def test_every_topic_is_within_reach(page):
    changes = page.locator("figure", has=page.get_by_role("heading", name="Rising and falling topics"))
    changes.get_by_role("button", name="Show all 7").click()
    expect(changes.get_by_role("link")).to_have_count(7)
    expect(changes.get_by_role("button", name="Show fewer")).to_be_focused()
    page.get_by_role("button", name="Broad").click()
    expect(page.get_by_role("table", name="Most common").get_by_role("link")).to_have_text(
        ["science", "sport", "cooking"]
    )


def test_chance_is_not_shown_as_a_finding(model, survey, visit):
    shuffled = survey.with_columns(pl.col("day", "trust", "rating").shuffle(0))
    page = visit(TopicModel(model).report(shuffled, by="trust", mean="rating").html)
    expect(page.locator(".lead", has_text="more than chance could explain")).to_have_count(4)
    expect(page.locator(".headlines li")).to_have_count(1)


def test_an_audit_gives_the_shares_intervals(model, survey, visit):
    audit = TopicModel(model).audit(survey, 100).with_columns(correct_path=pl.lit("tennis"))
    page = visit(TopicModel(model).report(survey, audit=audit).html)
    expect(page.locator(".headlines li").first).to_contain_text(re.compile(r"tennis.*95% interval"))
    assert len(figures(page, "Most common topics", "tennis")) == 2


def test_a_picture_downloads_with_its_title_and_caption(page):
    files = []
    for format in ("SVG", "PNG"):
        with page.expect_download() as pending:
            page.get_by_role("button", name=f"Download Mean rating by topic as {format}").click()
        assert pending.value.suggested_filename == f"spring-survey-mean-rating-by-topic.{format.lower()}"
        files.append(pending.value.path().read_bytes())
    svg = ElementTree.fromstring(files[0])
    lines = [text.text or "" for text in svg.findall(".//{*}text")]
    assert lines[0] == "Mean rating by topic" and "medicine" in lines
    assert re.search("association, not cause.*Base: all .* Source: Spring survey", " ".join(lines))
    assert struct.unpack(">I", files[1][16:20]) == (2 * int(svg.get("width")),)


def test_it_prints_the_findings_on_a4_from_either_tab(page):
    page.get_by_role("button", name="Explore").click()
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert printed[0].get_size() == pytest.approx((595, 842), abs=1) and len(printed) <= 3
    text = " ".join(sheet.get_textpage().get_text_range() for sheet in printed)
    assert "What comes up most?" in text and "How do the groups differ?" in text
    assert "SVG" not in text and "Explore" not in text


def test_a_phone_gets_the_findings_without_scrolling_sideways(survey_report, visit):
    page = visit(survey_report.html, 390)
    expect(page.get_by_role("table", name="Mean rating")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
