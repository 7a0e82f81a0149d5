"""The arguments and options that several commands share, and the corpus that they describe."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from boxwood.errors import BoxwoodError

if TYPE_CHECKING:
    from boxwood.corpus import Corpus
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

TextColumn = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="The column of texts. Repeat it to join several.", rich_help_panel=_READING),
]
Where = Annotated[
    list[str] | None, Option(metavar="COLUMN=VALUE", help="Use only these rows.", rich_help_panel=_READING)
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The workbook's sheet.", rich_help_panel=_READING)]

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
    Option(metavar="NAME", help="A sentence-transformers model, or its folder.", rich_help_panel=_TEXT),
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


def read_corpus(
    path: str, text_column: list[str] | None, where: list[str] | None, sheet: str | None
) -> "Corpus":
    from boxwood.corpus import open_corpus

    wanted: dict[str, str] = {}
    for condition in where or []:
        column, equals, value = condition.partition("=")
        if not equals:
            raise BoxwoodError(f"--where takes COLUMN=VALUE, and {condition!r} has no '='.")
        if wanted.setdefault(column, value) != value:
            raise BoxwoodError(f"--where asks for two values of {column!r}, and no row has both. Give one.")
    return open_corpus(path, text_column=text_column or None, where=wanted or None, sheet=sheet)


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
