"""Classes with no order."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from urbanlab.core.wording import listing
from urbanlab.methods.evaluation.calibration import fit_temperature, tempered
from urbanlab.methods.evaluation.conformal import conformal_floors, conformal_sets
from urbanlab.methods.evaluation.scores import codes_of
from urbanlab.tables.target import Target
from urbanlab.tasks.base import Calibration, Supervised

if TYPE_CHECKING:
    from torch import Tensor
    from torchmetrics import Metric

    from urbanlab.nets.heads import Head

log = logging.getLogger(__name__)


class Classes(Supervised):
    """A model's output is each class's probability."""

    judged_by = "accuracy"

    def head(self, ordinal: bool = True) -> "Head":
        from urbanlab.nets.heads import SoftmaxHead

        return SoftmaxHead(self.spec)

    def metrics(self) -> dict[str, "Metric"]:
        from torchmetrics.classification import MulticlassAccuracy, MulticlassF1Score

        size = len(self.spec.classes)
        return {
            "accuracy": MulticlassAccuracy(size, average="micro", validate_args=False),
            "macro_f1": MulticlassF1Score(size, average="macro", validate_args=False),
        }

    def loss(self, predicted: "Tensor", target: "Tensor") -> "Tensor":
        return -predicted.gather(1, target[:, None]).clamp_min(1e-12).log().mean()

    def truth(self, target: Target) -> np.ndarray:
        return target.codes

    def outcome(self, predicted: Any, reference: Any) -> Any:
        """The probability of the predicted class, or of the second of two."""
        if len(self.spec.classes) == 2:
            return predicted[:, 1]
        return predicted[range(len(predicted)), reference.argmax(1)]

    def guess(self, labels: pd.Series) -> dict[str, Any]:
        shares = labels.value_counts(normalize=True).reindex(self._names, fill_value=0)
        return {"prediction": shares.idxmax(), self._probabilities[-1]: shares.iloc[-1]}

    def certain(self, truth: np.ndarray) -> np.ndarray:
        return np.eye(len(self.spec.classes))[truth]

    def responses(self, outputs: np.ndarray) -> np.ndarray:
        return outputs if len(self.response_names) > 1 else super().responses(outputs)

    @property
    def response_names(self) -> Sequence[str]:
        return self.spec.classes if len(self.spec.classes) > 2 and not self.spec.ordered else [""]

    @property
    def response_unit(self) -> str:
        return "probability" if len(self.spec.classes) > 2 else f"probability of {self.spec.classes[1]}"

    def calibrate(self, outputs: np.ndarray, truth: np.ndarray, temper: bool) -> Calibration:
        return Calibration(fit_temperature(outputs, truth) if temper else 1.0)

    def calibrated(self, outputs: np.ndarray, calibration: Calibration) -> np.ndarray:
        return tempered(outputs, calibration.temperature)

    def columns(self, outputs: np.ndarray, threshold: float | None = None) -> pd.DataFrame:
        frame = pd.DataFrame(outputs, columns=self._probabilities)
        codes = outputs.argmax(axis=1) if threshold is None else (outputs[:, 1] >= threshold).astype(int)
        frame.insert(0, "prediction", np.array(self.spec.classes, dtype=object)[codes])
        return frame

    def covering(self, predicted: pd.DataFrame, held_out: pd.DataFrame, coverage: float) -> pd.DataFrame:
        classes, truth = np.array(self.spec.classes, dtype=object), codes_of(held_out["target"], self._names)
        chances = held_out[self._probabilities].to_numpy(float)[np.arange(len(truth)), truth]
        floors = conformal_floors(chances, truth, len(classes), coverage)
        if len(rare := classes[np.isinf(floors)]):
            log.warning(
                "Too few held-out rows to measure coverage=%g for %s, so sets hold them to be safe.",
                coverage,
                listing(rare),
            )
        inside = conformal_sets(predicted[self._probabilities].to_numpy(), floors, self.spec.ordered)
        inside |= predicted["prediction"].to_numpy()[:, None] == classes
        sets = pd.Series(np.where(inside, classes + "|", "").sum(axis=1), dtype="str").str[:-1]
        return pd.DataFrame({"set": sets, "set_size": inside.sum(axis=1)})

    @property
    def _names(self) -> list[str]:
        return list(self.spec.classes)

    @property
    def _probabilities(self) -> list[str]:
        return [f"p_{name}" for name in self.spec.classes]
