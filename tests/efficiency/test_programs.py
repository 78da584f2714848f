"""The batched programs, against one call of SciPy's solver on each paper's own form."""

import logging

import numpy as np
import pytest
from scipy.optimize import linprog

from benchmarks.inputs import plain_dea
from urbanlab.core import progress
from urbanlab.methods.frontier.bootstrap import bootstrap
from urbanlab.methods.frontier.dea import Frontier
from urbanlab.methods.frontier.influence import influence
from urbanlab.methods.frontier.programs import ROLES, Model

UNITS = np.array([1e9, 1e-6, 1, 1e12, 1e-3])
MEASURES = [
    ("radial", "input"),
    ("radial", "output"),
    ("directional", "output"),
    ("sbm", None),
    ("super_sbm", None),
    ("super_sbm", "input"),
    ("super_sbm", "output"),
]


def table(kind, rng):
    """Two inputs, two outputs and an undesirable one."""
    if kind == "ties and zeros":
        return rng.integers(0, 4, (40, 5)) + np.array([1.0, 0, 1, 1, 0])
    if kind == "near copies":
        amounts = np.tile(rng.lognormal(0, 0.5, (15, 5)), (2, 1))
        return amounts * (1 + 1e-8 * rng.normal(size=amounts.shape))
    return rng.lognormal(0, 0.7, (450, 5)) * rng.lognormal(0, 2, (450, 1))


def frontier_of(amounts, method="radial", orientation="input", variable=False, counts=(2, 2, 1)):
    roles = np.repeat(ROLES, counts)[: amounts.shape[1]]
    return Frontier(amounts, Model(roles, method, orientation, variable, amounts.mean(axis=0) / 100))


def plainly(place, others, method, orientation, variable):
    unit = np.where(place > 0, place, 1)
    given = np.split(place / unit, [2, 4]), np.split(others / unit, [2, 4], axis=1), variable
    if method == "directional":
        return plain_dea.directional(*given)
    return (plain_dea.radial if method == "radial" else plain_dea.super_efficiency)(*given, orientation)


@pytest.mark.parametrize("kind", ["many sizes", "ties and zeros", "near copies"])
@pytest.mark.parametrize("variable", [False, True])
@pytest.mark.parametrize(("method", "orientation"), MEASURES)
def test_scores_in_any_units_are_those_of_the_plain_programs(method, orientation, variable, kind):
    rng, width = np.random.default_rng(0), 4 if method == "radial" else 5
    amounts, later = table(kind, rng)[:, :width], table(kind, rng)[:3, :width]
    frontier = frontier_of(amounts * UNITS[:width], method, orientation, variable)
    own, model = frontier.own, (method, orientation, variable)
    for row in (0, own.scores.argmin(), own.scores.argmax()):
        others = np.delete(amounts, row, 0) if method == "super_sbm" else amounts
        assert own.scores[row] == pytest.approx(plainly(amounts[row], others, *model), 1e-5, nan_ok=True)
    expected = [plainly(place, amounts, *model) for place in later]
    assert frontier.scores(later * UNITS[:width]) == pytest.approx(expected, 1e-5, nan_ok=True)
    assert method == "super_sbm" or (own.scores <= 1).all()
    mixes = np.einsum("pk,pkd->pd", own.shares, amounts[own.peers])
    np.testing.assert_allclose(own.targets / UNITS[:width], mixes, rtol=1e-5, atol=1e-6)


def test_radial_scores_are_those_of_the_multiplier_form():
    amounts = table("many sizes", np.random.default_rng(1))[:, :4]
    x, y = np.split(amounts, 2, axis=1)
    for place, score in enumerate(frontier_of(amounts).own.scores[:10]):
        best = linprog(np.r_[0, 0, -y[place]], np.c_[-x, y], np.zeros(len(x)), [np.r_[x[place], 0, 0]], [1])
        assert score == pytest.approx(-best.fun, abs=1e-6)


@pytest.mark.parametrize(("model", "periods"), [(("radial", "input"), 1), (("sbm", None), 5)])
def test_influence_is_what_leaving_the_place_out_does(model, periods):
    rng, places = np.random.default_rng(2), np.arange(900) // periods
    amounts = rng.lognormal(0, 0.5, (900, 4))[places] * rng.lognormal(0, 0.05, (900, 4))
    found = influence(frontier := frontier_of(amounts, *model, counts=(2, 2, 0)), places)
    for peer in found["mean_rise"].nlargest(2).index:
        others = places != peer
        rises = (
            frontier_of(amounts[others], *model, counts=(2, 2, 0)).own.scores - frontier.own.scores[others]
        )
        assert found.loc[peer].tolist()[1:] == pytest.approx([rises.mean(), rises.max()])


@pytest.mark.parametrize("orientation", ["input", "output"])
def test_the_bootstrap_brings_scores_nearer_to_the_truth(orientation):
    rng, errors, covered = np.random.default_rng(0), [], []
    for _ in range(4):
        x, truth = rng.uniform(1, 3, (60, 2)), np.exp(-np.abs(rng.normal(0, 0.4, 60)))
        frontier = frontier_of(
            np.c_[x, np.sqrt(x.prod(axis=1)) * truth], "radial", orientation, counts=(2, 1, 0)
        )
        found = bootstrap(frontier, 100, 0.95, rng)
        assert (found["upper"] <= frontier.own.scores).all()
        errors.append([(frontier.own.scores - truth).mean(), (found["corrected"] - truth).mean()])
        covered.append(((found["lower"] <= truth) & (truth <= found["upper"])).mean())
    raw, corrected = np.abs(np.mean(errors, axis=0))
    assert corrected < raw / 2
    assert np.mean(covered) > 0.8


def test_long_work_shows_a_bar_and_loses_no_step(monkeypatch, caplog, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rich._console", None)
    caplog.set_level(logging.INFO, "urbanlab")
    assert list(progress.tracked(range(3), "Quick")) == [0, 1, 2]
    monkeypatch.setattr(progress, "PATIENCE", -1)
    steps = [(a, b) for a in progress.tracked("xy", "Slow") for b in progress.tracked("ab", "Inner")]
    assert ["".join(step) for step in steps] == ["xa", "xb", "ya", "yb"]
    shown = capsys.readouterr().out
    assert "Slow" in shown
    assert "Quick" not in shown
