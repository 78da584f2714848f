"""Weights, against reference values and pymcdm."""

import numpy as np
import pandas as pd
import pymcdm
import pytest
from numpy.testing import assert_allclose

import urbanlab
from urbanlab.methods.ranking.scaling import min_max
from urbanlab.methods.ranking.weights import WEIGHTINGS, completed, critic_weights, entropy_weights

VALUES = np.array([[30, 30, 38, 29], [19, 54, 86, 29], [19, 15, 85, 28.9], [68, 70, 60, 29]])
SCALED = min_max(VALUES, np.ones(4, dtype=bool))


def test_reference_values():
    assert_allclose(entropy_weights(VALUES), [0.4630, 0.3992, 0.1378, 0.0000], atol=5e-5)
    assert_allclose(entropy_weights(SCALED), [0.4694, 0.2066, 0.1755, 0.1484], atol=5e-5)


def test_a_cost_is_reversed_and_a_constant_weighs_nothing():
    scaled = min_max(np.array([[-2, 0.3], [0, 0.1 + 0.2], [6, 0.3]]), np.array([False, True]))
    assert_allclose(scaled, [[1, 0.5], [0.75, 0.5], [0, 0.5]])
    assert entropy_weights(scaled).tolist() == [1, 0]
    assert entropy_weights(np.zeros((3, 2))).tolist() == [0.5, 0.5]


def test_given_weights_are_normalised_or_leave_their_rest_to_the_derived_ones():
    derived = entropy_weights(SCALED)
    assert_allclose(completed(np.array([4.0, 2, 2, 0]), derived), [0.5, 0.25, 0.25, 0])
    mixed = completed(np.array([np.nan, np.nan, 0.5, 0]), derived)
    assert_allclose(mixed, [0.5 * 0.4694 / 0.6760, 0.5 * 0.2066 / 0.6760, 0.5, 0], atol=1e-4)


@pytest.mark.parametrize("weighting", WEIGHTINGS.values())
def test_a_constant_column_takes_no_weight(weighting):
    scaled = np.array([[0, 0.5, 0], [1, 0.5, 1]])
    assert weighting(scaled).tolist() == [0.5, 0, 0.5]
    assert completed(np.array([0.4, np.nan, 0.4]), weighting(scaled)).tolist() == [0.5, 0, 0.5]


def test_critic_pays_less_for_a_copy():
    first, second = np.random.default_rng(0).random((2, 500))
    assert_allclose(critic_weights(np.column_stack([first, first, second])), [0.25, 0.25, 0.5], atol=0.01)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize(("method", "theirs"), [("topsis", "TOPSIS"), ("weighted_sum", "WSM")])
def test_scores_and_weights_equal_pymcdms(weighting, method, theirs):
    values, types = np.random.default_rng(0).lognormal(size=(40, 5)), np.array([1, -1, 1, 1, -1])
    table = pd.DataFrame(values, columns=list("abcde")).assign(id=range(40))
    system = {
        "indicators": {name: {"direction": int(sign)} for name, sign in zip("abcde", types, strict=True)}
    }
    result = urbanlab.grade(
        table, system, method=method, weighting=weighting, outliers="keep", screening=False
    )

    minmax = pymcdm.normalizations.minmax_normalization
    # pymcdm's weights know no directions, and its entropy no zeros.
    scaled = pymcdm.helpers.normalize_matrix(values, minmax, types) + 1e-15
    weights = getattr(pymcdm.weights, f"{weighting}_weights")(scaled)
    assert_allclose(result.weights["weight"], weights, atol=1e-10)
    assert_allclose(
        result.scores["closeness"], getattr(pymcdm.methods, theirs)(minmax)(values, weights, types)
    )


def test_a_groups_weight_is_divided_among_its_indicators():
    table = pd.DataFrame(VALUES, columns=list("abcd")).assign(id=list("wxyz"))
    indicators = {
        "a": {"group": "g", "weight": 0.5},
        "b": {"group": "g"},
        "c": {"group": "g"},
        "d": {"group": "h"},
    }
    system = {"groups": {"g": 1, "h": 3}, "indicators": indicators}
    result = urbanlab.grade(table, system, screening=False)
    assert_allclose(result.weights["weight"], [1 / 8, 1 / 16, 1 / 16, 3 / 4])
    assert_allclose(100 * result.scores["closeness"], result.scores[["g", "h"]] @ [0.25, 0.75])
