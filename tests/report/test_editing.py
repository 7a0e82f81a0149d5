from playwright.sync_api import expect
from typer.testing import CliRunner

from boxwood.cli.app import build_app
from boxwood.model import load_model, save_model
from boxwood.report import report
from boxwood.taxonomy import read_tree, to_outline


def edit(page, topic, verb, answer=None):
    page.get_by_role("treeitem", name=topic).click()
    page.locator("#panel").get_by_role("button", name=verb, exact=True).click()
    if answer is not None:
        page.get_by_role("textbox").fill(answer)
        page.keyboard.press("Enter")


def test_the_unedited_outline_is_the_exported_one(changed, visit, download):
    model = changed({2: {"name": "1. a: b"}, 3: {"name": "two\nlines\u2028", "seeds": ("x, y",)}})
    visit(report(model).html)
    assert download("Download outline") == to_outline(model.taxonomy)


def test_an_edited_outline_can_be_mined(page, visit, download, model, rows, tmp_path):
    edit(page, "space", "Rename", "astronomy")
    edit(page, "cooking", "Move", "science")
    edit(page, "tennis", "Merge", "hockey")
    edit(page, "medicine", "Remove")
    expect(page.get_by_role("treeitem", name="science, 70 texts")).to_be_visible()
    expect(page.get_by_role("treeitem", name="hockey, 50 texts")).to_be_visible()

    corpus, outline, old, new = (tmp_path / name for name in ("c.parquet", "outline.txt", "old", "new"))
    outline.write_text(download("Download outline"), encoding="utf-8")
    rows.write_parquet(corpus)
    save_model(model, old)
    arguments = ["mine", corpus, "--tree", outline, "--from", old, "-o", new]
    CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    mined = load_model(new).taxonomy
    assert [leaf.path for leaf in mined.leaves] == ["science/astronomy", "science/cooking", "sport/hockey"]
    assert mined["astronomy"].size >= 60 and mined["hockey"].size >= 50

    visit(report(load_model(new)).html).get_by_role("treeitem", name="astronomy").click()
    expect(page.locator("#panel").get_by_role("button", name="orbit")).to_be_visible()
    expect(page.get_by_role("heading", name="Boxes")).to_have_count(0)


def test_any_new_name_is_read_back(page, download, tmp_path):
    names = {"space": '- "a": b\\', "medicine": "# 2.1 医学：x", "hockey": "ii. הוקי", "tennis": "a/b, c"}
    for old, new in names.items():
        edit(page, old, "Rename", new)
    (tmp_path / "outline.txt").write_text(download("Download outline"), encoding="utf-8")
    leaves = read_tree(tmp_path / "outline.txt").leaves
    assert [leaf.name for leaf in leaves] == [*names.values(), "cooking"]
    assert leaves[0].seeds == ("orbit", "rocket", "planet", "comet", "telescope")


def test_edits_can_be_undone_and_redone(page, download, model):
    page.get_by_role("treeitem", name="tennis").drag_to(page.get_by_role("treeitem", name="science"))
    edit(page, "sport", "Merge", "cooking")
    expect(page.locator("#outline bdi")).to_have_text(
        ["All topics", "science", "space", "medicine", "tennis", "cooking", "hockey"]
    )
    edited = download("Download outline")
    page.keyboard.press("Control+z")
    page.get_by_role("button", name="Undo").click()
    assert download("Download outline") == to_outline(model.taxonomy)
    page.keyboard.press("Control+y")
    page.get_by_role("button", name="Redo").click()
    assert download("Download outline") == edited


def test_an_edit_that_would_break_the_tree_is_refused(page):
    for verb, answer, complaint in [
        ("Rename", "sport", "Two topics in one place"),
        ("Rename", " ", "cannot be blank"),
        ("Move", "medicine", "Choose a topic"),
    ]:
        edit(page, "science", verb, answer)
        expect(page.get_by_role("alert")).to_contain_text(complaint)
        page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    for topic in ("science", "sport", "cooking"):
        edit(page, topic, "Remove")
    expect(page.locator("#toast")).to_have_text("A tree needs at least one topic.")
