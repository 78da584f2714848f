"""Scores, ranks and their intervals, and what holds a place back."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import spearmanr

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.methods.ranking.closeness import METHODS, weighted_sum
from urbanlab.methods.ranking.ranks import central_ranks, doubted_weights, grades, rank_correlations, ranks
from urbanlab.methods.ranking.weights import WEIGHTINGS

TABLES = arrays(float, st.tuples(st.integers(2, 8), st.just(3)), elements=st.integers(-3, 12))
CUTS = [0.7, 0.6, 0.5, 0.4]
MIXED = {"a": {"group": "g"}, "b": {"direction": "cost", "group": "g"}, "c": {"group": "h"}}


def graded(values, indicators=MIXED, ids=None, years=None, **options):
    frame = pd.DataFrame(values, columns=list(indicators))
    frame = frame.assign(city=[f"c{n}" for n in (range(len(frame)) if ids is None else ids)], year=years or 0)
    system = {"id": "city", "time": "year" if years else None, "indicators": indicators}
    return urbanlab.grade(
        frame, system, **{"screening": False, "rank_draws": 50, "keep_rows": True} | options
    )


def test_set_pair_ratios_are_the_formula_worked_by_hand():
    # Identity and contrary: (1, 4), (2, 2), (4, 1) fifths for a, and (3, 1), (1, 3), (2, 1.5) quarters for b.
    system = {"a": {"weight": 3, "group": "g"}, "b": {"weight": 1, "direction": "cost", "group": "h"}}
    scores = graded([[1, 10], [2, 30], [4, 15]], system, method="set_pair_ratios", cuts=CUTS).scores
    assert scores["closeness"].tolist() == pytest.approx([0.3375, 1.45 / 3.4, 2.9 / 3.875], abs=1e-12)
    assert scores["g"].tolist() == pytest.approx([20, 50, 80])
    assert scores["h"].tolist() == pytest.approx([75, 25, 100 * 2 / 3.5])
    assert scores[["rank", "grade"]].to_numpy().tolist() == [[3, 5], [2, 4], [1, 1]]


def test_weights_match_the_reference():
    values = [[30, 30, 38, 29], [19, 54, 86, 29], [19, 15, 85, 28.9], [68, 70, 60, 29]]
    weights = graded(values, dict.fromkeys("abcd"), weighting="entropy").weights["weight"]
    assert weights.tolist() == pytest.approx([0.4694, 0.2066, 0.1755, 0.1484], abs=5e-5)


def test_topsis_matches_the_reference():
    system = {"a": {"weight": 1, "direction": "cost"}, "b": {"weight": 1}}
    scores = graded([[1, 3000], [2, 3750], [5, 4500]], system).scores
    assert scores["topsis"].tolist() == pytest.approx([0.5, 0.6172, 0.5], abs=5e-5)
    assert scores["topsis_rank"].tolist() == [2, 1, 2]


def test_the_cuts_give_the_published_grades():
    published = np.array([0.7365, 0.6808, 0.5637, 0.5220, 0.4957, 0.4308, 0.2922, 0.7, 0.1 + 0.7 - 0.4])
    assert grades(published, np.array(CUTS)).tolist() == [1, 2, 3, 3, 4, 4, 5, 1, 4]


def test_a_column_that_is_not_positive_is_mapped_onto_one_to_two():
    result = graded([[-4], [0], [4]], {"growth": {}}, method="set_pair_ratios")
    assert result.scores["closeness"].tolist() == pytest.approx([1 / 3, 9 / 17, 2 / 3])
    assert "growth" in result.notes[-1]
    stretched = graded([[6], [10], [14]], {"growth": {}}, method="set_pairs").scores["closeness"]
    assert stretched.tolist() == pytest.approx([0, 10 / 17, 1])


@settings(max_examples=15)
@given(TABLES, st.randoms(), st.lists(st.sampled_from([1e-9, 0.37, 1, 1e12]), min_size=3, max_size=3))
def test_row_order_and_units_change_nothing(values, random, factors):
    order = random.sample(range(len(values)), len(values))
    changed = graded((values * factors)[order], ids=order).scores.set_axis(order).sort_index()
    pd.testing.assert_frame_equal(changed, graded(values).scores, atol=1e-9)


@given(TABLES, arrays(float, 3, elements=st.integers(0, 3)))
def test_a_place_that_is_at_least_as_good_never_ranks_lower(values, gain):
    scores = graded(np.vstack([values, values[0] + gain * [1, -1, 1]])).scores
    assert scores.notna().all(axis=None)
    for column in ("rank", "grade", "topsis_rank", "rank_best", "rank_worst"):
        assert scores[column].iloc[-1] <= scores[column].iloc[0]


def test_only_places_that_trade_indicators_off_have_wide_intervals():
    system = {"a": {"weight": 1.1}, "b": {"weight": 1}}
    scores = graded([[9, 9], [6, 3], [3, 6], [1, 1]], system).scores
    assert scores[["rank_best", "rank_worst"]].to_numpy().tolist() == [[1, 1], [2, 3], [2, 3], [4, 4]]


@pytest.mark.parametrize(("drop", "worst"), [(0, 1), (0.3, 2)])
def test_a_lead_that_rests_on_one_indicator_shows_when_it_is_dropped(drop, worst):
    system = {"a": {"weight": 9}, "b": {"weight": 1}}
    assert graded([[9, 1], [1, 9]], system, drop_chance=drop).scores["rank_worst"][0] == worst


def test_an_interval_leaves_out_the_tails():
    ranked = np.array([[2] * 4 + [1] * 97])
    assert [central_ranks(ranked, level)[1][0] for level in (0.9, 0.95)] == [1, 2]


def test_the_intervals_hold_the_ranks_of_every_method_and_weighting():
    values = np.random.default_rng(0).lognormal(size=(60, 3))
    result, narrow = (
        graded(values),
        graded(values, rank_doubt="weights", weight_spread=0, drop_chance=0).scores,
    )
    assert narrow["rank_best"].equals(narrow["rank_worst"])
    for method in METHODS:
        for weighting in WEIGHTINGS:
            rank = graded(values, method=method, weighting=weighting, rank_draws=1).scores["rank"]
            assert rank.between(result.scores["rank_best"], result.scores["rank_worst"]).all()
            row = result.sensitivity.set_index(["method", "weighting"]).loc[method, weighting]
            assert row["rank_correlation"] == pytest.approx(spearmanr(rank, result.scores["rank"])[0])


def test_no_draw_drops_every_weight():
    assert doubted_weights(np.array([1.0, 0]), 200, 0.25, 0.9, np.random.default_rng(0))[0].min() >= 0.75


def test_years_share_one_scale_and_are_ranked_apart():
    result = graded([[1], [2], [2], [4]], {"a": {}}, ids=[0, 1, 0, 1], years=[2010, 2010, 2020, 2020])
    assert result.scores["rank"].tolist() == [2, 1, 2, 1]
    paths = result.paths[["2010", "2020", "change"]].to_numpy()
    assert paths == pytest.approx(np.array([[0, 1, 1], [1, 3, 2]]) / 3)


def test_the_weakest_indicator_follows_direction_and_is_never_a_filled_value():
    weakest = graded([[9, 9, 5], [1, 1, 9], [np.nan, 0, 7], [5, 5, 1]], weakest=1).weakest
    assert weakest["indicator"].tolist() == ["b", "a", "c", "c"]


def test_rank_correlations_are_scipys():
    values = np.random.default_rng(0).integers(5, size=(30, 4))
    assert rank_correlations(values[:, 1:], values[:, 0]) == pytest.approx(spearmanr(values)[0][0, 1:])


def test_forward_selection_passes_over_a_copy():
    first, second = np.random.default_rng(0).uniform(1, 5, (2, 100))
    closeness = weighted_sum(np.column_stack([first, first, second]) / 5)
    assert closeness.forward_order(np.ones(3))[1] == 2


def test_a_switch_given_as_a_word_is_an_error():
    with pytest.raises(UserError, match="screening must be true or false"):
        urbanlab.grade(pd.DataFrame({"id": [*"ab"], "x": [1, 2]}), {"indicators": ["x"]}, screening="no")


def test_a_score_says_how_much_of_its_weight_was_filled_in_and_a_region_is_no_id():
    table = pd.DataFrame({"region": [*"nns"], "city": [*"abc"], "gdp": [1, None, 3], "parks": [4, 5, 7]})
    system = {"indicators": {"gdp": {"weight": 0.7}, "parks": {"weight": 0.3}}}
    scores = urbanlab.grade(table, system, screening=False, most_filled=1).scores
    assert scores.set_index("id")["filled_weight"].to_dict() == pytest.approx({"a": 0, "b": 0.7, "c": 0})


def test_ranks_equal_pandas_with_ties_and_periods():
    rng = np.random.default_rng(0)
    scores, periods = rng.integers(0, 9, (60, 5)) / 7, rng.integers(0, 3, 60)
    expected = pd.DataFrame(scores).groupby(periods).rank(method="min", ascending=False)
    np.testing.assert_array_equal(ranks(scores, periods), expected)


def test_a_range_is_best_inside_and_worse_with_distance():
    result = graded([[7], [8.5], [6], [9.5], [4.5]], {"ph": {"best": [6.5, 8.5]}})
    assert result.scores["closeness"].tolist() == pytest.approx([1, 1, 0.75, 0.5, 0])
    assert result.weights["direction"].tolist() == ["range"]
    assert result.weakest["value"].tolist() == [7, 8.5, 6, 9.5, 4.5]


def test_coupling_coordination_and_obstacles_worked_by_hand():
    system = {"a": {"weight": 3, "group": "g"}, "b": {"weight": 1, "group": "h"}}
    result = graded([[0, 0], [10, 10], [8, 2], [3, 3]], system)
    assert result.coordination["coupling"].tolist() == pytest.approx([0, 1, 0.8, 1])
    assert result.coordination["coordination"].tolist() == pytest.approx([0, 1, 0.52**0.5, 0.3**0.5])
    assert result.coordination["lagging"][2] == "h"
    obstacles = result.obstacles.pivot(index="id", columns="indicator", values="obstacle")
    assert obstacles.to_numpy() == pytest.approx(
        np.array([[0.75, 0.25], [0, 0], [3 / 7, 4 / 7], [0.75, 0.25]])
    )
    assert graded([[1], [2]], {"a": {}}).coordination is None
