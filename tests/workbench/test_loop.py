"""The whole loop, and each screen, in a browser against the real server."""

import threading

import polars as pl
from playwright.sync_api import expect

import boxwood
from boxwood.progress import track


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def choose(page, topic):
    page.get_by_role("treeitem", name=f"{topic},").click()
    expect(page.locator("#topic-name")).to_have_text(topic)


def shown(page):
    return page.locator(".deck blockquote:visible")


def answer(page, *keys, typed=""):
    """Press some keys, wait for what comes next, and give the key of the text that was on show."""
    key = shown(page).get_attribute("data-key")
    page.keyboard.type(typed)
    for pressed in keys:
        page.keyboard.press(pressed)
    expect(page.locator(f".deck blockquote[data-key={key}]:visible")).to_have_count(0)
    return key


def answer_truly(page, truth):
    return answer(page, "Enter", typed=truth[shown(page).text_content()].split("/")[1])


def download(page, name):
    with page.expect_download() as pending:
        press(page, name)
    return pending.value.path()


def test_the_whole_loop(serve, visit, inputs, outline, truth, table):
    before = inputs[0].read_bytes()
    page = visit(serve(inputs[0]).url)
    expect(page.get_by_role("checkbox", name="answer")).to_be_checked()
    page.get_by_text("Use my own").click()
    page.get_by_label("Your topics").fill(outline)
    press(page, "Start")

    choose(page, "pets")
    press(page, "Rename")
    page.keyboard.type("pets at home\n")
    expect(page.locator("#topic-name")).to_have_text("pets at home")

    page.keyboard.press("]")
    labelled = {answer_truly(page, truth) for _ in range(6)}
    expect(page.locator("#label-screen aside")).to_contain_text("6labels")
    expect(page.get_by_text("The model is up to date.")).to_be_visible()

    page.get_by_role("link", name="Check", exact=True).click()
    press(page, "Start the audit")
    expect(shown(page)).to_be_visible()
    assert "%" not in page.locator("#check-screen .deck").text_content()
    assert labelled.isdisjoint([answer_truly(page, truth) for _ in range(30)])
    press(page, "See the results so far")
    expect(page.locator("#check-screen .tally").first).to_contain_text(
        "100%are filed rightly95% interval: 89%"
    )
    expect(page.get_by_role("row", name="sport").first).to_contain_text("33%")

    page.get_by_role("link", name="Findings").click()
    page.get_by_label("Explain the average of").select_option("rating")
    expect(page.get_by_text("What goes with a low or high rating?")).to_be_visible()
    page.get_by_label("Explain the average of").select_option("region")
    expect(page.locator("#alarm")).to_contain_text("'region'")
    expect(page.get_by_label("Explain the average of")).to_have_value("rating")

    page.get_by_role("link", name="Finish").click()
    rows = pl.read_csv(download(page, "Labelled table: CSV"))
    assert rows.select(table.columns).equals(table)
    assert rows["by_user"].sum() == 36
    right = [truth[text].replace("pets", "pets at home") for text in table["answer"]]
    assert rows["path"].to_list() == right
    counts = pl.read_csv(download(page, "Counts: CSV")).filter(path="sport").row(0, named=True)
    assert counts["low"] < 1 / 3 < counts["high"]
    assert "pets at home" in download(page, "Report: Web page").read_text("utf-8")
    model = boxwood.load(download(page, "Model: Model file"))
    assert set(model.model_.labels.topics) == labelled
    assert model.predict(["a kitten and a puppy"])[0] == "animals/pets at home"
    assert inputs[0].read_bytes() == before


def test_starting_asks_for_an_unclear_column_can_be_cancelled_and_takes_a_file(
    serve, visit, table, tmp_path, monkeypatch
):
    table.select(liked="answer", disliked=pl.col("answer").reverse()).write_csv(tmp_path / "two.csv")
    server, stopped = serve(tmp_path / "two.csv"), threading.Event()

    def endless(*_, **options):
        try:
            for _ in track(range(10**6), "Training", 10**6):
                stopped.wait(0.01)
        finally:
            stopped.set()

    page = visit(server.url)
    page.get_by_role("checkbox", name="disliked").check()
    page.get_by_role("checkbox").first.uncheck()
    monkeypatch.setattr("boxwood.workbench.edits.discover", endless)
    press(page, "Start")
    expect(page.locator("#progress")).to_contain_text("Training")
    press(page, "Cancel")
    assert stopped.wait(30) and server.version is None

    page.get_by_text("Use my own").click()
    upload = page.get_by_label("A file with your tree")
    upload.set_input_files({"name": "big.txt", "mimeType": "text/plain", "buffer": b"a" * 5_000_001})
    press(page, "Start")
    expect(page.locator(".problem")).to_contain_text("5 MB")
    upload.set_input_files({"name": "twice.txt", "mimeType": "text/plain", "buffer": b"cat\ncat\n"})
    press(page, "Start")
    expect(page.locator(".problem")).to_contain_text("twice.txt")
    codebook = "code;name;keywords\r\n1;pets;cat\r\n2;sport;goal\r\n".encode("utf-8-sig")
    upload.set_input_files({"name": "codes.csv", "mimeType": "text/csv", "buffer": codebook})
    press(page, "Start")
    expect(page.get_by_role("treeitem")).to_have_count(3)
    assert server.work.corpus.text_columns == ("disliked",) and server.tree["sport"].code == "2"


def test_reading_pages_searches_filters_sorts_and_corrects(page, server, table, truth):
    count, texts = page.locator("#texts .count"), page.locator(".cards .text")
    own = table.filter(pl.col("answer").replace(truth) == "sport/tennis")
    choose(page, "tennis")
    page.get_by_label("Order").select_option("file")
    seen = []
    for first in (1, 26, 51, 76):
        expect(count).to_contain_text(f"{first}–")
        expect(texts.first).to_have_text(own["answer"][first - 1])
        seen += texts.all_text_contents()
        page.get_by_label("Next page").dispatch_event("click")
    assert seen == own["answer"].to_list()
    assert page.locator(".cards mark.term").count() >= 5

    page.get_by_label("Search these texts").fill("DEUCE umpi")
    own = own.filter(pl.col("answer").str.contains("deuce"), pl.col("answer").str.contains("umpire"))
    expect(count).to_contain_text(f"{len(own)} texts")
    assert {text[:4] for text in page.locator("mark.hit").all_text_contents()} == {"deuc", "umpi"}
    press(page, "Filter…")
    page.get_by_label("Column").select_option("rating")
    page.get_by_label("Test").select_option("<=")
    page.get_by_label("Value").fill("2")
    press(page, "Filter")
    expect(texts).to_have_text(own.filter(pl.col("rating") <= 2)["answer"].to_list())

    texts.first.click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.type("fruit\n")
    expect(page.locator(".cards .filing").first).to_have_text("food › fruityours")
    assert list(server.labels.values()) == [["fruit"]]
    expect(page.get_by_role("button", name="list again")).to_be_visible()
    expect(page.get_by_role("treeitem", name=f"fruit, {server.tree['fruit'].size} texts")).to_be_visible()
    assert server.tree["fruit"].size > 80
    page.keyboard.press("Control+z")
    expect(page.get_by_role("treeitem", name="fruit, 80 texts")).to_be_visible()
    assert server.labels == {}


def test_edits_are_the_models_own_and_can_all_be_undone(page, server):
    def sizes():
        return {topic.path: topic.size for topic in server.tree}

    first = sizes()
    choose(page, "pets")
    press(page, "Merge")
    page.keyboard.type("farm\n")
    expect(page.get_by_role("treeitem", name="pets, 160 texts")).to_be_visible()
    expect(page.locator("#texts .count")).to_contain_text("160 texts")
    press(page, "Split")
    page.keyboard.type("2\n")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert [topic.size for topic in server.tree.children(server.tree["pets"].id)] == [80, 80]
    choose(page, "tennis")
    press(page, "Move")
    page.keyboard.press("0")
    expect(page.get_by_role("treeitem", name="sport, 80 texts")).to_be_visible()
    press(page, "Ignore")
    page.keyboard.press("Enter")
    expect(page.locator("#panel .facts")).to_contain_text("80 unfiled")

    choose(page, "football")
    press(page, "Keywords")
    page.keyboard.type("offside, keeper, -coach")
    press(page, "Learn")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Keywords")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("offside, keeper, -coach")
    page.keyboard.press("Escape")
    assert 0 < server.tree["football"].size < 80

    last = sizes()
    for title in ("Changed the keywords", "Ignored", "Moved", "Split", "Merged"):
        page.keyboard.press("Control+z")
        expect(page.locator("#toasts")).to_contain_text(f"Undone: {title}")
    assert sizes() == first
    press(page, "History")
    page.get_by_role("button", name="Changed the keywords").click()
    expect(page.get_by_role("treeitem", name="tennis")).to_have_count(0)
    assert sizes() == last


def test_a_double_click_or_a_held_key_removes_one_topic(page, server):
    choose(page, "sport")
    page.get_by_role("button", name="Remove").dblclick()
    expect(page.get_by_role("dialog")).to_contain_text("2 subtopics. They hold 160 texts, 33% of all")
    page.get_by_role("dialog").get_by_role("button", name="Remove").dblclick()
    expect(page.get_by_role("treeitem")).to_have_count(7)

    for key in ("Delete", "Enter"):
        if key == "Delete":
            choose(page, "pets")
        for _ in range(10):
            page.keyboard.down(key)
    expect(page.get_by_role("treeitem")).to_have_count(6)
    for key in ("Enter", "Delete", "Enter"):
        page.keyboard.down(key)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert [topic.name for topic in server.tree] == ["animals", "farm", "food", "baking", "fruit"]
    assert sum(topic.size for topic in server.tree.children()) == 480
    assert not any(topic.estimated for topic in server.work.learned().model.taxonomy)


def test_labelling_by_keyboard(visit, server):
    page = visit(server.url, "label")
    options = page.get_by_role("option")
    expect(options).to_have_count(6)

    def offered(number):
        return options.nth(number - 1).locator("bdi").first.text_content()

    one = offered(2)
    first = answer(page, "2")
    both = [offered(1), offered(3)]
    second = answer(page, "Shift+Digit1", "3")
    skipped = answer(page, "ArrowRight")
    assert server.labels == {first: [one], second: both} and server.work.multi

    # The model learns, and the text and its choices stay.
    deck = page.locator("#label-screen .deck").inner_html()
    server.answer(
        next(
            key
            for key in server.keys("farm")
            if key not in (first, second, skipped, shown(page).get_attribute("data-key"))
        ),
        "farm",
    )
    expect(page.locator("#label-screen aside")).to_contain_text("3labels")
    expect(page.get_by_text("The model is up to date.")).to_be_visible()
    assert page.locator("#label-screen .deck").inner_html() == deck

    answer(page, "ArrowLeft")
    assert answer(page, "ArrowLeft") == skipped
    assert answer(page, "0") == second and server.labels[second] == []
    for _ in range(5):
        page.keyboard.down("1")
    expect(page.locator("#label-screen aside")).to_contain_text("4labels")
    page.keyboard.up("1")
    page.keyboard.press("Control+z")
    expect(shown(page)).to_have_attribute("data-key", skipped)
    assert len(server.labels) == 3


def test_a_narrow_window_never_scrolls_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    waits = {
        "Label": ".deck blockquote",
        "Check": "#check-screen h2",
        "Finish": ".offer",
        "Read and edit": ".cards",
    }
    for tab, part in waits.items():
        page.get_by_role("link", name=tab, exact=True).first.click()
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_large_corpus_is_read_from_a_sample_until_all_is_filed(serve, visit, inputs, monkeypatch):
    monkeypatch.setattr("boxwood.learning.trainer.SAMPLE_SIZE", 120)
    server = serve(*inputs)
    page = visit(server.url)
    expect(page.locator(".coverage")).to_contain_text("From a sample of 120 rows")
    choose(page, "tennis")
    press(page, "File all 480")
    expect(page.locator("#texts .count")).to_have_text("1–25 of 80 texts in tennis")
    expect(page.locator(".coverage")).to_be_hidden()
    outside = next(key for key in server.keys("tennis") if key not in server.work.filing.keys)
    server.answer(outside, "fruit")
    assert set(server.work.learned().model.labels.topics) == {outside}
