"""`boxwood evaluate`."""

from json import dumps
from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import PRINTABLE, running

BY_LEVEL = {
    "Coherence (NPMI)": ("coherence", "coherence"),
    "Diversity": ("diversity", "diversity"),
    "Coherence × diversity": ("coherence_x_diversity", "coherence_x_diversity"),
    "Hierarchical coherence": ("hierarchical_coherence", "hierarchical_coherence"),
    "NMI": ("leaf_nmi", "nmi"),
    "ARI": ("leaf_ari", "ari"),
    "F1 over pairs": ("leaf_pair_f1", "pair_f1"),
}
"""Each row's heading, its key for the whole tree, and its key in a level."""
OVERALL = {
    "Micro F1, leaves": "leaf_micro_f1",
    "Macro F1, leaves": "leaf_macro_f1",
    "Micro F1, top level": "top_micro_f1",
    "Macro F1, top level": "top_macro_f1",
    "Path accuracy": "path_accuracy",
    "Term accuracy": "term_accuracy",
    "Term reach": "term_reach",
    "Texts with a topic": "assigned",
}


@shared.reads_corpus
def evaluate(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    label_column: Annotated[
        str | None, Option(metavar="NAME", help="A column of true labels, to compare the topics with.")
    ] = None,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Measure a model's topics on a corpus, and against its labels if it has any."""
    with running(threads, quiet, cluster):
        from boxwood import evaluation
        from boxwood.corpus import open_corpus
        from boxwood.model import load_model

        texts = open_corpus(corpus, **reading)
        figures = evaluation.evaluate(load_model(model), texts, label_column)
    print(dumps(figures, indent=2) if json else _as_text(figures))


def _as_text(figures: dict[str, Any]) -> str:
    def line(heading: str, *cells: object) -> str:
        shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        return f"{heading:<23}" + "".join(f"{cell:>9}" for cell in shown)

    levels = figures["levels"]
    lines = [
        line(f"{figures['texts']:,} texts", "Tree", *(f"Level {level['level']}" for level in levels)),
        line("Topics", sum(figures["topics_per_level"]), *figures["topics_per_level"]),
    ]
    for heading, (overall, key) in BY_LEVEL.items():
        if overall in figures:
            cells = [level[key] for level in levels]
            if key == "hierarchical_coherence":
                cells[0] = "-"
            lines.append(line(heading, figures[overall], *cells))
    lines += [line(heading, figures[key]) for heading, key in OVERALL.items() if key in figures]
    if figures.get("confusions"):
        lines += ["", "Commonest confusions"]
        for mistake in figures["confusions"]:
            filed = f"filed in {mistake['path']}" if mistake["path"] else "with no topic"
            lines.append(f"{mistake['texts']:>7,}  {mistake['label']} {filed}".translate(PRINTABLE))
    return "\n".join(lines)
