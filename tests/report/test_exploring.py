import math
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import expect

from boxwood.analysis.findings import Questions
from boxwood.corpus import open_corpus
from boxwood.report import report

MARKUP = "</script><img src=x onerror=alert(1)> & <b>$data"


def labels(locator):
    return locator.evaluate_all("found => found.map((element) => element.getAttribute('aria-label'))")


def bars(page, chart):
    return labels(page.locator("#panel").get_by_role("group", name=chart, exact=True).locator(".bar"))


def test_tiles_are_as_large_as_their_topics(page):
    boxes = [
        page.locator(f".cell[aria-label^={name}] > rect").bounding_box() for name in ("science", "sport")
    ]
    science, sport = (box["width"] * box["height"] for box in boxes)
    assert science / sport == pytest.approx(2, rel=0.03)
    expect(page.locator("#panel .facts")).to_have_text("Base: 160 texts. It leaves out 1 blank.")


def test_a_group_zooms_in_and_escape_zooms_out(page):
    page.locator(".cell[aria-label^=sport]").click(position={"x": 20, "y": 12})
    assert labels(page.locator(".cell")) == ["hockey, 30 texts", "tennis, 20 texts"]
    expect(page.locator("#trail button")).to_have_text(["All topics", "sport"])
    assert bars(page, "Subtopics") == ["hockey, 30", "tennis, 20"]
    page.keyboard.press("Escape")
    expect(page.locator(".cell")).to_have_count(7)


def test_the_panel_tells_of_the_chosen_topic(page):
    page.locator(".cell[aria-label^=space]").click()
    panel = page.locator("#panel")
    expect(panel.locator(".facts")).to_have_text("60 texts · 38% of all · 60% of its parent")
    assert [bar.split(",")[0] for bar in bars(page, "Terms")[:2]] == ["orbit", "rocket"]
    assert bars(page, "Its texts by region") == ["north, 80%", "south, 20%"]
    marked = set(panel.locator("mark").all_inner_texts())
    assert marked and marked <= {"orbit", "rocket", "planet", "comet", "telescope"}
    expect(panel.get_by_role("group", name="The peak is 100% in 2021")).to_be_visible()
    panel.get_by_role("button", name="Texts", exact=True).click()
    expect(panel.get_by_role("group", name="The peak is 30 in 2024")).to_be_visible()
    expect(panel.get_by_role("img", name="100% of its volume lies in science. 50%")).to_be_visible()


def test_search_finds_names_and_terms_whatever_their_accents(page):
    page.keyboard.press("/")
    page.keyboard.type("SOUFFLE")
    assert labels(page.locator(".cell:not(.dimmed)")) == ["cooking, 10 texts"]
    page.get_by_role("searchbox").fill("ten")
    expect(page.locator("#outline bdi")).to_have_text(["All topics", "sport", "tennis"])
    page.keyboard.press("Enter")
    expect(page.locator("#panel h2")).to_have_text("tennis")
    page.get_by_role("searchbox").fill("zebra")
    expect(page.locator("#found")).to_have_text("0 topics found")


def test_the_outline_works_by_keyboard(page):
    page.get_by_role("treeitem").first.focus()
    for key in ("ArrowDown", "ArrowLeft", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_role("treeitem", name="science")).to_have_attribute("aria-expanded", "false")
    expect(page.get_by_role("treeitem", name="hockey", selected=True)).to_be_focused()


def test_a_screen_reader_hears_what_changed(page):
    page.get_by_role("searchbox").fill("puck")
    expect(page.locator("#spoken")).to_have_text("2 topics found")
    page.locator(".cell[aria-label^=sport]").press("Enter")
    page.keyboard.press("Space")
    expect(page.locator("#spoken")).to_have_text("Showing sport › hockey.")
    expect(page.locator(".cell[aria-current]")).to_be_focused()
    expect(page.locator("blockquote").first).to_have_attribute("lang", "en")


def test_the_map_puts_each_term_by_its_topic(page):
    page.get_by_role("button", name="Map").click()
    expect(page.locator(".dot")).to_have_count(25)
    marks = page.locator(".dot, .star").evaluate_all(
        "marks => marks.map((mark) => [mark.dataset.tip.split('\\n'), mark.getBoundingClientRect().toJSON()])"
    )
    leaves = {tip[0]: (box["x"], box["y"]) for tip, box in marks if len(tip) == 3 and tip[2]}
    for tip, box in marks:
        if len(tip) == 2:
            assert min(leaves, key=lambda name: math.dist(leaves[name], (box["x"], box["y"]))) == tip[1]


def test_topics_stand_side_by_side_over_time_and_by_a_column(page):
    page.get_by_role("button", name="Trends").click()
    assert labels(page.locator(".row"))[1] == "sport. Peak: 38% in 2024"
    page.get_by_role("button", name="By region", exact=True).click()
    assert labels(page.locator(".row"))[0] == "science. north 63%, south 63%"


def test_markup_stays_text_in_the_page_and_in_its_pictures(changed, rows, visit, download):
    model = changed(
        {2: {"name": MARKUP, "terms": ("<i>\x01", "مدار"), "weights": (1, 1), "description": MARKUP}}
    )
    marked_up = rows.with_columns(pl.col("text") + MARKUP, region=pl.lit(MARKUP))
    page = visit(report(model, open_corpus(marked_up), Questions("region"), title=MARKUP).html, 1900)
    for shown in (".report-title", ".ranking .topic", "q"):
        expect(page.locator(shown).first).to_contain_text(MARKUP)
    page.get_by_role("button", name="Explore").click()
    page.get_by_role("treeitem", name="onerror").click()
    for shown in ("h1", "#panel h2", ".description", "blockquote"):
        expect(page.locator(shown).first).to_contain_text(MARKUP)
    expect(page.locator("img, b")).to_have_count(0)
    for picture, text in {"Tree": MARKUP, "Terms": "<i>\ufffd", "Boxes": "Parent: science"}.items():
        svg = ElementTree.fromstring(download(f"Download {picture} as SVG"))
        assert text in svg.itertext()
        assert all(shape.get("fill").startswith("rgb") for shape in svg.findall(".//{*}g/{*}rect"))


def test_a_phone_gets_everything_without_scrolling_sideways(changed, visit):
    page = visit(report(changed({2: {"name": "فضاء واسع"}, 3: {"name": "医学" * 30}})).html, 360)
    page.get_by_role("button", name="Outline", exact=True).click()
    for name, direction in {"فضاء": "rtl", "医学": "ltr"}.items():
        page.get_by_role("treeitem", name=name).click()
        expect(page.locator("#panel h2 bdi")).to_have_css("direction", direction)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_search_on_a_phone_lists_what_it_finds(full_report, visit):
    page = visit(full_report.html, 360)
    page.get_by_role("searchbox").fill("puck")
    expect(page.get_by_role("treeitem", name="hockey")).to_be_visible()


def test_every_picture_downloads(page, download):
    page.get_by_role("treeitem", name="hockey").click()
    for picture in ("Over time", "Terms", "Its texts by region"):
        assert ElementTree.fromstring(download(f"Download {picture} as SVG")).findall(".//{*}text")
    for picture in ("Map", "Trends"):
        page.get_by_role("button", name=picture, exact=True).click()
        page.wait_for_selector("#picture svg")
        assert "tennis" in ElementTree.fromstring(download(f"Download {picture} as SVG")).itertext()


def test_the_theme_can_be_switched(page):
    page.get_by_role("button", name="Switch light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 25, 23)")


def test_it_works_in_a_notebooks_frame(full_report, visit):
    notebook = visit(f"<meta charset=utf-8>{full_report._repr_html_()}")
    frame = notebook.frame_locator("iframe")
    frame.get_by_role("link", name="tennis").first.click()
    expect(frame.locator("#panel h2")).to_have_text("tennis")
    with notebook.expect_download() as pending:
        frame.get_by_role("button", name="Download Terms as SVG").click()
    assert "racket" in pending.value.path().read_text(encoding="utf-8")
