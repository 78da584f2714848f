import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from urbanlab.methods.boosting import Growth, boost
from urbanlab.methods.relevance import tree_relevance


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(1600, 6)).astype(np.float32)
    target = (features[:, 0] > 0.3) * (features[:, 1] > 0) * 2 + np.abs(features[:, 2]) - 1.2
    return features, target + rng.normal(0, 0.2, 1600), np.arange(1600) % 4 != np.arange(2)[:, None]


def test_a_stump_is_scikit_learns(rows):
    features, target, seen = rows[0].round().clip(-1, 1), *rows[1:]
    inputs = np.stack([features] * 2)
    forest, _ = boost(inputs, np.stack([target] * 2), seen, Growth(1, 1, 1.0, rows=2000, penalty=1e-3), False)
    for own, said in zip(seen, forest.predict(inputs), strict=True):
        peer = DecisionTreeRegressor(max_depth=1).fit(features[own], target[own])
        np.testing.assert_allclose(said, peer.predict(features), atol=1e-4)


def test_a_forest_is_as_good_as_scikit_learns_and_never_learns_a_row_that_it_has_not_seen(rows):
    features, target, seen = rows
    inputs, targets, growth = np.stack([features] * 2), np.stack([target] * 2), Growth(60, 4, 0.2, bins=64)
    said = boost(inputs, targets, seen, growth, False)[0].predict(inputs)
    peer = HistGradientBoostingRegressor().fit(features[seen[0]], target[seen[0]]).predict(features)
    assert (said[0] - target)[~seen[0]].std() < 1.1 * (peer - target)[~seen[0]].std()
    np.testing.assert_array_equal(boost(inputs, targets * seen, seen, growth, False)[0].predict(inputs), said)


def test_a_forest_of_noise_stops_at_once(rows):
    features, _, seen = rows
    inputs, noise = np.stack([features] * 2), np.random.default_rng(1).normal(size=seen.shape)
    assert np.abs(boost(inputs, noise, seen, Growth(200, 4, 0.2))[0].predict(inputs)).mean() < 0.06


@pytest.mark.parametrize("seen", [[True, True], [False, True]])
def test_folds_that_see_every_row_or_none_still_predict(rows, seen):
    inputs, target = np.stack([rows[0][:20]] * 2), np.stack([rows[1][:20]] * 2)
    forest, _ = boost(inputs, target, np.repeat(np.c_[seen], 20, axis=1), Growth(20, 3, 0.2))
    assert not forest.predict(inputs).any()


def test_relevance_finds_what_parts_classes_with_no_order(rows):
    features, _, seen = rows
    classes = np.where(features[:, 4] > 0.5, 1, 2 * (features[:, 5] > 0))
    assert set(tree_relevance(features, classes, seen, True).argsort()[:, -2:].ravel()) == {4, 5}
