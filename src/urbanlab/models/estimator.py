"""The user's own scikit-learn estimator."""

import pickle
from collections.abc import Mapping
from typing import Any

import cloudpickle
import torch
from torch import Tensor

from urbanlab.config.building import build, node_of
from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch
from urbanlab.models.base import Spec
from urbanlab.models.one_pass import OnePassModel
from urbanlab.predictors.estimator import Estimator
from urbanlab.tasks import Number


class Sklearn(OnePassModel):
    """Fit any scikit-learn classifier or regressor. A regressor also serves ordered levels.

    A `random_state` that is not set follows the seed. The fitted estimator is saved as a pickle, also
    within a checkpoint, so load only those that you trust.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    estimator : estimator or dict
        It is cloned. A dict has its `_target_` and its arguments.
    scaling : str
        Of the indicators: log, standard, minmax or none.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from urbanlab.data import DataSpec
    >>> model = Sklearn(DataSpec(features=1, rows=2, classes=("low", "high")), DecisionTreeClassifier())
    >>> model.learn(Batch.of([torch.tensor([[0.0], [1.0]]), torch.tensor([0, 1])]))
    >>> model(torch.tensor([[0.9]])).argmax(1)
    tensor([1])
    """

    uses_gpu = False
    calibrate = True

    def __init__(self, spec: Spec, estimator: Any, *, scaling: str = "log") -> None:
        from sklearn.base import clone, is_classifier

        super().__init__(spec, scaling)
        if isinstance(estimator, Mapping | type):
            estimator = build("model.estimator", node_of(estimator))
        name = type(estimator).__name__
        if not all(hasattr(estimator, method) for method in ("fit", "predict", "__sklearn_tags__")):
            raise UserError(
                f"{name} is no scikit-learn classifier or regressor. For a network, give model=custom."
            )
        if is_classifier(estimator) and not self.spec.classes:
            raise UserError(
                f"{name} predicts classes, and the target is a number. Give a regressor, or data.levels."
            )
        if not is_classifier(estimator) and self.spec.classes and not self.spec.ordered:
            raise UserError(f"{name} is no classifier, and the target's classes have no order.")
        self.estimator = clone(estimator)
        settings, seed = self.estimator.get_params(), int(torch.randint(2**30, ()))
        unset = [key for key in settings if key.endswith("random_state") and settings[key] is None]
        self.estimator.set_params(**dict.fromkeys(unset, seed))

    def learn(self, batch: Batch) -> None:
        features, target = (tensor.cpu().numpy() for tensor in batch)
        try:
            self.estimator.fit(
                features, self.task.scale.encode(target) if isinstance(self.task, Number) else target
            )
        except ValueError as error:
            raise UserError(f"{type(self.estimator).__name__} cannot be fitted: {error}") from error

    def predictor(self) -> Estimator:
        return Estimator(self.spec, self.estimator)

    def infer(self, batch: Batch) -> Tensor:
        return torch.from_numpy(self.predictor()(batch.features.cpu().numpy())).float().to(self.device)

    def get_extra_state(self) -> Tensor:
        return torch.frombuffer(bytearray(cloudpickle.dumps(self.estimator)), dtype=torch.uint8)

    def set_extra_state(self, state: Tensor) -> None:
        self.estimator = pickle.loads(state.cpu().numpy().tobytes())
