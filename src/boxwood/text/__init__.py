"""Texts to terms. `docs/text.md` describes what becomes a term."""

from boxwood.text.documents import Documents
from boxwood.text.learning import learn_tokenizer
from boxwood.text.settings import TextSettings
from boxwood.text.tokenizer import Tokenizer
from boxwood.text.vocabulary import Vocabulary

__all__ = ["Documents", "TextSettings", "Tokenizer", "Vocabulary", "learn_tokenizer"]
