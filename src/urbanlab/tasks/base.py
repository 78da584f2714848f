"""What a task is to the models, the runs and the reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.methods.evaluation.intervals import scored
from urbanlab.methods.evaluation.scores import point_scores
from urbanlab.tables.target import Target

if TYPE_CHECKING:
    from torch import Tensor
    from torchmetrics import Metric

    from urbanlab.nets.heads import Head


@dataclass(frozen=True)
class Calibration:
    """What is learned about a model's outputs from its validation rows."""

    temperature: float = 1.0
    threshold: float | None = None
    """The least probability that counts as a rare event."""
    factor: float = 1.0
    """Makes up for what an amount loses on the way back from its logarithm."""


class Task:
    """Turns a model's outputs into the columns of a predictions file."""

    judged_by: ClassVar[str]
    """The score that ranks runs."""

    def __init__(self, spec: DataSpec) -> None:
        self.spec = spec

    def calibrate(self, outputs: np.ndarray, truth: np.ndarray, temper: bool) -> Calibration:
        """Learn from the validation rows. `temper` is false for a model that wants no temperature."""
        return Calibration()

    def calibrated(self, outputs: np.ndarray, calibration: Calibration) -> np.ndarray:
        return outputs

    def combined(self, outputs: Sequence[np.ndarray]) -> np.ndarray:
        """One output from those of several folds' models."""
        return outputs[0] if len(outputs) == 1 else np.mean(outputs, axis=0)

    def columns(self, outputs: np.ndarray, threshold: float | None = None) -> pd.DataFrame:
        raise NotImplementedError

    def scores(self, side: str, predictions: pd.DataFrame) -> dict[str, Any]:
        """The entries of `metrics.json` for one side."""
        return {}

    def covering(self, predicted: pd.DataFrame, held_out: pd.DataFrame, coverage: float) -> pd.DataFrame:
        """Columns that hold the truth for that share of new rows, judged by the held-out predictions."""
        raise UserError("coverage= needs a model that predicts a target.")


class Supervised(Task):
    """A task with a target to learn."""

    def head(self, ordinal: bool = True) -> "Head":
        """The last layer and its loss. `ordinal=False` gives ordered levels a logit each."""
        raise NotImplementedError

    def metrics(self) -> dict[str, "Metric"]:
        """What a LightningModule logs on held-out rows."""
        raise NotImplementedError

    def loss(self, predicted: "Tensor", target: "Tensor") -> "Tensor":
        """The mean loss of finished predictions, alike for every model."""
        raise NotImplementedError

    def truth(self, target: Target) -> np.ndarray:
        """What a model is to predict, for every row."""
        raise NotImplementedError

    def outcome(self, predicted: Any, reference: Any) -> Any:
        """The number of each row that is explained. `reference` is the prediction for the row as it is.

        Both are arrays, or both are tensors.
        """
        raise NotImplementedError

    def guess(self, labels: pd.Series) -> dict[str, Any]:
        """The prediction with no model, from the training rows' targets."""
        raise NotImplementedError

    def certain(self, truth: np.ndarray) -> np.ndarray:
        """The outputs of a model that knew the truth."""
        raise NotImplementedError

    def responses(self, outputs: np.ndarray) -> np.ndarray:
        """[rows, responses]: what an indicator's direction is measured on."""
        return self.outcome(outputs, outputs)[:, None]

    @property
    def response_names(self) -> Sequence[str]:
        """The class of each response, where there are several."""
        return [""]

    @property
    def response_unit(self) -> str:
        raise NotImplementedError

    def scores(self, side: str, predictions: pd.DataFrame) -> dict[str, Any]:
        return scored(side, predictions, list(self.spec.classes), self.spec.ordered)

    def point_scores(self, predictions: pd.DataFrame) -> dict[str, float]:
        return point_scores(predictions, list(self.spec.classes), self.spec.ordered)
