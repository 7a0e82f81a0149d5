"""`boxwood fetch`."""

from typing import Annotated

from typer import Argument, Option

from boxwood.cli.terminal import running


def fetch(
    encoder: Annotated[
        str | None,
        Argument(metavar="[ENCODER]", help="Its name on Hugging Face. By default, the one for English."),
    ] = None,
    revision: Annotated[str | None, Option(metavar="COMMIT", help="The version that a model needs.")] = None,
) -> None:
    """Download a pretrained encoder, for a colleague's model or for work without a network."""
    with running():
        from boxwood.encoders import choice, minilm

        choice.fetch(encoder or minilm.ENGLISH, revision)
