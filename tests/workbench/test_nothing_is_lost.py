import subprocess
import sys

import polars as pl
import pytest
from playwright.sync_api import expect

from boxwood import BoxwoodError
from boxwood.workbench import serve as serve_for_good
from boxwood.workbench.server import default_folder


def label_one(page, key="1"):
    text = page.locator(".deck blockquote")
    before = text.get_attribute("data-key")
    page.keyboard.press(key)
    expect(text).not_to_have_attribute("data-key", before)
    return before


def rename(page, old, new):
    page.get_by_role("treeitem", name=f"{old},").click()
    page.keyboard.press("F2")
    page.keyboard.type(f"{new}\n")


def test_a_reload_and_a_killed_server_lose_nothing(visit, serve, inputs, tmp_path, capsys):
    before = [file.read_bytes() for file in inputs]
    options = ["--model", inputs[1], "--work", tmp_path / "work", "--no-browser"]
    command = [sys.executable, "-m", "boxwood", "open", inputs[0], *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            page = visit(url)
            rename(page, "pets", "cats")
            expect(page.get_by_role("treeitem", name="cats")).to_be_visible()
            page.get_by_role("link", name="Label", exact=True).click()
            keys = [label_one(page)]
            waiting = page.locator(".deck blockquote").get_attribute("data-key")
            page.reload()
            keys.append(label_one(page))
            assert keys[1] == waiting

            # The same command, while the first still runs, leads back to it.
            serve_for_good(*inputs, work=tmp_path / "work", browser=False)
            assert capsys.readouterr().out.strip() == url
            keys.append(label_one(page))
        finally:
            process.kill()
    expect(page.get_by_role("alert")).to_contain_text("run the same command")

    server = serve(*inputs)
    assert list(server.labels) == keys and server.url != url
    assert set(server.work.learned().model.labels.topics) == set(keys)
    page = visit(server.url, "topics")
    expect(page.get_by_role("treeitem", name="cats")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(page.get_by_role("treeitem", name="pets")).to_be_visible()
    assert list(server.labels) == keys
    assert [file.read_bytes() for file in inputs] == before


def test_the_next_run_shows_the_same_screen_topic_and_theme(page, server, serve, visit, inputs):
    page.get_by_role("treeitem", name="fruit").click()
    page.get_by_label("Switch light and dark").click()
    with page.expect_response(lambda answer: "finish" in (answer.request.post_data or "")):
        page.get_by_role("link", name="Finish").click()
    server.stop()
    page = visit(serve(*inputs).url)
    expect(page.get_by_text("Take your results")).to_be_visible()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("link", name="Read and edit").click()
    expect(page.locator("#topic-name")).to_have_text("fruit")


def test_two_tabs_cannot_undo_each_others_work_unawares(page, visit, server):
    other = visit(server.url)
    other.get_by_role("treeitem", name="pets,").click()
    other.keyboard.press("F2")
    rename(page, "pets", "cats")
    expect(page.get_by_role("treeitem", name="cats")).to_be_visible()
    other.keyboard.type("dogs\n")
    expect(other.locator("dialog .problem")).to_contain_text("The tree has changed since you looked")
    other.keyboard.press("Escape")
    expect(other.get_by_role("treeitem", name="cats")).to_be_visible()
    other.get_by_role("button", name="Undo").click()
    expect(other.get_by_role("dialog")).to_contain_text("made in another tab: Renamed “pets” to “cats”")
    other.keyboard.press("Escape")
    assert "animals/cats" in server.tree

    for tab in (page, other):
        tab.get_by_role("link", name="Label", exact=True).click()
        expect(tab.locator(".deck blockquote")).to_be_visible()
    key = label_one(page, "1")
    first = server.labels[key]
    other.keyboard.press("2")
    expect(other.locator("#toasts")).to_contain_text("Another tab has given this text")
    assert server.labels == {key: first}
    assert label_one(other, "2") == key and server.labels[key] != first


def test_a_full_disk_is_said_and_nothing_is_called_done(page, server):
    def room(pages):
        with server.work.store._transaction() as file:
            file.execute(f"PRAGMA max_page_count = {pages}")

    page.get_by_role("link", name="Label", exact=True).click()
    label_one(page)
    expect(page.get_by_text("The model is up to date.")).to_be_visible()
    room(1)
    with pytest.raises(BoxwoodError, match="The disk is full"):
        for n in range(10_000):
            server.work.store.write([("label filler", f"m{n}", "x" * 40)])
    with pytest.raises(BoxwoodError, match="The disk is full"):
        server.edit("rename", "pets", name="cats")
    assert "animals/pets" in server.tree

    # A record may still fit in a page that is part full.
    text, alarm = page.locator(".deck blockquote"), page.get_by_role("alert")
    while not alarm.is_visible():
        key = text.get_attribute("data-key")
        page.keyboard.press("1")
        expect(alarm.or_(page.locator(f".deck blockquote:not([data-key={key}])")).first).to_be_visible()
    expect(alarm).to_contain_text("The disk is full")
    key = text.get_attribute("data-key")
    assert key not in server.labels
    room(10**6)
    assert label_one(page) == key and key in server.labels
    expect(alarm).to_be_hidden()


def test_added_rows_leave_answers_with_their_texts(serve, inputs, table):
    server = serve(*inputs)
    key = server.keys("pets")[0]
    server.answer(key, "tennis")
    server.finished(server.call("draw", n=40))
    server.answer(checked := server.work.held[0], "fruit", kind="audit")
    drawn = server.work.held
    server.stop()

    added = table.with_columns(pl.col("answer") + " again")
    pl.concat([added, table]).write_csv(inputs[0])
    server = serve(*inputs)
    (text,) = server.call("texts", only="labelled")["texts"]
    assert (text["key"], text["label"]) == (key, [server.tree["tennis"].id])
    assert server.call("tree")["topics"][0]["size"] == 960
    assert len(server.work.held) == 40 and server.work.held != drawn
    assert server.work.history.said("audit", checked) == ((server.tree["fruit"].id,), True)


def test_a_changed_model_file_is_a_step_that_can_be_undone(serve, inputs, mined):
    server = serve(*inputs)
    server.answer(key := server.keys("farm")[0], "tennis")
    server.edit("rename", "pets", name="cats")
    server.stop()
    mined.rename("fruit", "plants").save(inputs[1])
    server = serve(*inputs)
    assert "food/plants" in server.tree and server.labels == {key: ["tennis"]}
    server.go(2)
    server.stop()
    assert "animals/cats" in serve(*inputs).tree


def test_other_texts_or_another_model_get_another_folder(inputs):
    corpus, model = inputs
    readings = [{}, {"text_column": ["region"]}, {"where": ["rating=1"]}, {"sheet": "May"}]
    folders = [default_folder(corpus, given, reading) for given in (None, model) for reading in readings]
    assert len(set(folders)) == 8 and folders[0] == corpus.with_name("answers.csv.workbench")
    assert default_folder(corpus, None, {"encoding": "utf-8", "where": None}) == folders[0]
