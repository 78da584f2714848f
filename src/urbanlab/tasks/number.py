"""A number."""

import logging
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from urbanlab.core.spec import DataSpec
from urbanlab.methods.evaluation.conformal import conformal_half_width
from urbanlab.methods.target_scale import TargetScale, smearing
from urbanlab.tables.target import Target
from urbanlab.tasks.base import Calibration, Supervised

if TYPE_CHECKING:
    from torch import Tensor
    from torchmetrics import Metric

    from urbanlab.nets.heads import Head

log = logging.getLogger(__name__)


class Number(Supervised):
    """A model learns on the fitting `scale`, and its output is in the user's units."""

    judged_by = "r2"

    def __init__(self, spec: DataSpec) -> None:
        super().__init__(spec)
        self.scale = TargetScale(*spec.scale)

    def head(self, ordinal: bool = True) -> "Head":
        from urbanlab.nets.heads import NumberHead

        return NumberHead(self.scale)

    def metrics(self) -> dict[str, "Metric"]:
        from torchmetrics.regression import MeanAbsoluteError, MeanSquaredError, R2Score

        return {"r2": R2Score(), "rmse": MeanSquaredError(squared=False), "mae": MeanAbsoluteError()}

    def loss(self, predicted: "Tensor", target: "Tensor") -> "Tensor":
        import torch

        return (self.scale.encode(predicted, torch) - self.scale.encode(target, torch)).square().mean() / 2

    def truth(self, target: Target) -> np.ndarray:
        return target.values

    def outcome(self, predicted: Any, reference: Any) -> Any:
        return predicted

    def guess(self, labels: pd.Series) -> dict[str, Any]:
        return {"prediction": labels.astype(float).mean()}

    def certain(self, truth: np.ndarray) -> np.ndarray:
        return truth

    def responses(self, outputs: np.ndarray) -> np.ndarray:
        """A skewed amount moves in proportion, and its largest places would decide any mean of its own."""
        return (100 * self.scale.encode(outputs) * self.scale.spread if self.scale.unit else outputs)[:, None]

    @property
    def response_unit(self) -> str:
        return "prediction, in % (100 × its logarithm)" if self.scale.unit else "prediction"

    def calibrate(self, outputs: np.ndarray, truth: np.ndarray, temper: bool) -> Calibration:
        return Calibration(factor=smearing(self.scale, outputs, truth) if temper else 1.0)

    def calibrated(self, outputs: np.ndarray, calibration: Calibration) -> np.ndarray:
        return outputs * calibration.factor

    def columns(self, outputs: np.ndarray, threshold: float | None = None) -> pd.DataFrame:
        return pd.DataFrame({"prediction": outputs})

    def covering(self, predicted: pd.DataFrame, held_out: pd.DataFrame, coverage: float) -> pd.DataFrame:
        """The range is even on the fitting scale, so for a skewed amount it grows with the prediction."""
        truth, said = (self.scale.encode(held_out[name].to_numpy(float)) for name in ("target", "prediction"))
        reach = conformal_half_width(truth - said, coverage)
        if not np.isfinite(reach):
            log.warning("%d held-out rows are too few for coverage=%g.", len(held_out), coverage)
            reach = np.nan
        middle = self.scale.encode(predicted["prediction"].to_numpy(float))
        return pd.DataFrame(
            {"lower": self.scale.decode(middle - reach), "upper": self.scale.decode(middle + reach)}
        )
