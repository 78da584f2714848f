"""The PNN and the GRNN, as networks and as models."""

import json

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.neighbors import KernelDensity

from urbanlab.nets.parzen import ProbabilisticNet, RegressionNet
from urbanlab.tables.writing import read_csv

RNG = np.random.default_rng(0)
CLASSES = RNG.choice(3, 300, p=[0.6, 0.3, 0.1])
ROWS = RNG.normal(size=(300, 4)) + CLASSES[:, None] + 100
QUERIES = RNG.normal(size=(2000, 4)) + 101


def tensor(values):
    return torch.tensor(values, dtype=torch.float32)


def pnn(sigma=0.7, prior="counts", unit_length=False, rows=ROWS, classes=3, places=None):
    net = ProbabilisticNet(*rows.shape, classes, sigma=sigma, prior=prior, unit_length=unit_length)
    return net.fit(tensor(rows), torch.tensor(np.resize(CLASSES, len(rows))), places)


@pytest.mark.parametrize("prior", ["counts", "equal"])
def test_probabilities_are_those_of_a_kernel_density_per_class(prior):
    logs = [KernelDensity(bandwidth=0.7).fit(ROWS[k == CLASSES]).score_samples(QUERIES) for k in range(3)]
    expected = softmax(np.transpose(logs) + (prior == "counts") * np.log(np.bincount(CLASSES)), axis=1)
    assert np.abs(pnn(prior=prior)(tensor(QUERIES)).numpy() - expected).max() < 1e-4


def test_the_published_form_is_equation_19_on_rows_of_unit_length():
    rows, queries = ROWS - 98, QUERIES[:50] - 98
    unit = [part / np.linalg.norm(part, axis=1, keepdims=True) for part in (queries, rows)]
    sums = np.exp(-cdist(*unit, "sqeuclidean") / (2 * 0.1**2)) @ np.eye(3)[CLASSES]
    found = pnn(0.1, unit_length=True, rows=rows)(tensor(queries)).numpy()
    assert np.abs(found - sums / sums.sum(axis=1, keepdims=True)).max() < 1e-4


@pytest.mark.parametrize("far", [1e3, 1e37])
def test_far_from_every_pattern_the_nearest_one_decides(far):
    found = pnn(0.01)(torch.full((1, 4), far))
    assert found[0].tolist() == pytest.approx(np.eye(3)[CLASSES[ROWS.sum(axis=1).argmax()]])


def test_a_class_with_no_rows_has_no_probability():
    assert pnn(prior="equal", classes=4)(tensor(QUERIES))[:, 3].eq(0).all()


def test_no_tensor_grows_with_queries_times_patterns():
    net, queries = pnn(), torch.randn(30_000, 4)
    with torch.profiler.profile(profile_memory=True) as profile:
        net(queries)
    assert 0 < max(event.cpu_memory_usage for event in profile.events()) < 2e6


def test_the_grnn_is_nadaraya_watson_with_the_sigma_of_leave_one_out():
    values = np.sin(ROWS[:, 0]) + 0.3 * ROWS[:, 1] - 30
    net = RegressionNet(*ROWS.shape, sigma=None).fit(tensor(ROWS), tensor(values))
    sigma, apart = float(net.sigma), cdist(ROWS, ROWS, "sqeuclidean") + np.diag([np.inf] * len(ROWS))

    def smoothed(squares, sigma):
        return softmax(-squares / (2 * sigma**2), axis=1) @ values

    errors = [
        np.mean((smoothed(apart, trial) - values) ** 2) for trial in (sigma, *np.geomspace(0.05, 5, 40))
    ]
    assert errors[0] < 1.05 * min(errors)
    expected = smoothed(cdist(QUERIES, ROWS, "sqeuclidean"), sigma)
    assert np.abs(net(tensor(QUERIES)).numpy() - expected).max() < 1e-3


def test_a_place_that_repeats_does_not_narrow_the_window():
    twice, places = np.vstack([ROWS, ROWS]), torch.arange(300).repeat(2)
    assert pnn(None, rows=twice, places=places).sigma == pytest.approx(pnn(None).sigma)
    assert pnn(None, rows=twice).sigma < pnn(None).sigma / 2


@pytest.fixture
def towns(tmp_path):
    rng = np.random.default_rng(0)
    wealth, share = rng.uniform(0, 1, (2, 150))
    frame = pd.DataFrame({"town": [f"t{n}" for n in range(150)], "wealth": wealth, "share": share})
    kinds = np.array(["port", "farm", "mill"])[(3 * wealth).astype(int)]
    frame = frame.assign(kind=kinds, score=wealth + share)
    frame.to_csv(tmp_path / "towns.csv", index=False)
    frame.assign(wealth=wealth * 1e7).to_csv(tmp_path / "millions.csv", index=False)
    return frame


@pytest.mark.parametrize(
    ("model", "task", "score", "least"),
    [
        ("pnn", ["data.target=kind", "data.drop=[score]"], "accuracy", 0.8),
        ("grnn", ["data.target=kind", "data.drop=[score]"], "accuracy", 0.8),
        ("grnn", ["data.target=score", "data.drop=[kind]"], "r2", 0.9),
        ("grnn", ["data.target=score", "data.drop=[kind]", "data.levels=3"], "accuracy", 0.8),
    ],
)
def test_any_table_trains_and_predicts_in_any_units(cli, towns, tmp_path, model, task, score, least):
    task = [f"model={model}", "data=table", "data.id=town", "data.keep=[wealth,share]", *task]
    for name in ("towns", "millions"):
        cli("train", *task, f"data.path={name}.csv", f"output_dir={name}")
    assert json.loads((tmp_path / "towns/metrics.json").read_text())["test"][score] > least
    cli("predict", "run=millions", "input=millions.csv", "output=new.csv")
    new, old = (pd.read_csv(tmp_path / name) for name in ("new.csv", "towns/predictions.csv"))
    pd.testing.assert_frame_equal(new, old[new.columns], atol=1e-4)


def test_standards_train_a_pnn_that_grades_raw_values(cli, tmp_path):
    (tmp_path / "air.yaml").write_text(
        "id: city\nindicators:\n  pm25: {direction: cost, standards: [35, 75]}\n  gdp:\n"
        "  clear_days: {standards: [300, 200]}\n"
    )
    (tmp_path / "air.csv").write_text("clear_days,city,pm25\n350,A,10\n250,B,50\n20,C,9000\n,D,55\n")
    assert (
        "circular"
        in cli("train", "model=pnn", "data=standards", "data.indicators=air.yaml", "output_dir=run").output
    )
    (tmp_path / "air.yaml").unlink()
    cli("predict", "run=run", "input=air.csv", "output=grades.csv")
    assert read_csv(tmp_path / "grades.csv").set_index("id")["prediction"].to_dict() == dict(
        zip("ABCD", "1232", strict=True)
    )


def test_the_published_pnn_loses_accuracy_on_the_built_in_standards(cli, tmp_path):
    cli("train", "model=pnn", "data=standards", "output_dir=default")
    cli("train", "experiment=ecocity/paper", "output_dir=paper")
    default, paper = (
        json.loads((tmp_path / run / "metrics.json").read_text()) for run in ("default", "paper")
    )
    assert default["test"]["accuracy"] == 1 > paper["test"]["accuracy"] > 0.5
    assert default["source"] == "simulated"
    assert "unit length" in paper["notice"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("model.sigma=0", "sigma must be"),
        ("model.prior=equl", "'equal'"),
        ("data.rows=1", "data.rows must be"),
    ],
)
def test_bad_options_are_named(cli, option, message):
    assert message in cli("train", "model=pnn", "data=standards", option, fails=True).output
