"""Run folders of every released format, which `stored/store.py` made on simulated data."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab.cli import main
from urbanlab.core.files import read_json
from urbanlab.methods.generation.mixing import rows_to_draw
from urbanlab.reports.run import write_run_report
from urbanlab.runs.folder import FORMAT, RunFolder
from urbanlab.runs.sweep import SweepFolder

STORED = Path(__file__).parent / "stored"
FORMATS = [f"format-{number + 1}" for number in range(FORMAT)]


@pytest.fixture(params=FORMATS)
def stored(request, tmp_path):
    """The runs of one format, in the folder where `cli` stands."""
    return shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("stored", "name"), sorted(path.parts[-3:-1] for path in STORED.glob("*/*/FINISHED")), indirect=["stored"]
)
def test_a_stored_run_predicts_what_it_did_and_its_report_is_drawn_again(name, stored, cli):
    run = urbanlab.Run(stored / name)
    write_run_report(run.folder)
    assert run.metrics["model"] in (run.folder / "report.html").read_text("utf-8")
    if name == "dcgan":
        cli("predict", f"run={name}", "rows=2", "output=drawn.csv")
        assert list(pd.read_csv("drawn.csv")["target"]) == [0, 0, 1, 1, 2, 2]
        return
    on_map = RunFolder.open(run.folder).settings["data"]["name"] == "buildings"
    table = "simulated_panel.csv" if name in {"located", "forecast"} else "simulated.csv"
    now = run.predict(stored / ("simulated.geojson" if on_map else table))
    then = run.forecasts if name == "forecast" else run.predictions
    np.testing.assert_allclose(now.filter(like="p_"), then.filter(like="p_"), atol=1e-4)
    # A threshold is one building's own probability, so rounding may move that one.
    assert np.isclose(now["prediction"], then["prediction"]).mean() >= (0.9 if on_map else 1)


def test_a_stored_sweep_is_compared(stored, cli):
    cli("compare", "runs=sweep", "output_dir=compared")
    mean = pd.read_csv("sweep/summary.csv").set_index("seed")["test_accuracy"]["mean"]
    assert pd.read_csv("compared/leaderboard.csv")["mean"].item() == pytest.approx(mean)


@pytest.mark.parametrize("kind", ["", "_best", "_ensemble", "_gan"])
def test_a_stored_run_that_was_interrupted_goes_on_from_its_checkpoint(kind, stored, cli):
    run = stored / f"interrupted{kind}"
    config = (run / "config.yaml").read_text().replace("simulated.csv", str(stored / "simulated.csv"))
    (stored / "unbroken").mkdir()
    for folder in (run, stored / "unbroken"):
        (folder / "config.yaml").write_text(config)
        cli("train", f"resume={folder}")
    metrics = urbanlab.Run(run).metrics
    assert (metrics["resumed_from_epoch"], metrics["epochs"]) == (1, 2)
    if kind:
        assert metrics["val"] == pytest.approx(urbanlab.Run("unbroken").metrics["val"], rel=0.02, nan_ok=True)


@pytest.mark.parametrize("stored", ["format-1"], indirect=True)
def test_an_old_sweep_under_other_defaults_is_refused_whole_and_keeps_its_results(stored):
    for file in stored.glob("sweep/*/config.yaml"):
        file.write_text(file.read_text().replace("steps: 600", "steps: 601"))
    for file in [*stored.glob("sweep/*/config.yaml"), stored / "sweep/sweep.json"]:
        file.write_text(file.read_text().replace("simulated.csv", (stored / "simulated.csv").as_posix()))
    fixed = [f"{key}={text}" for key, text in read_json(stored / "sweep/sweep.json")["fixed"].items()]
    assert main.run(["train", "-m", *fixed, "seed=1,2", f"output_dir={stored / 'sweep'}"]) == 1
    assert SweepFolder.open(stored / "sweep").finished == ["seed-1", "seed-2"]


@pytest.mark.parametrize("stored", ["format-1"], indirect=True)
def test_an_old_augment_goes_on_with_as_many_rows_as_it_drew(stored):
    (stored / "augment/FINISHED").unlink()
    settings, classes = (
        RunFolder.open(stored / "augment").settings,
        pd.read_csv(stored / "augment/classes.csv"),
    )
    wanted = rows_to_draw(classes["training_rows"].to_numpy(), settings["mix"], settings["amount"])
    assert wanted.tolist() == classes["drawn"].tolist()
