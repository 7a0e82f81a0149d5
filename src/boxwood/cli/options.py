"""The arguments and options that several commands share."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option

if TYPE_CHECKING:
    from boxwood.text import TextSettings

_READING, _TEXT, _RUNNING = "Reading the corpus", "From texts to terms", "Running"
_CORPUS_HELP = "A file, folder, glob or URL of texts; - is standard input."

CorpusPath = Annotated[str, Argument(metavar="CORPUS", help=_CORPUS_HELP)]
OptionalCorpusPath = Annotated[str | None, Argument(metavar="[CORPUS]", help=_CORPUS_HELP)]
ModelPath = Annotated[str, Argument(metavar="MODEL", help="A model file.")]
ModelOutput = Annotated[str, Option("--output", "-o", metavar="MODEL", help="Where to save the model.")]
TableOutput = Annotated[
    str,
    Option(
        "--output", "-o", metavar="FILE", help="A .csv, .xlsx, .jsonl or .parquet file; - is standard output."
    ),
]

Language = Annotated[
    str | None, Option(metavar="CODE", help="Such as en or de. Detected if not given.", rich_help_panel=_TEXT)
]
StopWords = Annotated[
    list[str] | None,
    Option(metavar="WORDS", help="More words to ignore: a file of them, or a,b,c.", rich_help_panel=_TEXT),
]
Tokenized = Annotated[
    bool, Option("--tokenized", help="Split at spaces, and change nothing else.", rich_help_panel=_TEXT)
]
EncoderName = Annotated[
    str | None,
    Option(metavar="NAME", help="A pretrained encoder, its folder, auto or none.", rich_help_panel=_TEXT),
]

Seed = Annotated[int, Option(min=0, help="One seed gives one result.", rich_help_panel=_RUNNING)]
Threads = Annotated[
    int | None, Option(min=1, help="By default, one for each core.", rich_help_panel=_RUNNING)
]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="A Dask scheduler, to pass over the corpus.", rich_help_panel=_RUNNING),
]
Device = Annotated[
    str, Option(metavar="cpu|cuda", help="Where to train and encode.", rich_help_panel=_RUNNING)
]
Quiet = Annotated[
    bool, Option("--quiet", "-q", help="No progress or notes, only warnings.", rich_help_panel=_RUNNING)
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.", rich_help_panel=_RUNNING)]


def _reading(kind: Any, metavar: str, help: str) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=help, rich_help_panel=_READING)]


_READING_OPTIONS = {
    "text_column": _reading(list[str], "NAME", "The column of texts. Repeat it to join several."),
    "where": _reading(list[str], "CONDITION", "Use only such rows: team=billing, rating<=2, rating=1,2."),
    "sheet": _reading(str, "NAME", "The workbook's sheet, or the JSON file's list."),
    "header": _reading(str, "ROW|none", "The row that names the columns, counting from 1."),
    "encoding": _reading(str, "NAME", "Such as utf-8 or windows-1252. Detected if not given."),
    "date_order": _reading(str, "dmy|mdy|ymd", "How dates are written, if the column leaves it open."),
    "decimal": _reading(str, "point|comma", "The decimal mark, if the column leaves it open."),
}


def reads_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading a corpus, which reach its `**reading` as the API's keywords."""
    own = [given for given in signature(command).parameters.values() if given.kind != given.VAR_KEYWORD]
    added = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=option)
        for name, option in _READING_OPTIONS.items()
        if name not in signature(command).parameters
    ]
    # Help lists its panels in the order of their first options, and this one comes before the other shared ones.
    panels = [
        any(getattr(part, "rich_help_panel", None) for part in get_args(given.annotation)) for given in own
    ]
    place = next((place for place, panel in enumerate(panels) if panel), len(own))
    command.__signature__ = Signature([*own[:place], *added, *own[place:]])  # type: ignore[attr-defined]
    return command


def text_settings(language: str | None, stop_words: list[str] | None, tokenized: bool) -> "TextSettings":
    import os
    import re

    from boxwood.corpus import read_text
    from boxwood.text import TextSettings

    def words(given: str) -> list[str]:
        is_file = os.path.isfile(given) or given.lower().endswith((".txt", ".csv"))  # noqa: PTH113
        return re.findall(r"[^\s,;]+", read_text(given) if is_file else given)

    extra = tuple(word for given in stop_words or [] for word in words(given))
    return TextSettings(language=language, stop_words=extra, tokenized=tokenized)
