"""The recurrent baseline."""

from typing import Any

from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets import architectures


class LSTM(GradientClassifier):
    """Read a row as a sequence.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    length : int, optional
        Steps that a row is read in. None is one value a step.
    hidden : int
        Units in a layer.
    layers : int
        Recurrent layers.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = LSTM(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        length: int | None = 4,
        hidden: int = 64,
        layers: int = 2,
        lr: float = 0.01,
        weight_decay: float = 1.5,
        decay_rows: int | None = 2000,
        steps: int = 500,
        bf16: bool = False,
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec, lr=lr, weight_decay=weight_decay, decay_rows=decay_rows, steps=steps, bf16=bf16, **recipe
        )
        self.build(architectures.lstm, length=length, hidden=hidden, layers=layers)
