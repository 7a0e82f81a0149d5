import json
from dataclasses import replace

import pytest
from mock_chat import KEY, answer, refusal, said
from typer.testing import CliRunner

from boxwood import josh
from boxwood.chat import Unfinished
from boxwood.cli.app import build_app
from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError
from boxwood.model import load_model, save_model
from boxwood.naming import name_topics
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import TextSettings

TEXTS = [
    f"The {words} was what we saw {when}."
    for words in ("cat and its kitten", "dog and its puppy", "pet cat", "pet dog")
    for when in ("today", "twice", "later")
]


@pytest.fixture(scope="module")
def model():
    tree = Taxonomy([Topic(1, None, "pet"), Topic(2, 1, "cat"), Topic(3, 1, "dog")])
    return josh.mine(open_corpus(TEXTS), tree, josh.Settings(epochs=0), TextSettings(language="en"))


def names(model):
    return [topic.name for topic in model.taxonomy]


def test_each_topic_is_named_in_the_light_of_its_parent_and_siblings(model, server):
    named = name_topics(model, server.url, "tiny")
    assert [(t.path, t.description) for t in named.taxonomy][2] == ("Name 1/Name 3", "All about Name 3.")
    last = server.requests[-1]
    assert (last["path"], last["model"], last["headers"]["authorization"]) == (
        "/v1/chat/completions",
        "tiny",
        f"Bearer {KEY}",
    )
    for part in ("Parent: Name 1", "- Name 2 (", "puppy"):
        assert part in last["messages"][-1]["content"]


def test_texts_are_sent_only_when_asked_for(model, server):
    name_topics(model, server.url, "tiny")
    assert "was what we saw" not in str(server.requests)
    name_topics(model, server.url, "tiny", open_corpus(TEXTS))
    assert "was what we saw" in str(server.requests)


def test_the_users_names_and_descriptions_are_kept(model, server):
    written = {1: {"named_by_user": True, "description": "Mine."}, 2: {"named_by_user": True}}
    written[3] = {"description": "Mine too."}
    named = name_topics(replace(model, taxonomy=model.taxonomy.changed(written)), server.url, "tiny")
    assert names(named) == ["pet", "cat", "Name 2"]
    assert [topic.description for topic in named.taxonomy] == ["Mine.", "All about Name 1.", "Mine too."]


def test_a_server_that_takes_no_schema_is_asked_without_one(model, server):
    fenced = '<think>{hm}</think> Sure:\n```json\n{"name": "**Pets**", "description": "At\nhome."}\n```'
    server.script += [refusal(400, "Unknown parameter"), said(fenced)]
    top = name_topics(model, server.url, "tiny").taxonomy[1]
    assert (top.name, top.description) == ("Pets", "At home.")
    assert ["response_format" in request for request in server.requests] == [True, False, False, False]


def test_a_long_description_keeps_the_sentences_that_fit(model, server):
    server.script.append(said(json.dumps({"name": "Pets", "description": f"Cats. Dogs. {'So on ' * 50}."})))
    assert name_topics(model, server.url, "tiny").taxonomy[1].description == "Cats. Dogs."


@pytest.mark.parametrize(
    "reply",
    [
        *(said(text) for text in (None, "Cats", '{"name": "Ca', '{"name": 3, "description": []}')),
        *(answer(name) for name in (" ", "word " * 20, "DOG", "Pets")),
        *((200, body, {}) for body in ("<html>", {"choices": []})),
    ],
)
def test_an_unusable_answer_is_asked_again_and_at_last_passed_over(model, server, caplog, reply):
    server.script += [answer("Pets"), reply, reply, reply, said(""), answer("Dogs")]
    assert names(name_topics(model, server.url, "tiny")) == ["Pets", "cat", "Dogs"]
    assert "No usable answer came for 'pet/cat'" in caplog.text


def test_an_interruption_loses_no_names(model, server, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("boxwood.chat.server.sleep", interrupt)
    server.script += [answer("Pets"), refusal(503)]
    with pytest.raises(Unfinished, match="1 of 3") as stopped:
        name_topics(model, server.url, "tiny")
    assert names(stopped.value.model) == ["Pets", "cat", "dog"]


def test_the_command_saves_what_it_has_and_carries_on_from_there(model, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(model, "first")
    server.script += [answer(f"Pets {KEY}"), refusal(429, code="insufficient_quota")]
    stopped = CliRunner().invoke(build_app(), f"name first -o second --url {server.url} --llm tiny")
    assert "run `boxwood name` on second" in str(stopped.exception)
    finished = CliRunner().invoke(build_app(), f"name second -o third --url {server.url}/v1/ --llm tiny")
    assert names(load_model("third")) == ["Pets [key]", "Name 3", "Name 4"]
    assert "Name 4" in finished.output and KEY not in stopped.output + finished.output


def test_contacts_are_masked_in_texts_and_terms(model, server):
    texts = [f"{text} {'so ' * 115}ring +44 20 7946 0958 or jane.doe@example.org" for text in TEXTS]
    leaky = model.taxonomy.changed({2: {"terms": ("cat", "bob@example.org", "4111111111111111")}})
    name_topics(replace(model, taxonomy=leaky), server.url, "tiny", open_corpus(texts))
    sent = str([request["messages"] for request in server.requests])
    assert "[number]" in sent and not any(part in sent for part in ("7946", "+44", "jane", "bob", "4111"))


def test_a_refused_prompt_skips_only_its_topic(model, server, caplog):
    server.script += [answer("Pets"), refusal(400, "The prompt was filtered", "content_filter")]
    assert names(name_topics(model, server.url, "tiny")) == ["Pets", "cat", "Name 3"]
    assert "'pet/cat', which stays as it is" in caplog.text and "was filtered" in caplog.text


@pytest.mark.parametrize(
    ("step", "cause"), [(said("?"), "not a JSON"), (refusal(400, "No such model"), "No such")]
)
def test_a_run_without_one_answer_is_an_error(model, server, step, cause):
    server.script += [step] * 9
    with pytest.raises(BoxwoodError, match=f"no usable answers.*{cause}"):
        name_topics(model, server.url, "tiny")
