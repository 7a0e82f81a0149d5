"""What a server's response means: an answer, or a fault of one of four kinds."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message as Headers
from email.utils import mktime_tz, parsedate_tz
from time import time
from typing import Any

from boxwood.chat.address import KEY
from boxwood.errors import BoxwoodError

_PROMPT_REFUSED = re.compile(
    r"content[ _-]?(filter|policy|management)|moderation|flagged|guardrail|safety|prohibited|inappropriate"
    r"|invalid_prompt|data_?inspection|exists risk|context[ _](length|size|window)|too long",
    re.IGNORECASE,
)
_OUT_OF_CREDIT = re.compile(
    r"insufficient[_ ](quota|credit|balance)|credit[_ ]balance|spend_limit|usage_limit", re.IGNORECASE
)
_BUSY = re.compile(
    r"rate[ _-]?limit|too many requests|overloaded|server_error|unavailable|timed? ?out", re.IGNORECASE
)


class Transient(Exception):
    """A fault that may be gone at the next try, in `wait` seconds if the server says so."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Refused(Exception):
    """The server will not answer this prompt, for its content or its length, but may answer others."""


class Rejected(Exception):
    """A bad request, which may be the fault of this prompt, of the options or of the model's name."""


@dataclass(frozen=True)
class Response:
    host: str
    status: int
    reason: str
    headers: Headers
    body: str

    def answer(self) -> str:
        """The assistant's words, which are empty if there are none. Raises a fault, or a `BoxwoodError`."""
        try:
            document = json.loads(self.body)
        except ValueError, RecursionError:
            document = None
        # Google puts an error in a list, and a gateway that has already sent 200 puts it in the body.
        document = _at(document, 0) or document
        choice = _at(document, "choices", 0)
        error = _at(document, "error") or _at(choice, "error")
        if self.status >= 300 or error or _at(document, "object") == "error":
            raise self._fault(error or document)
        if _at(choice, "finish_reason") == "content_filter" or _at(choice, "message", "refusal"):
            raise Refused(f"{self.host} declined to answer.")
        content = _at(choice, "message", "content")
        parts = content if isinstance(content, list) else [content]
        return "".join(map(_text_of, parts))

    def _fault(self, error: Any) -> Exception:
        """The exception for an error: `Transient`, `Refused`, `Rejected`, or a `BoxwoodError` if it will last."""
        status = self.status if self.status >= 300 else _implied_status(error)
        words = (error, _at(error, "message"), _at(error, "detail"), self.reason)
        said = " ".join(next(text for text in words if isinstance(text, str)).split())[:300].rstrip(".")
        cause = f"{self.host} answered {self.status if self.status >= 300 else 'with an error'}: {said}."
        if status == 402 or _OUT_OF_CREDIT.search(self.body):
            return BoxwoodError(f"{cause} Check the account's credit and limits.")
        if status in (408, 409, 429) or status >= 500:
            return Transient(cause, self._retry_after())
        if status in (413, 451) or (status in (400, 403, 422) and _PROMPT_REFUSED.search(str(error))):
            return Refused(cause)
        if status in (401, 403):
            return BoxwoodError(
                f"{cause} Put a key that may use this model in the environment variable {KEY}."
            )
        if status in (400, 422):
            return Rejected(cause)
        return BoxwoodError(f"{cause} Check --llm, and --url, which mostly ends in /v1.")

    def _retry_after(self) -> float:
        """The header holds seconds or a date. Azure and OpenAI may send milliseconds in another."""
        for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if re.fullmatch(r"\d+(\.\d+)?", value := self.headers.get(header, "").strip()):
                return float(value) * unit
        with suppress(ValueError, OverflowError):
            if until := parsedate_tz(value):
                # The server's own date is used, in case this computer's clock is wrong.
                now = parsedate_tz(self.headers.get("date", ""))
                return mktime_tz(until) - (mktime_tz(now) if now else time())
        return 0


def _text_of(part: Any) -> str:
    """The words in a part of a message. Other parts, such as a model's reasoning, have none."""
    text = _at(part, "text") if _at(part, "type") in ("text", "output_text") else part
    return text if isinstance(text, str) else ""


def _implied_status(error: Any) -> int:
    """The HTTP status that an error would have had, if it had not come with a 200."""
    if re.fullmatch(r"[45]\d\d", code := str(_at(error, "code"))):
        return int(code)
    return 503 if _BUSY.search(str(error)) else 400


def _at(value: Any, *path: str | int) -> Any:
    """What is at this place in a JSON value, or None."""
    for step in path:
        try:
            value = None if isinstance(value, str) else value[step]
        except LookupError, TypeError:
            return None
    return value
