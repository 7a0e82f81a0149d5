import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from typer.testing import CliRunner

from boxwood import josh
from boxwood.cli.app import build_app
from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError
from boxwood.model import load_model, save_model
from boxwood.naming import Unfinished, name_topics
from boxwood.naming.server import key_for
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import TextSettings

KEY = "sk-very-secret-key"
TEXTS = [
    f"The {words} was what we saw {when}."
    for words in ("cat and its kitten", "dog and its puppy", "pet cat", "pet dog")
    for when in ("today", "twice", "later")
]


def said(content):
    return 200, {"choices": [{"message": {"content": content}}]}, {}


def answer(name):
    return said(json.dumps({"name": name, "description": f"All about {name}."}))


def refusal(status, message="No", code=None, headers=None):
    return status, {"error": {"message": message, "code": code}}, headers or {}


class Mock(BaseHTTPRequestHandler):
    """Follows the server's script, and after that calls each topic by the number of the request."""

    def do_POST(self):
        server = self.server
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(asked | {"path": self.path, "key": self.headers["Authorization"]})
        step = server.script.pop(0) if server.script else answer(f"Name {len(server.requests)}")
        if step == "stall":
            self.rfile.read()
        if isinstance(step, tuple):
            status, body, headers = step
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as mock:
        mock.url, mock.script, mock.requests, mock.waits = f"http://127.0.0.1:{mock.server_port}", [], [], []
        monkeypatch.setattr("boxwood.naming.server.sleep", mock.waits.append)
        monkeypatch.setenv("BOXWOOD_API_KEY", KEY)
        threading.Thread(target=mock.serve_forever, args=[0.005]).start()
        yield mock
        mock.shutdown()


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
    assert (last["path"], last["model"], last["key"]) == ("/v1/chat/completions", "tiny", f"Bearer {KEY}")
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


def test_passing_faults_are_waited_out(model, server):
    server.script += [refusal(429, headers={"Retry-After": "17"}), (503, "<html>", {}), "hang up", "stall"]
    assert names(name_topics(model, server.url, "tiny", timeout=0.5))[2] == f"Name {len(server.requests)}"
    assert server.waits[:4] == [17, *(pytest.approx(wait, rel=0.25) for wait in (2, 4, 8))]


def test_a_server_that_takes_no_schema_is_asked_without_one(model, server):
    fenced = '<think>{hm}</think> Sure:\n```json\n{"name": "**Pets**", "description": "At\nhome."}\n```'
    server.script += [refusal(400, "Unknown parameter"), said(fenced)]
    top = name_topics(model, server.url, "tiny").taxonomy[1]
    assert (top.name, top.description) == ("Pets", "At home.")
    assert ["response_format" in request for request in server.requests] == [True, False, False, False]


def test_a_long_description_keeps_the_sentences_that_fit(model, server):
    server.script.append(said(json.dumps({"name": "Pets", "description": f"Cats. Dogs. {'So on ' * 50}."})))
    assert name_topics(model, server.url, "tiny").taxonomy[1].description == "Cats. Dogs."


def test_a_server_on_this_computer_is_not_reached_through_a_proxy(model, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    name_topics(model, server.url, "tiny")
    # A proxy would be asked for the whole address.
    assert {request["path"] for request in server.requests} == {"/v1/chat/completions"}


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


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([refusal(401, f"Wrong key {KEY}")], r"401: Wrong key \[key\]. Put a key"),
        ([refusal(404, "No such model")], "No such model. Check --llm"),
        ([refusal(429, code="insufficient_quota")], "credit"),
        ([refusal(429, headers={"Retry-After": "3600"})], "Try again later"),
        ([refusal(302, headers={"Location": "/elsewhere"})], "answered 302"),
        ([refusal(500)] * 6, "Try again later"),
        ([said("?")] * 9, "no usable answers"),
    ],
)
def test_lasting_faults_are_explained(model, server, script, message):
    server.script += script
    with pytest.raises(BoxwoodError, match=message):
        name_topics(model, server.url, "tiny")
    assert len(server.requests) == len(script)


def test_a_server_that_has_stopped_is_reported_at_once(model, server):
    server.shutdown()
    server.server_close()
    with pytest.raises(BoxwoodError, match="that the server is running"):
        name_topics(model, server.url, "tiny")


def test_an_interruption_loses_no_names(model, server, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("boxwood.naming.server.sleep", interrupt)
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


@pytest.mark.parametrize("form", ["{}", "http://me:hunter2@{}", "http://{}x", "http://{}/a b"])
def test_a_bad_address_is_refused_without_being_printed(model, server, form):
    with pytest.raises(BoxwoodError, match="--url takes") as refused:
        name_topics(model, form.format(urlsplit(server.url).netloc), "tiny")
    assert "hunter2" not in str(refused.value) and not server.requests


def test_a_key_is_given_only_where_it_is_safe(monkeypatch):
    monkeypatch.delenv("BOXWOOD_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert key_for(urlsplit("https://llm.invalid/v1")) == ""
    monkeypatch.setenv("BOXWOOD_API_KEY", f"{KEY}\n")
    assert key_for(urlsplit("https://llm.invalid/v1")) == KEY
    with pytest.raises(BoxwoodError, match="could read the key"):
        key_for(urlsplit("http://llm.invalid/v1"))
