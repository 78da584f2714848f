"""The competitiveness study's classifier."""

from typing import Any, Literal

from torch import nn

from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets import architectures

_SMALL, _SLOWER = 0.1, 5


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
    near_linear : bool, optional
        Start from a nearly linear function, and stay near one. Weights start small, batch norm shifts most
        values into the straight part of the activation, and the dense layer learns more slowly. False is
        torch's own start, with one rate for all layers. By default true where the scaling is log.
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
        near_linear: bool | None = None,
        weight_decay: float = 10.0,
        decay_rows: int | None = 10_000,
        stratify: bool = True,
        steps: int = 200,
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec, weight_decay=weight_decay, decay_rows=decay_rows, stratify=stratify, steps=steps, **recipe
        )
        self.build(architectures.cnn, arrangement=arrangement, dropout=dropout)
        self.near_linear = self.scaling == "log" if near_linear is None else near_linear
        for layer in self.net.modules() if self.near_linear else ():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                layer.weight.detach().mul_(_SMALL)
            elif isinstance(layer, nn.BatchNorm2d):
                nn.init.ones_(layer.bias)
                # In a short run, what is left of a start at 1 would dwarf the variance of small weights.
                layer.get_buffer("running_var").zero_()

    def parameter_groups(self) -> list[dict[str, Any]]:
        (whole,) = super().parameter_groups()
        if not self.near_linear:
            return [whole]
        dense = next(layer.weight for layer in self.net.modules() if isinstance(layer, nn.Linear))
        return [
            {"params": [each for each in whole["params"] if each.dim() > 1 and each is not dense]},
            {"params": [each for each in whole["params"] if each.dim() <= 1], "weight_decay": 0.0},
            {"params": [dense], "lr": self.lr / _SLOWER, "weight_decay": self.weight_decay * _SLOWER},
        ]
