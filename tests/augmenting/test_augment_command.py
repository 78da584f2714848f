import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import f1_score, mean_absolute_error, recall_score, roc_auc_score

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
    "amount=3",
    "updates=1",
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
    assert list(summary["methods"]) == [
        "generated",
        "none",
        "longer",
        "class_weights",
        "smote",
        "gaussian",
        "judge",
    ]
    for method, scores in summary["methods"].items():
        assert scores["macro_f1"] == pytest.approx(
            f1_score(held_out["target"], held_out[method], average="macro")
        )
    assert metrics["test"]["macro_f1"] == pytest.approx(summary["methods"]["generated"]["macro_f1"])
    assert summary["gan_train"] == pytest.approx((held_out["gan_train"] == held_out["target"]).mean())
    assert (summary["score"], summary["outcome"]) == ("accuracy", "too_small")
    assert summary["verdict"] in (run / "report.html").read_text()
    assert "Hinton et al., 2015" in (run / "methods.txt").read_text()
    recall = pd.read_csv(run / "recall.csv").query("rows > 0")
    expected = recall_score(held_out["target"], held_out["smote"], labels=recall["class"], average=None)
    np.testing.assert_allclose(recall["smote"], expected)
    classes = pd.read_csv(run / "classes.csv")
    assert classes["added"].sum() == (classes["drawn"] - classes["dropped"]).sum() == len(generated)

    cli("predict", "run=run", "input=towns.csv", "output=new.csv")
    assert read_csv(tmp_path / "new.csv")["prediction"].equals(predictions["prediction"])


@pytest.fixture
def no_report(monkeypatch):
    """Drawing the figures takes longer than all else in these small runs."""
    monkeypatch.setattr("urbanlab.reports.page.Page.figure", lambda *_: None)
    monkeypatch.setattr("urbanlab.studies.augment.study.write_report", lambda *_: None)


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
    monkeypatch.setattr(Rows, "outputs_of", lambda rows, _: np.eye(4)[np.minimum(rows.target, 1)])
    assert "Class '2' gets no generated rows: all its draws" in cli(*BARE, "output_dir=run").output
    assert set(read_csv(tmp_path / "run/generated.csv")["target"]) == {"0", "1"}


def test_split_all_refits_on_every_row_and_levels_may_be_cut(cli, towns, tmp_path, no_report):
    cli(*BARE, "split=all", "data.target=wage", "data.levels=3", "generator=acgan", "output_dir=run")
    assert set(read_csv(tmp_path / "run/predictions.csv")["split"]) == {"train"}
    assert "validation rows" in metrics_of(tmp_path / "run")["augmentation"]["verdict"]
    assert json.loads((tmp_path / "run/predictor.json").read_text())["models"] == ["refit/augmented"]


@pytest.mark.parametrize("generator", ["dcgan", "acgan"])
def test_a_number_is_augmented(cli, towns, tmp_path, no_report, generator):
    words = QUICK if generator == "dcgan" else [*BARE, "filter=drop"]
    cli(*words, "data.target=人口", f"generator={generator}", "score=mae", "output_dir=run")
    generated, held_out = (pd.read_csv(tmp_path / f"run/{name}.csv") for name in ("generated", "held_out"))
    assert generated["target"].dtype == np.int64
    assert generated["target"].between(towns["人口"].min(), towns["人口"].max()).all()
    assert generated["target"].corr(generated["size"], "spearman") > 0.6
    summary = metrics_of(tmp_path / "run")["augmentation"]
    errors = {name: mean_absolute_error(held_out["target"], held_out[name]) for name in summary["methods"]}
    assert summary["methods"]["none"]["mae_gain"] == pytest.approx(errors["none"] - errors["generated"], 1e-4)
    assert "mean absolute error went from" in summary["verdict"]


def test_a_rare_event_is_judged_by_roc_auc(cli, towns, tmp_path, no_report):
    towns.assign(size=(towns["size"] > 1).astype(int)).to_csv(tmp_path / "towns.csv", index=False)
    cli(*BARE, "data.rare_event=true", "output_dir=run")
    held_out, summary = (
        pd.read_csv(tmp_path / "run/held_out.csv"),
        metrics_of(tmp_path / "run")["augmentation"],
    )
    assert "ROC AUC" in summary["verdict"]
    expected = roc_auc_score(held_out["target"], held_out["none_probability"])
    assert summary["methods"]["none"]["roc_auc"] == pytest.approx(expected)


@pytest.mark.parametrize(("word", "fits"), [("updates=1", 2), ("updates=3", 3), ("model.epochs=2", 3)])
def test_longer_training_matches_the_augmented_updates(cli, towns, monkeypatch, no_report, word, fits):
    updates = []
    monkeypatch.setattr(GradientClassifier, "on_train_end", lambda model: updates.append(model.global_step))
    output = cli(*BARE, "baselines=[longer]", "model.batch_size=16", word, "output_dir=run").output
    plain, longer, augmented = updates[0], updates[1], updates[-1]
    assert len(updates) == fits
    assert augmented == plain * int(word[-1]) if "updates" in word else augmented > 2 * plain
    assert augmented <= longer < augmented + plain / 2
    assert ("no more updates" in output) == (fits == 2)


def test_longer_training_matches_a_fit_that_stopped_early(cli, towns, tmp_path, monkeypatch, no_report):
    planned = []
    monkeypatch.setattr(
        GradientClassifier, "on_train_start", lambda m: planned.append(m.trainer.estimated_stepping_batches)
    )
    stopping = "callbacks=early_stopping", "model.steps=2000", "model.lr=3", "model.batch_size=16"
    cli(*BARE, "baselines=[longer]", *stopping, "output_dir=run")
    augmented = json.loads((tmp_path / "run/stages/augmented/history.json").read_text())
    taken = len(augmented["epochs"]) * np.ceil(augmented["rows_per_epoch"] / 16)
    assert taken <= planned[2] < taken + 6 < planned[1]


def test_what_a_missing_value_says_is_still_learned(cli, towns, tmp_path, no_report):
    """Only the gaps tell the classes apart."""
    gaps = np.random.default_rng(1).random(len(towns)) < 0.25
    towns.assign(size=gaps.astype(int), wage=towns["wage"].mask(gaps)).to_csv("towns.csv", index=False)
    cli(*BARE, "data.keep=[wage]", "model.steps=60", "output_dir=run")
    assert metrics_of(tmp_path / "run")["test"]["accuracy"] == 1
    assert read_csv(tmp_path / "run/generated.csv").notna().all(axis=None)


def test_the_papers_preset_is_its_published_procedure(cli):
    config = yaml.safe_load(cli("augment", "experiment=xu2023/augment", "--cfg", "job").output)
    procedure = {
        "mix": "equal",
        "amount": None,
        "filter": "drop",
        "judge": None,
        "updates": None,
        "baselines": [],
    }
    recipe = {
        "shared": False,
        "anchor": False,
        "lr": 1e-4,
        "discriminator_lr": 1e-5,
        "average": 0,
        "epochs": 10_000,
    }
    assert config | procedure == config
    assert config["generator"] | recipe == config["generator"]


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
        (["judge=sofm"], "needs a model that predicts"),
        (["amount=0"], "amount must be"),
        (["generator.snapshots=0"], "snapshots must be"),
        (["split=all", "split.val=0"], "needs held-out rows"),
        (["score=r2"], "score"),
        (["data.horizon=2"], "cannot forecast"),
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
