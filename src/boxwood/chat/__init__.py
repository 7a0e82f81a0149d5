"""Asking a language model, on any server that speaks OpenAI's chat protocol."""

from boxwood.chat.asking import Asker, Unfinished, Unusable, json_in
from boxwood.chat.server import Message, Server

__all__ = ["Asker", "Message", "Server", "Unfinished", "Unusable", "json_in"]
