import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from urbanlab.core.files import read_json, write_json
from urbanlab.tables.features.transform import Transform

numbers = arrays(
    float, (12, 3), elements=st.integers(-(10**9), 10**9).map(lambda n: n / 1000) | st.just(np.nan)
)
scalings = st.sampled_from(["log", "standard", "minmax"])


def table(values):
    return pd.DataFrame(values, columns=list("abc"))


@pytest.mark.parametrize(("scaling", "reference"), [("standard", StandardScaler), ("minmax", MinMaxScaler)])
def test_scalers_match_scikit_learn(scaling, reference):
    frame = table(np.random.default_rng(0).normal(5, 3, (50, 3)))
    np.testing.assert_allclose(
        Transform.fit(frame, scaling)(frame), reference().fit_transform(frame), atol=1e-6
    )


@given(numbers, numbers, scalings)
def test_features_are_finite_and_bounded_on_any_new_rows(training, new, scaling):
    assert np.abs(Transform.fit(table(training), scaling)(table(new))).max() <= 6


@given(numbers, scalings)
def test_units_do_not_matter(values, scaling):
    first, second = (Transform.fit(frame, scaling)(frame) for frame in (table(values), table(values * 1024)))
    np.testing.assert_allclose(first, second, atol=1e-3)


def test_amounts_become_logarithms_and_symmetric_numbers_keep_their_shape():
    normal = np.random.default_rng(0).normal(size=(2000, 3))
    for frame in (table(np.exp(normal)), table(normal)):
        assert np.corrcoef(Transform.fit(frame, "log")(frame)[:, 0], normal[:, 0])[0, 1] > 0.999


def test_a_few_codes_for_missing_do_not_squeeze_the_other_values():
    values = np.random.default_rng(0).normal(size=(600, 3))
    values[:3] = [-9999, 99999, 0]
    assert Transform.fit(table(values), "log")(table(values))[3:].std(axis=0) == pytest.approx(1, abs=0.02)


def test_categories_gaps_and_constants_survive_json(tmp_path):
    training = pd.DataFrame({"x": [1, np.nan, 3, 5], "same": 7.0, "kind": ["a", "b", None, "a"]})
    write_json(Transform.fit(training, "minmax").to_json(), tmp_path / "t.json")
    transform = Transform.from_json(read_json(tmp_path / "t.json"))
    new = pd.DataFrame({"kind": ["b", "new"], "same": [9.0, 7.0], "x": [np.nan, 5]})
    assert transform.sources == ["x", "same", "x", "kind", "kind"]
    assert transform(new).tolist() == [[0.5, 0, 1, 0, 1], [1, 0, 0, 0, 0]]
