"""A client for `POST /chat/completions`, which waits out passing faults and explains lasting ones."""

import json
import os
import random
import re
from http.client import HTTPException
from time import sleep
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import SplitResult, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from boxwood.errors import BoxwoodError
from boxwood.progress import log

KEY = "BOXWOOD_API_KEY"
TRIES = 6
MAX_WAIT = 120
MAX_REPLY = 1 << 20
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_OUT_OF_CREDIT = re.compile("insufficient_quota|credit_balance|spend_limit|usage_limit")
_CHECK_KEY = f"Put a key that may use this model in the environment variable {KEY}."
_REMEDIES = {
    401: _CHECK_KEY,
    403: _CHECK_KEY,
    429: "Check the account's credit and limits.",
}


class _NoRedirects(HTTPRedirectHandler):
    """The key and the terms go to the address that the user gave, and to no other."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class _Passing(Exception):
    """A fault that may be gone at the next try."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Server:
    def __init__(self, url: str, llm: str, timeout: float) -> None:
        address = _address(url)
        self.host, self.llm, self.timeout = address.netloc, llm, timeout
        path = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._url = address._replace(path=f"{path}/chat/completions").geturl()
        self._key = key_for(address)
        # What is meant for this computer must not leave it through the system's proxy.
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if address.hostname in LOOPBACK else None))
        self._takes_options = True

    def reply(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        """The assistant's answer, which is empty if the server's reply holds none."""
        for attempt in range(TRIES):
            try:
                body = self._post(messages, schema)
                break
            except _Passing as fault:
                if attempt == TRIES - 1 or fault.wait > MAX_WAIT:
                    raise BoxwoodError(f"{fault} Try again later.") from None
                wait = max(fault.wait, 2**attempt * random.uniform(1, 1.25))
                log.info(f"{fault} Trying again in {wait:.0f} s.")
                sleep(wait)
        try:
            return self._redacted(json.loads(body)["choices"][0]["message"]["content"])
        except (ValueError, LookupError, TypeError, AttributeError):
            return ""

    def _post(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> bytes:
        asked: dict[str, Any] = {"model": self.llm, "messages": messages}
        if self._takes_options:
            # Not `strict`, under which a hosted server may refuse a schema that has lengths.
            shape = {"name": "topic", "schema": schema}
            asked |= {"temperature": 0, "response_format": {"type": "json_schema", "json_schema": shape}}
        headers = {"Content-Type": "application/json", "User-Agent": "boxwood"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        request = Request(self._url, json.dumps(asked).encode(), headers)
        try:
            with self._opener.open(request, timeout=self.timeout) as response:
                return response.read(MAX_REPLY)
        except HTTPError as error:
            with error:
                if error.code not in (400, 422) or not self._takes_options:
                    raise self._refusal(error) from None
        except (OSError, HTTPException) as error:
            raise self._silence(error) from None
        # Some servers take no schema, and some models no temperature.
        self._takes_options = False
        return self._post(messages, schema)

    def _refusal(self, error: HTTPError) -> Exception:
        try:
            body = error.read(MAX_REPLY).decode(errors="replace")
        except (OSError, HTTPException):
            body = ""
        message = re.search(r'"(?:message|error|detail)":\s*"((?:[^"\\]|\\.)*)', body)
        said = " ".join(self._redacted(message[1] if message else error.reason).split())[:300].rstrip(".")
        cause = f"{self.host} answered {error.code}: {said}."
        if (error.code in (408, 409, 429) or error.code >= 500) and not _OUT_OF_CREDIT.search(body):
            after = error.headers.get("Retry-After", "")
            return _Passing(cause, float(after) if re.fullmatch(r"\d+(\.\d+)?", after) else 0)
        remedy = _REMEDIES.get(error.code, "Check --llm, and --url, which mostly ends in /v1.")
        return BoxwoodError(f"{cause} {remedy}")

    def _silence(self, error: Exception) -> Exception:
        reason = error.reason if isinstance(error, URLError) else error
        if isinstance(reason, TimeoutError):
            return _Passing(f"{self.host} did not answer within the --timeout of {self.timeout:g} s.")
        if isinstance(reason, ConnectionResetError | BrokenPipeError | HTTPException):
            return _Passing(f"{self.host} broke the connection off.")
        return BoxwoodError(
            f"Cannot reach {self.host} ({reason}). Check --url, and that the server is running."
        )

    def _redacted(self, text: str) -> str:
        # Any string will do as the key of a local server, and a short one is no secret.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text.strip()


def _address(url: str) -> SplitResult:
    try:
        address = urlsplit(url.strip())
        valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        valid = False
    # The message leaves the address out, as it may hold a password.
    if not valid or not re.fullmatch(r"[!-?A-~]+", url.strip()):
        raise BoxwoodError(
            f"--url takes an address like http://localhost:11434/v1, and no password. A key goes in {KEY}."
        )
    return address


def key_for(address: SplitResult) -> str:
    """The key for this server. OpenAI's own variable is used for OpenAI alone."""
    theirs = os.environ.get("OPENAI_API_KEY", "") if address.hostname == "api.openai.com" else ""
    key = (os.environ.get(KEY) or theirs).strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise BoxwoodError(f"The key holds a space or a character that no key has. Set {KEY} again.")
    if key and address.scheme == "http" and address.hostname not in LOOPBACK:
        raise BoxwoodError(
            f"Over http:// the network could read the key. Use https:// or a tunnel, or unset {KEY}."
        )
    return key
