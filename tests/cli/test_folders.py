from pathlib import Path

import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.runs.folder import RunFolder, new_path


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*")}


def test_two_runs_in_one_second_get_two_folders():
    assert new_path("train") != new_path("train")


def test_a_folder_is_continued_by_its_own_job_and_refused_to_any_other(cli, quick):
    cli(*quick, "output_dir=run")
    before = stamps("run")
    assert "already finished" in cli(*quick, "output_dir=run").output
    assert "its seed is 0, not 1" in cli(*quick, "seed=1", "output_dir=run", fails=True).output
    assert "something else" in cli(*quick, "-m", "seed=1,2", "output_dir=run", fails=True).output
    assert "something else" in cli(*quick, "output_dir=.", fails=True).output
    assert "towns.csv/run" in cli(*quick, "output_dir=towns.csv/run", fails=True).output
    assert stamps("run") == before


@pytest.mark.parametrize("changed", ["shops.csv", "city.gpkg", "homes.dbf"])
def test_listed_files_layers_and_sidecars_belong_to_the_run(tmp_path, changed):
    for name in ("shops.csv", "city.gpkg", "homes.shp", "homes.dbf"):
        (tmp_path / name).write_text("before")
    names = "shops.csv", "city.gpkg:roads", "homes.shp"
    settings = {"data": {"layers": [str(tmp_path / name) for name in names]}}
    for _ in range(2):
        RunFolder.claim(tmp_path / "run", "train", settings)
    (tmp_path / changed).write_text("after")
    with pytest.raises(UserError, match=f"{changed} has changed"):
        RunFolder.claim(tmp_path / "run", "train", settings)


def test_a_sweep_over_seeds_ends_in_one_table_and_skips_what_is_done(cli, quick):
    assert "spread" in cli(*quick, "-m", "seed=0,1", "output_dir=sweep").output
    before = stamps("sweep/seed-0")
    cli(*quick, "-m", "seed=range(3)", "output_dir=sweep")
    assert stamps("sweep/seed-0") == before
    scores = pd.Series(
        [read_json(Path(f"sweep/seed-{seed}/metrics.json"))["test"]["accuracy"] for seed in range(3)]
    )
    summary = pd.read_csv("sweep/summary.csv").set_index("seed")["test_accuracy"]
    assert list(summary) == pytest.approx([*scores, scores.mean(), scores.std()])
    assert (
        "another sweep"
        in cli(*quick, "model.lr=0.1", "-m", "seed=0,1", "output_dir=sweep", fails=True).output
    )


def test_a_sweep_whose_data_changed_is_refused_and_keeps_its_results(cli, quick, towns):
    cli(*quick, "-m", "data.ordered=true,false", "output_dir=sweep")
    assert len(pd.read_csv("sweep/leaderboard.csv")) == 2
    before = stamps("sweep")
    towns.head(200).to_csv("towns.csv", index=False)
    assert (
        "has changed" in cli(*quick, "-m", "data.ordered=true,false", "output_dir=sweep", fails=True).output
    )
    assert stamps("sweep") == before


def test_a_failed_job_costs_no_other_and_the_rest_are_compared(cli, on_towns):
    models = "model=logistic,footprint_field,mlp"
    output = cli(
        "train", *on_towns, "trainer.max_epochs=10", "-m", models, "output_dir=sweep", fails=True
    ).output
    assert "1 of 3 jobs have no result" in output
    assert "Leaderboard" in output
    assert "footprint_field" in cli("compare", "runs=sweep", "score=macro_f1", "output_dir=board").output
    board = pd.read_csv("board/leaderboard.csv").set_index("model")["mean"]
    scores = {
        name: read_json(Path(f"sweep/model-{name}/metrics.json"))["test"]["macro_f1"]
        for name in ("logistic", "mlp")
    }
    assert board.to_dict() == pytest.approx(scores)
    assert board.is_monotonic_decreasing
    assert {"report.html", "leaderboard.tex", "differences.csv"} < {
        path.name for path in Path("board").iterdir()
    }


def test_compare_says_when_it_cannot_tell_and_refuses_other_splits_or_data(cli, quick):
    runs = {
        "a": [],
        "b": ["model.weight_decay=0.002"],
        "split": ["split.seed=1"],
        "data": ["data.drop=[noise]"],
    }
    for name, options in runs.items():
        cli(*quick, *options, f"output_dir={name}")
    assert "cannot be told apart from logistic weight_decay=" in cli("compare", "runs=[a,b]").output
    assert "different splits" in cli("compare", "runs=[a,split]", fails=True).output
    assert "different data" in cli("compare", "runs=[a,data]", fails=True).output


def test_slurm_without_sbatch_is_one_sentence(cli, quick, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs sbatch" in cli(*quick, "-m", "seed=1,2", "hydra/launcher=slurm", fails=True).output
