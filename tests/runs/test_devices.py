import os
from pathlib import Path

import pandas as pd
import pytest
import torch

from urbanlab.core.files import read_json

pytestmark = pytest.mark.skipif(os.cpu_count() < 2, reason="two processes need two cores")
ON_CPU = "trainer.accelerator=cpu"


def test_two_processes_in_a_sweep_take_the_steps_of_one_on_the_joined_batch(cli, on_towns):
    exact = (
        "model=mlp",
        "model.dropout=0.0",
        "model.batch_size=60",
        "split=all",
        "split.val=0.0",
        "trainer.max_epochs=3",
    )
    cli("train", *on_towns, *exact, ON_CPU, "-m", "trainer.devices=1,2", "output_dir=sweep")
    runs = [Path(f"sweep/trainer.devices-{count}") for count in (1, 2)]
    one, two = (torch.load(run / "model/weights.pt", weights_only=True) for run in runs)
    torch.testing.assert_close(one, two, atol=1e-4, rtol=1e-3)
    metrics = [read_json(run / "metrics.json") for run in runs]
    assert [(each["devices"], each["rows_per_epoch"]) for each in metrics] == [(1, 240), (2, 240)]
    assert len(pd.read_csv(runs[1] / "predictions.csv")) == 240


@pytest.mark.parametrize("model", ["ordinal_ensemble", "acgan"])
def test_other_gradient_models_train_on_two_processes(cli, on_towns, model):
    cli(
        "train",
        f"model={model}",
        *on_towns,
        "trainer=ddp",
        ON_CPU,
        "trainer.max_epochs=2",
        "trainer.limit_train_batches=2",
        "output_dir=run",
    )
    metrics = read_json(Path("run/metrics.json"))
    assert metrics["devices"] == 2
    assert metrics["test_size"]["rows"] == (pd.read_csv("run/predictions.csv")["split"] == "test").sum()


def test_an_error_on_a_rank_ends_the_job(cli, on_towns):
    output = cli(
        "train", "model=mlp", "model.lr=1e30", *on_towns, ON_CPU, "trainer.devices=2", fails=True
    ).output
    assert "which ended the job: Training diverged" in output


def test_a_model_that_cannot_be_shared_says_so(cli, on_towns):
    assert (
        "trains on one"
        in cli("train", "model=lightgbm", *on_towns, ON_CPU, "trainer.devices=2", "output_dir=run").output
    )
    assert read_json(Path("run/metrics.json"))["devices"] == 1


def test_more_devices_than_exist_are_refused(cli, quick):
    assert "more devices than exist" in cli(*quick, "trainer.devices=9999", fails=True).output
