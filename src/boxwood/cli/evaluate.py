"""`boxwood evaluate`."""

from json import dumps
from typing import Annotated, Any

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.errors import PRINTABLE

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
    "Term accuracy": "term_accuracy",
    "Term reach": "term_reach",
    "Texts with a topic": "assigned",
}


@shared.runs_anywhere
def evaluate(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    label_column: Annotated[
        str | None, Option(metavar="NAME", help="A column of true labels, to compare the topics with.")
    ] = None,
    audit: shared.AuditFile = None,
    multi: shared.Multi = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Measure a model's topics on a corpus, or its accuracy against your labels."""
    figures = boxwood.load(model).evaluate(corpus, label_column, audit=audit, multi=multi, **reading)
    if json:
        print(dumps(figures, indent=2))
        return
    sections = [_tree_lines(figures)] if "levels" in figures else []
    if "accuracy" in figures:
        sections += [
            accuracy_lines(figures, multi),
            _topic_lines(figures["topics"]),
            _confusion_lines(figures["confusions"]),
            _threshold_lines(figures["thresholds"], multi),
        ]
    print("\n\n".join("\n".join(lines) for lines in sections if lines).translate(PRINTABLE))


def _cells(*cells: object) -> str:
    return "".join(f"{_shown(cell):>10}" for cell in cells)


def _shown(cell: object) -> str:
    if cell is None:
        return "-"
    return f"{cell:.3f}" if isinstance(cell, float) else str(cell)


def _tree_lines(figures: dict[str, Any]) -> list[str]:
    levels = figures["levels"]
    rows: dict[str, list[Any]] = {
        f"{figures['texts']:,} texts": ["Tree", *(f"Level {level['level']}" for level in levels)],
        "Topics": [sum(figures["topics_per_level"]), *figures["topics_per_level"]],
    }
    for heading, (overall, key) in BY_LEVEL.items():
        if overall in figures:
            rows[heading] = [figures[overall], *(level[key] for level in levels)]
    if len(levels) > 1:
        rows["Hierarchical coherence"][1] = None  # The top level has no parents.
    else:
        del rows["Hierarchical coherence"]
    rows |= {heading: [figures[key]] for heading, key in OVERALL.items() if key in figures}
    return [f"{heading:<23}{_cells(*cells)}" for heading, cells in rows.items()]


def accuracy_lines(figures: dict[str, Any], multi: bool) -> list[str]:
    texts = f"{figures['audited']:,} audited" if "audited" in figures else f"{figures['labelled']:,} labelled"
    lines = [
        f"Accuracy {figures['accuracy']:.1%} (95% interval {figures['accuracy_low']:.1%} to "
        f"{figures['accuracy_high']:.1%}) on {texts} texts" + ", with every topic right" * multi
    ]
    names = {"Precision": "precision", "Recall": "recall", "Micro F1": "micro_f1", "Macro F1": "macro_f1"}
    scores = [f"{name} {figures[key]:.3f}" for name, key in names.items() if figures.get(key) is not None]
    return [*lines, "   ".join(scores)] if multi else lines


def _topic_lines(topics: list[dict[str, Any]]) -> list[str]:
    seen = [topic for topic in topics if topic["labelled"] or topic["filed"]]
    lines = [_cells("Labelled", "Filed", "Precision", "Recall") + "  Topic"]
    for topic in seen:
        cells = _cells(f"{topic['labelled']:,}", f"{topic['filed']:,}", topic["precision"], topic["recall"])
        lines.append(f"{cells}  {topic['path']}")
    if unseen := len(topics) - len(seen):
        lines.append(f"{_cells(0, 0, None, None)}  ({unseen:,} more)")
    return lines


def _confusion_lines(confusions: list[dict[str, Any]]) -> list[str]:
    lines = ["Commonest confusions"] if confusions else []
    for mistake in confusions:
        label, path = mistake["label"], mistake["path"]
        if label and path:
            what = f"{label} filed in {path}"
        elif label:
            what = f"{label} missed"
        else:
            what = f"{path} wrongly given"
        lines.append(f"{mistake['texts']:>10,}  {what}")
    return lines


def _threshold_lines(thresholds: list[dict[str, Any]], multi: bool) -> list[str]:
    keys = ["precision", "recall"] if multi else ["accuracy"]
    lines = ["--min-confidence" + _cells("Filed", *map(str.capitalize, keys))]
    previous = None
    for row in thresholds:
        cells = _cells(row["assigned"], *(row[key] for key in keys))
        if cells != previous:
            lines.append(f"{row['min_confidence']:>16g}{cells}")
        previous = cells
    return lines
