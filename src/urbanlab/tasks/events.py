"""A rare event, such as a venue in a building."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from urbanlab.methods.evaluation.calibration import best_threshold
from urbanlab.tasks.base import Calibration
from urbanlab.tasks.levels import Levels

if TYPE_CHECKING:
    from torchmetrics import Metric


class RareEvent(Levels):
    """The second of two classes is predicted from the probability that gave the best validation F1."""

    judged_by = "roc_auc"

    def metrics(self) -> dict[str, "Metric"]:
        from torchmetrics.classification import MulticlassAUROC

        return super().metrics() | {"roc_auc": MulticlassAUROC(2, validate_args=False)}

    def calibrate(self, outputs: np.ndarray, truth: np.ndarray, temper: bool) -> Calibration:
        calibration = super().calibrate(outputs, truth, temper)
        chances = self.calibrated(outputs, calibration)[:, 1]
        return replace(calibration, threshold=best_threshold(chances, truth == 1))
