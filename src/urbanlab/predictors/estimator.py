"""Any fitted scikit-learn estimator."""

from typing import Any

import numpy as np
import scipy

from urbanlab.core.spec import DataSpec
from urbanlab.predictors.base import Predictor, between_levels
from urbanlab.tasks import Number, task_of


class Estimator(Predictor):
    """A classifier of the classes' codes, or a regressor of the levels or of a number's fitting scale."""

    def __init__(self, spec: DataSpec, estimator: Any) -> None:
        super().__init__(task_of(spec))
        self.estimator = estimator

    def __call__(self, features: np.ndarray) -> np.ndarray:
        estimator, classes = self.estimator, len(self.task.spec.classes)
        if isinstance(self.task, Number):
            return self.task.scale.decode(np.ravel(estimator.predict(features)).astype(float))
        if not hasattr(estimator, "classes_"):
            return between_levels(np.ravel(estimator.predict(features)), classes)
        # It knows only the classes that its training rows had.
        chances = np.zeros((len(features), classes), np.float32)
        chances[:, estimator.classes_] = self._chances(features)
        return chances

    def _chances(self, features: np.ndarray) -> np.ndarray:
        if hasattr(self.estimator, "predict_proba"):
            return self.estimator.predict_proba(features)
        if hasattr(self.estimator, "decision_function"):
            scores = self.estimator.decision_function(features)
            return scipy.special.softmax(scores if scores.ndim == 2 else np.outer(scores, [0, 1]), axis=1)
        return self.estimator.predict(features)[:, None] == self.estimator.classes_
