"""The competitiveness study's classifier."""

from typing import Any, Literal

from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets import architectures


class CNNCustom(GradientClassifier):
    """Fold a row into a grid, and read it by the four convolutions of Xu, Chen and Chen (2023).

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    arrangement : {"theme", "random"}
        The order of the indicators on the grid.
    dropout : float
        The share of units that a step leaves out.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = CNNCustom(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        arrangement: Literal["theme", "random"] = "theme",
        dropout: float = 0.0,
        weight_decay: float = 10.0,
        decay_rows: int | None = 10_000,
        steps: int = 200,
        **recipe: Any,
    ) -> None:
        super().__init__(spec, weight_decay=weight_decay, decay_rows=decay_rows, steps=steps, **recipe)
        self.build(architectures.cnn, arrangement=arrangement, dropout=dropout)
