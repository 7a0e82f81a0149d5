"""The client copes with what chat servers really send."""

from email.utils import formatdate
from urllib.parse import urlsplit

import pytest
from mock_chat import KEY, refusal, said

from boxwood.chat import Asker, Server
from boxwood.chat.address import Address
from boxwood.errors import BoxwoodError

PROMPT = [{"role": "user", "content": "Hello"}]


def ask(server, *script, timeout=30):
    server.script += script
    return Asker(Server(server.url, "tiny", timeout)).ask(PROMPT, {}, str)


@pytest.mark.parametrize(
    "content",
    [
        "Hi there",
        "<think>Hm</think>\nHi there",
        [
            {"type": "thinking", "text": "Hm"},
            {"type": "text", "text": "Hi "},
            {"type": "text", "text": "there"},
        ],
        ["Hi ", {"type": "output_text", "text": "there"}, None, {"type": "text", "text": 3}],
    ],
)
def test_content_is_a_string_or_a_list_of_parts(server, content):
    assert ask(server, said(content)) == "Hi there"


def test_passing_faults_are_waited_out(server):
    faults = [
        (503, "<html>", {}),
        "hang up",
        "stall",
        refusal(200, "Provider is down", 502),
        said("Hi t", error={"message": "Rate limit exceeded"}),
        (429, [{"error": {"message": "You exceeded your current quota"}}], {}),
    ]
    assert ask(server, *faults, said("Hi"), timeout=0.5) == "Hi"
    assert server.waits == [pytest.approx(2**n + 0.25, abs=0.25) for n in range(6)] and sum(server.waits) > 60


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": "17"}, 17),
        ({"Retry-After": "17", "retry-after-ms": "16500"}, 16.5),
        ({"Retry-After": formatdate(1_000_040, usegmt=True), "Date": formatdate(1_000_000, usegmt=True)}, 40),
        ({"Retry-After": formatdate(0, usegmt=True)}, 1.25),
        ({"Retry-After": "soon"}, 1.25),
    ],
)
def test_the_servers_own_wait_is_followed(server, headers, wait):
    assert ask(server, refusal(429, headers=headers), said("Hi")) == "Hi"
    assert server.waits == [pytest.approx(wait, abs=0.25)]


@pytest.mark.parametrize(
    "step",
    [
        refusal(400, "The prompt was filtered", "content_filter"),
        refusal(400, "This model's maximum context length is 8192 tokens"),
        refusal(403, "Your input was flagged"),
        refusal(200, "Blocked by moderation", 403),
        refusal(413),
        said(None, finish_reason="content_filter"),
        (200, {"choices": [{"message": {"content": None, "refusal": "I cannot help."}}]}, {}),
    ],
)
def test_refused_prompts_are_sent_once_and_never_stop_the_rest(server, step):
    asker = Asker(Server(server.url, "tiny", 30))
    server.script += [*[step] * 6, said("Hi")]
    assert [asker.ask(PROMPT, {}, str) for _ in range(7)] == [None] * 6 + ["Hi"]
    assert all("response_format" in request for request in server.requests)


def test_a_bad_request_for_an_unknown_cause_skips_its_prompt_until_five_in_a_row_have_failed(server):
    asker = Asker(Server(server.url, "tiny", 30))
    server.script += [refusal(400), refusal(400), said("Hi"), *[refusal(400, "Odd")] * 10]
    assert [asker.ask(PROMPT, {}, str) for _ in range(6)] == [None, "Hi", None, None, None, None]
    assert "response_format" in server.requests[2]
    with pytest.raises(BoxwoodError, match="400: Odd"):
        asker.ask(PROMPT, {}, str)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([refusal(401, f"Wrong key {KEY}")], r"401: Wrong key \[key\]. Put a key"),
        ([(404, {"error": "No such model"}, {})], "No such model. Check --llm"),
        ([(404, {"detail": "Not here"}, {})], "Not here. Check --llm"),
        ([refusal(429, code="insufficient_quota")], "credit"),
        ([refusal(200, "Your crédit has run out", 402)], "Your crédit has run out. Check the account"),
        ([refusal(429, headers={"Retry-After": "3600"})], "Try again later"),
        ([refusal(302, headers={"Location": "/elsewhere"})], "answered 302"),
        ([refusal(500)] * 7, "Try again later"),
    ],
)
def test_lasting_faults_are_explained(server, script, message):
    with pytest.raises(BoxwoodError, match=message):
        ask(server, *script)
    assert len(server.requests) == len(script)


def test_a_server_that_has_stopped_is_reported_at_once(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(BoxwoodError, match="that the server is running"):
        ask(server)


def test_a_server_on_this_computer_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    ask(server)
    # A proxy would be asked for the whole address.
    assert server.requests[0]["path"] == "/v1/chat/completions"


def test_an_azure_deployment_gets_the_key_in_its_own_header(server):
    Server(f"{server.url}/openai/deployments/d?api-version=2024-10-21", "d", 30).reply(PROMPT, {})
    (request,) = server.requests
    assert request["path"] == "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    assert (request["headers"]["api-key"], request["headers"]["authorization"]) == (KEY, None)


def test_an_azure_address_is_known_by_its_host(monkeypatch):
    """Addresses are only parsed here. Nothing is sent."""
    monkeypatch.setenv("BOXWOOD_API_KEY", KEY)
    address = Address.parse("https://example.openai.azure.com/")
    assert (urlsplit(address.url).path, address.credentials) == (
        "/openai/v1/chat/completions",
        {"api-key": KEY},
    )
    assert "Authorization" in Address.parse("https://llm.invalid/openai/v1").credentials


@pytest.mark.parametrize("form", ["{}", "http://me:hunter2@{}", "http://{}x", "http://{}/a b"])
def test_a_bad_address_is_refused_without_being_printed(server, form):
    with pytest.raises(BoxwoodError, match="--url takes") as refused:
        Address.parse(form.format(urlsplit(server.url).netloc))
    assert "hunter2" not in str(refused.value)


def test_a_key_is_given_only_where_it_is_safe(monkeypatch):
    monkeypatch.delenv("BOXWOOD_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Address.parse("https://llm.invalid/v1").key == ""
    monkeypatch.setenv("BOXWOOD_API_KEY", f"{KEY}\n")
    assert Address.parse("https://llm.invalid/v1").key == KEY
    with pytest.raises(BoxwoodError, match="could read the key"):
        Address.parse("http://llm.invalid/v1")
