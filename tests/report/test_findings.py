import pickle
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from boxwood import BoxwoodError, TopicModel
from boxwood.analysis.findings.inference import fisher, holm, newcombe
from boxwood.corpus.corpus import runner

HOLDS = {
    "science": ["space", "medicine"],
    "science/space": ["space"],
    "science/medicine": ["medicine"],
    "sport": ["hockey", "tennis"],
    "sport/hockey": ["hockey"],
    "sport/tennis": ["tennis"],
    "cooking": ["cooking"],
}
IS_TEXT = ~pl.col("name").is_in(["blank", "non-answer"])


@pytest.fixture(scope="module")
def find(model):
    return lambda rows, **asked: TopicModel(model).findings(
        rows, text_column="text", **{"passages": 0} | asked
    )


@pytest.fixture(scope="module")
def found(find, survey):
    return find(survey, by=["trust", "rating"], mean="rating", passages=3)


def called(table):
    return set(table.drop_nulls("finding").select("path", "finding").rows())


def check_comparison(row, name, these, those, tried=1):
    """Holds a row to the shares of two sets of texts, with SciPy's tests and intervals."""
    (a, n), (b, m) = ((rows["name"].is_in(HOLDS[row["path"]]).sum(), len(rows)) for rows in (these, those))
    tails = [stats.fisher_exact([[a, n - a], [b, m - b]], side).pvalue for side in ("less", "greater")]
    first, second = (stats.binomtest(*pair).proportion_ci(method="wilson") for pair in ((a, n), (b, m)))
    assert row[name] == pytest.approx(a / n - b / m)
    assert row["low"] == pytest.approx(row[name] - np.hypot(a / n - first.low, second.high - b / m), abs=1e-7)
    assert row["high"] == pytest.approx(
        row[name] + np.hypot(first.high - a / n, b / m - second.low), abs=1e-7
    )
    assert row["p_value"] == (pytest.approx(min(2 * tried * min(tails), 1)) if a + b >= 5 else None)


def test_blanks_non_answers_and_unfiled_texts_are_counted_apart(found, survey):
    kinds = survey["name"].replace(HOLDS["science"] + HOLDS["sport"] + ["cooking"], "filed").value_counts()
    assert dict(found.base.select("kind", "rows").rows()) == dict(kinds.rows())
    texts = survey.filter(IS_TEXT)
    for row in found.common.iter_rows(named=True):
        held = texts["name"].is_in(HOLDS[row["path"]])
        assert (row["texts"], row["base"], row["share"]) == (
            held.sum(),
            len(texts),
            pytest.approx(held.mean()),
        )
        assert row["quotation"] in texts.filter(held)["text"]
    assert found.common["share"].is_sorted(descending=True)
    assert f"Base: {len(texts):,} texts" in found.notes["base"][0]


def test_the_base_says_which_rows_were_chosen(find, survey):
    assert "texts where rating<=2" in find(survey, where="rating<=2").notes["base"][0]


def test_drivers_agree_with_a_calculation_from_the_rows(found, survey):
    rated = survey.drop_nulls("rating")
    ratings, draws = (
        rated["rating"].to_numpy(),
        np.random.default_rng(0).integers(0, len(rated), (400, len(rated))),
    )
    for row in found.drivers.iter_rows(named=True):
        held = rated["name"].is_in(HOLDS[row["path"]]).to_numpy()
        interval = stats.ttest_1samp(ratings[held], 0).confidence_interval()
        assert (row["mean"], row["mean_without"]) == pytest.approx(
            (ratings[held].mean(), ratings[~held].mean())
        )
        assert (row["low"], row["high"]) == pytest.approx(tuple(interval), abs=0.002)
        assert row["shift"] == pytest.approx(ratings[~held].mean() - ratings.mean())
        shifts = ratings[draws].mean(axis=1, where=~held[draws]) - ratings[draws].mean(axis=1)
        assert row["shift_high"] - row["shift_low"] == pytest.approx(2 * 1.96 * shifts.std(), rel=0.12)
    assert ("science/medicine", "lower") in called(found.drivers)


def test_differences_agree_with_a_calculation_from_the_rows(found, survey):
    for row in found.differences.iter_rows(named=True):
        texts = survey.filter(IS_TEXT).drop_nulls(row["column"])
        is_in_group = texts[row["column"]].cast(pl.String) == row["value"]
        check_comparison(row, "difference", texts.filter(is_in_group), texts.filter(~is_in_group))
    assert ("cooking", "more") in called(found.differences.filter(value="north"))
    assert ("science/medicine", "more") in called(found.differences.filter(value="1"))


def test_changes_agree_with_a_calculation_from_uneven_dates(find, texts_of):
    """As in a register of complaints: a burst in one year, a trickle after it, and part of a last quarter."""
    rng = np.random.default_rng(1)
    offsets = np.concatenate([rng.integers(600, 900, 1400), rng.integers(0, 3200, 1400)])
    names = np.where(rng.random(2800) < offsets / 5000, "space", rng.choice(["tennis", "cooking"], 2800))
    rows = pl.DataFrame(
        {"text": texts_of(names), "name": names, "date": np.datetime64("2017-04-26") + offsets}
    )
    found = find(rows)
    rows = rows.with_columns(
        period=pl.format("{}-Q{}", pl.col("date").dt.year(), pl.col("date").dt.quarter())
    )
    assert set(found.periods.filter("partial")["period"]) == {"2017-Q2", "2026-Q1"}
    for row in found.changes.iter_rows(named=True):
        later, earlier = (
            rows.filter(pl.col("period").is_between(pl.lit(row[span][:7]), pl.lit(row[span][-7:])))
            for span in ("later", "earlier")
        )
        check_comparison(row, "change", later, earlier, tried=1 if row["comparison"] == "overall" else 6)
        if row["comparison"] == "overall":
            assert [len(earlier) / 2800, len(later) / 2800] == pytest.approx([1 / 3, 1 / 3], abs=0.08)
        else:
            assert row["earlier"][-7:] < row["later"][:7] and row["later"].endswith("2025-Q4")
    assert ("science/space", "rising") in called(found.changes)
    cells = dict(rows.filter(name="space")["period"].value_counts().rows())
    assert dict(found.periods.filter(pl.col("texts") > 0, path="science")["period", "texts"].rows()) == cells


def test_at_most_one_shuffled_report_in_twenty_claims_anything(find, survey):
    rows, claims = survey.head(1500), 0
    for seed in range(40):
        shuffled = rows.select("text", pl.col("day", "trust", "rating").shuffle(seed))
        found = find(shuffled, by=["trust", "rating"])
        claims += bool(called(found.changes) | called(found.differences))
    assert claims <= 2


@pytest.mark.parametrize("growth", [lambda time: time > 0.5, lambda time: time], ids=["step", "drift"])
def test_a_topic_that_doubles_from_three_percent_is_found(find, texts_of, growth):
    rng = np.random.default_rng(0)
    offsets = rng.integers(0, 731, 10_000)
    names = rng.choice(["space", "medicine", "hockey", "tennis"], 10_000)
    names[rng.random(10_000) < 0.03 * (1 + growth(offsets / 731))] = "cooking"
    found = find(pl.DataFrame({"text": texts_of(names), "date": np.datetime64("2023-01-01") + offsets}))
    assert called(found.changes.filter(comparison="overall")) == {("cooking", "rising")}


def test_a_doubling_in_the_last_months_is_found_with_its_start(find, texts_of):
    rng = np.random.default_rng(0)
    days = np.datetime64("2023-01-01") + rng.integers(0, 731, 10_000)
    is_cooking = rng.random(10_000) < np.where(days < np.datetime64("2024-10-01"), 0.03, 0.06)
    rows = pl.DataFrame({"text": texts_of(np.where(is_cooking, "cooking", "space")), "date": days})
    row = find(rows).changes.filter(comparison="latest", path="cooking").row(0, named=True)
    assert (row["finding"], row["later"]) == ("rising", "2024-10 to 2024-12")


def test_a_partly_covered_period_is_marked_and_is_no_fall(find, texts_of):
    """Cooking comes up only late in a month, and the last month stops on the 10th."""
    days = pl.date_range(date(2023, 1, 1), date(2024, 3, 10), eager=True).to_list() * 10
    found = find(
        pl.DataFrame({"text": texts_of("cooking" if d.day > 15 else "space" for d in days), "day": days})
    )
    assert set(found.periods.filter("partial")["period"]) == {"2024-03"}
    assert not called(found.changes)
    assert "2024-03 is only partly covered" in found.notes["changes"][-1]


@pytest.mark.parametrize(
    ("days", "every"),
    [
        (
            [
                day
                for day in pl.date_range(date(2024, 1, 1), date(2024, 3, 29), eager=True)
                if day.weekday() < 5
            ],
            "week",
        ),
        ([date(2024, month, 1) for month in range(1, 7)], "month"),
        ([date(2024, month, 28) for month in range(1, 13)], "month"),
    ],
    ids=["weekdays", "firsts", "ends"],
)
def test_the_usual_gaps_between_dates_make_no_period_partial(find, texts_of, days, every):
    timeline = find(pl.DataFrame({"text": texts_of(["space"] * len(days)), "day": days})).timeline
    assert (timeline.every, timeline.partial.any()) == (every, False)


@pytest.mark.parametrize(
    ("stray", "texts"), [(date(1900, 1, 1), 1), (date(1970, 1, 1), 900), (date(2204, 5, 6), 2)]
)
def test_a_stray_date_is_named_and_left_out(find, survey, texts_of, stray, texts, caplog):
    strays = pl.DataFrame({"text": texts_of(["space"] * texts), "day": stray})
    found = find(pl.concat([survey["text", "day"], strays]))
    assert found.periods["period"].n_unique() == 12
    assert f"{texts} text{'s' * (texts > 1)} dated {stray}" in found.notes["periods"][0]
    assert str(stray) in caplog.text


def test_an_earlier_wave_of_a_survey_is_no_stray(find, survey):
    wave = survey.head(2000).with_columns(day=date(2020, 6, 1))
    assert find(pl.concat([survey, wave])).timeline.strays == {}


def test_texts_without_a_date_are_counted(find, survey):
    rows = survey.with_columns(day=pl.when(pl.int_range(pl.len()) % 3 > 0).then("day"))
    undated = rows.filter(IS_TEXT)["day"].null_count()
    assert f"{undated:,} texts with no date" in find(rows).notes["periods"][0]


def test_two_columns_of_dates_get_a_hint(find, survey, caplog):
    rows = survey.with_columns(closed=pl.col("day") + timedelta(3))
    found = find(rows)
    assert found.changes is None and "--date-column: 'day', 'closed'" in caplog.text
    assert "--date-column" in found.notes["changes"][0]
    with pytest.raises(BoxwoodError, match="--date-column"):
        found.table("changes")
    assert find(rows, date_column="closed").changes is not None


def test_a_cell_that_is_no_date_stops_the_trends_however_late_it_comes(find, survey, caplog):
    rows = pl.concat([survey] * 3).with_columns(pl.col("day").dt.to_string("%d/%m/%Y"))
    rows[17_999, "day"], rows[17_999, "text"] = "12/31/2024", "orbit"
    assert find(rows).periods is None and "'12/31/2024'" in caplog.text
    with pytest.raises(BoxwoodError, match="12/31/2024"):
        find(rows, every="month")


def test_a_column_of_nothing_but_a_placeholder_date_gives_no_changes(find, survey):
    assert find(survey.head(50).with_columns(day=date(9999, 12, 31))).changes is None


def test_one_period_has_no_changes_and_says_why(find, survey):
    with pytest.raises(BoxwoodError, match="fewer than two whole years"):
        find(survey, every="year").table("changes")


@pytest.mark.parametrize(
    "values",
    [
        ["-1", "2", "10.5"],
        ["January", "February", "March", "April"],
        ["Dec 2023", "Jan 2024", "Feb 2024"],
        ["2023-9", "2023-10", "2024-1"],
        ["Monday", "Tuesday", "Friday"],
        ["apples", "Week 2", "week 10"],
    ],
)
def test_groups_come_in_their_natural_order(find, texts_of, values):
    rows = pl.DataFrame({"text": texts_of(["space"] * 5 * len(values)), "group": values[::-1] * 5})
    assert find(rows, by="group").differences["value"].unique(maintain_order=True).to_list() == values


def test_free_text_names_no_group(find, texts_of):
    notes = [f"Customer {n} told us that she is moving house" for n in range(40)]
    rows = pl.DataFrame({"text": texts_of(["space"] * 40), "notes": notes})
    rows = pl.concat([rows, rows]).with_columns(name=pl.format("Jo No{}", pl.int_range(80)))
    for column in ("notes", "text", "name"):
        with pytest.raises(BoxwoodError, match="free text"):
            find(rows, by=column)
    mixed = rows.head(40).with_columns(notes=pl.Series(["none"] * 30 + ["Jo is ill"] + notes[31:]))
    assert find(mixed, by="notes").groups[0].table.labels == ["none", "(10 others)"]


def test_what_a_cluster_is_sent_can_be_pickled(model, survey, found):
    def by_pickle(function, items):
        return (pickle.loads(pickle.dumps(function))(item) for item in items)

    token = runner.set(by_pickle)
    try:
        page = TopicModel(model).report(survey, by=["trust", "rating"], mean="rating")
    finally:
        runner.reset(token)
    assert page.findings.differences.equals(found.differences)


def test_a_few_equal_ratings_make_no_driver(find, survey, texts_of):
    rest = survey.filter(pl.col("name") != "cooking")["text", "rating"]
    cooking = pl.DataFrame({"text": texts_of(["cooking"] * 10), "rating": [5] * 10})
    row = find(pl.concat([rest, cooking]), mean="rating").drivers.filter(path="cooking").row(0, named=True)
    assert row["finding"] is None and row["low"] < 4.9
    assert not called(find(survey.with_columns(rating=0.1), mean="rating").drivers)


def test_a_text_with_several_topics_counts_once_in_their_parent(find, texts_of):
    rows = pl.DataFrame(
        {"text": texts_of(["space", "tennis"]), "label": ["space; medicine; cooking", "tennis"]}
    )
    common = find(rows, multi=True, examples="label").common
    assert dict(common["path", "share"].rows()) == dict.fromkeys(HOLDS, 0.5) | {"sport/hockey": 0}


def test_an_audit_corrects_the_commonest_topics(model, find, survey):
    """Every text that the model takes for tennis is truly about hockey."""
    rows = survey.with_columns(pl.when(IS_TEXT).then(pl.col("text") + " " + pl.int_range(6000).cast(str)))
    truth = dict(
        rows.select("text", pl.col("name").replace({"tennis": "hockey", "unfiled": "(none)"})).rows()
    )
    audit = TopicModel(model).audit(rows, 300)
    common = find(rows, audit=audit.with_columns(correct_path=pl.col("text").replace(truth))).common
    row = common.filter(path="sport/hockey").row(0, named=True)
    true_share = survey.filter(IS_TEXT)["name"].is_in(["hockey", "tennis"]).mean()
    assert row["share"] < row["low"] < true_share < row["high"]
    assert common["path"][-1] == "sport/tennis"


def test_non_answers_that_an_audit_gives_a_topic_stay_out_of_the_corrected_shares(model, find, survey):
    truth = dict(survey.select("text", pl.col("name").replace(["non-answer", "unfiled"], "cooking")).rows())
    audit = TopicModel(model).audit(survey, 300).with_columns(correct_path=pl.col("text").replace(truth))
    common = find(survey, audit=audit).common
    assert common.filter(level=1)["corrected_share"].sum() == pytest.approx(1, abs=0.02)


def test_a_long_text_is_quoted_by_its_most_telling_sentence(find):
    filler = "We wrote to you about this matter in the spring. " * 6
    text = f"{filler}The rocket left its orbit to follow the comet. {filler}"
    common = find(pl.DataFrame({"text": [text]}), passages=3).common
    assert common["quotation"][0] == "The rocket left its orbit to follow the comet."


def test_nothing_but_blanks_is_said(find, texts_of):
    with pytest.raises(BoxwoodError, match="only blanks and non-answers"):
        find(texts_of(["blank", "non-answer"]).to_frame())


@given(st.lists(st.integers(0, 3000), min_size=4, max_size=4))
def test_fishers_test_is_scipys(cells):
    a, b, c, d = cells
    tails = [stats.fisher_exact([[a, b + 1], [c, d + 1]], side).pvalue for side in ("less", "greater")]
    pair = np.array([[a], [a + b + 1], [c], [c + d + 1]])
    assert fisher(*pair)[0] == pytest.approx(min(2 * min(tails), 1), rel=1e-6, abs=1e-280)
    low, high = newcombe(*pair)
    assert -1 <= low[0] <= a / (a + b + 1) - c / (c + d + 1) <= high[0] <= 1


def test_holm_steps_down_and_stops_at_the_first_failure():
    assert holm(np.array([0.04, np.nan, 0.012, 0.03, 0.016]), 0.05).tolist() == [0, 0, 1, 0, 1]
