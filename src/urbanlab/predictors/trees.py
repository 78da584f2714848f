"""Boosted trees, which need no torch."""

from pathlib import Path
from typing import Any

import numpy as np
import scipy

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_text
from urbanlab.core.spec import DataSpec
from urbanlab.methods.lightgbm_library import lightgbm
from urbanlab.predictors.base import Predictor
from urbanlab.tasks import Number, Supervised, task_of

TREES = "trees.txt"


def probabilities(scores: np.ndarray, spread: float, classes: int) -> np.ndarray:
    """From a classifier's output or, given the `spread` of its logistic errors, a regression's."""
    if not spread:
        return scores if scores.ndim == 2 else np.column_stack([1 - scores, scores])
    below = scipy.special.expit((np.arange(classes - 1) + 0.5 - scores[:, None]) / spread)
    return np.diff(below, prepend=0, append=1)


class Trees(Predictor):
    """A LightGBM booster. With a `spread`, it is a regression on ordered levels."""

    task: Supervised

    def __init__(self, spec: DataSpec, booster: lightgbm.Booster, spread: float) -> None:
        super().__init__(task_of(spec))
        self.booster, self.spread = booster, spread

    @classmethod
    def load(cls, folder: Path, spec: DataSpec, saved: dict[str, Any]) -> "Trees":
        try:
            booster = lightgbm.Booster(model_str=(folder / TREES).read_text("utf-8"))
        except (OSError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise UserError(f"{folder / TREES} is missing or damaged.") from error
        return cls(spec, booster, saved["spread"])

    def save(self, folder: Path) -> dict[str, Any]:
        write_text(self.booster.model_to_string(), folder / TREES)
        return {"kind": "trees", "spread": self.spread}

    def __call__(self, features: np.ndarray) -> np.ndarray:
        scores = np.asarray(self.booster.predict(features))
        if isinstance(self.task, Number):
            return self.task.scale.decode(scores)
        return probabilities(scores, self.spread, len(self.task.spec.classes)).astype(np.float32)

    @property
    def attribution(self) -> str:
        return "shap"

    def effects(self, features: np.ndarray, typical: np.ndarray) -> np.ndarray:
        """TreeSHAP values, carried to the outcome by its slope in each score."""
        shares = np.asarray(self.booster.predict(features, pred_contrib=True))
        shares = shares.reshape(len(features), -1, features.shape[1] + 1)
        if isinstance(self.task, Number):
            usual, own = shares[:, 0, -1], shares[:, 0].sum(1) + 1e-9
            slopes = (self.task.scale.decode(own) - self.task.scale.decode(usual)) / (own - usual)
            return slopes[:, None] * shares[:, 0, :-1]
        if self.spread:
            return shares[:, 0, :-1]
        if len(self.task.spec.classes) == 2:
            shares = np.concatenate([np.zeros_like(shares), shares], axis=1)
        chances = scipy.special.softmax(shares.sum(2), axis=1)
        # The outcome is linear in the probabilities, so each class has a worth.
        worths = [
            self.task.outcome(np.broadcast_to(sure, chances.shape), chances)
            for sure in np.eye(len(chances.T))
        ]
        slopes = chances * (np.column_stack(worths) - self.task.outcome(chances, chances)[:, None])
        return (slopes[:, :, None] * shares[:, :, :-1]).sum(1)
