"""The arguments and options that several commands share."""

import re
from collections.abc import Callable
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Option

from boxwood.cli.terminal import running

type Command = Callable[..., None]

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

DateColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The column of dates, if there are several.")
]
Mean = Annotated[str | None, Option(metavar="COLUMN", help="A number to average, such as a rating.")]
Multi = Annotated[bool, Option("--multi", help="Give each text all of its topics, or none.")]
Examples = Annotated[
    list[str] | None,
    Option(metavar="COLUMN|FILE", help="Keep your labels: a column, or a filled review file."),
]
AuditFile = Annotated[
    str | None, Option(metavar="FILE", help="The rows of `classify --audit`, with your labels.")
]

_URL = "An OpenAI-compatible server, such as http://localhost:11434/v1. Its key is read from BOXWOOD_API_KEY."
Url = Annotated[str, Option("--url", metavar="URL", help=_URL)]
Llm = Annotated[str, Option(metavar="NAME", help="The language model, as the server calls it.")]
Timeout = Annotated[float, Option(min=0.01, max=86_400, help="Seconds to wait for each answer.")]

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


_RUNNING_OPTIONS = {
    "threads": Annotated[
        int | None, Option(min=1, help="By default, one for each core.", rich_help_panel=_RUNNING)
    ],
    "cluster": Annotated[
        str | None,
        Option(
            metavar="ADDRESS", help="A Dask scheduler, to pass over the corpus.", rich_help_panel=_RUNNING
        ),
    ],
    "quiet": Quiet,
}


def _with_options(names: tuple[str, ...], command: Command) -> Command:
    """The command, run within `running`, with the options of these names for that.

    If it takes `**reading`, it also gets the options for reading a corpus, which are the API's keywords.
    """

    @wraps(command)
    def run(**options: Any) -> None:
        with running(**{name: options.pop(name) for name in names}):
            command(**options)

    parameters = dict(signature(command).parameters)
    reading = _READING_OPTIONS if parameters.pop("reading", None) else {}
    # Help lists its panels in the order of their first options.
    own = [parameter for parameter in parameters.values() if not _is_in_panel(parameter)]
    shared = [parameter for parameter in parameters.values() if _is_in_panel(parameter)]
    added = {name: _RUNNING_OPTIONS[name] for name in names}
    run.__signature__ = Signature([*own, *_parameters(reading), *shared, *_parameters(added)])  # type: ignore[attr-defined]
    return run


runs_here = partial(_with_options, ("threads", "quiet"))
runs_anywhere = partial(_with_options, ("threads", "cluster", "quiet"))


def _is_in_panel(parameter: Parameter) -> bool:
    return any(getattr(part, "rich_help_panel", None) for part in get_args(parameter.annotation))


def _parameters(options: dict[str, Any]) -> list[Parameter]:
    return [
        Parameter(
            name,
            Parameter.POSITIONAL_OR_KEYWORD,
            default=False if option is Quiet else None,
            annotation=option,
        )
        for name, option in options.items()
    ]


def word_files(stop_words: list[str] | None) -> list[str]:
    """The values of --stop-words that name files."""
    return list(filter(_is_file, stop_words or []))


def _is_file(given: str) -> bool:
    return Path(given).is_file() or given.lower().endswith((".txt", ".csv"))


def words_in(stop_words: list[str] | None) -> list[str]:
    """All the words that --stop-words gives, in lists or in files."""
    from boxwood.corpus import read_text

    lists = [read_text(given) if _is_file(given) else given for given in stop_words or []]
    return re.findall(r"[^\s,;]+", " ".join(lists))
