"""What every model is to the rest of the program."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal, cast

import numpy as np
import pandas as pd
import torch
from lightning import LightningModule
from torch import Tensor

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.batch import Batch
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform


class Model(LightningModule):
    """Built as `cls(spec, **options)` from its file in `conf/model`. All it learns is in its state dict."""

    output: ClassVar[Literal["classes", "number", "unit", "rows"]] = "classes"
    """What `infer` gives for each row: probabilities, a number, or a place on a map. `rows` only draws."""
    view: ClassVar[str] = "table"
    """What it reads: one of a DataModule's `views`."""
    shareable: ClassVar[bool] = False
    """Whether several devices can train it together."""
    judged_by: ClassVar[str | None] = None
    """The score that ranks it, where that is one of its `own_scores`."""
    report_section: ClassVar[str | None] = None
    """A module of `reports.sections` with `add(page, folder)`."""

    batch_size = 256
    bf16 = False
    """Train in mixed precision where the hardware is fast at it."""
    checks = 15
    """How often in a run the validation rows are scored for the learning curves."""
    keep_best = False
    """End with the weights of the best validation accuracy, and not the last."""
    calibrate = False
    """Fit a temperature on the validation rows."""

    def __init__(self, spec: DataSpec) -> None:
        super().__init__()
        self.spec = spec

    @property
    def data(self) -> PlacesDataModule:
        """The DataModule, while training."""
        return cast(PlacesDataModule, self.trainer.datamodule)  # type: ignore[attr-defined]

    @classmethod
    def check(cls, name: str, dataset: Dataset) -> None:
        """Say in one sentence why this model cannot use the data."""
        if cls.output == "unit":
            return
        if dataset.target is None:
            raise UserError(f"model={name} needs data.target, the column of {dataset.name} to predict.")
        if cls.output != "number" and not dataset.target.classes:
            raise UserError(
                f"{dataset.name}, column '{dataset.target.name}': model={name} needs classes and this is "
                "a number, so give data.levels=10 or another count to cut it into levels."
            )

    def epochs(self, steps_per_epoch: int) -> int:
        """How long it trains where `trainer.max_epochs` does not say."""
        return 1

    def infer(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def predict_step(self, batch: Batch) -> Tensor:
        return self.infer(batch)

    def validation_step(self, batch: Batch) -> dict[str, Tensor]:
        """Means over the batch. Like what `training_step` returns, they become the learning curves."""
        if self.output != "classes":
            return {}
        probabilities = self.infer(batch).float()
        truth = probabilities.gather(1, batch.target[:, None]).clamp_min(1e-12)
        return {
            "loss": -truth.log().mean(),
            "accuracy": (probabilities.argmax(1) == batch.target).float().mean(),
        }

    def columns(self, outputs: np.ndarray) -> pd.DataFrame:
        """What `infer` gave, as the columns of a predictions file."""
        if self.output == "rows":
            return pd.DataFrame(index=range(len(outputs)))
        if self.output != "classes":
            return pd.DataFrame({"prediction": outputs})
        frame = pd.DataFrame(outputs, columns=[f"p_{name}" for name in self.spec.classes])
        frame.insert(0, "prediction", np.array(self.spec.classes, dtype=object)[outputs.argmax(axis=1)])
        return frame

    def draw(self, rows: int, transform: Transform) -> pd.DataFrame:
        """That many new rows of each class, in the user's columns and units, with the class in `target`."""
        raise UserError(
            "rows= draws from a generator, and this run holds none. Give input=<a table> to predict."
        )

    def own_scores(self, data: PlacesDataModule, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
        """Scores on `rows` that do not follow from the predictions. `train` is what it learned from."""
        return {}

    def write_extras(self, data: PlacesDataModule, train: np.ndarray, folder: Path) -> None:
        """Save what its report section draws. Under cross-validation, this is the first fold's model."""

    def outcome(self, probabilities: Tensor, predicted: Tensor) -> Tensor:
        """The number that `attribute` explains: the expected level, or the chance of the predicted class."""
        if self.spec.ordered or len(self.spec.classes) == 2:
            return probabilities @ torch.arange(probabilities.shape[1]).to(probabilities)
        return probabilities.gather(1, predicted[:, None]).squeeze(1)

    @torch.no_grad()
    def attribute(self, batch: Batch, typical: Tensor) -> Tensor:
        """Each feature's part in each row's outcome: here, what is lost when it takes its `typical` value."""
        probabilities = self.infer(batch)
        predicted = probabilities.argmax(1)
        effects = self.outcome(probabilities, predicted)[:, None].repeat(1, len(typical))
        for feature, value in enumerate(typical):
            features = batch.features.clone()
            features[:, feature] = value
            effects[:, feature] -= self.outcome(self.infer(replace(batch, features=features)), predicted)
        return effects
