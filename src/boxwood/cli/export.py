"""`boxwood export`."""

from typing import Annotated

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running

_FORMATS = "json, outline, csv, skos, mermaid, weshclass or word2vec. By default the extension decides."


def export(
    model: shared.ModelPath,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="Where to write; - is standard output.")
    ] = "-",
    format: Annotated[str | None, Option("--format", "-f", metavar="NAME", help=_FORMATS)] = None,
    base: Annotated[
        str | None, Option(metavar="IRI", help="For skos: what each concept's address starts with.")
    ] = None,
    quiet: shared.Quiet = False,
) -> None:
    """Write a model's tree for another program."""
    with running(1, quiet):
        from boxwood.export import export_saved

        export_saved(model, format, output, base)
