"""The simple rival of every run: a linear model of the same features."""

from pathlib import Path
from typing import Any

import numpy as np
import scipy

from urbanlab.core.spec import DataSpec
from urbanlab.methods.logistic import logistic
from urbanlab.methods.ridge import ridge
from urbanlab.predictors.base import Predictor
from urbanlab.tables.features.scaling import Scaler
from urbanlab.tasks import Number, task_of

_PENALTIES = np.logspace(-3, 4, 15)
_NEVER = -1e4


class Linear(Predictor):
    """Logits, or a number on its fitting scale, as `weights` times the features' logarithms plus `bias`."""

    def __init__(self, spec: DataSpec, scaler: Scaler | None, weights: np.ndarray, bias: np.ndarray) -> None:
        super().__init__(task_of(spec))
        self.scaler, self.weights, self.bias = scaler, weights, bias

    @classmethod
    def fit(cls, spec: DataSpec, features: np.ndarray, truth: np.ndarray, logarithms: bool) -> "Linear":
        """Ridge regression for a number, logistic regression for classes, and one after the other for levels.

        The ridge's penalty is chosen by leave-one-out. With `logarithms`, skewed features are tamed first.
        """
        scaler, task = Scaler.fit(features.astype(float), "log") if logarithms else None, task_of(spec)
        inputs = scaler(features) if scaler else features
        if isinstance(task, Number):
            line = ridge(inputs, task.scale.encode(truth), _PENALTIES)
            return cls(spec, scaler, line.slopes[None], np.array([line.intercept]))
        if spec.ordered and len(spec.classes) > 2:
            line = ridge(inputs, truth, _PENALTIES)
            # Each row's score from the other rows, so that the levels' borders are not too sharp.
            slopes, bias = logistic(line.left_out[:, None], truth, penalty=1e-3)
            weights, bias = slopes * line.slopes, bias + slopes[:, 0] * line.intercept
        else:
            weights, bias = logistic(inputs, truth, penalty=1.0)
        # A class that no training row has gets no chance.
        every, biases = np.zeros((len(spec.classes), features.shape[1])), np.full(len(spec.classes), _NEVER)
        every[np.unique(truth)], biases[np.unique(truth)] = weights, bias
        return cls(spec, scaler, every, biases)

    @classmethod
    def load(cls, folder: Path, spec: DataSpec, saved: dict[str, Any]) -> "Linear":
        scaler = saved["scaler"] and Scaler("log", *map(np.array, saved["scaler"]))
        return cls(spec, scaler, np.array(saved["weights"]), np.array(saved["bias"]))

    def save(self, folder: Path) -> dict[str, Any]:
        scaler = self.scaler and [
            getattr(self.scaler, name) for name in ("centre", "spread", "floor", "shift")
        ]
        return {"kind": "linear", "scaler": scaler, "weights": self.weights, "bias": self.bias}

    def __call__(self, features: np.ndarray) -> np.ndarray:
        scores = (self.scaler(features) if self.scaler else features) @ self.weights.T + self.bias
        if isinstance(self.task, Number):
            return self.task.scale.decode(scores[:, 0])
        return scipy.special.softmax(scores, axis=1)
