"""BoxTM's tables and ablations, and our own additions switched off in turn. All are scored on the test rows.

python benchmarks/boxtm_tables.py CORPORA [--parts paper,shape,ablations,additions] [--seeds 3]
python benchmarks/boxtm_tables.py CORPORA --parts paper --device cuda [--steps N] [--sample-size N]
"""

import argparse
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
from boxtm_variants import ADDITIONS, POINTS
from harness import row, table

from boxwood import BoxTM, JoSH, TopicModel
from boxwood.boxtm.boxes import log_affinity
from boxwood.taxonomy import Taxonomy

INTRINSIC = ("coherence", "diversity", "coherence_x_diversity", "hierarchical_coherence")
PUBLISHED = {
    "20news-paper": (0.301, 0.661, 0.199, 0.159, 0.117, 0.168),
    "arxiv": (0.257, 0.672, 0.173, 0.113, 0.103, 0.143),
}
ABLATIONS = {
    "BoxTM": ({}, {}, ".265 / .177 / .541 / .577"),
    "without the word constraint": ({"word_weight": 0}, {}, ".266 / .191 / .449 / .489"),
    "without the topic constraint": ({"topic_weight": 0}, {}, ".276 / .157 / .299 / .355"),
    "without recursive clustering": ({"recluster_share": 0}, {}, ".256 / .139 / .337 / .394"),
    "points, with affinity propagation": (
        {"topic_weight": 0, "word_weight": 0},
        POINTS,
        ".241 / .158 / .444 / .488",
    ),
}


class Split:
    def __init__(self, folder: Path, name: str, **options: object) -> None:
        rows = pl.read_parquet(folder / f"{name}.parquet")
        self.train, self.test = (
            rows.filter(split="train")["text"],
            rows.filter(split="test").select("text", "label"),
        )
        self.shape = {"leaves": 100, "depth": 5} if name == "arxiv" else {"leaves": 50, "depth": 3}
        self.options = {"encoder": None} | {key: value for key, value in options.items() if value}

    def fit(self, patches: dict | None = None, **options: object) -> BoxTM:
        with ExitStack() as stack:
            for target, value in (patches or {}).items():
                stack.enter_context(patch(f"boxwood.{target}", value))
            return BoxTM(**self.shape | self.options | options).fit(self.train)

    def figures(self, model: TopicModel) -> dict:
        return model.evaluate(self.test, "label", text_column="text")

    def as_seeds(self, model: TopicModel) -> list[float]:
        """Table 3: the tree's terms seed a classifier. The paper's is WeSHClass, and ours is `mine`'s."""
        seeded = Taxonomy(replace(topic, seeds=topic.terms[:15]) for topic in model.taxonomy_)
        mined = JoSH(seeded, encoder=None).fit(self.train)
        figures = self.figures(TopicModel(replace(mined.model_, engine="boxtm")))
        return [figures["leaf_ari"], figures["leaf_pair_f1"]]


def paper(split: Callable[[str], Split], _: int) -> None:
    table("Tables 2 and 3", ["Corpus and model", "C", "D", "C×D", "HC", "ARI", "F1", "Seconds"])
    for name, published in PUBLISHED.items():
        row(f"`{name}`, published", *published, "")
        data = split(name)
        for recipe, options in (("paper", {}), ("default", {"steps": None})):
            began = time.perf_counter()
            model = data.fit(recipe=recipe, **options)
            seconds, figures = round(time.perf_counter() - began), data.figures(model)
            scores = *(figures[key] for key in INTRINSIC), *data.as_seeds(model)
            row(f"`{name}`, {recipe} recipe", *scores, seconds)


def shape(split: Callable[[str], Split], _: int) -> None:
    data = split("arxiv29")
    table(
        "By depth and level, and the boxes' nesting: `arxiv29`",
        [
            "Depth",
            "C×D",
            "HC",
            "C×D by level, from the top",
            "Side within parent",
            "Parent larger",
            "Log overlap, parent less others",
        ],
    )
    for depth in (2, 3, 4, 5):
        figures = data.figures(model := data.fit(depth=depth))
        by_level = " / ".join(f"{level['coherence_x_diversity']:.2f}" for level in figures["levels"])
        row(depth, *(figures[key] for key in INTRINSIC[2:]), by_level, *nesting(model))


def nesting(model: TopicModel) -> tuple[float, float, str]:
    """Figure 8, as means over the children."""
    topics, boxes = list(model.taxonomy_), model.topic_boxes_
    place, levels = (
        {topic.id: i for i, topic in enumerate(topics)},
        np.array([topic.level for topic in topics]),
    )
    children, parents = np.array([(place[t.id], place[t.parent]) for t in topics if t.parent]).T
    sides = boxes[:, 1] - boxes[:, 0]
    shared = np.minimum(boxes[children, 1], boxes[parents, 1]) - np.maximum(
        boxes[children, 0], boxes[parents, 0]
    )
    overlap = log_affinity(*[np.moveaxis(boxes, 0, 2)] * 2)[0][children]
    others = (levels == levels[parents, None]) & (np.arange(len(topics)) != parents[:, None])
    lead = overlap[np.arange(len(children)), parents] - overlap.mean(axis=1, where=others)
    larger = np.log(sides[parents] / sides[children]).sum(axis=1) > 0
    return float(np.mean(shared.clip(0) / sides[children])), float(larger.mean()), f"{lead.mean():.1f}"


def ablations(split: Callable[[str], Split], _: int) -> None:
    data = split("20news-paper")
    table("Table 4: `20news-paper`, paper recipe", ["Model", "C×D", "HC", "ARI", "F1", "Published, on NYT"])
    for name, (options, patches, published) in ABLATIONS.items():
        figures = data.figures(model := data.fit(patches, recipe="paper", **options))
        row(name, *(figures[key] for key in INTRINSIC[2:]), *data.as_seeds(model), published)


def additions(split: Callable[[str], Split], seeds: int) -> None:
    keys = (*INTRINSIC[2:], "term_reach", "leaf_nmi", "leaf_ari", "top_nmi")
    for name in ("20news", "arxiv29"):
        data = split(name)
        table(
            f"Our additions: `{name}`, mean of {seeds} seeds",
            ["Model", "C×D", "HC", "Reach", "Leaf NMI", "Leaf ARI", "Top NMI"],
        )
        for variant, (options, patches) in ADDITIONS.items():
            runs = [data.figures(data.fit(patches, random_state=seed, **options)) for seed in range(seeds)]
            row(variant, *(float(np.mean([run[key] for run in runs])) for key in keys))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", default="paper,shape,ablations,additions")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--sample-size", type=int)
    options = parser.parse_args()
    given = {key: getattr(options, key) for key in ("device", "steps", "sample_size")}
    parts = {part.__name__: part for part in (paper, shape, ablations, additions)}
    for name in options.parts.split(","):
        parts[name](lambda corpus: Split(options.folder, corpus, **given), options.seeds)


if __name__ == "__main__":
    main()
