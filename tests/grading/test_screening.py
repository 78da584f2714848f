"""Mean impact values, and screening on held-out places."""

import numpy as np
import pandas as pd
import pytest
import torch

import urbanlab
from urbanlab.methods.ranking.backprop import fit_backprop
from urbanlab.methods.ranking.impact import mean_impact_values
from urbanlab.methods.ranking.kernel_mean import KernelMean
from urbanlab.nets.mlp import MLP
from urbanlab.nets.parzen import ProbabilisticNet, RegressionNet
from urbanlab.studies.grade import screening

WEIGHTS = {"a": 1, "b": 20, "c": 1, "d": 1, "e": 20, "f": 0}
FRAME = pd.DataFrame(np.random.default_rng(0).uniform(1, 5, (80, 6)), columns=list(WEIGHTS)).assign(
    id=np.arange(80) // 2, year=np.arange(80) % 2
)


def screened(frame):
    indicators = {name: {"weight": weight} for name, weight in WEIGHTS.items()}
    return urbanlab.grade(frame, {"id": "id", "time": "year", "indicators": indicators}, rank_draws=5)


@pytest.fixture(scope="module")
def result():
    return screened(FRAME).screening


def test_impacts_of_a_line_and_of_a_valley():
    improved, classic = mean_impact_values(
        lambda x: -3 * x[:, 0] + (x[:, 1] - 1) ** 2, np.array([[2.0, 1, 7]])
    )
    assert improved == pytest.approx([6 * 0.125, (0.05**2 + 0.1**2 + 0.15**2 + 0.2**2) / 4, 0])
    assert classic == pytest.approx([-1.2, 0, 0])


def test_both_networks_find_the_indicators_that_make_the_score(result):
    impacts, summary = result.impacts.set_index("indicator"), result.summary.iloc[0]
    assert set(impacts.index[impacts["kept"]]) == {"b", "e"}
    assert set(impacts["miv_grnn"].nlargest(2).index) == {"b", "e"}
    assert summary["r2_bp"] > 0.9
    assert summary["r2_grnn"] > 0.5
    assert result.sizes["random"][1] < 0.8 < 0.95 < summary["rank_correlation"] < 1


def test_the_held_out_figure_is_that_of_grading_by_the_smaller_set(result):
    def ranks(names):
        indicators = {name: {"weight": WEIGHTS[name]} for name in names}
        system = {"id": "id", "time": "year", "indicators": indicators}
        return urbanlab.grade(FRAME, system, screening=False).scores["rank"]

    assert result.impacts["folds_kept"].tolist() == [5, 5, 0, 0, 0]
    assert result.summary["mean_rank_shift"][0] == pytest.approx((ranks("be") - ranks(WEIGHTS)).abs().mean())


def test_row_order_and_units_do_not_change_the_screening(result):
    other = screened(FRAME.assign(b=FRAME["b"] * 1e6)[::-1]).screening
    pd.testing.assert_frame_equal(other.impacts, result.impacts, atol=1e-4)
    pd.testing.assert_frame_equal(other.summary, result.summary, atol=1e-3)


def test_a_network_that_only_memorises_gets_no_credit(monkeypatch):
    def memorise(network, values, scores, places, seed):
        known = dict(zip(values[:, 0], scores, strict=True))
        return lambda raw: np.array([known.get(value, scores.mean()) for value in raw[:, 0]])

    monkeypatch.setattr(screening, "_regression", memorise)
    twins = FRAME.iloc[np.arange(80) // 2 * 2].assign(year=FRAME["year"].to_numpy())
    assert screened(twins).screening.summary["r2_bp"][0] <= 0


def test_too_few_places_are_not_screened():
    result = screened(FRAME[:18])
    assert result.screening is None
    assert "needs 10 places" in result.notes[-1]


def test_the_bp_network_takes_the_steps_of_torchs_own_optimizer():
    features = torch.randn(50, 3, generator=torch.Generator().manual_seed(0))
    values = features.prod(1)
    torch.manual_seed(1)
    net = MLP(3, [32], 1)
    optimizer = torch.optim.AdamW(net.parameters(), 0.02, weight_decay=1.0)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 300)
    for _ in range(300):
        optimizer.zero_grad()
        (net(features).squeeze(1) - values).square().mean().backward()
        optimizer.step()
        schedule.step()
    ours = fit_backprop(features.numpy(), values.numpy(), seed=1)(features.numpy())
    assert ours == pytest.approx(net(features).detach().numpy().ravel(), abs=0.02)


@pytest.mark.parametrize("sigma", [None, 0.01])
def test_the_kernel_mean_is_the_grnn_and_the_pnn(sigma, monkeypatch):
    monkeypatch.setattr("urbanlab.methods.ranking.kernel_mean._CELLS", 1)
    rows = torch.randn(250, 3, generator=torch.Generator().manual_seed(0))
    known, new, places = rows[:150], rows[150:] * 3, torch.arange(150) // 2
    values, classes = known.prod(1), known[:, 0].round().clamp(0, 2).long()
    grnn = RegressionNet(150, 3, sigma=sigma).fit(known, values, places)
    ours = KernelMean(known.numpy(), values.numpy(), sigma, places.numpy())
    assert ours.sigma == pytest.approx(float(grnn.sigma))
    assert ours(new.numpy()).ravel() == pytest.approx(grnn(new).numpy(), abs=1e-3)
    pnn = ProbabilisticNet(150, 3, 3, sigma=sigma, prior="equal", unit_length=False).fit(known, classes)
    ours = KernelMean(known.numpy(), np.eye(3)[classes], sigma, weights=1 / np.bincount(classes)[classes])
    assert ours(new.numpy()) == pytest.approx(pnn(new).numpy(), abs=1e-3)
