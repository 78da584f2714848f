"""Callbacks, loggers and the Trainer's further arguments: each takes effect, or is refused."""

from pathlib import Path

import pandas as pd
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from urbanlab.core.files import read_json
from urbanlab.models import Logistic

IMPATIENT = (
    "callbacks=early_stopping",
    "callbacks.early_stopping.min_delta=9",
    "callbacks.early_stopping.patience=2",
)


@pytest.mark.parametrize("split", ["holdout", "all"])
def test_early_stopping_ends_the_fit_and_the_refit_alike(cli, quick, split):
    cli(*quick, *IMPATIENT, f"split={split}", "output_dir=run")
    assert read_json(Path("run/metrics.json"))["epochs"] == 3


def test_early_stopping_with_no_validation_rows_is_refused(cli, quick):
    assert "split.val=0.15" in cli(*quick, *IMPATIENT, "split=kfold", fails=True).output


def test_the_csv_and_tensorboard_loggers_hold_the_learning_curves(cli, quick):
    for logger in ("csv", "tensorboard"):
        cli(*quick, "trainer.max_epochs=4", f"logger={logger}", f"output_dir={logger}")
    curve = [epoch["val_loss"] for epoch in read_json(Path("csv/model/history.json"))["epochs"]]
    (table,), (events,) = Path("csv").rglob("metrics.csv"), Path("tensorboard").rglob("events.out.*")
    assert pd.read_csv(table)["val_loss"].dropna().tolist() == pytest.approx(curve)
    assert [
        each.value for each in EventAccumulator(str(events)).Reload().Scalars("val_loss")
    ] == pytest.approx(curve)


def test_further_arguments_take_effect(cli, quick):
    marker = "+trainer.callbacks=[{_target_:tests.framework.own_code.Marker,path:marked}]"
    further = (
        "+trainer.profiler=simple",
        "+trainer.enable_checkpointing=true",
        "+trainer.enable_model_summary=true",
    )
    output = cli(*quick, "trainer.max_epochs=2", marker, *further, "output_dir=run").output
    assert Path("marked").read_text() == "2"
    assert "training_step" in next(Path("run/model").glob("*profile*")).read_text()
    assert Logistic.load_from_checkpoint(next(Path("run/model/checkpoints").iterdir())).hparams.steps == 30
    assert "Trainable params" in output


def test_a_group_of_loggers_a_bar_of_ones_own_and_min_epochs_take_effect(cli, quick):
    further = (
        "+logger.table={_target_:lightning.pytorch.loggers.CSVLogger}",
        "+trainer.callbacks=[{_target_:lightning.pytorch.callbacks.RichProgressBar}]",
        "+trainer.min_epochs=3",
    )
    cli(*quick, "model.steps=1", *further, "output_dir=run")
    assert pd.read_csv(next(Path("run").rglob("metrics.csv")))["val_loss"].count() == 3


def test_gradients_are_clipped_in_mixed_precision(cli, quick):
    cli(*quick, "trainer.precision=bf16-mixed", "trainer.gradient_clip_val=0.1")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("+trainer.logger=false", "logger=csv"),
        ("+trainer.limit_test_batches=1", "cannot be set"),
        ("+trainer.callbacks=[EarlyStopping]", "_target_"),
        ("+trainer.profiler=simpel", "Did you mean 'simple'"),
        ("+trainer.min_epoch=3", "trainer.min_epochs"),
        ("+trainer.accumulate_grad_batches=0", "whole number from 1"),
        ("+trainer.model_registry=mine", "cannot be set"),
        ("trainer.precision=64", "bf16-mixed"),
        ("+trainer.val_check_interval=900", "val_check_interval"),
    ],
)
def test_what_cannot_take_effect_is_refused(cli, quick, option, message):
    assert message in cli(*quick, option, fails=True).output


def test_a_fast_dev_run_leaves_no_run(cli, quick):
    assert "No run is saved" in cli(*quick, "+trainer.fast_dev_run=true", "output_dir=run").output
    assert not Path("run").exists()
