"""`boxwood edit`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running
from boxwood.cli.tree import print_tree
from boxwood.errors import BoxwoodError, did_you_mean

if TYPE_CHECKING:
    from boxwood.taxonomy import Taxonomy

FORMS = {
    "rename": ("TOPIC NAME", 2, 2),
    "move": ("TOPIC PARENT", 2, 2),
    "merge": ("TOPIC OTHER... [--name NAME]", 2, None),
    "remove": ("TOPIC...", 1, None),
    "ignore": ("TOPIC...", 1, None),
    "add": ("NAME --corpus CORPUS [--under PARENT] [--seeds WORDS]", 1, 1),
    "seeds": ("TOPIC WORDS --corpus CORPUS", 2, None),
    "split": ("TOPIC --corpus CORPUS [--into N]", 1, 1),
}
"""How each edit is written, and the least and the most words that follow it."""
TOP = "/"


@shared.reads_corpus
def edit(
    model: shared.ModelPath,
    action: Annotated[str, Argument(metavar="EDIT", help=f"One of {', '.join(FORMS)}.")],
    words: Annotated[list[str], Argument(metavar="TOPIC...", help="Each by its path, name or id.")],
    output: shared.ModelOutput,
    corpus: Annotated[
        str | None, Option("--corpus", metavar="CORPUS", help="The texts to learn from, and to count.")
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="merge: a name for the result.")
    ] = None,
    under: Annotated[str | None, Option(metavar="PARENT", help="add: the new topic's parent.")] = None,
    seeds: Annotated[list[str] | None, Option(metavar="WORDS", help="add: words it uses, as a,b,c.")] = None,
    into: Annotated[int | None, Option(metavar="N", help="split: how many children to make.")] = None,
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Rename, move, merge, remove, ignore, add or split topics, or change their seeds.

    \b
    rename TOPIC NAME
    move TOPIC PARENT      the parent / is the top level
    merge TOPIC OTHER...   the first keeps its id, name and place
    remove TOPIC...        its texts go to their next best topic
    ignore TOPIC...        its texts stay unfiled
    add NAME               needs --corpus
    seeds TOPIC WORDS      as a,b,c in place of its own; needs --corpus
    split TOPIC            needs --corpus
    """
    _check(action, words, corpus, {"--name": name, "--under": under, "--seeds": seeds, "--into": into})
    with running(threads, quiet, cluster):
        from boxwood import revision
        from boxwood.corpus import open_corpus
        from boxwood.files import check_output
        from boxwood.model import load_model, save_model

        check_output(output, model, corpus)
        before = load_model(model)
        texts = open_corpus(corpus, **reading) if corpus else None
        if action == "add" and texts:
            parent, new = _placed(before.taxonomy, words[0], under)
            after = revision.add(before, texts, new, ",".join(seeds or []).split(","), parent, seed)
        elif action == "seeds" and texts:
            after = revision.reseed(before, texts, words[0], ",".join(words[1:]).split(","), seed)
        elif action == "split" and texts:
            after = revision.split(before, texts, words[0], into, seed)
        else:
            match action:
                case "rename":
                    after = revision.rename(before, *words)
                case "move":
                    after = revision.move(before, words[0], None if words[1] == TOP else words[1])
                case "merge":
                    after = revision.merge(before, words, name)
                case _:
                    after = (revision.remove if action == "remove" else revision.ignore)(before, words)
            after = revision.recount(after, texts) if texts else after
        save_model(after, output)
    print_tree(after.taxonomy, json)


def _check(action: str, words: list[str], corpus: str | None, options: dict[str, object]) -> None:
    if action not in FORMS:
        near = did_you_mean(action, FORMS) or f" They are: {', '.join(FORMS)}."
        raise BoxwoodError(f"There is no edit called {action!r}.{near}")
    form, least, most = FORMS[action]
    usage = f"Write: boxwood edit MODEL -o MODEL2 {action} {form}"
    if not least <= len(words) <= (most or len(words)):
        raise BoxwoodError(f"{usage}, with quotes around a name that has spaces.")
    if "--corpus" in form and not corpus:
        raise BoxwoodError(f"{action} learns from the texts. {usage}")
    for option, given in options.items():
        if given is not None and option not in form:
            raise BoxwoodError(f"{option} does not go with {action}. {usage}")


def _placed(taxonomy: "Taxonomy", name: str, under: str | None) -> tuple[str | None, str]:
    """The new topic's parent and name. A path such as science/medicine gives both, but AI/ML is a name."""
    path, _, last = name.rpartition("/")
    if under is None and path in taxonomy:
        return path, last
    return None if under == TOP else under, name
