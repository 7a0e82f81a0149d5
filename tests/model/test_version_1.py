"""Files that the first release saved open whole, give the labels that they gave, and can still be changed."""

import json
import runpy
from pathlib import Path

import pytest

import boxwood

FOLDER = Path(__file__).parent / "version1"
MADE = runpy.run_path(str(FOLDER / "make.py"))
SUBJECTS, texts = list(MADE["SUBJECTS"]), MADE["texts"]


@pytest.fixture(params=["discovered", "mined", "encoded"])
def name(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "encoded":
        pytest.importorskip("sentence_transformers")
        MADE["write_encoder"]("encoder")
    return request.param


def test_labels_are_those_that_it_gave_even_once_it_is_saved_again(name):
    paths, confidence = zip(*json.loads((FOLDER / "labels.json").read_text())[name], strict=True)
    boxwood.load(FOLDER / f"{name}.zip").save("again.boxwood")
    for file in (FOLDER / f"{name}.zip", "again.boxwood"):
        found = boxwood.load(file).classify([*texts(SUBJECTS, 1)[:20], *MADE["ODD"]])
        assert found["path"].to_list() == list(paths)
        assert found["confidence"].to_list() == pytest.approx(confidence, abs=0.0011)


def test_it_can_be_edited_grown_updated_and_taught(name):
    model, batch = boxwood.load(FOLDER / f"{name}.zip"), texts(SUBJECTS, 2)
    cat, cow = model.predict(["cat dog kitten", "cow sheep barn"])
    assert len(set(model.merge(cat, cow).predict(["cat dog kitten", "cow sheep barn"]))) == 1
    assert model.update(texts(SUBJECTS[:4], 3)).taxonomy_[cat].size == pytest.approx(80, abs=3)
    assert model.grow(batch).predict(["parrot beak finch"])[0] not in model.get_feature_names_out()
    assert model.classify(["cat dog kitten, and flour yeast oven"], multi=True)["paths"][0].count(";") == 1
    labels = [cat if "parrot" in text else None for text in batch]
    assert boxwood.JoSH(start=model, examples=labels).fit(batch).predict(["parrot beak"])[0] == cat
