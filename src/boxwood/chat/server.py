"""A client for `POST /chat/completions`, which waits out transient faults and explains lasting ones."""

import json
from http.client import HTTPException
from time import sleep
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from boxwood.chat.address import Address
from boxwood.chat.responses import Rejected, Response, Transient
from boxwood.errors import BoxwoodError
from boxwood.progress import log

type Message = dict[str, str]

TRIES = 7
"""The waits double from 1 s, so they add up to over a minute, and outlast a quota that is set by the minute."""
MAX_WAIT = 120
"""In seconds. A server that asks for a longer wait is given up."""
MAX_REPLY = 1 << 20
"""In bytes."""
_BROKEN_OFF = (ConnectionResetError, ConnectionAbortedError, BrokenPipeError, HTTPException)


class _NoRedirects(HTTPRedirectHandler):
    """The key and the texts go to the address that the user gave, and to no other."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Server:
    def __init__(self, url: str, llm: str, timeout: float) -> None:
        self.address, self.llm, self.timeout = Address.parse(url), llm, timeout
        self.host = self.address.host
        # What is meant for this computer must not leave it through the system's proxy.
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if self.address.is_local else None))
        self._takes_options = True

    def reply(self, messages: list[Message], schema: dict[str, Any]) -> str:
        """The assistant's answer, which may be empty. `Refused` and `Rejected` may concern only this prompt."""
        asked: dict[str, Any] = {"model": self.llm, "messages": messages}
        if not self._takes_options:
            return self._retried(asked)
        # Not `strict`, under which a hosted server may refuse a schema that has lengths.
        shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        try:
            return self._retried(asked | {"temperature": 0, "response_format": shape})
        except Rejected:
            # Some servers take no schema, and some models no temperature.
            answer = self._retried(asked)
            self._takes_options = False
            return answer

    def _retried(self, asked: dict[str, Any]) -> str:
        retrying = Retrying(
            sleep=sleep,
            stop=stop_after_attempt(TRIES),
            wait=lambda state: max(_fault(state).wait, wait_exponential_jitter(jitter=0.5)(state)),
            retry=retry_if_exception(lambda fault: isinstance(fault, Transient) and fault.wait <= MAX_WAIT),
            before_sleep=_note_wait,
            reraise=True,
        )
        try:
            return retrying(lambda: self._post(asked).answer())
        except Transient as fault:
            raise BoxwoodError(f"{fault} Try again later.") from None

    def _post(self, asked: dict[str, Any]) -> Response:
        headers = {"Content-Type": "application/json", "User-Agent": "boxwood", **self.address.credentials}
        request = Request(self.address.url, json.dumps(asked).encode(), headers)
        try:
            try:
                response = self._opener.open(request, timeout=self.timeout)
            except HTTPError as error:
                response = error
            with response:
                body = response.read(MAX_REPLY).decode(errors="replace")
        except (OSError, HTTPException) as error:
            raise self._connection_fault(error) from None
        reason, body = map(self.address.redacted, (response.reason, body))
        return Response(self.host, response.status, reason, response.headers, body)

    def _connection_fault(self, error: Exception) -> Exception:
        reason = error.reason if isinstance(error, URLError) else error
        if isinstance(reason, TimeoutError):
            return Transient(f"{self.host} did not answer within the --timeout of {self.timeout:g} s.")
        if isinstance(reason, _BROKEN_OFF):
            return Transient(f"{self.host} broke the connection off.")
        return BoxwoodError(
            f"Cannot reach {self.host} ({reason}). Check --url, and that the server is running."
        )


def _note_wait(state: RetryCallState) -> None:
    log.info(f"{_fault(state)} Trying again in {state.upcoming_sleep:.0f} s.")


def _fault(state: RetryCallState) -> Any:
    return state.outcome and state.outcome.exception()
