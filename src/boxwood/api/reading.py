"""How every method that takes texts opens them, and where its work then runs."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypedDict

from boxwood import parallel
from boxwood.corpus import Corpus, open_corpus
from boxwood.errors import BoxwoodError
from boxwood.files import Location, check_output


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
def opened(texts: Any, reading: Mapping[str, Any], threads: int | None) -> Iterator[Corpus]:
    """The texts as a corpus. Within the block, work runs on so many threads, and on any Dask `client`."""
    options = dict(reading)
    with ExitStack() as stack:
        if (client := options.pop("client", None)) is not None:
            from boxwood.corpus.cluster import on_cluster

            stack.enter_context(on_cluster(client))
        stack.enter_context(parallel.threads(None if threads == -1 else threads))
        try:
            corpus = open_corpus(texts, **options)
        except BoxwoodError as error:
            if isinstance(texts, str) and isinstance(error.__cause__, OSError):
                error.add_note("A string is the path of a file. Put a single text in a list.")
            raise
        yield corpus


def check_not_over_inputs(output: Location | None, texts: Any, examples: Any, folder: bool = False) -> None:
    """Refuse an output that would replace the file of the texts, or one of the examples."""
    if output is not None:
        sources = examples if isinstance(examples, list | tuple) else [examples]
        paths = {source for source in (texts, *sources) if isinstance(source, str | os.PathLike)}
        check_output(output, *paths, folder=folder)
