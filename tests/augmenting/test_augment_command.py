import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from urbanlab.models.classifier import GradientClassifier
from urbanlab.studies.augment import stages
from urbanlab.studies.augment.rows import Rows
from urbanlab.tables.writing import read_csv

DATA = ["data=table", "data.path=towns.csv", "data.id=town", "data.target=size"]
QUICK = [
    "augment",
    *DATA,
    "model=logistic",
    "model.steps=20",
    "model.lr=0.1",
    "generator.steps=4",
    "judge=null",
]
BARE = [*QUICK, "baselines=[]", "gan_train=false"]


@pytest.fixture
def towns(tmp_path):
    """Simulated. Size 3 has two towns."""
    rng, size = np.random.default_rng(0), np.repeat([0, 1, 2, 3], [60, 40, 18, 2])
    frame = pd.DataFrame(
        {
            "town": [f"t{number}" for number in range(len(size))],
            "人口": np.exp(8 + size + rng.normal(0, 0.6, len(size))).astype(int),
            "coast": rng.choice(["=east", "west"], len(size)),
            "green": rng.random(len(size)).round(2),
            "wage": 30 + 4 * size + rng.normal(0, 3, len(size)),
            "size": size,
        }
    )
    frame.to_csv(tmp_path / "towns.csv", index=False)
    return frame


def metrics_of(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_a_whole_run_writes_possible_rows_and_true_scores(cli, towns, tmp_path):
    output, run = cli(*QUICK, "judge=pnn", "output_dir=run").output, tmp_path / "run"
    assert "Class '3' gets no generated rows" in output
    generated, predictions = read_csv(run / "generated.csv"), read_csv(run / "predictions.csv")
    training = towns[predictions["split"] == "train"]
    assert list(generated) == ["人口", "coast", "green", "wage", "target"]
    assert set(generated["target"]) == {"0", "1", "2"}
    assert set(generated["coast"]) == {"=east", "west"}
    assert generated["人口"].dtype == np.int64
    for name in ("人口", "green", "wage"):
        assert generated[name].between(training[name].min(), training[name].max()).all()

    held_out, metrics = pd.read_csv(run / "held_out.csv"), metrics_of(run)
    summary = metrics["augmentation"]
    assert list(summary["methods"]) == ["generated", "none", "longer", "class_weights", "smote", "judge"]
    for method, scores in summary["methods"].items():
        assert scores["macro_f1"] == pytest.approx(
            f1_score(held_out["target"], held_out[method], average="macro")
        )
    assert metrics["test"]["macro_f1"] == pytest.approx(summary["methods"]["generated"]["macro_f1"])
    assert summary["gan_train"] == pytest.approx((held_out["gan_train"] == held_out["target"]).mean())
    assert summary["verdict"].startswith("Augmentation did not help") == (
        summary["methods"]["none"]["macro_f1_low"] <= 0
    )
    assert summary["verdict"] in (run / "report.html").read_text()
    classes = pd.read_csv(run / "classes.csv")
    assert classes["added"].sum() == (classes["drawn"] - classes["dropped"]).sum() == len(generated)

    cli("predict", "run=run", "input=towns.csv", "output=new.csv")
    assert read_csv(tmp_path / "new.csv")["prediction"].equals(predictions["prediction"])


@pytest.fixture
def no_report(monkeypatch):
    """Drawing the figures takes longer than all else in these small runs."""
    monkeypatch.setattr("urbanlab.reports.page.Page.figure", lambda *_: None)


def test_no_held_out_row_shapes_what_is_generated(cli, towns, tmp_path, no_report):
    command = [*BARE, "split=kfold", "split.folds=2"]
    cli(*command, "output_dir=first")
    tested = read_csv(tmp_path / "first/predictions.csv")["fold"] == 0
    towns.loc[tested, ["人口", "wage"]] *= 5
    towns.to_csv(tmp_path / "towns.csv", index=False)
    cli(*command, "output_dir=second")
    first, second = (read_csv(tmp_path / name / "generated.csv") for name in ("first", "second"))
    pd.testing.assert_frame_equal(first.query("fold == 0"), second.query("fold == 0"))
    assert second.query("fold == 1")["wage"].mean() > 3 * first.query("fold == 1")["wage"].mean()


def test_an_interrupted_run_goes_on_from_its_last_stage(cli, towns, tmp_path, monkeypatch, no_report):
    cli(*BARE, "output_dir=whole")
    fit_split = stages.fit_split

    def until_retraining(data, job, folder, *rest):
        if folder.name == "augmented":
            raise KeyboardInterrupt
        return fit_split(data, job, folder, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(stages, "fit_split", until_retraining)
        assert "resume=" in cli(*BARE, "output_dir=broken", fails=True).output
    shutil.move(tmp_path / "broken", tmp_path / "moved")
    finished = {path: path.stat().st_mtime_ns for path in (tmp_path / "moved/stages").rglob("*.*")}
    cli("augment", "resume=moved")
    assert tmp_path / "moved/stages/generator/weights.pt" in finished
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    for name in ("generated.csv", "predictions.csv"):
        assert (tmp_path / "moved" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_a_diverged_generator_is_reported_and_writes_no_row(cli, towns, tmp_path, no_report):
    output = cli(*QUICK, "generator.lr=1e9", "output_dir=run").output
    assert "diverged" in output
    assert read_csv(tmp_path / "run/generated.csv").empty
    assert metrics_of(tmp_path / "run")["augmentation"]["verdict"].startswith("Augmentation did not help")


def test_a_class_whose_draws_are_all_rejected_is_left_alone(cli, towns, tmp_path, monkeypatch, no_report):
    monkeypatch.setattr(Rows, "classified_by", lambda rows, _: np.minimum(rows.codes, 1))
    assert "Class '2' gets no generated rows: all its draws" in cli(*BARE, "output_dir=run").output
    assert set(read_csv(tmp_path / "run/generated.csv")["target"]) == {"0", "1"}


def test_split_all_refits_on_every_row_and_levels_may_be_cut(cli, towns, tmp_path, no_report):
    cli(*BARE, "split=all", "data.target=wage", "data.levels=3", "generator=acgan", "output_dir=run")
    assert set(read_csv(tmp_path / "run/predictions.csv")["split"]) == {"train"}
    assert "validation rows" in metrics_of(tmp_path / "run")["augmentation"]["verdict"]
    assert json.loads((tmp_path / "run/predictor.json").read_text())["models"] == ["refit/augmented"]


def test_longer_training_matches_the_augmented_updates(cli, towns, tmp_path, monkeypatch, no_report):
    updates = []
    monkeypatch.setattr(GradientClassifier, "on_train_end", lambda model: updates.append(model.global_step))
    cli(*BARE, "baselines=[longer]", "model.batch_size=16", "model.epochs=2", "output_dir=run")
    plain, augmented, longer = updates
    assert 2 * plain < augmented <= longer < augmented + plain / 2


def test_predict_draws_rows_from_a_trained_generator(cli, towns, tmp_path, no_report):
    cli("train", "model=dcgan", "model.steps=4", *DATA, "output_dir=run")
    for name, seed in {"a": 1, "b": 1, "c": 2}.items():
        assert "Class '3'" in cli("predict", "run=run", "rows=5", f"seed={seed}", f"output={name}.csv").output
    first, again, other = (read_csv(tmp_path / f"{name}.csv") for name in "abc")
    assert first["target"].tolist() == [*"00000", *"11111", *"22222"]
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mix=eqal"], "Did you mean 'equal'"),
        (["baselines=[smoth]"], "Did you mean 'smote'"),
        (["judge=sofm"], "needs a classifier"),
        (["amount=0"], "amount must be"),
        (["generator.snapshots=0"], "snapshots must be"),
        (["split=all", "split.val=0"], "needs held-out rows"),
        (["data.target=wage"], "data.levels"),
    ],
)
def test_mistakes_are_named_before_anything_is_trained(cli, towns, tmp_path, words, message):
    assert message in cli(*QUICK, *words, "output_dir=run", fails=True).output
    assert not list(tmp_path.glob("run/*"))


@pytest.mark.parametrize("data", ["buildings", "standards"])
def test_data_that_is_no_table_of_places_is_refused(cli, data):
    assert f"data={data} is" in cli("augment", f"data={data}", "model=logistic", fails=True).output


@pytest.mark.skipif(os.cpu_count() < 2, reason="two processes need two cores")
def test_separate_generators_train_on_two_processes(cli, towns, tmp_path, no_report):
    """Batches this small leave some classes' networks unused on one process and not on the other."""
    options = "model.shared=false", "model.batch_size=16", "trainer.max_epochs=1", "trainer.accelerator=cpu"
    cli("train", "model=dcgan", *DATA, *options, "trainer.devices=2", "output_dir=run")
    assert metrics_of(tmp_path / "run")["devices"] == 2
    cli("predict", "run=run", "rows=2", "output=drawn.csv")
    assert read_csv(tmp_path / "drawn.csv")["target"].tolist() == [*"001122"]
