"""`boxwood update`."""

from typing import Any

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.tree import print_outcome
from boxwood.files import check_output


@shared.runs_anywhere
def update(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.ModelOutput,
    seed: shared.Seed = 0,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Learn from a batch of new texts, without the old ones."""
    check_output(output, model, corpus)
    before = boxwood.load(model)
    after = before.update(corpus, random_state=seed, **reading)
    after.save(output)

    facts = {
        "rows": after.new_rows_,
        "repeated": after.repeated_rows_,
        "new_terms": len(after.terms_) - len(before.terms_),
        "poorly_fitted": round(after.poorly_fitted_, 4),
    }
    print_outcome(after.taxonomy_, _summary(**facts), facts, json)


def _summary(rows: float, repeated: float, new_terms: float, poorly_fitted: float) -> str:
    from boxwood.revision.updates import USUAL_POOR_SHARE

    lines = [f"Left out {repeated:,} rows that the model had counted already."] if repeated else []
    if rows:
        is_usual = poorly_fitted <= USUAL_POOR_SHARE
        advice = "which is usual" if is_usual else "more than usual: `boxwood grow` may find new topics"
        lines.append(f"Learned from {rows:,} rows, with {new_terms:,} new terms.")
        lines.append(f"{poorly_fitted:.0%} of the texts fitted poorly, {advice}.")
    else:
        lines.append("None is new, so the model is saved as it was.")
    return "\n".join(lines)
