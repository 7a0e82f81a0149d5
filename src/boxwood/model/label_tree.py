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
    draft, uses = Draft(f"The column {' and '.join(map(repr, names))}"), Counter[str]()
    for in_batch in corpus.map(partial(_labels_in, names), "Reading the labels"):
        uses.update(in_batch)
        draft.check_length(len(uses))
    if len(names) > 1 and {plain_label(label) for label in uses} <= YES | NO:
        uses = Counter(names)
    elif sum(count == 1 for count in uses.values()) > max(MOST_USED_ONCE, len(uses) / 2):
        draft.refuse(
            f"most of its {len(uses):,} labels stand in one row only. Name another column, or give --tree."
        )
    if not uses:
        draft.refuse("no row has a label. Fill some in, or give --tree.")
    known = set(map(plain_label, uses))
    # "food, staff" beside "food" and "staff" is no topic. Reading the labels then asks for semicolons.
    labels = [
        label for label in sorted(uses, key=lambda label: (-uses[label], label)) if not _joins(label, known)
    ]
    spellings: dict[str, tuple[str | None, str]] = {}
    for path in split_paths(labels):
        parent = None
        for depth, name in enumerate(path, 1):
            key = plain_label("/".join(path[:depth]))
            spellings.setdefault(key, (parent, name))
            parent = key
    ids: dict[str | None, int | None] = {None: None}
    for key, (parent, name) in sorted(spellings.items()):
        ids[key] = draft.add(ids[parent], Fields(name))
    log.info(f"The tree is that of the {len(spellings):,} labels in {' and '.join(map(repr, names))}.")
    return draft.taxonomy()


def _labels_in(columns: list[str], batch: Batch) -> Counter[str]:
    uses = Counter[str]()
    for column in columns:
        for cell, count in as_written(batch.rows[column]).alias("cell").value_counts().iter_rows():
            for label in SEPARATOR.split(cell):
                if plain_label(label) not in {*MISSING, NO_TOPIC}:
                    uses[label.strip()] += count
    return uses


def _joins(label: str, known: set[str]) -> bool:
    parts = re.split(r"[,|]", label)
    return len(parts) > 1 and known.issuperset(map(plain_label, parts))
