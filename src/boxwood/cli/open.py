"""`boxwood open`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared


@shared.runs_here
def open(
    corpus: shared.CorpusPath,
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="Start from this model. It is never changed.")
    ] = None,
    work: Annotated[
        str | None, Option(metavar="FOLDER", help="Where to save the work. By default, beside the corpus.")
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", show_default=False, help="By default, any free one.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
    language: shared.Language = None,
    stop_words: shared.StopWords = None,
    encoder: shared.EncoderName = None,
    seed: shared.Seed = 0,
    **reading: Any,
) -> None:
    """Read, edit, label and check in the browser. The same command carries on where you were."""
    from boxwood.workbench import serve

    serve(
        corpus,
        model,
        work=work,
        port=port,
        browser=not no_browser,
        language=language,
        stop_words=shared.words_in(stop_words),
        encoder=encoder,
        random_state=seed,
        **reading,
    )
