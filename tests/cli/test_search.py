"""Sweeps that choose settings, and the inputs that they belong to."""

import shlex
from pathlib import Path

import pytest
import yaml

from urbanlab.cli.verbs import train
from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json, write_json

SEARCH = "train", "-m", "hydra/sweeper=optuna", "model=logistic"
RATE = "model.lr=interval(0.0001,0.1)"


@pytest.fixture
def scripted(monkeypatch):
    """Training is replaced by a formula: validation is best at lr=0.01, and test at the lowest."""
    jobs = []

    def run(settings, folder):
        jobs.append(settings)
        if (lr := settings["model"]["lr"]) > 0.05:
            raise UserError("It diverged.")
        scores = {"val": {"rmse": abs(lr - 0.01) + settings["seed"]}, "test": {"rmse": lr}}
        write_json({"judged_by": "rmse", **scores}, folder / "metrics.json")

    monkeypatch.setattr(train, "run", run)
    monkeypatch.setattr("urbanlab.cli.summary.show_sweep", lambda sweep: int(bool(sweep.unfinished)))
    return jobs


def best(output):
    (line,) = (line for line in output.splitlines() if line.startswith("urbanlab train"))
    return dict(word.split("=") for word in shlex.split(line)[2:])


def test_a_search_ends_in_a_command_that_repeats_its_best_trial(cli, quick):
    words = "-m", "hydra/sweeper=optuna", "hydra.sweeper.n_trials=3", RATE, "split=kfold", "split.folds=2"
    output = cli(*quick, *words, "output_dir=search").output
    assert "split.val=0.15, not 0" in output
    trials = [read_json(path) for path in Path("search").glob("*/metrics.json")]
    cli(*shlex.split(output.splitlines()[-1])[1:], "output_dir=again")
    assert len(trials) == 3
    assert read_json(Path("again/metrics.json"))["val"]["accuracy"] == max(
        trial["val"]["accuracy"] for trial in trials
    )


def test_a_search_follows_validation_survives_failures_and_resumes_exactly(cli, scripted):
    words = *SEARCH, RATE, "hydra.sweeper.sampler.n_startup_trials=4", "hydra.sweeper.sampler.seed=1"
    output = cli(*words, "hydra.sweeper.n_trials=12", "output_dir=whole").output
    rates = [job["model"]["lr"] for job in scripted]
    assert "It diverged" in output
    assert float(best(output)["model.lr"]) == min(rates, key=lambda lr: abs(lr - 0.01))
    scripted.clear()
    cli(*words, "hydra.sweeper.n_trials=5", "output_dir=parts")
    cli(*words, "hydra.sweeper.n_trials=12", "output_dir=parts")
    assert [job["model"]["lr"] for job in scripted if job["model"]["lr"] <= 0.05] == [
        lr for lr in rates if lr <= 0.05
    ]
    other = "model.lr=interval(0.1,1)"
    assert "another sweep" in cli(*words, other, "output_dir=parts", fails=True).output


def test_seeds_are_repeats_and_a_small_space_is_tried_once(cli, scripted):
    output = cli(*SEARCH, "model.lr=0.001,0.011", "seed=1,2").output
    assert sorted((job["model"]["lr"], job["seed"]) for job in scripted) == [
        (lr, seed) for lr in (0.001, 0.011) for seed in (1, 2)
    ]
    assert best(output)["model.lr"] == "0.011"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([*SEARCH], "something to vary"),
        ([*SEARCH, RATE, "split.val=0"], "cannot be 0"),
        ([*SEARCH, "split.test=0.1,0.2"], "same rows"),
        ([*SEARCH, RATE, "hydra.sweeper.n_trails=3"], "Did you mean 'hydra.sweeper.n_trials'"),
        (["train", "-m", RATE], "needs hydra/sweeper=optuna"),
        (["grade", "-m", "hydra/sweeper=optuna", "weakest=1,2"], "no validation score"),
    ],
)
def test_a_search_that_cannot_work_gets_one_line(cli, words, message):
    (line,) = cli(*words, fails=True).output.splitlines()
    assert message in line
    assert not Path("outputs").exists()


@pytest.mark.parametrize(("swept", "share"), [("model.lr=0.01,0.02", 0.15), ("seed=1,2", 0)])
def test_only_a_sweep_over_settings_gains_validation_rows(cli, scripted, swept, share):
    cli("train", "-m", "split=kfold", swept, "output_dir=sweep")
    configs = [yaml.safe_load(path.read_bytes()) for path in Path("sweep").glob("*/config.yaml")]
    assert [config["split"]["val"] for config in configs] == [share, share]


def test_an_input_that_is_replaced_during_a_sweep_is_never_averaged_in(cli, on_towns, scripted, monkeypatch):
    original, formula = Path("towns.csv").read_bytes(), train.run

    def replacing(settings, folder):
        if settings["seed"] == 2:
            Path("towns.csv").write_bytes(original[:5000])
        formula(settings, folder)

    words = "train", *on_towns, "-m", "seed=1,2,3", "output_dir=sweep"
    monkeypatch.setattr(train, "run", replacing)
    assert "towns.csv has changed" in cli(*words, fails=True).output
    assert [path.parent.name for path in Path("sweep").glob("*/metrics.json")] == ["seed-1"]
    Path("towns.csv").write_bytes(original)
    monkeypatch.setattr(train, "run", formula)
    cli(*words)
    assert len(list(Path("sweep").glob("*/FINISHED"))) == 3


def test_an_experiment_may_hold_the_search_and_its_best_command_is_one_run(cli, scripted):
    Path("myconf/experiment").mkdir(parents=True)
    Path("myconf/experiment/tune.yaml").write_text(
        "# @package _global_\ndefaults: [{override /hydra/sweeper: optuna}]\n"
        "hydra: {sweeper: {n_trials: 2, params: {model.lr: 'interval(0.001, 0.01)'}}}"
    )
    output = cli("train", "--config-dir", "myconf", "experiment=tune", "hydra.sweeper.n_trials=3").output
    settings = yaml.safe_load(cli(*shlex.split(output.splitlines()[-1])[1:], "--cfg").output)
    assert len(scripted) == 3
    assert settings == max(scripted, key=lambda job: job["model"]["lr"])
