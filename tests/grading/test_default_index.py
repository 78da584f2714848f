"""What can be said in defence of the default score, weights and grades."""

import logging

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import urbanlab
from urbanlab.methods.ranking.scaling import min_max, squeeze_tails, wild_values

INDICATORS = {
    "people": {"group": "size"},
    "gdp": {"group": "size"},
    "parks": {"group": "nature"},
    "smoke": {"group": "nature", "direction": "cost"},
}
NAMES, SEEDS = list(INDICATORS), st.integers(0, 2**16)
few = settings(max_examples=12)


def towns(seed, count=60):
    """Simulated: two skewed indicators, a bell-shaped one, and one that is often 0."""
    rng = np.random.default_rng(seed)
    people, smoke = rng.lognormal(12, 1, count), rng.lognormal(2, 1, count) * (np.arange(count) % 3 > 0)
    columns = [people, people * rng.lognormal(0, 0.4, count), rng.normal(40, 8, count), smoke]
    return pd.DataFrame(np.transpose(columns), columns=NAMES).assign(id=[f"t{n}" for n in range(count)])


def graded(table, indicators=INDICATORS, **options):
    system = {"id": "id", "time": "year" if "year" in table else None, "indicators": indicators}
    return urbanlab.grade(table, system, **{"screening": False, "rank_draws": 1} | options)


@few
@given(
    SEEDS, st.integers(4, 60), st.sampled_from(NAMES), st.sampled_from(["idxmin", "idxmax"]), st.booleans()
)
def test_a_small_change_moves_every_score_a_little_at_zero_too(seed, count, name, end, up):
    table = towns(seed, count)
    changed = table.copy()
    changed.loc[getattr(table[name], end)(), name] += (1e-6 if up else -1e-6) * table[name].std()
    before, after = (graded(each).scores for each in (table, changed))
    assert after["closeness"].to_numpy() == pytest.approx(before["closeness"].to_numpy(), abs=1e-4)


@settings(max_examples=300)
@given(
    arrays(float, st.integers(2, 45), elements=st.integers(-9, 9), fill=st.nothing()), st.integers(1, 2000)
)
def test_raising_a_value_never_loses_ground_to_another(values, gain):
    def lead(column):
        scaled = min_max(squeeze_tails(column, column)[:, None], np.array([True]))[:, 0]
        return scaled[0] - scaled

    values = values**3 + np.arange(len(values)) / 1000
    assert (lead(values + gain * (np.arange(len(values)) == 0)) >= lead(values) - 1e-12).all()


@few
@given(SEEDS, st.integers(0, 11), st.sampled_from(NAMES), st.sampled_from([0.01, 0.3, 3, 1000]))
def test_with_given_weights_improving_never_lowers_a_rank(seed, row, name, gain):
    table = towns(seed, 12)
    indicators = {each: INDICATORS[each] | {"weight": weight} for weight, each in enumerate(NAMES, 1)}
    better = table.copy()
    better.loc[row, name] += gain * table[name].std() * (-1 if name == "smoke" else 1)
    assert graded(better, indicators).scores["rank"][row] <= graded(table, indicators).scores["rank"][row]


@few
@given(SEEDS, st.sampled_from([1e-6, 0.37, 1e9]), st.sampled_from([-1000, -1, 273.15]))
def test_unit_zero_point_and_row_order_change_nothing(seed, unit, zero):
    table = towns(seed)
    table.loc[[3, 8], "gdp"] = np.nan
    other = table.assign(**{name: (table[name] + zero) * unit for name in NAMES})[::-1]
    before, after = (
        graded(each, rank_draws=18).scores.set_index("id").sort_index() for each in (table, other)
    )
    pd.testing.assert_frame_equal(before, after, atol=1e-8)


def check_wild_cell(table, indicators, row, name, factor):
    wild = table.copy()
    wild.loc[row, name] = factor * table[name].max()
    before, after = graded(table, indicators), graded(wild, indicators)
    assert [str(table["id"][row]), name] in after.outliers[["id", "indicator"]].to_numpy().tolist()
    assert f"{name} of {table['id'][row]}" in " ".join(after.notes)
    assert after.scores["grade"].eq(before.scores["grade"]).drop(row).mean() >= 0.9


@few
@given(SEEDS, st.sampled_from(NAMES), st.sampled_from([10, 32, -32, 1e9]))
def test_a_wild_cell_is_named_and_others_keep_their_grades(seed, name, factor):
    check_wild_cell(towns(seed, 300), INDICATORS, seed % 300, name, factor)


def test_a_wild_cell_in_the_census_is_named_and_grades_spread(real_data):
    table = pd.read_csv(real_data / "china_census/indicators_2020.csv").rename(columns={"code": "id"})
    names = ["人口数_合计", "平均受教育年限_合计", "人均住房建筑面积", "人口比重_15-64岁"]
    indicators = {name: {"group": "size" if name == names[0] else "life"} for name in names}
    for row, name in enumerate(names):
        check_wild_cell(table.astype({name: float}), indicators, 50 * row, name, 32)
    check_spread(graded(table, indicators).scores, ["size", "life"])


def test_long_tails_are_rarely_called_wild():
    columns = np.random.default_rng(0).lognormal(size=(200, 300))
    assert np.mean([wild_values(column).any() for column in columns]) < 0.05
    assert not wild_values(np.array([0.0] * 50 + [30, 40])).any()


def check_spread(scores, groups):
    assert scores["grade"].value_counts(normalize=True).between(0.19, 0.21).tolist() == [True] * 5
    for group in groups:
        assert scores[group].between(5, 95).mean() > 0.7
        assert scores[group].quantile(0.9) - scores[group].quantile(0.1) > 30


@few
@given(SEEDS)
def test_group_scores_and_grades_spread_though_one_place_is_tiny_and_one_huge(seed):
    table = towns(seed, 300)
    table.loc[[0, 1], ["people", "gdp"]] = [[1, 1], [1e9, 1e9]]
    check_spread(graded(table).scores, ["size", "nature"])


def panel(seed):
    """Every indicator of every town grows along a line."""
    table = towns(seed, 30)
    years = [table.assign(**table[NAMES] * (1 + step / 20), year=2000 + step) for step in (0, 1, 4, 5)]
    return pd.concat(years, ignore_index=True)


@few
@given(SEEDS, st.integers(30, 89), st.sampled_from(NAMES))
def test_a_gap_in_a_panel_is_filled_from_the_places_own_series(seed, row, name):
    table = panel(seed)
    truth, table.loc[row, name] = table[name][row], np.nan
    filled = graded(table.sample(frac=1, random_state=seed)).filled
    assert filled[["value", "basis"]].to_numpy().tolist() == [[pytest.approx(truth), "own series"]]


@few
@given(SEEDS, st.booleans())
def test_a_place_with_too_little_data_is_named_and_not_ranked(seed, yearly):
    table = panel(seed) if yearly else towns(seed)
    row = seed % len(table)
    table.loc[row, NAMES[1:]] = np.nan
    result = graded(table)
    assert result.left_out["id"].tolist() == [table["id"][row]]
    assert result.scores.index.tolist() == table.index.drop(row).tolist()


def test_what_is_left_out_is_logged_and_most_of_the_weight_counts_as_most_of_the_data(caplog):
    table = towns(0)
    table.loc[7, "gdp"] = np.nan
    with caplog.at_level(logging.WARNING, "urbanlab"):
        result = graded(table, INDICATORS | {"gdp": {"weight": 0.7}})
    assert result.left_out["id"].tolist() == ["t7"]
    assert "too little data to be ranked (most_filled=0.5): t7" in caplog.text


def test_filled_values_widen_an_interval_and_those_of_a_series_less():
    def width(table, **options):
        scores = graded(table, rank_draws=450, weight_spread=0, drop_chance=0, **options).scores
        return (scores["rank_worst"] - scores["rank_best"])[40:45].sum()

    gaps = panel(0)
    gaps.loc[40:44, ["parks", "smoke"]] = np.nan
    assert width(gaps, fill="median") > 1.5 * width(gaps)
    same_values = gaps.fillna(gaps.groupby("year")[NAMES].transform("median"))
    assert width(gaps, fill="median") > 1.5 * width(same_values)


def test_an_amount_in_thousands_among_units_is_wild_and_a_zero_is_not():
    amounts = np.random.default_rng(0).lognormal(9, 0.5, 60)
    amounts[3], amounts[4] = amounts[3] / 1000, 0
    assert np.flatnonzero(wild_values(amounts)).tolist() == [3]
