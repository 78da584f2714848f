"""The user's own network, trained by our recipe."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import torch
from torch import nn

from urbanlab.config.building import build, node_of
from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch
from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier


class Custom(GradientClassifier):
    """Train any `nn.Module` that maps a batch of rows to a few numbers.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    net : class, dict or nn.Module
        What is called as `net(inputs=<int>, outputs=<int>)`, or a dict of its `_target_` and further
        arguments. A finished module is copied, and has an output for each class, or one for a number.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> from urbanlab.data import DataSpec
    >>> class Mine(nn.Sequential):
    ...     def __init__(self, inputs, outputs, width=32):
    ...         super().__init__(nn.Linear(inputs, width), nn.GELU(), nn.Linear(width, outputs))
    >>> model = Custom(DataSpec(features=45, rows=500, classes=("low", "mid", "high")), Mine)
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    skips_parameters = True

    def __init__(
        self,
        spec: Spec,
        net: Callable[..., nn.Module] | Mapping[str, Any] | nn.Module,
        *,
        lr: float = 0.003,
        weight_decay: float = 1.0,
        decay_rows: int | None = 2000,
        steps: int = 600,
        bf16: bool = False,
        **recipe: Any,
    ) -> None:
        net = net if isinstance(net, nn.Module) else node_of(net)
        super().__init__(
            spec, lr=lr, weight_decay=weight_decay, decay_rows=decay_rows, steps=steps, bf16=bf16, **recipe
        )
        if isinstance(net, nn.Module):
            self.net = deepcopy(net)
        else:
            self.net = build("model.net", net, inputs=self.spec.features, outputs=self.head.inputs)
        name = type(self.net).__name__
        if not isinstance(self.net, nn.Module):
            raise UserError(
                f"model.net must make an nn.Module, and {name} is none. For an estimator, give model=sklearn."
            )
        if (width := self._width(name)) == len(self.spec.classes) != self.head.inputs:
            self.head = self.task.head(ordinal=False)
        if width != self.head.inputs:
            raise UserError(
                f"{name} gives {width} numbers for a row, and this target needs {self.head.inputs}."
            )
        if not any(parameter.requires_grad for parameter in self.net.parameters()):
            raise UserError(f"{name} has no parameters to train.")

    @torch.no_grad()
    def _width(self, name: str) -> int:
        """Try the network on two rows."""
        try:
            self.net.cpu().eval()
            return self.outputs(Batch.of(torch.zeros(2, self.spec.features))).shape[1]
        except (RuntimeError, ValueError, AttributeError, NotImplementedError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise UserError(
                f"{name} cannot map rows of {self.spec.features} features to a tensor: {cause}"
            ) from error
        finally:
            self.net.train()
