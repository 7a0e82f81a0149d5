"""`boxwood teach`."""

from typing import Annotated, Any

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.tree import print_tree
from boxwood.files import check_output

_ANSWERS = (
    "The review file that keeps the answers, and that a stopped run goes on from. By default, beside -o."
)


@shared.runs_anywhere
def teach(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.ModelOutput,
    url: shared.Url,
    llm: shared.Llm,
    budget: Annotated[
        int, Option(min=1, metavar="N", help="The most texts to send, counting those of earlier runs.")
    ] = 300,
    answers: Annotated[str | None, Option(metavar="FILE", help=_ANSWERS)] = None,
    multi: Annotated[
        bool, Option("--multi", help="Ask for every topic of a text, and not its best.")
    ] = False,
    examples: Annotated[
        list[str] | None,
        Option(metavar="COLUMN|FILE", help="Your own labels, whose texts are learned from and not sent."),
    ] = None,
    timeout: shared.Timeout = 120,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Have a language model label the most useful texts, and learn from its answers."""
    answers = answers or f"{output.removesuffix('.boxwood')}.answers.csv"
    check_output(output, model, corpus, answers, *(examples or ()))
    check_output(answers, model, corpus)
    taught = boxwood.load(model).teach(
        corpus,
        url,
        llm,
        budget=budget,
        answers=answers,
        multi=multi,
        examples=examples,
        timeout=timeout,
        **reading,
    )
    taught.save(output)
    print_tree(taught.taxonomy_, json)
