"""The boosted-trees baseline."""

from typing import Any, Literal

import numpy as np
import torch
from scipy import optimize
from torch import Tensor

from urbanlab.core.checks import check_choice, check_number
from urbanlab.data.batch import Batch
from urbanlab.methods.lightgbm_library import lightgbm
from urbanlab.models.base import Spec
from urbanlab.models.folds import inner_folds
from urbanlab.models.one_pass import OnePassModel
from urbanlab.predictors.trees import Trees, probabilities
from urbanlab.tasks import Number

_INNER_FOLDS = 5
# Below this many rows, one held-out fifth is too small to choose by, so every fifth takes a turn.
_ENOUGH_FOR_ONE_FOLD = 5000
_PATIENCE = 30
_REGRESSION = {"objective": "regression"}


class LightGBM(OnePassModel):
    """Boost trees, as many as do best on held-out training places, and then fit all the training rows.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    scaling : str
        Of the indicators, which trees do not need: log, standard, minmax or none.
    objective : {"auto", "classes", "levels"}
        Levels is a regression with logistic errors, often the stronger. Auto tries both on ordered levels.
    lr : float
        The share of each tree that is added.
    leaves : int
        Of a tree.
    most_trees : int
        The limit of their number.
    feature_share : float
        The share of the features that each tree may use.

    Examples
    --------
    >>> from urbanlab.data import Batch, DataSpec
    >>> features = torch.linspace(0, 1, 200)[:, None]
    >>> model = LightGBM(DataSpec(features=1, rows=200, classes=("low", "high")), most_trees=50)
    >>> model.learn(Batch.of([features, (features > 0.5).long()]))
    >>> model(torch.tensor([[0.1], [0.9]])).argmax(1)
    tensor([0, 1])
    """

    uses_gpu = False
    calibrate = True

    def __init__(
        self,
        spec: Spec,
        *,
        scaling: str = "none",
        objective: Literal["auto", "classes", "levels"] = "auto",
        lr: float = 0.05,
        leaves: int = 15,
        most_trees: int = 2000,
        feature_share: float = 0.5,
    ) -> None:
        super().__init__(spec, scaling)
        check_choice("model.objective", objective, ("auto", "classes", "levels"))
        check_number("model.lr", lr, 1e-6)
        check_number("model.leaves", leaves, 2, 100_000, whole=True)
        check_number("model.most_trees", most_trees, 1, whole=True)
        check_number("model.feature_share", feature_share, 0.001, 1)
        classes, rows = len(self.spec.classes), self.spec.rows
        by_class: dict[str, Any] = (
            {"objective": "multiclass", "num_class": classes} if classes > 2 else {"objective": "binary"}
        )
        both = objective == "auto" and self.spec.ordered and classes > 2
        regress = objective == "levels" or not classes
        self._objectives = [by_class, _REGRESSION] if both else [_REGRESSION if regress else by_class]
        self._most_trees = most_trees
        self._settings = {
            "learning_rate": lr,
            "num_leaves": leaves,
            "feature_fraction": feature_share,
            "min_data_in_leaf": int(np.clip(rows // 100, 2, 20)),
            "lambda_l2": 1.0,
            "max_bin": 255 if rows > _ENOUGH_FOR_ONE_FOLD else 63,
            "seed": int(torch.randint(2**30, ())),
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
        }
        self._trees: Trees | None = None

    def learn(self, batch: Batch) -> None:
        batch = batch.to("cpu")
        features, target = batch.features.numpy(), batch.target.numpy()
        folds = inner_folds(batch, _INNER_FOLDS, seed=0).numpy()
        held = [
            folds == fold for fold in np.unique(folds)[: 1 if len(target) > _ENOUGH_FOR_ONE_FOLD else None]
        ]
        trials = []
        for objective in self._objectives:
            settings = self._settings | objective | {"num_threads": torch.get_num_threads()}
            regression = objective is _REGRESSION
            rows = lightgbm.Dataset(
                features, self._positions(batch) if regression else target, params=settings
            )
            boosters = lightgbm.cv(
                settings,
                rows,
                self._most_trees,
                folds=[(np.flatnonzero(~fold), np.flatnonzero(fold)) for fold in held],
                callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False)],
                return_cvbooster=True,
            )["cvbooster"]
            assert isinstance(boosters, lightgbm.CVBooster)
            scores = [
                trees.predict(features[fold]) for trees, fold in zip(boosters.boosters, held, strict=True)
            ]
            loss, spread = self._judge(
                np.concatenate(scores), np.concatenate([target[fold] for fold in held]), regression
            )
            trials.append((loss, spread, settings, rows, max(boosters.best_iteration, 1)))
        _, spread, *best = min(trials, key=lambda trial: trial[0])
        self._trees = Trees(self.spec, lightgbm.train(*best), spread)  # type: ignore[arg-type]

    def predictor(self) -> Trees:
        assert self._trees, "The model has not been fitted."
        return self._trees

    def infer(self, batch: Batch) -> Tensor:
        return torch.from_numpy(self.predictor()(batch.features.cpu().numpy())).float().to(self.device)

    def get_extra_state(self) -> dict[str, Any]:
        trees = self._trees
        return {"trees": trees and trees.booster.model_to_string(), "spread": trees and trees.spread}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        if state["trees"]:
            self._trees = Trees(self.spec, lightgbm.Booster(model_str=state["trees"]), state["spread"])

    def _positions(self, batch: Batch) -> np.ndarray:
        """What a regression learns: a number's fitting scale, or levels in the finest known steps."""
        if isinstance(self.task, Number):
            return self.task.scale.encode(batch.target.numpy())
        if batch.sublevel is None:
            return batch.target.numpy()
        return (batch.sublevel.numpy() + 0.5) / self.spec.sublevels - 0.5

    def _judge(self, scores: np.ndarray, levels: np.ndarray, regression: bool) -> tuple[float, float]:
        """The held-out log loss and, for a regression on levels, the spread of its errors."""
        if not (classes := len(self.spec.classes)):
            return 0.0, 0.0

        def loss(spread: float) -> float:
            chances = probabilities(scores, spread, classes)[np.arange(len(levels)), levels]
            return float(-np.log(chances + 1e-6).mean())

        spread = optimize.minimize_scalar(loss, bounds=(0.02, classes)).x if regression else 0.0
        return loss(spread), float(spread)
