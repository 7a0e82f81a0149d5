"""`boxwood edit`."""

from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.tree import print_tree
from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.files import check_output
from boxwood.taxonomy import Taxonomy


class Form(NamedTuple):
    """How an edit is written, and the least and the most words that follow its name."""

    usage: str
    least: int
    most: int | None

    @property
    def learns(self) -> bool:
        return "--corpus" in self.usage


FORMS = {
    "rename": Form("TOPIC NAME", 2, 2),
    "move": Form("TOPIC PARENT", 2, 2),
    "merge": Form("TOPIC OTHER... [--name NAME]", 2, None),
    "remove": Form("TOPIC...", 1, None),
    "ignore": Form("TOPIC...", 1, None),
    "add": Form("NAME --corpus CORPUS [--under PARENT] [--seeds WORDS]", 1, 1),
    "seeds": Form("TOPIC WORDS --corpus CORPUS", 2, None),
    "split": Form("TOPIC --corpus CORPUS [--into N]", 1, 1),
}
TOP = "/"


@shared.runs_anywhere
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
    check_output(output, model, corpus)
    before, topic, others = boxwood.load(model), words[0], words[1:]
    match action:
        case "rename":
            after = before.rename(topic, others[0])
        case "move":
            after = before.move(topic, None if others[0] == TOP else others[0])
        case "merge":
            after = before.merge(*words, name=name)
        case "remove":
            after = before.remove(*words)
        case "ignore":
            after = before.ignore(*words)
        case "add":
            parent, new = _parent_and_name(before.taxonomy_, topic, under)
            after = before.add(
                new, corpus, under=parent, seeds=",".join(seeds or []), random_state=seed, **reading
            )
        case "seeds":
            after = before.reseed(topic, ",".join(others), corpus, random_state=seed, **reading)
        case "split":
            after = before.split(topic, corpus, into=into, random_state=seed, **reading)
    if corpus and not FORMS[action].learns:
        after = after.recount(corpus, **reading)
    after.save(output)
    print_tree(after.taxonomy_, json)


def _check(action: str, words: list[str], corpus: str | None, options: dict[str, object]) -> None:
    if action not in FORMS:
        near = did_you_mean(action, FORMS) or f" They are: {', '.join(FORMS)}."
        raise BoxwoodError(f"There is no edit called {action!r}.{near}")
    form = FORMS[action]
    usage = f"Write: boxwood edit MODEL -o MODEL2 {action} {form.usage}"
    if not form.least <= len(words) <= (form.most or len(words)):
        raise BoxwoodError(f"{usage}, with quotes around a name that has spaces.")
    if form.learns and not corpus:
        raise BoxwoodError(f"{action} learns from the texts. {usage}")
    for option, given in options.items():
        if given is not None and option not in form.usage:
            raise BoxwoodError(f"{option} does not go with {action}. {usage}")


def _parent_and_name(taxonomy: Taxonomy, name: str, under: str | None) -> tuple[str | None, str]:
    """The new topic's parent and name. A path such as science/medicine gives both, but AI/ML is a name."""
    path, _, last = name.rpartition("/")
    if under is None and path in taxonomy:
        return path, last
    return None if under == TOP else under, name
