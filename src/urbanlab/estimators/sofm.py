"""The self-organising feature map."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, cast

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.metrics import pairwise_distances_argmin_min

from urbanlab.config import node
from urbanlab.estimators.base import TableEstimator

if TYPE_CHECKING:
    from urbanlab.models.sofm import SOFMModule

_USUAL = node("model", "sofm")


class SOFM(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, TableEstimator):
    """Cluster rows on Kohonen's map, whose neighbouring units hold like rows.

    Parameters
    ----------
    size : str or tuple of int, optional
        Rows and columns of the map. The default gives four types, and None sizes the map to the table.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    grid, start, rule, epochs, radius, final_radius, overshoot, rate
        The map's shape and its training, as for `urbanlab.models.SOFMModule`.
    random_state : int, RandomState or None
        Seeds a start from samples, and the order of the online rule.
    device : str
        Where it is fitted: auto, cpu, gpu, cuda:1 or mps. `device_` names the one that was used.

    Attributes
    ----------
    labels_ : ndarray
        Each training row's unit. Units count from 0, row by row.
    cluster_centers_ : ndarray of shape (units, features)
        The units, among the scaled features.

    Examples
    --------
    >>> SOFM(size=(1, 2)).fit_predict([[1, 1], [2, 1], [80, 95], [90, 99]]).tolist()
    [0, 0, 1, 1]
    """

    _model = "sofm"

    def __init__(
        self,
        size: str | Sequence[int] | None = (2, 2),
        *,
        scaling: str = _USUAL["scaling"],
        grid: Literal["rectangular", "hexagonal"] = _USUAL["grid"],
        start: Literal["pca", "samples"] = _USUAL["start"],
        rule: Literal["batch", "online"] = _USUAL["rule"],
        epochs: int = _USUAL["epochs"],
        radius: float | None = _USUAL["radius"],
        final_radius: float = _USUAL["final_radius"],
        overshoot: float = _USUAL["overshoot"],
        rate: float = _USUAL["rate"],
        random_state: int | np.random.RandomState | None = 0,
        device: str = "auto",
    ) -> None:
        self.size = size
        self.scaling = scaling
        self.grid = grid
        self.start = start
        self.rule = rule
        self.epochs = epochs
        self.radius = radius
        self.final_radius = final_radius
        self.overshoot = overshoot
        self.rate = rate
        self.random_state = random_state
        self.device = device

    def fit(self, X: Any, y: None = None) -> Self:
        """Train the map.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            Missing values are allowed, and in a DataFrame also text.
        y : None
            Not used.
        """
        model = cast("SOFMModule", self._trained(self._indicators(X, reset=True), None, None))
        self.cluster_centers_ = model.map.codebook[0].cpu().double().numpy()
        self._n_features_out = len(self.cluster_centers_)
        self.labels_ = self.predict(X)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's nearest unit.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            With the columns of training.
        """
        return self._nearest(X)[0]

    def transform(self, X: Any) -> np.ndarray:
        """Each row's distance from each unit.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            With the columns of training.
        """
        return cdist(self._features(X), self.cluster_centers_)

    def score(self, X: Any, y: None = None) -> float:
        """Minus the quantisation error, which is the mean distance from the nearest unit.

        Parameters
        ----------
        X : array or DataFrame of shape (rows, indicators)
            With the columns of training.
        y : None
            Not used.
        """
        return -float(self._nearest(X)[1].mean())

    def _nearest(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        return pairwise_distances_argmin_min(self._features(X).astype(np.float64), self.cluster_centers_)
