"""The baselines that read a row as it is."""

from collections.abc import Sequence
from typing import Any, Literal

from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets import architectures


class Logistic(GradientClassifier):
    """Fit one linear layer: a logistic regression, or for a number a linear one.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = Logistic(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        lr: float = 0.2,
        weight_decay: float = 0.001,
        batch_size: int = 512,
        steps: int = 600,
        head: Literal["ordinal", "softmax"] = "softmax",
        bf16: bool = False,
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec,
            lr=lr,
            weight_decay=weight_decay,
            batch_size=batch_size,
            steps=steps,
            head=head,
            bf16=bf16,
            **recipe,
        )
        self.build(architectures.linear)


class Perceptron(GradientClassifier):
    """Fit a multilayer perceptron.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    hidden : list of int
        Units in each hidden layer.
    dropout : float
        The share of units that a step leaves out.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = Perceptron(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        hidden: Sequence[int] = (200, 200),
        dropout: float = 0.0,
        lr: float = 0.003,
        weight_decay: float = 4.0,
        decay_rows: int | None = 2000,
        steps: int = 600,
        bf16: bool = False,
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec, lr=lr, weight_decay=weight_decay, decay_rows=decay_rows, steps=steps, bf16=bf16, **recipe
        )
        self.build(architectures.perceptron, hidden=list(hidden), dropout=dropout)
