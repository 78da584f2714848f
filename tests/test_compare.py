"""`compare` and a sweep's summary, on stored runs whose settings and predictions the tests set."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from urbanlab.core.errors import UserError
from urbanlab.methods.evaluation.intervals import scored
from urbanlab.runs.sweep import SweepFolder
from urbanlab.studies.compare import compare
from urbanlab.studies.summary import summarise

STORED = Path(__file__).parent / "stored/format-1"


@pytest.fixture
def run(tmp_path):
    """Make a run that gets `wrong` of its 40 test rows wrong."""

    def make(folder, wrong=10, val=None, seed=0, version="0.2.0", hashes=None, **model):
        path = shutil.copytree(STORED / "sweep/seed-1", tmp_path / folder)
        config = yaml.safe_load((path / "config.yaml").read_text())
        config |= {"seed": seed, "model": config["model"] | model, "hashes": hashes or {}}
        (path / "config.yaml").write_text(yaml.safe_dump(config))
        rows = pd.read_csv(path / "predictions.csv")
        rows["prediction"] = (rows["target"] + (rows.index < wrong)) % 3
        rows.to_csv(path / "predictions.csv", index=False)
        metrics = json.loads((path / "metrics.json").read_text())
        metrics |= scored("test", rows, [0, 1, 2], True) | {"seed": seed, "versions": {"urbanlab": version}}
        metrics |= {"val": {"accuracy": val, "mean_level_error": 1 - val}} if val else {}
        (path / "metrics.json").write_text(json.dumps(metrics))
        return path

    return make


def names(*paths):
    return list(compare(paths).leaderboard["model"])


@pytest.mark.parametrize("score", ["accuracy", "mean_level_error"])
def test_settings_are_chosen_on_validation_rows_and_the_winners_test_score_is_given(run, score):
    comparison = compare([run("a", 0, val=0.6, lr=0.1), run("b", 20, val=0.7, lr=0.3)], score)
    assert comparison.verdict[0].startswith("logistic lr=0.3 is the best on validation rows")
    assert list(comparison.leaderboard["model"]) == ["logistic lr=0.3", "logistic lr=0.1"]
    assert f"test score is {comparison.leaderboard['mean'][0]:.3f}" in comparison.verdict[0]
    assert list(comparison.readable_differences()["Verdict"]) == ["worse"]


def test_each_models_settings_are_chosen_before_the_models_are_ranked(run):
    paths = [run("a", 0, val=0.6, lr=0.1), run("b", 20, val=0.7, lr=0.3), run("c", 10, val=0.1, name="mlp")]
    assert names(*paths) == ["mlp", "logistic lr=0.3"]
    assert list(compare(paths).settings["chosen"]) == [True, False]


def test_without_validation_rows_no_settings_win(run):
    comparison = compare([run("a", 20, lr=0.1), run("b", 0, lr=0.3), run("c", name="mlp")])
    assert "split.val" in " ".join(comparison.verdict)
    assert list(comparison.leaderboard["mean"]) == [0.5, 1, 0.75]


def test_a_sweep_with_no_test_rows_still_names_its_winner(run, tmp_path):
    for path in (run("a", val=0.6, lr=0.1), run("b", val=0.7, lr=0.3)):
        metrics = json.loads((path / "metrics.json").read_text())
        (path / "metrics.json").write_text(json.dumps({k: v for k, v in metrics.items() if "test" not in k}))
    summary = summarise(SweepFolder(tmp_path, "train", {"a": {"model.lr": "0.1"}, "b": {"model.lr": "0.3"}}))
    assert summary.notes == ["logistic lr=0.3 is the best on validation rows: Accuracy 0.700."]


def test_only_seeds_are_averaged(run):
    paths = [run("a"), run("b", seed=1), run("c", seed=2, net={"width": 8}), run("again", seed=1)]
    comparison = compare(paths)
    assert comparison.leaderboard[["model", "seeds"]].values.tolist() == [
        ["logistic", 2],
        ["logistic net.width=8", 1],
    ]
    assert "1 run" in comparison.notes[0]


def test_input_files_are_told_apart_by_their_contents(run):
    files = [("/here/w.pt", "1"), ("/moved/w.pt", "1"), ("/here/w.pt", "2")]
    paths = [
        run(str(seed), seed=seed, weights=file, hashes={"model.weights": digest})
        for seed, (file, digest) in enumerate(files)
    ]
    assert names(*paths) == ["logistic weights=w.pt#1", "logistic weights=w.pt#2"]


def test_a_users_classes_are_models_and_options_of_a_later_version_name_nothing(run):
    forest, svm = ({"_target_": f"sklearn.{name}", name: 1} for name in ("Forest", "SVC"))
    paths = run("a", name="sklearn", estimator=forest), run("b", 0, name="sklearn", estimator=svm)
    assert names(*paths) == ["sklearn SVC", "sklearn Forest"]
    new = run("new", version="0.3.0", _target_="urbanlab.models.Logistic", dropout=0, task={"a": 1})
    assert names(run("old"), new) == ["logistic version=0.2.0", "logistic version=0.3.0"]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.head(4),
        lambda rows: rows.head(0),
        lambda rows: rows.iloc[::-1],
        lambda rows: rows.drop(columns="target"),
        lambda rows: rows.assign(prediction=rows["target"]),
        lambda rows: rows.assign(prediction="high"),
    ],
)
def test_changed_predictions_are_refused(change, tmp_path):
    file = shutil.copytree(STORED / "sweep", tmp_path / "sweep") / "seed-2/predictions.csv"
    change(pd.read_csv(file)).to_csv(file, index=False)
    with pytest.raises(UserError, match="seed-2"):
        compare([tmp_path / "sweep"])


@pytest.mark.parametrize("name", ["sweep.json", "seed-2/metrics.json", "seed-2/data.json"])
@pytest.mark.parametrize("text", ["{}", "[]", "null", '{"other": 1}'])
def test_a_damaged_json_file_is_named(name, text, tmp_path):
    (shutil.copytree(STORED / "sweep", tmp_path / "sweep") / name).write_text(text)
    with pytest.raises(UserError, match=Path(name).name):
        compare([tmp_path / "sweep"])


def test_stored_runs_of_numbers_and_of_events_are_compared(tmp_path):
    recorded = json.loads((STORED / "grnn/metrics.json").read_text())["test"]["mean_error"]
    for score in ("mae", "mean_error"):
        assert compare([STORED / "grnn"], score).leaderboard["mean"].item() == pytest.approx(recorded)
    comparison = compare([STORED / "footprint_field", STORED / "mobilenet64_fusion"], "calibration_error")
    assert "no difference is tested" in comparison.verdict[-1]
    assert np.isnan(comparison.differences["low"]).all()


def test_comparing_needs_no_torch():
    code = "import sys, urbanlab.studies.summary; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
