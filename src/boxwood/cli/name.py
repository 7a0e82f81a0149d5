"""`boxwood name`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running
from boxwood.cli.tree import print_tree
from boxwood.errors import BoxwoodError

_URL = "An OpenAI-compatible server, such as http://localhost:11434/v1. Its key is read from BOXWOOD_API_KEY."

Url = Annotated[str, Option("--url", metavar="URL", help=_URL)]
Llm = Annotated[str, Option(metavar="NAME", help="The language model, as the server calls it.")]
Timeout = Annotated[float, Option(min=0.01, max=86_400, help="Seconds to wait for each answer.")]


@shared.reads_corpus
def name(
    model: shared.ModelPath,
    output: shared.ModelOutput,
    url: Url,
    llm: Llm,
    send_texts: Annotated[
        str | None,
        Option(metavar="CORPUS", help="Also send 3 typical texts of each topic, from this corpus."),
    ] = None,
    language: Annotated[
        str | None, Option(metavar="NAME", help="Such as French. By default, that of the terms.")
    ] = None,
    timeout: Timeout = 120,
    threads: shared.Threads = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Have a language model name and describe the topics. It gets their terms, and no text unless you say."""
    with running(threads, quiet):
        from boxwood.corpus import open_corpus
        from boxwood.files import check_output
        from boxwood.model import load_model, save_model
        from boxwood.naming import Unfinished, name_topics

        check_output(output, model, send_texts)
        corpus = None if send_texts is None else open_corpus(send_texts, **reading)
        try:
            named = name_topics(load_model(model), url, llm, corpus, language=language, timeout=timeout)
        except Unfinished as stopped:
            save_model(stopped.model, output)
            raise BoxwoodError(
                f"{stopped} They are saved: run `boxwood name` on {output} for the rest."
            ) from None
        save_model(named, output)
    print_tree(named.taxonomy, json)
