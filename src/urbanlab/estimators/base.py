"""What the estimators share: from scikit-learn's arrays to our Dataset, and the fit itself."""

import threading
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from urbanlab.config import node
from urbanlab.core.errors import UserError
from urbanlab.core.lazy import quickly_imported
from urbanlab.predictors.devices import check_device
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.splits import Split
from urbanlab.tables.target import Target

if TYPE_CHECKING:
    from urbanlab.models.base import Model

# Rows are predicted in whole blocks, so that rounding does not depend on which others are asked for.
_BLOCK = 512
# Threads share torch's random generator, so fits that overlap would not be repeatable.
_ONE_AT_A_TIME = threading.Lock()


class TableEstimator(BaseEstimator):
    """Takes numbers of any skew, missing values and, in a DataFrame, columns of text."""

    _model: ClassVar[str]
    """The file of `conf/model`, whose options are the estimator's parameters."""
    _fewest_rows: ClassVar[int] = 2

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _trained(self, indicators: pd.DataFrame, target: Target | None, groups: ArrayLike | None) -> "Model":
        quickly_imported("urbanlab.runs.fitting.fit")
        import torch

        from urbanlab.data.base import PlacesDataModule
        from urbanlab.runs.fitting.fit import train_model
        from urbanlab.runs.job import Job, TrainerOptions

        check_consistent_length(indicators, groups, target and target.values)
        rows, usual, given = np.arange(len(indicators)), node("model", self._model), self.get_params()
        seed = given.get("random_state", 0)
        seed = seed if isinstance(seed, int | np.integer) else check_random_state(seed).randint(2**31)
        dataset = Dataset("X", indicators, rows if groups is None else np.asarray(groups), "X", target)
        data = PlacesDataModule(None, dataset).on(Split(rows, rows[:0], rows[:0]))
        try:
            check_device("device", given["device"])
            accelerator, _, number = given["device"].partition(":")
            trainer = TrainerOptions(accelerator, [int(number)] if number else 1)
            with _ONE_AT_A_TIME, torch.random.fork_rng([]):
                options = {name: given[name] for name in given.keys() & usual.keys()}
                model = train_model(data, Job(usual | options, int(seed), trainer), None)
        except UserError as error:
            raise ValueError(str(error).replace("model.", "")) from error
        self.transform_, self.device_ = data.transform, model.trained_on
        return model

    def _indicators(self, X: Any, reset: bool) -> pd.DataFrame:
        """Numbers as floats and anything else as text, named by position."""
        checks = {"ensure_all_finite": "allow-nan", "ensure_min_samples": self._fewest_rows if reset else 1}
        if not isinstance(X, pd.DataFrame):
            frame = pd.DataFrame(validate_data(self, X, reset=reset, dtype=np.float64, **checks))
            return frame.rename(columns=str)
        validate_data(self, X, reset=reset, skip_check_array=True)
        frame = X.infer_objects().set_axis(map(str, range(X.shape[1])), axis=1).reset_index(drop=True)
        text = frame.select_dtypes(exclude=["number", "bool"]) if reset else self.transform_.categories
        numbers = frame.drop(columns=list(text)).astype(np.float64)
        check_array(numbers.to_numpy(), ensure_min_features=0 if len(list(text)) else 1, **checks)
        return numbers.assign(**{name: _as_text(frame[name]) for name in text})[frame.columns]

    def _features(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.transform_(self._indicators(X, reset=False))


def _as_text(column: pd.Series) -> pd.Series:
    """A code is the same text with or without a gap in its column, which makes pandas hold it as a float."""
    return column.astype("str").str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


class _Supervised(TableEstimator):
    def _learn(self, indicators: pd.DataFrame, target: Target, groups: ArrayLike | None) -> Self:
        self.predictor_ = self._trained(indicators, target, groups).predictor()
        return self

    def _targets(self, y: Any, dtype: Any) -> np.ndarray:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return column_or_1d(check_array(y, ensure_2d=False, dtype=dtype, input_name="y"), warn=True)

    def _outputs(self, X: Any) -> np.ndarray:
        features = self._features(X)
        padded = np.pad(features, ((0, -len(features) % _BLOCK), (0, 0)))
        return self.predictor_(padded)[: len(features)].astype(np.float64)


class TableClassifier(ClassifierMixin, _Supervised):
    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the classes.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            Missing values are allowed, and in a DataFrame also text.
        y : array of shape (rows,)
            The classes. An ordered categorical keeps its order.
        groups : array of shape (rows,), optional
            Each row's place. Rows of one place are held out together while the model chooses its own parts.
        """
        indicators, labels = self._indicators(X, reset=True), self._targets(y, None)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise ValueError("y holds one class, and a classifier needs two.")
        levels, ordered = self._levels(y)
        self._positions = pd.Index(levels).get_indexer(self.classes_)
        return self._learn(
            indicators, Target.of_codes("y", pd.Index(levels).get_indexer(labels), levels, ordered), groups
        )

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each row's probability of each of `classes_`.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            With the columns of training.
        """
        chances = self._outputs(X)[:, self._positions]
        return chances / chances.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's likeliest class.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            With the columns of training.
        """
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def _levels(self, y: Any) -> tuple[list[Any], bool]:
        """The classes from lowest to highest, and whether that order means anything."""
        ordered, kind = getattr(self, "ordered", False), getattr(y, "dtype", None)
        if ordered is None and isinstance(kind, pd.CategoricalDtype):
            ordered = kind.ordered and list(kind.categories)
        if ordered is None or isinstance(ordered, bool | np.bool_):
            return list(self.classes_), bool(
                self.classes_.dtype.kind in "iuf" if ordered is None else ordered
            )
        if unlisted := [label for label in self.classes_.tolist() if label not in ordered]:
            raise ValueError(f"ordered does not list {unlisted}.")
        return [label for label in ordered if label in self.classes_], True


class TableRegressor(RegressorMixin, _Supervised):
    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the number. A skewed amount is fitted on its logarithm.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            Missing values are allowed, and in a DataFrame also text.
        y : array of shape (rows,)
            The number.
        groups : array of shape (rows,), optional
            Each row's place. Rows of one place are held out together while the model chooses its own parts.
        """
        indicators, values = self._indicators(X, reset=True), self._targets(y, np.float64)
        return self._learn(indicators, Target("y", (), np.full(len(values), -1), values, True), groups)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's number, in the units of `y`.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            With the columns of training.
        """
        return self._outputs(X)
