"""What stands under each table, in the page and in the workbook: its base, its method and its limits."""

from collections.abc import Sequence

import polars as pl

from boxwood.analysis.findings.gathering import ALL, Crosstab
from boxwood.analysis.findings.groups import Groups
from boxwood.analysis.findings.timeline import Timeline

NAMED_STRAYS = 3
_TESTED = (
    "only if it passes an exact test, corrected for the number of {}. "
    "An interval is 95% for that topic alone."
)


def base(kinds: Crosstab, where: str, multi: bool) -> list[str]:
    filed, unfiled, non_answers, blank = kinds.counts[ALL].tolist()
    said = f"Base: {_counted(filed + unfiled, 'text')}" + f" where {where}" * bool(where)
    said += f", including {unfiled:,} that {'fits' if unfiled == 1 else 'fit'} no topic." if unfiled else "."
    if apart := [_counted(n, kind) for n, kind in ((non_answers, "non-answer"), (blank, "blank")) if n]:
        said += f" It leaves out {' and '.join(apart)}."
    return [said, *["A text counts for each of its topics, so shares can add up to more than 100%."] * multi]


def common(audited: bool) -> list[str]:
    if audited:
        return ["These shares are corrected for the model's errors by an audit, and have 95% intervals."]
    return ["These shares are the model's own, and have not been checked by an audit."]


def changes(timeline: Timeline, compared: bool) -> list[str]:
    if not compared:
        return [
            f"The dates cover fewer than two whole {timeline.every}s, so there is nothing to compare."
            + " A shorter period can be chosen with --every." * (timeline.every != "day")
        ]
    partial = [label for label, cut in zip(timeline.table.labels, timeline.partial, strict=True) if cut]
    verb = "is" if len(partial) == 1 else "are"
    return [
        f"A share is of the texts of the {timeline.every}s named, as the model filed them.",
        "A topic is called rising or falling " + _TESTED.format("topics"),
        *[f"{' and '.join(partial)} {verb} only partly covered, and {verb} not compared."] * bool(partial),
    ]


def periods(timeline: Timeline) -> list[str]:
    """The texts that no period has."""
    said = []
    if timeline.undated:
        said.append(f"The trends leave out {_counted(timeline.undated, 'text')} with no date.")
    if strays := list(map(str, timeline.strays)):
        named = ", ".join(strays[:NAMED_STRAYS]) + " and so on" * (len(strays) > NAMED_STRAYS)
        texts = _counted(sum(timeline.strays.values()), "text")
        said.append(f"The trends leave out {texts} dated {named}, far from all the other dates.")
    return said


def drivers(column: str, table: pl.DataFrame) -> list[str]:
    return [
        "These are associations, with topics as the model filed them. Dealing with one need not move the mean so far.",
        f"Base: all {_counted(table['base'][0], 'row')} with a value for {column}, with or without a text.",
        "A topic is called lower or higher only if it passes a t-test against the other rows, corrected for the "
        "number of topics. An interval is 95% for that topic alone.",
    ]


def differences(columns: Sequence[Groups]) -> list[str]:
    if not columns:
        return []
    said = ["A share is of a group's texts, as the model filed them, against that of all the other groups."]
    for groups in columns:
        if groups.blank:
            said.append(f"That leaves out {_counted(groups.blank, 'text')} with no {groups.column}.")
        if groups.others:
            said.append(f"The others include {_counted(groups.others, 'rare value')} of {groups.column}.")
    return [*said, "A topic stands out " + _TESTED.format("topics and groups")]


def _counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"
