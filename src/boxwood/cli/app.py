"""The table of commands."""

import atexit
import gc
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from boxwood.cli.terminal import errors_as_messages

COMMANDS = (
    *("demo", "open", "discover", "mine", "classify", "count", "show", "export"),
    *("report", "name", "teach", "edit", "grow", "update", "evaluate", "fetch"),
)
"""Each is the function of that name in the module of that name."""


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"boxwood {version('boxwood')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn a pile of texts into a tree of topics, and file each text in it."""


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for name in commands:
        app.command(name)(getattr(import_module(f"boxwood.cli.{name}"), name))
    return app


def main() -> None:
    # Importing makes many objects and no garbage, so collecting often, and again at exit, is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    with errors_as_messages():
        # Typer is slow to set up a command, so only the one that was asked for is.
        app = build_app(set(sys.argv[1:2]) & set(COMMANDS) or COMMANDS)
        app(sys.argv[1:], prog_name="boxwood", windows_expand_args=False)
