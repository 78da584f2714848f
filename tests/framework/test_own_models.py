"""A researcher's own network, estimator, LightningModule and DataModule, from a folder of their own."""

import copy
import gc
import pickle
import shutil
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import urbanlab
from tests.framework.own_code import Whole
from urbanlab.config import node
from urbanlab.core.files import read_json, write_json
from urbanlab.data import DataSpec, TableDataModule
from urbanlab.models.foreign import Foreign
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.fitting.callbacks import Checkpoints
from urbanlab.runs.fitting.fit import train_model
from urbanlab.runs.job import Job

FOREST = "model=sklearn", "model.estimator._target_=sklearn.ensemble.RandomForestClassifier"
ROLES = {"id": "town", "time": "year"}


@pytest.fixture
def mynet(cli):
    """`mynet.py` in the working folder, which leaves a mark when it is imported."""
    code = Path(__file__).with_name("own_code.py").read_text()
    Path("mynet.py").write_text(f"{code}\nopen('imported', 'w').close()\n")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def test_a_network_trains_and_its_folder_imports_nothing_without_trust(cli, on_towns, mynet):
    own = "model=custom", "model.net._target_=mynet.Mine", "+model.net.width=32", "model.steps=80"
    cli("train", *own, *on_towns, "output_dir=run")
    metrics = read_json(Path("run/metrics.json"))
    assert metrics["test"]["accuracy"] > 0.65
    assert metrics["parameters"] > 32 * 5
    del sys.modules["mynet"]
    Path("imported").unlink()
    predict = "predict", "run=run", "input=towns.csv", "output=p.csv", "coverage=0.9", "explain=1"
    assert "trust=true" in cli(*predict, fails=True).output
    Path("run/FINISHED").unlink()
    assert "trust=true" in cli("train", "resume=run", fails=True).output
    assert not Path("imported").exists()
    cli("train", "resume=run", "trust=true")
    cli(*predict, "trust=true")
    assert pd.read_csv("p.csv")["p_0"].tolist() == pytest.approx(
        pd.read_csv("run/predictions.csv")["p_0"], abs=1e-5
    )


def test_an_estimator_trains_and_nothing_is_unpickled_without_trust(cli, on_towns, monkeypatch):
    weights = "+model.estimator.class_weight={0:1,1:2,2:1}"
    cli("train", *FOREST, "+model.estimator.n_estimators=20", weights, *on_towns, "output_dir=run")
    assert read_json(Path("run/metrics.json"))["test"]["accuracy"] > 0.65
    cli("predict", "run=run", "input=towns.csv", "output=p.csv", "trust=true")
    assert pd.read_csv("p.csv")["prediction"].equals(pd.read_csv("run/predictions.csv")["prediction"])

    cli("train", "model=pnn", *on_towns, "output_dir=disguised")
    shutil.copytree("run/model", "disguised/model", dirs_exist_ok=True)
    monkeypatch.setattr(pickle, "loads", pytest.fail)
    for run in ("run", "disguised"):
        assert "trust=true" in cli("predict", f"run={run}", "input=towns.csv", fails=True).output


def test_no_other_spelling_in_a_folder_gets_code_imported(cli, quick, mynet):
    cli(*quick, "output_dir=run")
    cli("predict", "run=run", "input=towns.csv", "trust=true", "output_dir=trusting")
    Path("trusting/FINISHED").unlink()
    assert "trust=true" in cli("predict", "resume=trusting", fails=True).output

    nested = "\nmodel:\n  more: !!pairs [{a: {_target_: mynet.Mine}}]\n"
    write("paired/config.yaml", Path("run/config.yaml").read_text().replace("\nmodel:\n", nested))
    assert "trust=true" in cli("train", "resume=paired", fails=True).output

    model = {"name": "custom", "_target_": "urbanlab.models.custom.Custom", "net": "mynet.Mine"}
    saved = read_json(path := Path("run/model/fitted.json"))
    write_json(saved | {"model": model, "predictor": {"kind": "model"}}, path)
    cli("predict", "run=run", "input=towns.csv", fails=True)
    assert not Path("imported").exists()


def test_a_module_with_objects_for_options_and_no_name_trains_and_resumes(cli, on_towns, mynet, monkeypatch):
    monkeypatch.setattr(Checkpoints, "_SOONEST", 0)
    optimizer = "{_target_: torch.optim.Adam, _partial_: true, lr: 0.05}"
    write("myconf/model/lit.yaml", f"_target_: mynet.Templated\noptimizer: {optimizer}")
    write("stop", "")
    options = "--config-dir", "myconf", "model=lit", *on_towns, "trainer.max_epochs=16", "output_dir=run"
    cli("train", *options, fails=True)
    cli("train", "resume=run", "trust=true")
    metrics = read_json(Path("run/metrics.json"))
    assert (metrics["model"], metrics["epochs"]) == ("lit", 16)
    assert metrics["resumed_from_epoch"] > 0


@pytest.mark.parametrize("last", [nn.Identity(), nn.Sigmoid()])
def test_one_output_for_two_classes_is_a_logit_or_a_probability(last):
    module = Whole(1, 1)
    module.net = nn.Sequential(nn.Flatten(), last)
    chances = Foreign(DataSpec(1, 10, ("no", "yes")), module)(torch.tensor([[0.5]])).exp()
    assert chances[0, 1].item() == pytest.approx(torch.tensor(0.5).sigmoid().item())


def test_a_subclass_of_our_datamodule_keeps_its_loaders_under_any_split(towns):
    class Paired(TableDataModule):
        def __init__(self):
            super().__init__(towns, "gdp", levels=3, **ROLES)

        def train_dataloader(self):
            return DataLoader(TensorDataset(*super().train_dataloader().whole.take(range(50))), 25)

    data = build_data({"_target_": Paired}, node("split", "kfold"))
    assert len(data.folds()) == 5
    model = train_model(data, Job(node("model", "pnn")), None)
    assert len(model.windows.net.patterns) == 50


def test_own_files_join_ours_on_one_paired_leaderboard(cli, on_towns, mynet):
    write(
        "myconf/model/mine.yaml",
        "defaults: [custom, _self_]\nname: mine\nnet: {_target_: mynet.Mine, width: 32}",
    )
    write("myconf/model/whole.yaml", "name: whole\n_target_: mynet.Whole")
    models = "model=mine,whole,logistic"
    cli("train", "--config-dir", "myconf", "-m", models, *on_towns, "trainer.max_epochs=25", "output_dir=s")
    board = pd.read_csv("s/leaderboard.csv")
    assert set(board["model"]) == {"mine", "whole", "logistic"}
    assert board["mean"].min() > 0.5
    assert len(pd.read_csv("s/differences.csv")) == 3
    assert "train_loss" in read_json(Path("s/model-whole/model/history.json"))["epochs"][-1]
    cli("predict", "run=s/model-whole", "input=towns.csv", "trust=true")


def test_a_datamodule_of_pairs_keeps_its_own_test_rows_and_pairs_across_runs(cli, mynet):
    write("myconf/data/blobs.yaml", "name: blobs\n_target_: mynet.Blobs")
    cli("train", "--config-dir", "myconf", "-m", "model=pnn,grnn", "data=blobs", "output_dir=s")
    metrics = read_json(Path("s/model-pnn/metrics.json"))
    assert metrics["test_size"]["rows"] == 30
    assert pd.read_csv("s/model-pnn/predictions.csv")["target"].value_counts().to_dict() == {
        -1: 50,
        0: 50,
        1: 50,
    }
    assert metrics["test"]["accuracy"] > 0.8
    assert Path("s/differences.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["model=custom"], "model.net._target_=<module>.<class>"),
        (["model=custom", "model.net._target_=mynet.Yours"], "mynet.Yours cannot be made"),
        (["model=custom", "model.net._target_=mynet.Mine", "+model.net.widht=3"], "'model.net.width'"),
        (["model=custom", "model.net._target_=torch.nn.Linear"], "must take the argument 'inputs'"),
        (["model=custom", "model.net=mynet.Mine"], "A name goes under _target_"),
        (["model=mlp", "+model.colour=red"], "takes no option 'colour'"),
        ([*FOREST, "data.levels=null"], "Give a regressor"),
        (["model=sklearn", "model.estimator._target_=sklearn.preprocessing.Normalizer"], "no scikit-learn"),
    ],
)
def test_a_mistake_about_own_code_is_a_sentence(cli, on_towns, mynet, options, message):
    assert message in cli("train", *on_towns, *options, fails=True).output


def test_fit_takes_classes_modules_and_estimators_and_a_run_pickles_whole(towns):
    class Local(nn.Linear):
        def __init__(self, inputs, outputs, bias=True, extra=()):
            super().__init__(*(inputs, outputs) + extra, bias=bias)  # noqa: RUF005

    given = [
        partial(Local, bias=False, extra=()),
        nn.Linear(5, 3),
        RandomForestClassifier(20),
        LinearSVC(),
        Ridge(),
    ]
    trainer = {"max_epochs": 150, "check_val_every_n_epoch": 150}
    runs = [urbanlab.fit(towns, "gdp", levels=3, model=model, trainer=trainer, **ROLES) for model in given]
    board = urbanlab.compare(*runs).leaderboard
    assert set(board["model"]) == {"Local", "Linear", "RandomForestClassifier", "LinearSVC", "Ridge"}
    assert board["mean"].min() > 0.5
    expected, saved = runs[0].predict(towns), pickle.dumps(runs[0])
    del runs
    gc.collect()
    pd.testing.assert_frame_equal(copy.deepcopy(pickle.loads(saved)).predict(towns), expected)


def test_a_folder_belongs_to_the_object_that_it_was_given(towns, tmp_path):
    fit = partial(urbanlab.fit, towns, "gdp", output_dir=tmp_path / "run", **ROLES)
    fit(model=Ridge(alpha=1))
    fit(model=Ridge(alpha=1))
    with pytest.raises(urbanlab.UserError, match="holds another job"):
        fit(model=Ridge(alpha=2))
    with pytest.raises(urbanlab.UserError, match="trust=true"):
        urbanlab.predict(tmp_path / "run", towns)
    assert len(urbanlab.predict(tmp_path / "run", towns, trust=True)) == len(towns)
