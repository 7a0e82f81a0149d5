"""How every method that takes texts opens them, and where its work then runs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypedDict

from boxwood import parallel
from boxwood.corpus import Corpus, open_corpus
from boxwood.errors import BoxwoodError


class Reading(TypedDict, total=False):
    """The keywords that go with texts. `docs/python.md` explains each."""

    text_column: str | Sequence[str] | None
    where: str | Sequence[str] | Mapping[str, Any] | None
    sheet: str | None
    header: int | str | None
    encoding: str | None
    date_order: str | None
    decimal: str | None
    vocabulary: Sequence[str] | Mapping[str, int] | None
    embeddings: Any
    client: Any


@contextmanager
def opened(texts: Any, reading: Reading, threads: int | None) -> Iterator[Corpus]:
    options: dict[str, Any] = dict(reading)
    with ExitStack() as stack:
        if (client := options.pop("client", None)) is not None:
            from boxwood.corpus.cluster import on_cluster

            stack.enter_context(on_cluster(client))
        stack.enter_context(parallel.threads(threads))
        try:
            corpus = open_corpus(texts, **options)
        except BoxwoodError as error:
            if isinstance(texts, str) and isinstance(error.__cause__, OSError):
                error.add_note("A string is the path of a file. Put a single text in a list.")
            raise
        yield corpus
