"""From the sums to the findings' tables. Each has a row for every topic, at every level."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import polars as pl

from boxwood.analysis.findings.gathering import ALL, ROW_KINDS, Crosstab
from boxwood.analysis.findings.groups import Groups
from boxwood.analysis.findings.inference import fisher, holm, newcombe, t_margin, t_test
from boxwood.analysis.findings.timeline import Timeline
from boxwood.arrays import Floats, Ints

LEVELS = {"overall": 0.025, "latest": 0.01, "differences": 0.015}
"""How one chance in twenty of any false change or difference is shared out. It holds whatever is asked."""
DRIVERS_LEVEL = 0.05
LEAST_TEXTS = 5
"""A topic or group with fewer is not tested, so that it does not weaken the other tests."""
RECENT, MOST_RECENT = 1 / 6, 8
"""A late change may have begun in any of the last periods, up to this share and this number of them."""


def base(kinds: Crosstab) -> pl.DataFrame:
    rows = kinds.counts[ALL]
    in_base = [kind in ROW_KINDS[:2] for kind in ROW_KINDS]
    return pl.DataFrame(
        {"kind": ROW_KINDS, "rows": rows, "share_of_rows": rows / rows.sum(), "in_base": in_base}
    )


def common(topics: pl.DataFrame, kinds: Crosstab, audited: pl.DataFrame | None) -> pl.DataFrame:
    """Largest first. `audited` is a table of counts with corrected shares of the base."""
    counts = kinds.counts[:, :2].sum(axis=1)
    table = topics.with_columns(**_shares("", counts[1:], counts[ALL]))
    if audited is None:
        return table.sort("share", descending=True, maintain_order=True)
    corrected = audited.select("topic_id", "corrected_share", "low", "high")
    table = table.join(corrected, "topic_id", "left", maintain_order="left")
    return table.sort("corrected_share", descending=True, nulls_last=True, maintain_order=True)


def periods(topics: pl.DataFrame, timeline: Timeline) -> pl.DataFrame:
    counts = timeline.table.counts
    rows = pl.DataFrame({"period": timeline.table.labels, "partial": timeline.partial})
    shares = _shares("", counts[1:].T.ravel(), counts[ALL].repeat(len(topics)))
    return _crossed(rows, topics).with_columns(**shares)


def changes(topics: pl.DataFrame, timeline: Timeline) -> pl.DataFrame | None:
    """Whole periods only: the last third of the texts against the first, and the latest against those before.

    Thirds find a steady drift better than halves do (Cox and Stuart, 1955). They would miss a late change, so
    each topic also has the last few periods in which it differs most, at a p-value times the number tried.
    """
    whole = np.flatnonzero(~timeline.partial)
    if len(whole) < 2:
        return None
    counts, labels = timeline.table.counts, timeline.table.labels
    cuts = counts[ALL, whole].cumsum()[:-1] / counts[ALL, whole].sum()
    first, last = (np.abs(cuts - third).argmin() + 1 for third in (1 / 3, 2 / 3))
    windows = {"overall": [(whole[:first], whole[last:])]}
    if len(whole) > 2:
        lengths = range(1, min(ceil(RECENT * len(whole)), MOST_RECENT) + 1)
        windows["latest"] = [
            (whole[:-length][-ceil(len(whole) / 2) :], whole[-length:]) for length in lengths
        ]

    def span(window: Ints) -> pl.Expr:
        return pl.lit(" to ".join(dict.fromkeys([labels[window[0]], labels[window[-1]]])))

    def compared(earlier: Ints, later: Ints) -> pl.DataFrame:
        before, after = counts[:, earlier].sum(axis=1), counts[:, later].sum(axis=1)
        table = topics.with_columns(
            earlier=span(earlier),
            **_shares("earlier_", before[1:], before[ALL]),
            later=span(later),
            **_shares("later_", after[1:], after[ALL]),
        )
        return _compared(table, "change", (after[1:], after[ALL], before[1:], before[ALL]))

    tables = []
    for comparison, tried in windows.items():
        table = pl.concat(compared(*window) for window in tried).sort(
            "p_value", nulls_last=True, maintain_order=True
        )
        table = table.unique("topic_id", keep="first", maintain_order=True)
        table = table.with_columns((pl.col("p_value") * len(tried)).clip(upper_bound=1))
        table = _judged(table, LEVELS[comparison], table["change"], ("rising", "falling"))
        table = table.sort("change", descending=True, maintain_order=True)
        tables.append(table.select(pl.lit(comparison).alias("comparison"), pl.all()))
    return pl.concat(tables)


def differences(topics: pl.DataFrame, columns: Sequence[Groups]) -> pl.DataFrame:
    """Each group against all the other texts that have a value in its column."""
    tables = []
    for groups in columns:
        counts = groups.table.counts[:, : groups.named]
        rest = (
            groups.table.counts[:, : groups.named + bool(groups.others)].sum(axis=1, keepdims=True) - counts
        )
        values = pl.Series("value", groups.table.labels[: groups.named], pl.String).to_frame()
        pair = tuple(
            part for side in (counts, rest) for part in (side[1:].T.ravel(), side[ALL].repeat(len(topics)))
        )
        table = _crossed(values.with_row_index(), topics).select(
            pl.repeat(groups.column, pl.len()).alias("column"),
            pl.all(),
            **_shares("", *pair[:2]),
            **_shares("rest_", *pair[2:]),
        )
        table = _compared(table, "difference", pair)
        table = _judged(table, LEVELS["differences"] / len(columns), table["difference"], ("more", "less"))
        tables.append(table.sort("index", "difference", descending=[False, True], maintain_order=True))
    return pl.concat(tables).drop("index")


def drivers(topics: pl.DataFrame, rated: Floats, total: Floats, squares: Floats) -> pl.DataFrame:
    """Each topic's mean, and the `shift` in the mean of all rated rows if its texts were left out.

    The arguments are sums for each place. With a topic's share p, its mean a and the rest's mean b, the shift
    is p (b - a), and its variance follows by the delta method.
    """
    whole, overall = rated[ALL], total[ALL] / rated[ALL]
    spread = max(squares[ALL] / whole - overall**2, 0)
    # Both the topic's texts and the rest.
    n, sums, squared = (np.stack([part[1:], part[ALL] - part[1:]]) for part in (rated, total, squares))
    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums / n
        # One more row's worth of the overall variance, since a few equal ratings do not make a mean certain.
        variances = (np.maximum(squared - n * means**2, 0) + spread) / n
        share, gap, freedom = n[0] / whole, means[1] - means[0], n.min(axis=0)
        margin = t_margin(variances[0] / n[0], n[0])
        shift_variance = share**2 * (variances / n).sum(axis=0) + gap**2 * share * (1 - share) / whole
        shift_margin = t_margin(shift_variance, freedom)
        # Ratings pile up at one end, so a small topic's own variance is often far too low to test by.
        p_values = t_test(gap, (np.maximum(variances, spread) / n).sum(axis=0), freedom)
    p_values[(freedom < LEAST_TEXTS) | (spread <= 1e-12 * overall**2)] = np.nan
    table = topics.with_columns(
        texts=n[0].astype(np.int64),
        mean=means[0],
        low=means[0] - margin,
        high=means[0] + margin,
        base=pl.lit(int(whole), pl.Int64),
        overall_mean=overall,
        mean_without=means[1],
        shift=means[1] - overall,
        shift_low=means[1] - overall - shift_margin,
        shift_high=means[1] - overall + shift_margin,
        p_value=p_values,
    ).fill_nan(None)
    table = _judged(table, DRIVERS_LEVEL, table["shift"], ("lower", "higher"))
    return table.sort("shift", descending=True, nulls_last=True, maintain_order=True)


def _crossed(groups: pl.DataFrame, topics: pl.DataFrame) -> pl.DataFrame:
    return groups.join(topics, how="cross", maintain_order="left_right")


def _shares(prefix: str, texts: Ints, base: Ints) -> dict[str, pl.Series]:
    counts, bases = pl.Series(texts), pl.Series(np.full(len(texts), base))
    return {
        f"{prefix}texts": counts,
        f"{prefix}base": bases,
        f"{prefix}share": (counts / bases).fill_nan(None),
    }


def _compared(table: pl.DataFrame, name: str, pair: Sequence[Ints]) -> pl.DataFrame:
    """The table with the difference of two shares, given as texts, base, texts and base, and its p-value."""
    a, n, b, m = counts = np.array(np.broadcast_arrays(*pair))
    tested = np.minimum.reduce([a + b, n, m]) >= LEAST_TEXTS
    p_values = np.full(len(a), np.nan)
    p_values[tested] = fisher(*counts[:, tested])
    with np.errstate(divide="ignore", invalid="ignore"):
        difference, (low, high) = a / n - b / m, newcombe(a, n, b, m)
    return table.with_columns(**{name: difference}, low=low, high=high, p_value=p_values).fill_nan(None)


def _judged(table: pl.DataFrame, level: float, effects: pl.Series, words: tuple[str, str]) -> pl.DataFrame:
    """The table with a `finding` where the test passes: the first word, or the second for a negative effect."""
    passed = holm(table["p_value"].to_numpy(), level)
    return table.with_columns(finding=pl.Series([*words, None])[np.where(passed, effects.to_numpy() < 0, 2)])
