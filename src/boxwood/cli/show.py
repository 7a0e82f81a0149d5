"""`boxwood show`."""

import re
import sys
from dataclasses import asdict
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.tree import Styled, id_and_size, print_json, print_tree
from boxwood.errors import PRINTABLE, BoxwoodError
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.taxonomy.nested import to_node
from boxwood.taxonomy.stored import load_taxonomy

if TYPE_CHECKING:
    from boxwood.analysis import Excerpt

EXCERPT_LENGTH = 280


@shared.runs_here
def show(
    model: shared.ModelPath,
    topic: Annotated[str | None, Argument(metavar="[TOPIC]", help="A path, a name or an id.")] = None,
    corpus: shared.OptionalCorpusPath = None,
    find: Annotated[str | None, Option(metavar="WORDS", help="Rank the topics for these words.")] = None,
    depth: Annotated[int | None, Option(min=1, help="How many levels to show.")] = None,
    texts: Annotated[int, Option(min=1, help="How many texts of each kind to show.")] = 3,
    multi: shared.Multi = False,
    seed: shared.Seed = 0,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Print a model's tree, or one topic with its terms and some of its texts."""
    if find is not None and topic is not None:
        raise BoxwoodError('Give either a topic or --find. Put several words in quotes: --find "ice hockey".')
    if find is not None:
        _print_matches(boxwood.load(model).find(find), json)
        return
    # The tree alone needs no numerical library, and so opens much sooner than the model.
    taxonomy = load_taxonomy(model)
    if topic is None:
        print_tree(taxonomy, json, depth)
        return
    chosen, excerpts = taxonomy[topic], {}
    if corpus:
        excerpts = boxwood.load(model).excerpts(
            chosen, corpus, texts, multi=multi, random_state=seed, **reading
        )
    if json:
        children = [to_node(child) for child in taxonomy.children(chosen)]
        by_kind = {kind: list(map(asdict, found)) for kind, found in excerpts.items()}
        print_json(to_node(chosen) | {"weights": chosen.weights, "children": children} | by_kind)
    else:
        _print_topic(taxonomy, chosen, depth)
        _print_excerpts(taxonomy, chosen, excerpts)


def _print(*parts: Styled, indent: int = 0) -> None:
    """A paragraph, wrapped to the terminal's width."""
    from rich.console import Console
    from rich.text import Text

    text = Text.assemble(*((re.sub(r"\s+", " ", part.translate(PRINTABLE)), style) for part, style in parts))
    console = Console(file=sys.stdout)
    for line in text.wrap(console, max(console.width - indent, 20)):
        line.rstrip()
        console.print(Text(" " * indent) + line, soft_wrap=True)


def _print_matches(matches: list[tuple[Topic, float]], as_json: bool) -> None:
    if as_json:
        print_json([to_node(topic) | {"score": round(score, 4)} for topic, score in matches])
        return
    for topic, score in matches:
        terms = ", ".join(topic.terms[:3])
        _print((f"{score:.2f} ", ""), (topic.path, "bold"), *id_and_size(topic), (f" {terms}", "dim"))


def _print_topic(taxonomy: Taxonomy, topic: Topic, depth: int | None) -> None:
    _print((topic.path, "bold"), *id_and_size(topic))
    stability = "" if topic.stability is None else f"{topic.stability:.2f}"
    shares = [f"{term} {share:.0%}" for term, share in zip(topic.terms, topic.weights, strict=False)]
    facts = {
        "Description": topic.description,
        "Code": topic.code,
        "Seeds": ", ".join(topic.seeds),
        "Excluded": ", ".join(topic.excluded),
        "Stability": f"{stability}, so another sample might not give it" if topic.shaky else stability,
        "Terms, and the share of texts with each": ", ".join(shares),
    }
    for title, fact in facts.items():
        if fact:
            _print((f"{title}: ", "dim"), (fact, ""))
    if taxonomy.children(topic):
        print()
        print_tree(taxonomy, depth=depth, root=topic.id)


def _print_excerpts(taxonomy: Taxonomy, topic: Topic, by_kind: dict[str, list[Excerpt]]) -> None:
    if by_kind and not any(by_kind.values()):
        print("\nNo text of this corpus is filed here.")
        return
    for kind, excerpts in by_kind.items():
        print()
        _print((f"{kind.capitalize()} texts", "bold"))
        for excerpt in excerpts:
            below = taxonomy[excerpt.topic].path.removeprefix(topic.path).lstrip("/")
            about = " · ".join(filter(None, [below, ", ".join(excerpt.terms)]))
            _print((f"{excerpt.confidence:.2f} ", "cyan"), (about, "dim"), indent=2)
            _print(*_with_bold_terms(excerpt.clipped(EXCERPT_LENGTH)), indent=7)


def _with_bold_terms(excerpt: Excerpt) -> list[Styled]:
    cuts = [0, *(cut for span in excerpt.spans for cut in span), len(excerpt.text)]
    return [
        (excerpt.text[start:stop], style) for (start, stop), style in zip(pairwise(cuts), cycle(["", "bold"]))
    ]
