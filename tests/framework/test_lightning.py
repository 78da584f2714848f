"""Lightning's contract: every model and DataModule, with a plain Trainer."""

import inspect

import pytest
import torch
from lightning import Trainer, seed_everything
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger
from lightning.pytorch.tuner import Tuner
from sklearn.linear_model import LogisticRegression
from torch.utils.data import DataLoader, TensorDataset

from urbanlab import UserError, models
from urbanlab.data import (
    Batch,
    BuildingsDataModule,
    CompetitivenessDataModule,
    DataSpec,
    StandardsDataModule,
    TableDataModule,
)
from urbanlab.tables.plans import kfold

pytestmark = pytest.mark.filterwarnings("ignore::lightning.fabric.utilities.warnings.PossibleUserWarning")

BASES = {"Model", "OnePassModel", "GradientClassifier"}
ON_MAPS = {"FootprintField", "MobileNet64", "MobileNet64Fusion"}
GIVEN = {
    "Custom": {"net": {"_target_": "tests.framework.own_code.Mine"}},
    "Sklearn": {"estimator": {"_target_": "sklearn.linear_model.LogisticRegression"}},
    "VGG": {"width": 0.03},
    "Timm": {"backbone": "test_resnet"},
    "FootprintField": {"widths": [4], "hidden": 4, "members": 1, "batch_size": 1},
}


def plain(folder, **options):
    quiet = {"enable_progress_bar": False, "enable_model_summary": False, "logger": False}
    return Trainer(default_root_dir=folder, accelerator="cpu", **quiet | options)


@pytest.fixture
def table(towns):
    return TableDataModule(towns, target="gdp", levels=3, id="town", time="year")


@pytest.mark.parametrize("name", sorted(set(models.__all__) - BASES))
def test_a_model_is_fitted_tested_and_loaded_by_a_plain_trainer(name, table, tmp_path, request):
    data, kind = table, getattr(models, name)
    if name in ON_MAPS:
        request.getfixturevalue("on_village")
        data = BuildingsDataModule(tmp_path / "village.parquet", target="eats", block=50, measures=False)
    model, best = kind(data.spec, **GIVEN.get(name, {})), ModelCheckpoint(monitor="val_loss")
    trainer = plain(
        tmp_path, max_epochs=2, limit_train_batches=1, callbacks=[EarlyStopping("val_loss"), best]
    )
    trainer.fit(model, data)
    (scores,) = trainer.test(model, data, verbose=False)
    assert "test_loss" in scores
    assert ("test_accuracy" in scores) == kind.predicts
    kind.load_from_checkpoint(best.best_model_path)
    trainer.save_checkpoint(path := tmp_path / "saved.ckpt")
    torch.load(path, weights_only=True)

    def predicted(module):
        torch.manual_seed(0)
        return torch.cat(trainer.predict(module, data))

    assert len(predicted(model)) == len(data.dataset)
    torch.testing.assert_close(predicted(kind.load_from_checkpoint(path)), predicted(model))


@pytest.mark.parametrize("name", sorted(set(models.__all__) - BASES))
def test_every_option_of_a_model_has_a_type_and_a_default(name):
    _, *options = inspect.signature(getattr(models, name)).parameters.values()
    options = [each for each in options if each.name not in {"net", "estimator"}]
    assert all(each.annotation is not each.empty for each in options)
    assert all(each.default is not each.empty or each.kind is each.VAR_KEYWORD for each in options)


def test_the_ensemble_that_lightning_saves_is_weighed_and_resumes_with_its_folds(table, tmp_path):
    torch.manual_seed(1)
    model, trainer = models.OrdinalEnsemble(table.spec), plain(tmp_path, max_epochs=2)
    trainer.fit(model, table)
    path = trainer.checkpoint_callback.best_model_path
    torch.manual_seed(2)
    loaded, resumed = models.OrdinalEnsemble.load_from_checkpoint(path), models.OrdinalEnsemble(table.spec)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict())
    plain(tmp_path / "again", max_epochs=3).fit(resumed, table, ckpt_path=path)
    assert torch.equal(resumed._fold_of_place, model._fold_of_place)


class Narrow(models.GradientClassifier):
    def __init__(self, spec, saves=False, **recipe):
        super().__init__(spec, **recipe)
        if saves:
            self.save_hyperparameters()
        self.net = torch.nn.Sequential(torch.nn.Linear(spec.features, 1), torch.nn.Flatten(0))


@pytest.mark.parametrize("saves", [False, True])
def test_a_subclass_is_logged_and_loaded_whether_or_not_it_saves_its_hyperparameters(saves, table, tmp_path):
    trainer = plain(tmp_path, max_epochs=1, logger=CSVLogger(tmp_path))
    trainer.fit(Narrow(table.spec, saves, lr=0.02), table)
    loaded = Narrow.load_from_checkpoint(trainer.checkpoint_callback.best_model_path, weights_only=True)
    assert (loaded.spec, loaded.lr) == (table.spec, 0.02)


def test_the_logged_scores_are_those_of_the_predictions(table, tmp_path):
    seed_everything(0)
    model = models.Perceptron(table.spec, lr=0.01)
    trainer = plain(tmp_path, max_epochs=15, logger=CSVLogger(tmp_path), log_every_n_steps=1)
    trainer.fit(model, table)
    (scores,), rows = trainer.test(model, table, verbose=False), table.split.test
    right = torch.cat(trainer.predict(model, table)).argmax(1).numpy() == table.dataset.target.codes
    assert scores["test_accuracy"] == pytest.approx(right[rows].mean())
    assert scores["test_accuracy"] > 0.7
    logs = tmp_path / "lightning_logs/version_0"
    assert {"train_loss", "val_loss", "val_accuracy"} < set(
        (logs / "metrics.csv").read_text().split()[0].split(",")
    )
    assert "lr: 0.01" in (logs / "hparams.yaml").read_text()


@pytest.mark.parametrize("name", ["Perceptron", "OrdinalEnsemble", "ACGAN", "DCGANModule"])
def test_the_tuner_sets_a_learning_rate_that_training_then_uses(name, table, tmp_path):
    model, trainer = getattr(models, name)(table.spec), plain(tmp_path, max_epochs=8)
    found = Tuner(trainer).lr_find(model, table, num_training=16, max_lr=0.02, early_stop_threshold=None)
    assert model.lr == model.hparams.lr == found.suggestion()
    trainer.fit(model, table)
    assert trainer.optimizers[0].param_groups[0]["initial_lr"] == model.lr


@pytest.mark.parametrize("name", ["Logistic", "OrdinalEnsemble", "PNN", "LightGBM", "Sklearn"])
def test_a_classifier_learns_from_a_plain_loader_and_takes_a_plain_tensor(name, tmp_path):
    torch.manual_seed(0)
    x = torch.randn(300, 3)
    y = torch.bucketize(x[:, 0], torch.tensor([-0.5, 0.5]))
    given = [LogisticRegression()] if name == "Sklearn" else []
    spec = DataSpec(3, 1000, ("low", "mid", "high"), ordered=True, sublevels=4)
    model, loader = getattr(models, name)(spec, *given), DataLoader(TensorDataset(x[:200], y[:200]), 50, True)
    trainer = plain(tmp_path, max_epochs=15, check_val_every_n_epoch=15)
    trainer.fit(model, loader, loader)
    assert (model.eval()(x[200:]).argmax(1) == y[200:]).float().mean() > 0.75
    torch.testing.assert_close(model(x).exp().sum(1), torch.ones(300))


def test_classes_may_come_as_floats_or_one_hot_and_a_misfit_is_named():
    spec, x, y = DataSpec(2, 3, ("a", "b", "c")), torch.zeros(3, 2), torch.tensor([2, 0, 1])
    for given in (y.float(), y[:, None], torch.eye(3)[y]):
        torch.testing.assert_close(Batch.of([x, given], spec).target, y)
    for pair, message in (([x, y + 1], "from 0 to 2"), ([x, y / 2], "from 0 to 2"), ([x.T, y], "2 features")):
        with pytest.raises(UserError, match=message):
            models.Logistic(spec).predict_step(pair)


def test_a_number_is_logged_and_predicted_in_its_own_units(towns, tmp_path):
    data = TableDataModule(towns, target="gdp", id="town", time="year")
    model, trainer = models.Logistic(data.spec), plain(tmp_path, max_epochs=40, check_val_every_n_epoch=40)
    trainer.fit(model, data)
    errors = (torch.cat(trainer.predict(model, data)).numpy() - towns["gdp"].to_numpy())[data.split.test]
    (scores,) = trainer.test(model, data, verbose=False)
    assert scores["test_rmse"] == pytest.approx((errors**2).mean() ** 0.5, rel=1e-3)
    assert scores["test_r2"] > 0.7


@pytest.mark.parametrize("kind", [CompetitivenessDataModule, StandardsDataModule])
def test_a_built_in_datamodule_needs_no_argument_and_no_trainer(kind):
    data = kind()
    data.setup("fit")
    features, target = next(iter(data.train_dataloader()))
    assert features.shape == (len(target), data.spec.features)
    assert sum(len(batch[1]) for batch in data.predict_dataloader()) == len(data.dataset)


def test_a_datamodule_is_loaded_from_a_checkpoint_with_its_split(on_towns, tmp_path):
    data = TableDataModule(tmp_path / "towns.csv", "gdp", levels=3, time="year", plan=kfold(seed=3, val=0.2))
    trainer = plain(tmp_path, max_epochs=1)
    trainer.fit(models.Logistic(data.spec), data)
    again = TableDataModule.load_from_checkpoint(trainer.checkpoint_callback.best_model_path)
    assert list(again.split.test) == list(data.split.test)


def test_one_datamodule_serves_models_that_want_other_scalings(table, tmp_path):
    for model, low in ((models.OrdinalEnsemble(table.spec), False), (models.Logistic(table.spec), True)):
        plain(tmp_path, fast_dev_run=True).fit(model, table)
        assert (next(iter(table.train_dataloader())).features.min() < 0) == low
