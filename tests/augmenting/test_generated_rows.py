"""Decoding, mixing, filtering and the measures of fidelity, none of which trains anything."""

import json

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import f1_score

from urbanlab.data import Batch, DataSpec
from urbanlab.methods.generation import fidelity
from urbanlab.methods.generation.class_moments import class_moments
from urbanlab.methods.generation.mixing import DROPPED, filtered, rows_to_draw
from urbanlab.methods.generation.strata import Strata
from urbanlab.models import Logistic
from urbanlab.studies.augment.gains import gains
from urbanlab.tables.features.decoding import decode, domains_of, labelled
from urbanlab.tables.features.scaling import KINDS
from urbanlab.tables.features.transform import Transform


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "coast": pd.array(rng.choice(["east", "west", "none"], 90), dtype="str"),
            "people": rng.integers(1000, 2_000_000, 90).astype(float),
            "share": rng.random(90).round(2),
            "tiny": rng.random(90) * 1e-12,
            "growth": rng.normal(0, 3, 90),
            "lanes": rng.choice([2.0, 4.0, 8.0], 90),
            "constant": 7.5,
        }
    )


@pytest.mark.parametrize("scaling", [*KINDS, "log+standard"])
def test_decoding_undoes_the_transform(table, scaling):
    transform = Transform.fit(table, scaling)
    decoded = decode(transform(table), transform, json.loads(json.dumps(domains_of(table))))
    pd.testing.assert_frame_equal(
        decoded.drop(columns="growth"), table.drop(columns="growth"), check_dtype=False, atol=1e-18
    )
    np.testing.assert_allclose(decoded["growth"], table["growth"], atol=1e-4)


def test_any_features_decode_to_possible_values(table):
    table.loc[::4, "share"] = np.nan
    table["empty"] = np.nan
    table["port"] = np.where(np.arange(90) < 60, 0.0, np.arange(90))
    transform = Transform.fit(table, "log")
    wild = np.random.default_rng(1).normal(0, 4, (500, len(transform.sources)))
    decoded = decode(wild, transform, domains_of(table))
    for name in ("people", "share", "tiny", "growth", "constant"):
        assert decoded[name].between(table[name].min(), table[name].max()).all()
    assert decoded["people"].dtype == np.int64
    assert decoded["share"].equals(decoded["share"].round(2))
    assert decoded["tiny"].nunique() > 50
    assert set(decoded["lanes"]) == {2, 4, 8}
    assert set(decoded["coast"]) == {"east", "west", "none"}
    assert sorted(set(decoded["port"]))[:2] == [0, 60]
    assert decoded["empty"].isna().all()


def test_an_indicator_named_target_is_not_lost():
    frame = labelled(pd.DataFrame({"target": [1], "target_indicator": [2]}), target=["a"])
    assert frame.iloc[0].to_dict() == {"target_indicator_": 1, "target_indicator": 2, "target": "a"}


@pytest.mark.parametrize(
    ("mix", "amount", "expected"),
    [
        ("root", 0.9, [14, 0, 42, 70]),
        ("equal", 0.9, [42, 0, 42, 42]),
        ("balanced", 0.5, [51, 0, 19, 0]),
        ("balanced", 2, [136, 0, 104, 40]),
        ("large", None, [56, 0, 504, 1400]),
    ],
)
def test_the_mixes_share_out_the_rows(mix, amount, expected):
    assert rows_to_draw(np.array([4, 0, 36, 100]), mix, amount).tolist() == expected


def test_a_large_table_gets_fewer_draws_for_each_row():
    assert [rows_to_draw(np.array([rows]), "root")[0] for rows in (5000, 40_000)] == [25_000, 40_000]


def test_the_filters():
    meant, judged = np.array([0, 0, 0, 1, 2, 2, 3]), np.array([0, 1, 2, 1, 2, 3, 2])
    no = DROPPED
    assert filtered(meant, judged, "soft", False).tolist() == [0, 1, 2, 1, 2, no, no]
    assert filtered(meant, judged, "drop", True).tolist() == [0, no, no, 1, 2, no, no]
    assert filtered(meant, judged, "relabel", False).tolist() == [0, no, no, 1, 2, no, no]
    # Level 3 has no accepted draw, so it neither gives nor takes any.
    assert filtered(meant, judged, "relabel", True).tolist() == [0, 1, no, 1, 2, no, no]


def test_class_moments_recover_a_known_covariance_and_steady_a_rare_level():
    rng, covariance = np.random.default_rng(0), np.array([[1.0, 0.9], [0.9, 1.0]])
    codes = np.repeat(np.arange(5), [2000, 2000, 2000, 2000, 1])
    rows = rng.multivariate_normal([0, 0], covariance, len(codes)) + codes[:, None]
    rows[-1] = 8
    moments = class_moments(rows, np.eye(5)[codes], ordered=True)
    np.testing.assert_allclose(moments.colouring @ moments.colouring, covariance, atol=0.05)
    np.testing.assert_allclose(moments.colouring @ moments.whitening, np.eye(2), atol=1e-9)
    np.testing.assert_allclose(moments.means[:, 0], [0, 1, 2, 3, 5], atol=0.15)
    np.testing.assert_allclose(class_moments(rows, np.eye(5)[codes], ordered=False).means[4], 8)


def test_distances_match_scipy_and_expose_copies():
    training, unseen, made = np.random.default_rng(0).normal(size=(3, 200, 5))
    nearest = fidelity.nearest_distances(unseen, training)
    np.testing.assert_allclose(nearest, cdist(unseen, training).min(axis=1))
    assert fidelity.distance_ratio(fidelity.nearest_distances(training, training), nearest) < 1e-6
    assert fidelity.distance_ratio(fidelity.nearest_distances(made, training), nearest) == pytest.approx(
        1, abs=0.1
    )
    energy = 2 * cdist(unseen, made + 1).mean() - pdist(unseen).mean() - pdist(made).mean()
    codes = np.zeros(200, int)
    assert fidelity.class_energy_distance(unseen, codes, made + 1, codes) == pytest.approx(energy)


def test_rows_that_are_far_off_or_not_finite_are_astray():
    rng = np.random.default_rng(0)
    draws = rng.normal(size=(3, 50, 4))
    draws[1] += 3
    draws[2, 7, 0] = np.nan
    assert fidelity.astray(draws, rng.normal(size=(90, 4)), np.arange(90) % 3) == [1, 2]


def test_the_gain_is_paired():
    rng, classes = np.random.default_rng(0), ["a", "b", "c"]
    truth = rng.choice(classes, 600)
    poor = np.where(rng.random(600) < 0.5, truth, rng.choice(classes, 600))
    better = np.where(np.arange(600) < 30, truth, poor)
    frame = pd.DataFrame(
        {"id": range(600), "target": truth, "generated": better, "none": poor, "smote": better}
    )
    table = gains([frame], ["macro_f1", "mean_level_error"], classes, ordered=True).set_index("method")
    expected = f1_score(truth, better, average="macro") - f1_score(truth, poor, average="macro")
    assert table.loc["none", "macro_f1_gain"] == pytest.approx(expected)
    # Unpaired, a gain this small would drown in the scores' own uncertainty.
    assert 0 < table.loc["none", "macro_f1_low"] < expected < 0.03
    assert table.loc["smote", ["macro_f1_low", "macro_f1_high"]].tolist() == [0, 0]
    errors = table["mean_level_error"]
    assert table.loc["none", "mean_level_error_gain"] == pytest.approx(errors["none"] - errors["generated"])
    assert errors["none"] > errors["generated"]


def test_a_number_is_drawn_from_its_own_fifths():
    numbers = np.random.default_rng(0).lognormal(size=500).round(3)
    strata = Strata(numbers=numbers)
    assert np.array_equal(strata.codes(numbers), pd.qcut(numbers, 5, labels=False))
    drawn = strata.targets([3, 0, 0, 0, 40], seed=0)
    assert strata.counts(drawn).tolist() == [3, 0, 0, 0, 40]
    assert np.isin(drawn, numbers).all()


def test_soft_labels_are_learned_beside_hard_ones():
    model = Logistic(DataSpec(features=4, rows=6, classes=("a", "b", "c")))
    features, codes, soft = torch.randn(6, 4), torch.tensor([0, 1, 2, 0, 1, 2]), torch.rand(6, 3).softmax(1)
    wanted = torch.cat([torch.eye(3), soft[3:]])
    soft[:3] = 0
    loss = model.loss(Batch(features, codes, torch.arange(6), soft=soft))
    torch.testing.assert_close(loss, torch.nn.functional.cross_entropy(model.net(features), wanted))
