"""The probabilistic and the general regression neural network, which keep their training rows."""

from typing import Any, Literal

from torch import Tensor

from urbanlab.data.batch import Batch
from urbanlab.models.base import Spec
from urbanlab.models.one_pass import OnePassModel
from urbanlab.predictors.base import Predictor
from urbanlab.predictors.network import Network, Windows


class _ParzenModel(OnePassModel):
    def _build(self, **arguments: Any) -> None:
        self.windows, self._blueprint = (
            Windows(self.spec, **arguments),
            {"net": "windows", "arguments": arguments},
        )

    def learn(self, batch: Batch) -> None:
        self.windows.fit(batch.features, batch.target, batch.places)

    def infer(self, batch: Batch) -> Tensor:
        return self.windows(batch.features)

    def predictor(self) -> Predictor:
        return Network(self.task, self.windows, self._blueprint, smooth=False)


class PNN(_ParzenModel):
    """Give each class the sum of Gaussian windows on its training rows (Specht, 1990).

    For a number it is the `GRNN`.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    sigma : float, optional
        The window's width. By default it is chosen by leaving one place out.
    prior : {"counts", "equal"}
        Counts sums a class's windows, and equal averages them.
    unit_length : bool
        Scale each row to length 1, as published.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import Batch, DataSpec
    >>> model = PNN(DataSpec(features=1, rows=4, classes=("low", "high")), sigma=1.0)
    >>> model.learn(Batch.of([torch.tensor([[0.0], [1.0], [8.0], [9.0]]), torch.tensor([0, 0, 1, 1])]))
    >>> model(torch.tensor([[2.0], [7.0]])).argmax(1)
    tensor([0, 1])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        scaling: str = "log",
        sigma: float | None = None,
        prior: Literal["counts", "equal"] = "counts",
        unit_length: bool = False,
    ) -> None:
        super().__init__(spec, scaling)
        self._build(regress=False, sigma=sigma, prior=prior, unit_length=unit_length)


class GRNN(_ParzenModel):
    """Predict the mean of the training targets, weighted by Gaussian windows (Specht, 1991).

    On ordered levels it predicts the nearest. Classes with no order are regressed one-hot, as in the `PNN`.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    sigma : float, optional
        The window's width. By default it is chosen by leaving one place out.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import Batch, DataSpec
    >>> model = GRNN(DataSpec(features=1, rows=2), sigma=1.0)
    >>> model.learn(Batch.of([torch.tensor([[0.0], [2.0]]), torch.tensor([10.0, 20.0])]))
    >>> model(torch.tensor([[1.0]]))
    tensor([15.])
    """

    def __init__(self, spec: Spec, *, scaling: str = "log", sigma: float | None = None) -> None:
        super().__init__(spec, scaling)
        self._build(regress=True, sigma=sigma, prior="counts", unit_length=False)
