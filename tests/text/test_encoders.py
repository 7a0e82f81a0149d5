import json
import pickle
import shutil

import numpy as np
import polars as pl
import pytest

from boxwood.encoders import Encoder, encoder_for, minilm
from boxwood.errors import BoxwoodError

library = pytest.importorskip("sentence_transformers")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny model with random weights, so that no test needs the network."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = Tokenizer(models.WordLevel({"?": 0, "lion": 1, "zebra": 2}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    weights = np.random.default_rng(0).normal(size=(3, 8)).astype(np.float32)
    path = str(tmp_path_factory.mktemp("encoder"))
    module = library.sentence_transformer.modules.StaticEmbedding(words, weights)
    library.SentenceTransformer(modules=[module]).save(path, create_model_card=False)
    return path


def test_texts_become_unit_vectors_and_non_answers_zeros(folder):
    encoder = pickle.loads(pickle.dumps(Encoder(folder)))
    vectors = encoder.embed(pl.Series(["lion zebra", None, " ", "42", "N/A", "zebra"]))
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0, 0, 0, 0, 1])
    assert encoder.embed(pl.Series([["lion", "zebra"]]))[0] == pytest.approx(vectors[0])
    assert encoder.embed(pl.Series([], dtype=pl.String)).shape == (0, 8)


def test_an_absent_model_is_not_fetched(monkeypatch):
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError

    monkeypatch.setattr("socket.getaddrinfo", refuse)
    monkeypatch.setattr("socket.socket.connect", refuse)
    with pytest.raises(BoxwoodError, match="boxwood fetch nobody/absent-model"):
        Encoder("nobody/absent-model").embed(pl.Series(["lion"]))
    assert not attempts


def test_an_encoders_own_code_is_never_run(folder, tmp_path):
    custom = shutil.copytree(folder, tmp_path / "custom")
    (custom / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (custom / "modules.json").write_text(json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Own"}]))
    with pytest.raises(BoxwoodError, match="code of its own"):
        Encoder(str(custom)).embed(pl.Series(["lion"]))
    assert not (tmp_path / "ran").exists()


def test_a_folder_is_recorded_by_its_whole_path(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert encoder_for(".", "en").name == folder


def test_other_weights_under_the_same_name_are_refused(folder):
    recorded = encoder_for(folder, "en")
    assert recorded.embed(pl.Series(["lion"])).any()
    with pytest.raises(BoxwoodError, match="other weights"):
        Encoder(folder, fingerprint="0" * 64).embed(pl.Series(["lion"]))


def test_e5_gets_its_prefix(folder, tmp_path):
    assert encoder_for(str(shutil.copytree(folder, tmp_path / "e5-small-v2")), "en").prefix == "query: "
    assert encoder_for(folder, "en").prefix == ""


def test_without_a_network_the_default_goes_on_and_says_so(monkeypatch, caplog):
    monkeypatch.delenv("BOXWOOD_ENCODER")
    monkeypatch.setitem(minilm.DEFAULTS, minilm.ENGLISH, minilm.Release("0" * 40, 91, ()))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert encoder_for("auto", "en") is None
    assert "boxwood fetch" in caplog.text


def test_the_cache_gives_the_same_vectors_without_encoding_again(folder, tmp_path, monkeypatch):
    encoder, texts = Encoder(folder), pl.Series(["lion", "zebra lion", "lion"])
    plain = encoder.embed(texts)
    monkeypatch.setenv("BOXWOOD_CACHE", str(tmp_path / "cache"))
    encoder.embed(texts)
    monkeypatch.setattr(encoder.loaded(), "encode", None)
    assert np.array_equal(encoder.embed(texts), plain)
