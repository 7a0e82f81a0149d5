"""`boxwood show`."""

import re
import sys
from dataclasses import asdict
from json import dumps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.count import Multi
from boxwood.cli.terminal import PRINTABLE, running
from boxwood.cli.tree import print_tree
from boxwood.errors import BoxwoodError

if TYPE_CHECKING:
    from boxwood.analysis import Excerpt
    from boxwood.taxonomy import Taxonomy, Topic

EXCERPT_LENGTH = 280


@shared.reads_corpus
def show(
    model: shared.ModelPath,
    topic: Annotated[str | None, Argument(metavar="[TOPIC]", help="A path, a name or an id.")] = None,
    corpus: shared.OptionalCorpusPath = None,
    find: Annotated[str | None, Option(metavar="WORDS", help="Rank the topics for these words.")] = None,
    depth: Annotated[int | None, Option(min=1, help="How many levels to show.")] = None,
    texts: Annotated[int, Option(min=1, help="How many texts of each kind to show.")] = 3,
    multi: Multi = False,
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Print a model's tree, or one topic with its terms and some of its texts."""
    if find is not None and topic is not None:
        raise BoxwoodError('Give either a topic or --find. Put several words in quotes: --find "ice hockey".')
    with running(threads, quiet):
        from boxwood.taxonomy.stored import load_taxonomy

        # The tree alone needs no numerical library, and so opens much sooner.
        taxonomy = load_taxonomy(model)
        chosen, examples = None if topic is None else taxonomy[topic], {}
        if find is not None:
            _print_matches(model, find, json)
        elif chosen is None:
            print_tree(taxonomy, json, depth)
        else:
            if corpus:
                fitted = boxwood.load(model)
                examples = fitted.excerpts(
                    chosen.id, corpus, texts, multi=multi, random_state=seed, **reading
                )
            if json:
                _print_topic_json(taxonomy, chosen, examples)
            else:
                _print_topic(taxonomy, chosen, depth)
                _print_examples(taxonomy, chosen, examples)


def _print(*parts: "str | tuple[str, str]", indent: int = 0) -> None:
    """A paragraph of plain and styled parts."""
    from rich.console import Console
    from rich.text import Text

    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    text = Text.assemble(*((re.sub(r"\s+", " ", part.translate(PRINTABLE)), style) for part, style in styled))
    console = Console(file=sys.stdout)
    for line in text.wrap(console, max(console.width - indent, 20)):
        line.rstrip()
        console.print(Text(" " * indent) + line, soft_wrap=True)


def _heading(topic: "Topic") -> list[tuple[str, str]]:
    size = f" ({'~' * topic.estimated}{topic.size:,})"
    return [
        (topic.path, "bold"),
        (f" #{topic.id}", "dim"),
        (size, "cyan"),
        (" shaky" * topic.shaky, "yellow"),
    ]


def _print_matches(model: str, query: str, as_json: bool) -> None:
    from boxwood.taxonomy.nested import to_node

    matches = boxwood.load(model).find(query)
    if as_json:
        print(
            dumps(
                [to_node(topic) | {"score": round(score, 4)} for topic, score in matches], ensure_ascii=False
            )
        )
        return
    for topic, score in matches:
        _print(f"{score:.2f} ", *_heading(topic), (f" {', '.join(topic.terms[:3])}", "dim"))


def _print_topic(taxonomy: "Taxonomy", topic: "Topic", depth: int | None) -> None:
    _print(*_heading(topic))
    shares = ", ".join(f"{term} {share:.0%}" for term, share in zip(topic.terms, topic.weights, strict=False))
    facts = {"Description": topic.description, "Code": topic.code, "Seeds": ", ".join(topic.seeds)}
    facts["Excluded"] = ", ".join(topic.excluded)
    if topic.stability is not None:
        facts["Stability"] = f"{topic.stability:.2f}" + ", so another sample might not give it" * topic.shaky
    for title, fact in (facts | {"Terms, and the share of texts with each": shares}).items():
        if fact:
            _print((f"{title}: ", "dim"), fact)
    if taxonomy.children(topic.id):
        print()
        print_tree(taxonomy, depth=depth, root=topic.id)


def _print_examples(taxonomy: "Taxonomy", topic: "Topic", examples: "dict[str, list[Excerpt]]") -> None:
    if examples and not any(examples.values()):
        print("\nNo text of this corpus is filed here.")
        return
    for kind, excerpts in examples.items():
        print()
        _print((f"{kind.capitalize()} texts", "bold"))
        for excerpt in (whole.clipped(EXCERPT_LENGTH) for whole in excerpts):
            below = taxonomy[excerpt.topic].path.removeprefix(topic.path).lstrip("/")
            about = " · ".join(filter(None, [below, ", ".join(excerpt.terms)]))
            _print((f"{excerpt.confidence:.2f} ", "cyan"), (about, "dim"), indent=2)
            cuts = [0, *(cut for span in excerpt.spans for cut in span), None]
            pieces = [excerpt.text[cuts[n] : cuts[n + 1]] for n in range(len(cuts) - 1)]
            _print(*((piece, "bold" if n % 2 else "") for n, piece in enumerate(pieces)), indent=7)


def _print_topic_json(taxonomy: "Taxonomy", topic: "Topic", examples: "dict[str, list[Excerpt]]") -> None:
    from boxwood.taxonomy.nested import to_node

    children = [to_node(child) for child in taxonomy.children(topic.id)]
    texts = {kind: [asdict(excerpt) for excerpt in excerpts] for kind, excerpts in examples.items()}
    print(
        dumps(to_node(topic) | {"weights": topic.weights, "children": children} | texts, ensure_ascii=False)
    )
