"""From trained levels to a tree that a person can use: no crumbs, and no topic with a single child."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Ints
from boxwood.boxtm.boxes import as_rows
from boxwood.boxtm.hierarchy import Trained
from boxwood.model import Boxes, Model, Tally
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import Tokenizer

CRUMB = 0.1
"""A leaf under this share of the usual size is what is left when its twin has taken its documents."""


def assemble(trained: Trained, tokenizer: Tokenizer, sizes: Ints, usual: float) -> tuple[Model, Ints]:
    """A model without names, terms or a tally, and the recipe's number for each topic.

    `sizes` are those of the scorer's outputs. A `usual` size of 0 keeps every leaf that has a text.
    """
    kept = sizes > CRUMB * usual
    scorer = trained.scorer.select(kept)
    taxonomy, rows = tidy_tree(trained.parents, dict(zip(scorer.targets.tolist(), sizes[kept], strict=True)))
    ids = np.zeros(len(trained.parents), np.int64)
    ids[rows] = taxonomy.ids
    model = Model(
        "boxtm",
        tokenizer,
        taxonomy,
        replace(scorer, targets=ids[scorer.targets]),
        Tally.of(csr_array((0, len(tokenizer.vocabulary))), sizes[:0], len(scorer.targets)),
        Boxes(ids[rows], as_rows(trained.topics)[rows], as_rows(trained.words)),
        loss_curve=trained.losses,
    )
    return model, rows


def tidy_tree(parents: Ints, leaf_sizes: dict[int, int]) -> tuple[Taxonomy, Ints]:
    """The tree over these leaves, larger topics first, where an only child takes its parent's place."""
    sizes, children = dict(leaf_sizes), dict[int, list[int]]()
    for number, parent in enumerate(parents.tolist()):
        if number in sizes:
            sizes[parent] = sizes.get(parent, 0) + sizes[number]
            children.setdefault(parent, []).append(number)

    def branching(number: int) -> int:
        return branching(children[number][0]) if len(children.get(number, [])) == 1 else number

    topics: list[Topic] = []
    rows: list[int] = []

    def add(numbers: list[int], parent: int | None) -> None:
        for number in sorted(map(branching, numbers), key=lambda number: -sizes[number]):
            topics.append(Topic(id := len(topics) + 1, parent, f"topic {id}", size=int(sizes[number])))
            rows.append(number)
            add(children.get(number, []), id)

    add(children.get(branching(-1), children[-1]), None)
    return Taxonomy(topics), np.array(rows)
