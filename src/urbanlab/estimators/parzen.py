"""Specht's two kernel networks."""

from typing import Literal

from urbanlab.config import node
from urbanlab.estimators.base import TableClassifier, TableRegressor

_PNN, _GRNN = node("model", "pnn"), node("model", "grnn")


class PNNClassifier(TableClassifier):
    """Classify by the sum of Gaussian windows on each class's training rows (Specht, 1990).

    Parameters
    ----------
    sigma : float, optional
        The window's width. By default it is chosen by leaving one place out.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    prior : {"counts", "equal"}
        Counts sums a class's windows, and equal averages them.
    unit_length : bool
        Scale each row to length 1, as published.
    device : str
        Where it is fitted: auto, cpu, gpu, cuda:1 or mps. `device_` names the one that was used.

    Attributes
    ----------
    classes_ : ndarray
        The classes, sorted.

    Examples
    --------
    >>> PNNClassifier().fit([[1], [2], [80], [90]], ["town", "town", "city", "city"]).predict([[70]]).tolist()
    ['city']
    """

    _model = "pnn"

    def __init__(
        self,
        *,
        sigma: float | None = _PNN["sigma"],
        scaling: str = _PNN["scaling"],
        prior: Literal["counts", "equal"] = _PNN["prior"],
        unit_length: bool = _PNN["unit_length"],
        device: str = "auto",
    ) -> None:
        self.sigma = sigma
        self.scaling = scaling
        self.prior = prior
        self.unit_length = unit_length
        self.device = device


class GRNNRegressor(TableRegressor):
    """Predict the mean of the training targets, weighted by Gaussian windows (Specht, 1991).

    Parameters
    ----------
    sigma : float, optional
        The window's width. By default it is chosen by leaving one place out.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    device : str
        Where it is fitted: auto, cpu, gpu, cuda:1 or mps. `device_` names the one that was used.

    Examples
    --------
    >>> GRNNRegressor(sigma=1.0, scaling="none").fit([[0], [2]], [10, 20]).predict([[1]]).round(3).tolist()
    [15.0]
    """

    _model = "grnn"

    def __init__(
        self, *, sigma: float | None = _GRNN["sigma"], scaling: str = _GRNN["scaling"], device: str = "auto"
    ) -> None:
        self.sigma = sigma
        self.scaling = scaling
        self.device = device
