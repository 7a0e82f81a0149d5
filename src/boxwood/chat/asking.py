"""Putting many questions to a server: a bad answer is asked for again, and a question that fails is passed over."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from boxwood.chat.responses import Refused, Rejected
from boxwood.chat.server import Message, Server
from boxwood.errors import BoxwoodError

if TYPE_CHECKING:
    from boxwood.model import Model


ATTEMPTS = 3
"""How often one question is put."""
MAX_FAILURES = 5
"""After so many questions in a row with no usable answer, more requests would only cost more."""


class Unusable(Exception):
    """What is wrong with an answer, in words for the language model."""


class Unfinished(BoxwoodError):
    """The work stopped part of the way. `model` has the answers so far, and carries on from there."""

    model: Model
    partial: Any
    """The same model as a `TopicModel`, which the public API adds."""


class Asker:
    """Puts questions to one server, and keeps count of how they have fared."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.answered = 0
        self.problem = ""
        """Why the last question to fail did so."""
        self.failures = 0
        """The questions that have failed since the last answer. One that a content filter refused does not count."""

    def ask[T](self, messages: list[Message], schema: dict[str, Any], read: Callable[[str], T]) -> T | None:
        """What `read` makes of the answer, or None. An answer that it finds `Unusable` is sent back."""
        for _ in range(ATTEMPTS):
            try:
                reply = self.server.reply(messages, schema).rpartition("</think>")[2].strip()
                answer = read(reply)
            except Refused as refusal:
                self.problem = str(refusal)
                return None
            except Rejected as rejection:
                self.problem = str(rejection)
                break
            except Unusable as fault:
                self.problem = f"Of the last answer: {fault}"
                said = {"role": "assistant", "content": reply[-1000:] or "(nothing)"}
                messages = [*messages, said, {"role": "user", "content": str(fault)}]
            else:
                self.answered, self.failures = self.answered + 1, 0
                return answer
        self.failures += 1
        if self.failures == MAX_FAILURES:
            raise self.no_answers()
        return None

    def no_answers(self) -> BoxwoodError:
        return BoxwoodError(
            f"{self.server.llm!r} gives no usable answers. {self.problem} Check --url and --llm, or try another model."
        )


def json_in(reply: str) -> Any:
    """The first JSON object in a reply, which may have words or a code fence around it; or None."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(reply, reply.index("{"))[0]
    except ValueError, RecursionError:
        return None
