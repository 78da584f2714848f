"""Both GANs, trained for real on distributions that are known."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch

from urbanlab.config import node
from urbanlab.core.files import read_json
from urbanlab.core.spec import DataSpec
from urbanlab.data import TableDataModule
from urbanlab.data.base import PlacesDataModule
from urbanlab.models.dcgan import DCGANModule
from urbanlab.nets.gan import Discriminator, Generator, PerClass
from urbanlab.runs.extras.generator import draw
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.callbacks import Checkpoints
from urbanlab.runs.fitting.fit import fit_split
from urbanlab.runs.job import Job
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.splits import Split
from urbanlab.tables.target import Target

CENTRES = np.array([[0.0, 0.0], [10.0, 0.0], [0.0, 10.0]])
SMALL = {"scaling": "standard", "width": 8, "discriminator_width": 16, "bf16": False}


def fitted(folder, points, codes, name, **options):
    target = Target.of_codes("kind", codes, "abc", ordered=False)
    frame, rows = pd.DataFrame(points, columns=["x", "y"]), np.arange(len(codes))
    data = PlacesDataModule(None, Dataset("points", frame, rows, "simulated", target))
    job = Job(node("model", name) | SMALL | options)
    return fit_split(data.on(Split(rows, rows[:0], rows[:0])), job, folder), data.places


def drawn(fit):
    frame = draw(fit, 400, seed=0)
    return {name: rows[["x", "y"]].to_numpy() for name, rows in frame.groupby("target")}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dcgan", {"steps": 200}),
        ("acgan", {"steps": 250, "discriminator_width": 8, "discriminator_lr": 2e-4}),
    ],
)
def test_each_class_is_learned_in_its_own_place(tmp_path, name, options):
    """With no anchor, only the game can tell the generator where a class lies."""
    codes = np.repeat([0, 1, 2], [240, 100, 44])
    points = CENTRES[codes] + np.random.default_rng(0).normal(size=(len(codes), 2))
    fit, data = fitted(tmp_path, points, codes, name, anchor=False, **options)
    classes = drawn(fit)
    np.testing.assert_allclose([rows.mean(axis=0) for rows in classes.values()], CENTRES, atol=1.5)
    assert all(0.3 < rows.std(axis=0).mean() < 2.5 for rows in classes.values())
    if name == "acgan":
        assert (fit.outputs(data, np.arange(len(codes))).argmax(axis=1) == codes).mean() > 0.98


def test_the_game_learns_what_the_pooled_covariance_cannot_say(tmp_path):
    """The classes lean opposite ways, so that the anchor alone would make each one round."""
    rng, codes, leans = np.random.default_rng(0), np.repeat([0, 1, 2], 128), np.array([0.9, -0.9, 0.0])
    x, noise = rng.normal(size=(2, len(codes)))
    points = CENTRES[codes] + np.column_stack([x, leans[codes] * x + np.sqrt(1 - leans[codes] ** 2) * noise])
    classes = drawn(fitted(tmp_path, points, codes, "dcgan", steps=300)[0]).values()
    np.testing.assert_allclose([rows.mean(axis=0) for rows in classes], CENTRES, atol=0.5)
    np.testing.assert_allclose([np.corrcoef(rows.T)[0, 1] for rows in classes], leans, atol=0.35)


def test_a_separate_generator_that_diverges_spares_the_others(tmp_path, monkeypatch):
    def with_one_broken(self, make, classes):
        torch.nn.ModuleList.__init__(self, [make() for _ in range(classes)])
        torch.nn.init.constant_(next(self[1].parameters()), torch.nan)

    monkeypatch.setattr(PerClass, "__init__", with_one_broken)
    codes = np.repeat([0, 1, 2], 20)
    points = CENTRES[codes] + np.random.default_rng(0).normal(size=(60, 2))
    fit, _ = fitted(tmp_path, points, codes, "dcgan", shared=False, steps=4)
    assert list(fit.predictor.model.skipped_classes) == [1]
    assert list(drawn(fit)) == ["a", "c"]


def test_rows_reach_their_own_class_network_and_come_back_in_order():
    spec = DataSpec(5, 6, ("a", "b", "c"), (3, 2, 1))
    networks = PerClass(lambda: Discriminator(spec, 4, 0.0), 3)
    rows, classes = torch.randn(6, 5), torch.tensor([1, 0, 2, 0, 1, 0])
    alone = [networks[code](row[None], code[None]) for row, code in zip(rows, classes, strict=True)]
    torch.testing.assert_close(networks(rows, classes), torch.cat(alone))


@pytest.mark.parametrize(("features", "start"), [(1008, 256 * 8 * 8), (45, 256 * 2 * 2)])
def test_the_generator_has_the_published_shape(features, start):
    generator = Generator(DataSpec(features, 4, ("a", "b"), (2, 2)), 64, residual=False)
    layers = [layer for layer in generator.modules() if isinstance(layer, torch.nn.ConvTranspose2d)]
    assert generator.start.out_features == start
    assert [(layer.out_channels, layer.kernel_size[0], layer.stride[0]) for layer in layers] == [
        (128, 3, 1),
        (64, 4, 2),
        (1, 4, 2),
    ]
    assert generator(torch.randn(2, 100), torch.tensor([0, 1])).shape == (2, features)


@pytest.mark.parametrize("shared", [True, False])
def test_a_resumed_generator_draws_what_an_unbroken_one_does(tmp_path, monkeypatch, shared):
    """It is stopped between two snapshots."""

    def stop_in_epoch_four(model):
        if model.current_epoch == 3:
            raise KeyboardInterrupt

    codes = np.repeat([0, 1, 2], 20)
    points = CENTRES[codes] + np.random.default_rng(0).normal(size=(60, 2))
    train = partial(fitted, points=points, codes=codes, name="dcgan", shared=shared, epochs=5)
    whole = train(tmp_path / "whole")[0]
    with monkeypatch.context() as patch:
        patch.setattr(Checkpoints, "_SOONEST", 0)
        patch.setattr(Checkpoints, "_PATIENCE", 0)
        patch.setattr(DCGANModule, "on_train_epoch_start", stop_in_epoch_four)
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path / "broken")
    resumed = train(tmp_path / "broken")[0]
    assert resumed.history["resumed_from_epoch"] == 3
    assert len(resumed.predictor.model.snapshots) == 4
    np.testing.assert_equal(drawn(resumed), drawn(whole))


def test_a_generator_that_was_stopped_after_training_is_finished_alike(cli, on_towns, tmp_path):
    """Each fold is scored against its own training rows, whichever fold was trained last."""
    cli("train", "model=dcgan", "model.steps=5", *on_towns, "split=kfold", "split.folds=2", "output_dir=run")
    whole = [read_json(tmp_path / "run/metrics.json")["test"], read_json(tmp_path / "run/generator.json")]
    (tmp_path / "run/FINISHED").unlink()
    cli("train", "resume=run")
    assert whole == [
        read_json(tmp_path / "run/metrics.json")["test"],
        read_json(tmp_path / "run/generator.json"),
    ]


def test_a_generator_of_a_number_keeps_its_relation_to_the_indicators(tmp_path):
    rng = np.random.default_rng(0)
    gdp = rng.lognormal(5, 1, 300).round(1)
    table = pd.DataFrame({"jobs": gdp * rng.lognormal(0, 0.3, 300), "rain": rng.random(300), "gdp": gdp})
    data = TableDataModule(table, "gdp", id=False)
    fit_split(data, Job(node("model", "dcgan") | SMALL | {"steps": 30, "scaling": "log"}), tmp_path)
    rows = draw(Fitted.load(tmp_path), 500, seed=0)
    assert len(rows) == 500
    assert rows["target"].isin(gdp[data.split.train]).all()
    slope, _ = np.polyfit(np.log(rows["target"]), np.log(rows["jobs"]), 1)
    assert slope == pytest.approx(1, abs=0.15)
    assert np.log(rows["jobs"] / rows["target"]).std() == pytest.approx(0.3, abs=0.1)
