"""What becomes of labels and of the audit's answers as the tree changes, and what queries find."""

import polars as pl
import pytest
from playwright.sync_api import expect

import boxwood
from boxwood import BoxwoodError
from boxwood.model.labels import text_keys


def undo(server):
    server.go(server.work.history.versions[server.version].parent)


def test_labels_follow_edits_and_outlast_undo(server):
    pet, cow, ball, bread, late = (
        server.keys(name)[0] for name in ("pets", "farm", "tennis", "baking", "fruit")
    )
    for key, topics in {pet: ["pets"], cow: ["farm", "tennis"], ball: ["tennis"], bread: ["baking"]}.items():
        server.answer(key, *topics)
    given = server.labels
    server.edit("merge", "pets", others=[server.tree["farm"].id])
    server.edit("remove", "sport")
    server.edit("ignore", "baking")
    server.answer(late, "fruit")
    assert server.labels == {pet: ["pets"], cow: ["pets"], bread: [], late: ["fruit"]}

    # A label for a merged topic could mean either part, so it waits for the merge to be redone.
    server.answer(either := server.keys("pets")[1], "pets")
    server.go(1)
    assert server.labels == given | {late: ["fruit"]}
    server.go(4)
    assert server.labels[either] == ["pets"]


def test_labelled_texts_are_listed_in_the_parts_of_a_topic_that_is_split(server):
    for key in server.keys("pets")[:10]:
        server.answer(key, "pets")
    server.edit("split", "pets", count=2)
    sizes = {part.id: part.size for part in server.tree.children("pets")}
    assert sum(sizes.values()) == 80
    assert {id: server.call("texts", topic=id)["total"] for id in sizes} == sizes


def test_a_label_never_passes_to_a_new_topic_that_has_its_id(server):
    server.edit("add", "", name="kittens", seeds=["kitten"])
    id = server.tree["kittens"].id
    server.answer(server.keys("tennis")[0], "kittens")
    undo(server)
    server.edit("add", "", name="mango")
    assert server.tree["mango"].id == id and server.labels == {}


def test_grow_finds_a_subject_that_was_removed(server):
    server.edit("remove", "tennis")
    id = server.edit("grow", "", count=1)["topic"]
    added = server.tree[id]
    assert added.size == 80 and "racket" in added.terms


def test_the_audit_is_kept_from_the_model_and_asked_again_when_the_choice_grows(server, truth):
    paths = dict(zip(text_keys(pl.Series(list(truth))), truth.values(), strict=True))
    server.finished(server.call("draw", n=40))
    held = server.work.held
    with pytest.raises(BoxwoodError, match="at least 30"):
        server.finished(server.call("check"))
    with pytest.raises(BoxwoodError, match="in the audit"):
        server.answer(held[0], "pets")
    assert server.call("text", key=held[0])["likely"] is None
    for key in held:
        server.answer(key, paths[key], kind="audit")
    assert server.labels == {} and not set(held) & set(server.work.queue())

    def open_paths():
        return {paths[text["key"]] for text in server.call("audit")["texts"] if not text["isDone"]}

    server.edit("merge", "pets", others=[server.tree["farm"].id])
    found = server.finished(server.call("check"))
    assert (found["audited"], found["accuracy"]) == (40, 1)
    server.edit("split", "pets", count=2)
    assert open_paths() == {"animals/pets", "animals/farm"}
    undo(server)
    server.edit("remove", "fruit")
    assert open_paths() == {"food/fruit"}
    undo(server)
    server.edit("add", "", name="mango")
    assert len(open_paths()) == 6


def test_queries(serve, inputs, table, truth):
    extra = pl.DataFrame({"answer": ["", table["answer"][0]], "region": ["east"] * 2, "rating": [1, 1]})
    pl.concat([table, extra]).write_csv(inputs[0])
    server = serve(*inputs)

    def found(**query):
        return server.call("texts", **query)

    def said(text):
        return "".join(piece for piece, _ in text["pieces"])

    assert found()["total"] == 482 and found(page=99)["first"] == 475
    assert found(topic=server.tree["animals"].id, filters=["region!=south"])["total"] == 81
    assert [said(text) for text in found(only="unfiled")["texts"]] == [""]
    assert found(search='"goal striker"')["total"] == table["answer"].str.contains("goal striker").sum() > 0
    assert found(search="oal")["total"] == found(search="(.* \\ [")["total"] == 0
    for order, sign in {"surest": -1, "doubtful": 1}.items():
        sure = [sign * text["confidence"] for text in found(order=order)["texts"]]
        assert sure == sorted(sure)
    assert {truth[said(text)] for text in found(search="wimbledon", by="meaning")["texts"]} == {
        "sport/tennis"
    }
    assert server.call("values", column="region") == ["east", "north", "south"]


def test_the_estimate_and_the_advice_to_stop(server, visit, truth):
    paths = list(zip(text_keys(pl.Series(list(truth))), truth.values(), strict=True))
    for start, stop in ((0, 6), (6, 60)):
        with server.work._fitting:
            for key, path in paths[start:stop]:
                server.answer(key, path)
        server.work.learned()
    assert server.work.status()["curve"] == [{"labels": 60, "accuracy": 1, "since": 6, "moved": 0}]
    aside = visit(server.url, "label").locator("#label-screen aside")
    expect(aside).to_contain_text("100%estimated accuracy")
    expect(aside).to_contain_text(
        "The last 54 labels changed how 0% of the texts are filed. The model is settling"
    )


def test_the_audit_checks_a_language_models_labels_without_showing_them(serve, inputs, table, truth, outline):
    wrong = table.head(160).with_columns(correct_path=pl.lit("fruit"), labelled_by=pl.lit("model"))
    boxwood.JoSH(outline, examples=wrong).fit(table).save(inputs[1])
    server = serve(*inputs)
    assert server.call("texts", only="labelled")["total"] == 0
    server.finished(server.call("draw", n=60))
    paths = dict(zip(text_keys(pl.Series(list(truth))), truth.values(), strict=True))
    assert set(server.work.held) & server.work.labels.by_model
    for key in server.work.held:
        assert server.call("text", key=key, blind=True)["label"] is None
        server.answer(key, paths[key], kind="audit")
    counts = server.finished(server.call("check"))["counts"]
    fruit = next(row for row in counts if row["path"] == "food/fruit")
    assert fruit["low"] < 1 / 6 < fruit["high"] < fruit["share"]
