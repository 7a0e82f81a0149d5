import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from boxwood.cli.app import build_app
from boxwood.errors import BoxwoodError
from boxwood.model import load_model, save_model


@pytest.fixture
def boxwood(mined, texts, tmp_path, monkeypatch):
    """Runs a command from `a.boxwood` to `b.boxwood`, and checks that the first is unharmed."""
    monkeypatch.chdir(tmp_path)
    save_model(mined, "a.boxwood")
    texts(("cats", "dogs", "fruit", "bread", "birds")).partitions[0].read().write_csv("all.csv")
    saved = Path("a.boxwood").read_bytes()

    def run(command, *arguments, output="b.boxwood"):
        words = [command, "a.boxwood", "-o", output, *arguments]
        return CliRunner().invoke(build_app(), words, catch_exceptions=False).stdout

    yield run
    assert Path("a.boxwood").read_bytes() == saved


@pytest.mark.parametrize(
    ("words", "path"),
    [
        (["rename", "cats", "AI/ML"], "pets/AI%2FML"),
        (["move", "cats", "/"], "cats"),
        (["merge", "cats", "dogs", "--name", "furry"], "pets/furry"),
        (["add", "pets/birds", "--seeds", "parrot, finch", "--corpus", "all.csv"], "pets/birds"),
        (["seeds", "dogs", "parrot, finch", "--corpus", "all.csv"], "pets/dogs"),
        (["add", "nest/perch", "--corpus", "all.csv"], "nest%2Fperch"),
    ],
)
def test_an_edit_is_saved(boxwood, words, path):
    boxwood("edit", *words)
    assert path in load_model("b.boxwood").taxonomy


def test_an_estimate_is_marked_unless_the_corpus_is_given(boxwood):
    assert "(~" in boxwood("edit", "remove", "dogs")
    assert "(~" not in boxwood("edit", "remove", "dogs", "--corpus", "all.csv")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["renam", "a", "b"], "Did you mean 'rename'"),
        (["rename", "cats", "big", "cats"], "with quotes"),
        (["split", "cats"], "--corpus CORPUS"),
        (["remove", "cats", "--into", "2"], "--into does not go with remove"),
    ],
)
def test_a_slip_gets_the_right_form(boxwood, words, message):
    with pytest.raises(BoxwoodError, match=message):
        boxwood("edit", *words)
    assert not Path("b.boxwood").exists()


def test_the_input_is_never_the_output(boxwood):
    for words in (["edit", "ignore", "cats"], ["grow", "all.csv"], ["update", "all.csv"]):
        with pytest.raises(BoxwoodError, match="also an input"):
            boxwood(*words, output="a.boxwood")


def test_grow_and_update_say_what_they_did(boxwood):
    assert "Added:\n  pets/" in boxwood("grow", "all.csv")
    assert "Nothing is missing" in boxwood("grow", "all.csv", "--where", "subject=cats")
    assert json.loads(boxwood("grow", "all.csv", "--json"))["added"] == [7]
    assert "`boxwood grow`" in boxwood("update", "all.csv")
    facts = json.loads(boxwood("update", "all.csv", "--json"))
    assert facts["rows"] + facts["repeated"] == 300
