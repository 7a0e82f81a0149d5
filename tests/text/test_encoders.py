import json
import pickle
import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from safetensors.torch import load_file, save_file

from boxwood import parallel
from boxwood.arrays import unit
from boxwood.encoders import Encoder, encoder_for, minilm
from boxwood.encoders.weights import Weights
from boxwood.errors import BoxwoodError

library = pytest.importorskip("sentence_transformers")
GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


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


def test_the_default_encoder_knows_synonyms(default_encoder):
    vectors = default_encoder.embed(
        pl.Series(["My card has not come", "Still waiting for the new card", "Cold soup"])
    )
    assert vectors[0] @ vectors[1] > 0.5 > 0.2 > vectors[0] @ vectors[2]


@pytest.fixture(scope="module")
def texts():
    """Of many lengths, some shared by more texts than a batch holds, and one too long to be read whole."""
    rng, words = (
        np.random.default_rng(0),
        ["my", "card", "was", "declined", "at", "the", "Café", "酒店", "again!"],
    )
    return pl.Series([" ".join(rng.choice(words, count)) for count in [*range(1, 12), *[40] * 20, 300]])


def test_a_vector_depends_on_neither_its_batch_nor_the_threads(default_encoder, texts):
    alone = np.vstack([default_encoder.embed(pl.Series([text])) for text in texts])
    with parallel.threads(3):
        assert np.array_equal(default_encoder.embed(texts), alone)


@pytest.mark.parametrize(
    ("device", "least"), [("cpu", 0.98), ("cpu:0", 0.99999), pytest.param("cuda", 0.99999, marks=GPU)]
)
def test_the_default_encoder_is_berts_forward_pass(default_encoder, texts, device, least):
    from tokenizers import Tokenizer
    from transformers import BertConfig, BertModel

    weights, vocabulary = map(str, minilm.paths(minilm.ENGLISH))
    model = BertModel(BertConfig(hidden_size=384, num_hidden_layers=6, intermediate_size=1536)).eval()
    assert not model.load_state_dict(load_file(weights), strict=False).missing_keys
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.no_padding()
    some = texts[[0, 5, 11, 12, -1]]
    with torch.no_grad():
        expected = [model(torch.tensor([tokenizer.encode(text).ids]))[0][0].mean(0).numpy() for text in some]
    found = replace(default_encoder, device=device).embed(some)
    assert (found * unit(np.array(expected))).sum(axis=1).min() > least


def test_weights_are_read_in_part_and_refused_if_cut_short(tmp_path):
    table, path = torch.arange(12.0).reshape(4, 3), tmp_path / "model.safetensors"
    save_file({"ids": torch.arange(3), "table": table}, path)
    assert list(Weights(path)) == ["table"]
    assert np.array_equal(Weights(path).rows("table", np.array([3, 1])), table[[3, 1]])
    for damaged in (path.read_bytes()[:-1], b"", b"<html>Please sign in</html>"):
        path.write_bytes(damaged)
        with pytest.raises(ValueError):
            Weights(path)
