import numpy as np
from numpy.testing import assert_allclose

from urbanlab.methods.ranking.entropy import entropy_weights, indicator_weights, min_max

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


def test_given_weights_are_normalised_or_leave_their_rest_to_entropy():
    assert_allclose(indicator_weights(SCALED, np.array([4.0, 2, 2, 0])), [0.5, 0.25, 0.25, 0])
    mixed = indicator_weights(SCALED, np.array([np.nan, np.nan, 0.5, 0]))
    assert_allclose(mixed, [0.5 * 0.4694 / 0.6760, 0.5 * 0.2066 / 0.6760, 0.5, 0], atol=1e-4)


def test_a_constant_column_does_not_take_the_share_that_given_weights_leave():
    scaled = np.array([[0, 0.5], [1, 0.5]])
    assert indicator_weights(scaled, np.array([0.4, np.nan])).tolist() == [1, 0]
