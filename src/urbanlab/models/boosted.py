"""The boosted-trees baseline."""

from typing import Any

import lightgbm
import numpy as np
import torch
from scipy import optimize, special
from torch import Tensor

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.models.one_pass import OnePassModel
from urbanlab.tables.splits import deal_folds

_OBJECTIVES = ("auto", "classes", "levels")
_INNER_FOLDS = 5
# Below this many rows, one held-out fifth is too small to choose by, so every fifth takes a turn.
_ENOUGH_FOR_ONE_FOLD = 5000
_PATIENCE = 30


class LightGBM(OnePassModel):
    """The number of trees is chosen on held-out training places, and then all training rows are fitted.

    Ordered levels are also tried as a regression with logistic errors, which is often the stronger form.
    """

    calibrate = True

    def __init__(
        self, spec: DataSpec, objective: str, lr: float, leaves: int, most_trees: int, feature_share: float
    ) -> None:
        super().__init__(spec)
        if objective not in _OBJECTIVES:
            raise unknown("model.objective", objective, _OBJECTIVES)
        check_number("model.lr", lr, 1e-6)
        check_number("model.leaves", leaves, 2, 100_000, whole=True)
        check_number("model.most_trees", most_trees, 1, whole=True)
        check_number("model.feature_share", feature_share, 0.001, 1)
        classes = len(spec.classes)
        objectives: dict[str, dict[str, Any]] = {
            "classes": {"objective": "multiclass", "num_class": classes}
            if classes > 2
            else {"objective": "binary"},
            "levels": {"objective": "regression"},
        }
        both = objective == "auto" and spec.ordered and classes > 2
        self._objectives = [
            objectives[name] for name in (objectives if both else [objective.replace("auto", "classes")])
        ]
        self._most_trees = most_trees
        self._settings = {
            "learning_rate": lr,
            "num_leaves": leaves,
            "feature_fraction": feature_share,
            "min_data_in_leaf": int(np.clip(spec.rows // 100, 2, 20)),
            "lambda_l2": 1.0,
            "max_bin": 255 if spec.rows > _ENOUGH_FOR_ONE_FOLD else 63,
            "seed": int(torch.randint(2**30, ())),
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
        }
        self._trees: lightgbm.Booster | None = None
        self._spread = 0.0

    def learn(self, batch: Batch, places: Tensor) -> None:
        features, levels = batch.features.cpu().numpy(), batch.target.cpu().numpy()
        folds = deal_folds(places.cpu().numpy(), levels, _INNER_FOLDS, seed=0)
        held = [
            folds == fold for fold in np.unique(folds)[: 1 if len(levels) > _ENOUGH_FOR_ONE_FOLD else None]
        ]
        # A regression learns the finer steps where they are known.
        positions = (
            levels
            if batch.sublevel is None
            else (batch.sublevel.cpu().numpy() + 0.5) / self.spec.sublevels - 0.5
        )
        trials = []
        for objective in self._objectives:
            settings = self._settings | objective | {"num_threads": torch.get_num_threads()}
            regression = objective["objective"] == "regression"
            rows = lightgbm.Dataset(features, positions if regression else levels, params=settings)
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
                np.concatenate(scores), np.concatenate([levels[fold] for fold in held]), regression
            )
            trials.append((loss, spread, settings, rows, max(boosters.best_iteration, 1)))
        _, self._spread, *best = min(trials, key=lambda trial: trial[0])
        self._trees = lightgbm.train(*best)  # type: ignore[arg-type]

    def infer(self, batch: Batch) -> Tensor:
        return (
            torch.from_numpy(self._probabilities(self._predict(batch), self._spread)).float().to(self.device)
        )

    def attribute(self, batch: Batch, typical: Tensor) -> Tensor:
        """TreeSHAP values, carried to the outcome by its slope in each class's score."""
        shares = torch.from_numpy(self._predict(batch, pred_contrib=True)).view(
            len(batch.row), -1, len(typical) + 1
        )
        if self._spread:
            return shares[:, 0, :-1].float()
        if len(self.spec.classes) == 2:
            shares = torch.cat([torch.zeros_like(shares), shares], dim=1)
        with torch.enable_grad():
            scores = shares.sum(2).requires_grad_()
            (slopes,) = torch.autograd.grad(self.outcome(scores.softmax(1), scores.argmax(1)).sum(), scores)
        return (slopes[:, :, None] * shares[:, :, :-1]).sum(1).float()

    def get_extra_state(self) -> dict[str, Any]:
        return {"trees": self._trees.model_to_string() if self._trees else None, "spread": self._spread}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        self._trees = lightgbm.Booster(model_str=state["trees"]) if state["trees"] else None
        self._spread = state["spread"]

    def _predict(self, batch: Batch, **options: Any) -> np.ndarray:
        assert self._trees
        return np.asarray(self._trees.predict(batch.features.cpu().numpy(), **options))

    def _probabilities(self, scores: np.ndarray, spread: float) -> np.ndarray:
        if not spread:
            return scores if scores.ndim == 2 else np.column_stack([1 - scores, scores])
        below = special.expit((np.arange(len(self.spec.classes) - 1) + 0.5 - scores[:, None]) / spread)
        return np.diff(below, prepend=0, append=1)

    def _judge(self, scores: np.ndarray, levels: np.ndarray, regression: bool) -> tuple[float, float]:
        """The held-out log loss and, for a regression, the spread of its errors."""

        def loss(spread: float) -> float:
            return float(
                -np.log(self._probabilities(scores, spread)[np.arange(len(levels)), levels] + 1e-6).mean()
            )

        spread = (
            optimize.minimize_scalar(loss, bounds=(0.02, len(self.spec.classes))).x if regression else 0.0
        )
        return loss(spread), float(spread)
