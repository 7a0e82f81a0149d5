"""The methods that change a tree. Each returns a new model, and leaves this one as it is."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self, Unpack

from boxwood import revision
from boxwood.api.learned import Learned
from boxwood.api.reading import Reading
from boxwood.model import Model

Key = int | str
"""A topic's id, its path, or a name that no other topic has."""


class Revising(Learned):
    poorly_fitted_: float
    """After `update`, the share of its texts that fitted poorly."""

    def _with(self, model: Model) -> Self:
        revised = copy(self)
        revised.model_ = model
        return revised

    def rename(self, topic: Key, name: str) -> Self:
        return self._with(revision.rename(self._model, topic, name))

    def move(self, topic: Key, parent: Key | None) -> Self:
        """Put a topic under another or, with `None`, at the top level."""
        return self._with(revision.move(self._model, topic, parent))

    def merge(self, *topics: Key, name: str | None = None) -> Self:
        """The first topic takes the texts and the children of the others."""
        return self._with(revision.merge(self._model, topics, name))

    def remove(self, *topics: Key) -> Self:
        """Drop topics. Their texts go to their next best topics."""
        return self._with(revision.remove(self._model, topics))

    def ignore(self, *topics: Key) -> Self:
        """Drop topics. Their texts stay unfiled."""
        return self._with(revision.ignore(self._model, topics))

    def recount(self, texts: Any, **reading: Unpack[Reading]) -> Self:
        """Take sizes and terms from these texts, in place of any estimates."""
        with self._opened(texts, reading) as corpus:
            return self._with(revision.recount(self._model, corpus))

    def add(
        self,
        name: str,
        texts: Any,
        *,
        under: Key | None = None,
        seeds: Sequence[str] = (),
        random_state: int = 0,
        **reading: Unpack[Reading],
    ) -> Self:
        """A new topic, for the texts that use its name or seeds and for those like them."""
        with self._opened(texts, reading) as corpus:
            return self._with(revision.add(self._model, corpus, name, seeds, under, random_state))

    def split(
        self,
        topic: Key,
        texts: Any,
        *,
        into: int | None = None,
        random_state: int = 0,
        **reading: Unpack[Reading],
    ) -> Self:
        """Share out a topic's texts among new children."""
        with self._opened(texts, reading) as corpus:
            return self._with(revision.split(self._model, corpus, topic, into, random_state))

    def grow(
        self, texts: Any, *, topics: int | None = None, random_state: int = 0, **reading: Unpack[Reading]
    ) -> Self:
        """Add the topics that the tree misses, or else as many as `topics` says."""
        with self._opened(texts, reading) as corpus:
            return self._with(revision.grow(self._model, corpus, topics, random_state))

    def update(self, texts: Any, *, random_state: int = 0, **reading: Unpack[Reading]) -> Self:
        """Learn from new texts, without the old ones. Ids and names stay."""
        with self._opened(texts, reading) as corpus:
            done = revision.update(self._model, corpus, random_state)
        updated = self._with(done.model)
        updated.poorly_fitted_ = done.poorly_fitted
        return updated

    def name(
        self,
        url: str,
        llm: str,
        *,
        send_texts: Any = None,
        language: str | None = None,
        timeout: float = 120,
        **reading: Unpack[Reading],
    ) -> Self:
        """Have an OpenAI-compatible server name the topics. It sees no text but those of `send_texts`."""
        from boxwood.naming import Unfinished, name_topics

        with self._opened_if_given(send_texts, reading) as corpus:
            try:
                named = name_topics(self._model, url, llm, corpus, language=language, timeout=timeout)
            except Unfinished as stopped:
                stopped.partial = self._with(stopped.model)  # type: ignore[attr-defined]
                stopped.add_note("The error's `partial` is the model with the names so far.")
                raise
        return self._with(named)
