"""`ordinal_ensemble`, our own model for tables."""

from collections.abc import Sequence

import numpy as np

from urbanlab.config import node
from urbanlab.estimators.base import TableClassifier, TableRegressor

Seed = int | np.random.RandomState | None
_USUAL = node("model", "ordinal_ensemble")


class OrdinalEnsembleClassifier(TableClassifier):
    """Classify by small perceptrons of several kinds, weighed on rows that they did not see.

    Parameters
    ----------
    ordered : bool or list, optional
        Whether the classes are levels, or the levels from lowest to highest. By default numbers and ordered
        categoricals are.
    folds : int
        Members of each of the eight kinds, each trained without one fold of the rows.
    width, steps, batch_size : int
        Units in a hidden layer, updates, and rows in an update. They are for 1,500 rows, and grow with more.
    lr : float
        The highest learning rate.
    weight_decay : float
        Multiplies each kind's own.
    random_state : int, RandomState or None
        Seeds the weights and the folds.
    device : str
        Where it is fitted: auto, cpu, gpu, cuda:1 or mps. `device_` names the one that was used.

    Attributes
    ----------
    classes_ : ndarray
        The classes, sorted.

    Examples
    --------
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> towns = simulated_towns()
    >>> X, y = towns[["people", "wage", "coast"]], towns["gdp"].rank() // 67
    >>> OrdinalEnsembleClassifier(steps=60).fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.7
    True
    """

    _model = "ordinal_ensemble"
    _fewest_rows = 4

    def __init__(
        self,
        *,
        ordered: bool | Sequence[object] | None = None,
        folds: int = _USUAL["folds"],
        width: int = _USUAL["width"],
        steps: int = _USUAL["steps"],
        batch_size: int = _USUAL["batch_size"],
        lr: float = _USUAL["lr"],
        weight_decay: float = _USUAL["weight_decay"],
        random_state: Seed = 0,
        device: str = "auto",
    ) -> None:
        self.ordered = ordered
        self.folds = folds
        self.width = width
        self.steps = steps
        self.batch_size = batch_size
        self.lr = lr
        self.weight_decay = weight_decay
        self.random_state = random_state
        self.device = device


class OrdinalEnsembleRegressor(TableRegressor):
    """Predict a number by small perceptrons and boosted trees, weighed on rows that they did not see.

    Parameters
    ----------
    folds : int
        Members of each of the four kinds, each trained without one fold of the rows.
    width, steps, batch_size : int
        Units in a hidden layer, updates, and rows in an update. They are for 1,500 rows, and grow with more.
    lr : float
        The highest learning rate.
    weight_decay : float
        Multiplies each kind's own.
    random_state : int, RandomState or None
        Seeds the weights and the folds.
    device : str
        Where it is fitted: auto, cpu, gpu, cuda:1 or mps. `device_` names the one that was used.

    Examples
    --------
    >>> from urbanlab.tables.examples.towns import simulated_towns
    >>> towns = simulated_towns()
    >>> X, y = towns[["people", "wage", "coast"]], towns["gdp"]
    >>> OrdinalEnsembleRegressor(steps=60).fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.6
    True
    """

    _model = "ordinal_ensemble"
    _fewest_rows = 4

    def __init__(
        self,
        *,
        folds: int = _USUAL["folds"],
        width: int = _USUAL["width"],
        steps: int = _USUAL["steps"],
        batch_size: int = _USUAL["batch_size"],
        lr: float = _USUAL["lr"],
        weight_decay: float = _USUAL["weight_decay"],
        random_state: Seed = 0,
        device: str = "auto",
    ) -> None:
        self.folds = folds
        self.width = width
        self.steps = steps
        self.batch_size = batch_size
        self.lr = lr
        self.weight_decay = weight_decay
        self.random_state = random_state
        self.device = device
