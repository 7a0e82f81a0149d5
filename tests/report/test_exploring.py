import calendar
import math
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import expect

from boxwood.analysis import find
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


def found_names(page):
    return set(page.locator("[role=treeitem]:not(.dimmed) .name > bdi").all_inner_texts())


def test_search_finds_what_find_does_even_beyond_the_listed_terms(changed, visit):
    model = changed({5: {"terms": ("rink",), "weights": (1,)}})
    page = visit(report(model).html)
    for query in ("rockets", "penalties", "goalie", "the nurses and pucks"):
        page.get_by_role("searchbox").fill(query)
        assert found_names(page) == {topic.name for topic, _ in find(model, query)}


def test_enter_goes_to_the_topic_with_the_very_term(changed, visit):
    terms = {2: ("wakefield", "orbit"), 6: ("racket", "serve", "wake")}
    page = visit(
        report(changed({id: {"terms": t, "weights": (1,) * len(t)} for id, t in terms.items()})).html
    )
    page.get_by_role("searchbox").fill("wake")
    page.keyboard.press("Enter")
    expect(page.locator("#panel h2")).to_have_text("tennis")


def test_a_bars_figure_is_read_by_keyboard_and_by_touch(page):
    page.get_by_role("button", name="Trends").click()
    page.locator(".row").first.press("End")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#tip p")).to_have_text(["2021", "100%: 20 of 20 texts"])
    expect(page.locator("#spoken")).to_have_text("2021. 100%: 20 of 20 texts")
    page.locator(".row").nth(1).locator(".step").last.tap()
    expect(page.locator("#tip p")).to_have_text(["2024", "38%: 50 of 130 texts"])


def test_a_wide_split_has_every_value_in_order_and_keeps_its_headings(model, rows, visit):
    months = [f"{month} {year}" for year in range(2020, 2025) for month in calendar.month_abbr[1:]][:50]
    corpus = open_corpus(rows.select("text", month=pl.Series(months[::-1] * 4).head(len(rows))))
    page = visit(report(model, corpus, Questions("month")).html, at="#tab=explorer&view=By+month")
    expect(page.locator("#picture .stays-up text")).to_have_text(months)
    page.get_by_role("button", name="All 50").click()
    assert len(bars(page, "All texts by month")) == 50
    page.set_viewport_size({"width": 1400, "height": 280})
    page.wait_for_function("() => document.querySelector('#picture svg').height.baseVal.value < 200")
    assert page.locator("#picture").evaluate("e => (e.scrollTo(9999, 9999), e.scrollTop && e.scrollLeft)")
    for heading in (months[-1], "cooking"):
        expect(page.locator("#picture text", has_text=heading)).to_be_in_viewport(ratio=0.9)


def test_each_chart_of_a_split_says_what_its_shares_are_of(page):
    page.get_by_role("treeitem", name="hockey").click()
    page.get_by_role("button", name="By region", exact=True).click()
    expect(page.locator("#caption")).to_contain_text("of all texts with that region")
    expect(page.locator("#panel")).to_contain_text("share of this topic’s 30 texts")


def test_a_topic_without_texts_has_no_shares_of_terms(model, rows, visit):
    page = visit(report(model, open_corpus(rows.head(20))).html, at="#tab=explorer&topic=5")
    assert bars(page, "Terms")[0] == "puck, –"
    expect(page.locator("#panel")).to_contain_text("None of these texts is in this topic")


def test_on_a_phone_what_is_chosen_in_the_panel_comes_into_view(full_report, visit):
    page = visit(full_report.html, 390, "#tab=explorer&topic=4")
    page.set_viewport_size({"width": 390, "height": 300})
    hockey = page.get_by_role("group", name="Subtopics").get_by_role("button").first
    hockey.evaluate("bar => bar.scrollIntoView()")
    expect(page.locator("#panel h2")).not_to_be_in_viewport()
    hockey.tap()
    expect(page.locator("#panel h2")).to_have_text("hockey")
    expect(page.locator("#panel h2")).to_be_in_viewport()
    page.get_by_role("group", name="Terms").get_by_role("button").first.tap()
    expect(page.locator("#outline small")).to_be_in_viewport()


def test_back_and_reload_follow_the_view_and_a_name_in_the_map_is_chosen(full_report, visit):
    page = visit(full_report.html)
    page.get_by_role("button", name="Explore").click()
    page.get_by_role("treeitem", name="sport").click()
    page.get_by_role("button", name="Map").click()
    page.locator("#picture text", has_text="tennis").click()
    page.reload()
    expect(page.locator("#panel h2")).to_have_text("tennis")
    expect(page.locator(".star")).to_have_count(3)
    page.go_back()
    expect(page.locator(".cell")).to_have_count(2)
    page.go_back()
    expect(page.locator("#trail button")).to_have_text(["All topics"])
    page.go_back()
    expect(page.get_by_role("heading", name="What comes up most?")).to_be_visible()


def test_a_shaky_topic_is_marked_wherever_it_is_named(changed, rows, visit):
    page = visit(report(changed({5: {"stability": 0.2}, 6: {"stability": 0.9}}), open_corpus(rows)).html)
    expect(page.get_by_role("table", name="Most common").locator("th:has(.badge) a")).to_have_text("hockey")
    page.get_by_role("link", name="hockey").first.click()
    expect(page.locator(".caution")).to_contain_text("Shaky")
    assert labels(page.locator(".cell.shaky, [role=treeitem]:has(.badge)")) == [
        "hockey, 30 texts, shaky",
        "hockey, 30 texts",
    ]
