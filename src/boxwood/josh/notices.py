"""Telling the user which of their names and seeds the corpus does not bear out."""

from collections.abc import Iterable

from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.learning.categories import CATCH_ALL
from boxwood.model import Model
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import Tokenizer

LISTED = 10
"""So many get a warning each. The rest share one."""
MISSPELT = 0.8
"""A seed is taken for a slip if a term is this much like it."""


def warn_of_unknown_seeds(tree: Iterable[Topic], tokenizer: Tokenizer) -> None:
    unknown = [(topic, seed) for topic in tree for seed in topic.seeds if not tokenizer.lookup(seed)]
    unused = []
    for place, (topic, seed) in enumerate(unknown):
        if place < LISTED and (near := did_you_mean(seed, tokenizer.vocabulary.terms, MISSPELT)):
            log.warning(f"No text has the seed {seed!r} of {topic.path!r}.{near}")
        else:
            unused.append(repr(seed))
    if unused:
        log.warning(f"These seeds are too rare in the texts to be keywords: {', '.join(unused)}.")


def warn_of_empty_leaves(tree: Taxonomy, tokenizer: Tokenizer) -> None:
    empty = [topic for topic in tree.leaves if not topic.size and not CATCH_ALL.match(topic.name)]
    for topic in empty[:LISTED]:
        near = "" if tokenizer.lookup(topic.name) else did_you_mean(topic.name, tokenizer.vocabulary.terms)
        log.warning(
            f"{topic.path!r} is empty: the texts do not seem to be about it. "
            f"If some are, give it seeds that they use.{near}"
        )
    if empty[LISTED:]:
        log.warning(f"These are empty too: {', '.join(repr(topic.path) for topic in empty[LISTED:])}.")


def tell_accuracy(model: Model, reviewed: bool) -> None:
    if model.accuracy is not None:
        caveat = " Texts that --review chose are the hardest, so it is likely to do better on the rest."
        log.info(
            f"Cross-validated on {len(model.labels):,} labelled texts, its first choice is right for "
            f"{model.accuracy:.0%}.{caveat * reviewed}"
        )


def nothing_to_go_on(tree: Taxonomy, tokenizer: Tokenizer) -> BoxwoodError:
    return BoxwoodError(
        f"The texts have none of the tree's names or seeds, such as {tree.leaves[0].name!r}. Add seeds in their "
        f"own words, which include {', '.join(map(repr, tokenizer.vocabulary.terms[:5]))}, "
        "or check that the right column was read."
    )
