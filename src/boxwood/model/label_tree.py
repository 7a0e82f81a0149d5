"""The tree that a labelled column implies, for a user who has labels and no codebook."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from boxwood.corpus import Batch, Corpus
from boxwood.corpus.cells import MISSING
from boxwood.model.label_cells import NO, NO_TOPIC, SEPARATOR, YES, as_written, plain_label
from boxwood.progress import log
from boxwood.taxonomy import Taxonomy
from boxwood.taxonomy.draft import Draft, Fields
from boxwood.taxonomy.paths import split_paths

MOST_USED_ONCE = 200
"""A column with more labels than this that only one row has holds ids or free text."""


def tree_of_labels(corpus: Corpus, columns: str | Sequence[str]) -> Taxonomy:
    """A topic for each label in these columns, in alphabetical order and in its commonest spelling.

    A cell may join several labels with `;`, and `billing/refunds` or `billing > refunds` is a path. Several
    columns of only 0 and 1 are the topics themselves.
    """
    names = [corpus.column(name) for name in ([columns] if isinstance(columns, str) else columns)]
    listed = " and ".join(map(repr, names))
    draft = Draft(f"The column {listed}")
    ids: dict[str | None, int | None] = {None: None}
    for path, (parent, name) in sorted(_topics(_labels(corpus, names, draft)).items()):
        ids[path] = draft.add(ids[parent], Fields(name))
    taxonomy = draft.taxonomy()
    log.info(f"The tree is that of the {len(taxonomy):,} labels in {listed}.")
    return taxonomy


def _labels(corpus: Corpus, columns: list[str], draft: Draft) -> list[str]:
    """The labels in these columns as they are written, commonest first."""
    uses = Counter[str]()
    for in_batch in corpus.map(partial(_labels_in, columns), "Reading the labels"):
        uses.update(in_batch)
        draft.check_length(len(uses))
    if len(columns) > 1 and {plain_label(label) for label in uses} <= YES | NO:
        uses = Counter(columns)
    elif sum(count == 1 for count in uses.values()) > max(MOST_USED_ONCE, len(uses) / 2):
        draft.refuse(
            f"most of its {len(uses):,} labels stand in one row only. Name another column, or give --tree."
        )
    if not uses:
        draft.refuse("no row has a label. Fill some in, or give --tree.")
    known = set(map(plain_label, uses))
    commonest_first = sorted(uses, key=lambda label: (-uses[label], label))
    # "food, staff" beside "food" and "staff" is no topic. Reading the labels then asks for semicolons.
    return [label for label in commonest_first if not _joins_others(label, known)]


def _topics(labels: list[str]) -> dict[str, tuple[str | None, str]]:
    """Each topic by its plain path, with its parent's plain path and the first spelling of its own name."""
    topics: dict[str, tuple[str | None, str]] = {}
    for names in split_paths(labels):
        parent = None
        for depth, name in enumerate(names, 1):
            path = plain_label("/".join(names[:depth]))
            topics.setdefault(path, (parent, name))
            parent = path
    return topics


def _labels_in(columns: list[str], batch: Batch) -> Counter[str]:
    uses = Counter[str]()
    for column in columns:
        for cell, count in as_written(batch.rows[column]).alias("cell").value_counts().iter_rows():
            for label in SEPARATOR.split(cell):
                if plain_label(label) not in {*MISSING, NO_TOPIC}:
                    uses[label.strip()] += count
    return uses


def _joins_others(label: str, known: set[str]) -> bool:
    parts = re.split(r"[,|]", label)
    return len(parts) > 1 and known.issuperset(map(plain_label, parts))
