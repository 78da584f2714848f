import lightning
import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import Ridge

import urbanlab
from urbanlab.data import TableDataModule
from urbanlab.models import OrdinalEnsemble

QUIET = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False, "accelerator": "cpu"}


def test_trees_take_over_where_they_are_better_and_survive_a_checkpoint(villages, tmp_path):
    villages["price"] = 3.0 * (villages["age"] > 0.5) * (villages["income"] > 0) + villages["price"] / 100
    data = TableDataModule(villages, "price")
    model = OrdinalEnsemble(data.spec, folds=2)
    trainer = lightning.Trainer(max_epochs=3, default_root_dir=tmp_path, **QUIET)
    trainer.fit(model, data)
    assert model.net.weights[-2:].sum() > 0.7
    features, truth = next(iter(data.test_dataloader()))
    assert (model(features) - truth).abs().median() < 0.2
    again = OrdinalEnsemble.load_from_checkpoint(trainer.checkpoint_callback.best_model_path)
    torch.testing.assert_close(again(features), model(features), rtol=0, atol=0)


def test_a_resumed_fit_of_a_number_ends_as_an_unbroken_one(villages, tmp_path):
    class Break(lightning.Callback):
        def on_train_epoch_end(self, trainer, _):
            if trainer.current_epoch == 1:
                trainer.save_checkpoint(tmp_path / "half.ckpt")

    data = TableDataModule(villages, "price")
    whole, resumed = (OrdinalEnsemble(data.spec, folds=2) for _ in range(2))
    options = {"max_epochs": 4, "enable_checkpointing": False, **QUIET}
    lightning.Trainer(callbacks=[Break()], **options).fit(whole, data)
    lightning.Trainer(**options).fit(resumed, data, ckpt_path=tmp_path / "half.ckpt")
    features, _ = next(iter(data.test_dataloader()))
    torch.testing.assert_close(resumed(features), whole(features), rtol=0, atol=0)


@pytest.mark.parametrize("model", [{"name": "ordinal_ensemble", "steps": 30, "folds": 2}, Ridge()])
def test_a_skewed_amount_is_predicted_by_its_mean_and_not_its_median(model):
    """With errors of 0.8 in the logarithm, the median is 27% below the mean."""
    rng = np.random.default_rng(0)
    size = rng.normal(size=2000)
    table = pd.DataFrame({"size": size, "sales": np.exp(size / 2 + rng.normal(0, 0.8, 2000))})
    run = urbanlab.fit(table, "sales", model=model)
    ratios = urbanlab.predict(run.folder, table, trust=True)["prediction"] / np.exp(size / 2 + 0.8**2 / 2)
    assert ratios.median() == pytest.approx(1, abs=0.1)
