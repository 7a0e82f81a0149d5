import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boxwood
from boxwood import BoxwoodError


@pytest.fixture(scope="module")
def saved(planted_model, tmp_path_factory):
    planted_model.save(path := tmp_path_factory.mktemp("model") / "planted.boxwood")
    return path


def rewritten(source, target, name, content, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", compression) as new:
        for member in old.namelist():
            new.writestr(member, content if member == name else old.read(member))
    return target


def test_a_loaded_model_is_the_same_model(docstrings, docstring_model, tmp_path):
    docstring_model.save(tmp_path / "a")
    loaded = boxwood.load(tmp_path / "a")
    assert loaded.taxonomy_ == docstring_model.taxonomy_
    assert np.array_equal(loaded.transform(docstrings), docstring_model.transform(docstrings))
    loaded.save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_the_file_holds_no_text_and_no_pickle(docstrings, docstring_model, tmp_path):
    docstring_model.save(tmp_path / "model")
    content = (tmp_path / "model").read_bytes()
    assert not any(" ".join(text.split()[4:10]).encode() in content for text in docstrings[::20])
    with zipfile.ZipFile(tmp_path / "model") as archive:
        for name in archive.namelist():
            member = archive.open(name)
            assert json.load(member) if name.endswith(".json") else np.load(member, allow_pickle=False).size


@settings(max_examples=80)
@given(st.floats(0, 0.9999), st.integers(1, 255), st.booleans())
def test_damage_is_reported_or_harmless(planted, planted_model, saved, place, bits, cut):
    content = bytearray(saved.read_bytes())
    content[at := int(place * len(content))] ^= bits
    (damaged := saved.with_name("damaged")).write_bytes(content[:at] if cut else content)
    try:
        loaded = boxwood.load(damaged)
    except BoxwoodError as error:
        assert "damaged" in str(error)
    else:
        assert np.array_equal(loaded.transform(planted[0]), planted_model.transform(planted[0]))


@settings(max_examples=25)
@given(st.text(min_size=1, max_size=12).filter(str.strip))
def test_any_name_survives(planted_model, saved, name):
    renamed = planted_model.rename(2, f"x{name}")
    renamed.save(path := saved.with_name("renamed"))
    assert boxwood.load(path).taxonomy_ == renamed.taxonomy_


def test_a_newer_file_says_so(saved, tmp_path):
    with pytest.raises(BoxwoodError, match="newer Boxwood"):
        boxwood.load(rewritten(saved, tmp_path / "new", "model.json", '{"version": 99}'))


def test_a_pickled_array_is_refused(saved, tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}], object))
    content = (tmp_path / "objects.npy").read_bytes()
    with pytest.raises(BoxwoodError, match="damaged"):
        boxwood.load(rewritten(saved, tmp_path / "pickled", "scorer/coefficients.npy", content))


def test_a_file_that_expands_hugely_is_refused(saved, tmp_path):
    bomb = rewritten(
        saved, tmp_path / "bomb", "scorer/coefficients.npy", bytes(30_000_000), zipfile.ZIP_DEFLATED
    )
    with pytest.raises(BoxwoodError, match="expands"):
        boxwood.load(bomb)
