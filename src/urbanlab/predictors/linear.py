"""The simple rival of every run: a linear model of the same features."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from urbanlab.core.spec import DataSpec
from urbanlab.predictors.base import Predictor
from urbanlab.tables.features.scaling import Scaler
from urbanlab.tasks import Number, task_of

_ALPHAS = np.logspace(-3, 4, 15)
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
        from sklearn.linear_model import LogisticRegression, RidgeCV

        scaler, task = Scaler.fit(features.astype(float), "log") if logarithms else None, task_of(spec)
        inputs = scaler(features) if scaler else features
        if isinstance(task, Number):
            ridge = RidgeCV(_ALPHAS).fit(inputs, task.scale.encode(truth))
            return cls(spec, scaler, ridge.coef_[None], np.array([ridge.intercept_]))
        if spec.ordered and len(spec.classes) > 2:
            ridge = RidgeCV(_ALPHAS, scoring="neg_mean_squared_error", store_cv_results=True).fit(
                inputs, truth
            )
            # Each row's score from the other rows, so that the levels' borders are not too sharp.
            scores = ridge.cv_results_[:, [_ALPHAS.tolist().index(ridge.alpha_)]]
            logistic = LogisticRegression(C=1e3, solver="newton-cholesky").fit(scores, truth)
            weights, bias = (
                logistic.coef_ * ridge.coef_,
                logistic.intercept_ + logistic.coef_[:, 0] * ridge.intercept_,
            )
        else:
            logistic = LogisticRegression(max_iter=300).fit(inputs, truth)
            weights, bias = logistic.coef_, logistic.intercept_
        # Of two classes only the second has a logit, and one that no training row has gets none.
        every, biases = np.zeros((len(spec.classes), features.shape[1])), np.full(len(spec.classes), _NEVER)
        biases[logistic.classes_] = 0
        every[logistic.classes_[-len(bias) :]], biases[logistic.classes_[-len(bias) :]] = weights, bias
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
        return special.softmax(scores, axis=1)
