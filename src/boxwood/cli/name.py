"""`boxwood name`."""

from typing import Annotated, Any

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.tree import print_tree
from boxwood.errors import BoxwoodError
from boxwood.files import check_output


@shared.runs_here
def name(
    model: shared.ModelPath,
    output: shared.ModelOutput,
    url: shared.Url,
    llm: shared.Llm,
    send_texts: Annotated[
        str | None,
        Option(metavar="CORPUS", help="Also send 3 typical texts of each topic, from this corpus."),
    ] = None,
    language: Annotated[
        str | None, Option(metavar="NAME", help="Such as French. By default, that of the terms.")
    ] = None,
    timeout: shared.Timeout = 120,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Have a language model name and describe the topics. It gets their terms, and no text unless you say."""
    from boxwood.chat import Unfinished

    check_output(output, model, send_texts)
    fitted = boxwood.load(model)
    try:
        named = fitted.name(url, llm, send_texts=send_texts, language=language, timeout=timeout, **reading)
    except Unfinished as stopped:
        stopped.partial.save(output)
        raise BoxwoodError(
            f"{stopped} They are saved: run `boxwood name` on {output} for the rest."
        ) from None
    named.save(output)
    print_tree(named.taxonomy_, json)
