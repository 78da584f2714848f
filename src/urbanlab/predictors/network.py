"""A trained network, which needs torch but not Lightning."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.nets.architectures import ARCHITECTURES
from urbanlab.nets.ensemble import Ensemble
from urbanlab.nets.heads import Head
from urbanlab.nets.parzen import Parzen, ProbabilisticNet, RegressionNet
from urbanlab.predictors.base import Predictor, between_levels, falls_back
from urbanlab.predictors.devices import usable_device
from urbanlab.predictors.tensors import WEIGHTS, load_tensors, save_weights
from urbanlab.tasks import Number, Supervised, Task, task_of

_PATH_POINTS = 8


class Headed(nn.Module):
    """A network and its head."""

    class_weights: Tensor | None

    def __init__(self, net: nn.Module, head: Head, class_weights: Tensor | None) -> None:
        super().__init__()
        self.net, self.head = net, head
        self.register_buffer("class_weights", class_weights)

    @classmethod
    def of(cls, spec: DataSpec, architecture: str, options: dict, ordinal: bool, weighted: bool) -> "Headed":
        head = task_of(spec).head(ordinal)
        net = ARCHITECTURES[architecture](spec, head.inputs, **options)
        return cls(net, head, torch.ones(len(spec.classes)) if weighted else None)

    def forward(self, features: Tensor) -> Tensor:
        return self.head.predict(self.net(features), self.class_weights)


class Windows(nn.Module):
    """Parzen windows that are pooled by class or, with `regress`, by level or by number."""

    def __init__(
        self, spec: DataSpec, regress: bool, sigma: float | None, prior: str, unit_length: bool
    ) -> None:
        super().__init__()
        self.task = task_of(spec)
        self.net: Parzen
        if isinstance(self.task, Number) or (regress and spec.ordered):
            self.net = RegressionNet(spec.rows, spec.features, sigma=sigma)
        else:
            self.net = ProbabilisticNet(
                spec.rows, spec.features, len(spec.classes), sigma=sigma, prior=prior, unit_length=unit_length
            )

    def fit(self, features: Tensor, target: Tensor, places: Tensor | None) -> None:
        fitted = self.task.scale.encode(target, torch) if isinstance(self.task, Number) else target
        self.net.fit(features, fitted, places)

    def forward(self, features: Tensor) -> Tensor:
        pooled = self.net(features)
        if isinstance(self.task, Number):
            return self.task.scale.decode(pooled, torch)
        if pooled.dim() == 2:
            return pooled
        return torch.from_numpy(between_levels(pooled.cpu().numpy(), len(self.task.spec.classes))).to(pooled)


_NETS: dict[str, Callable[..., nn.Module]] = {
    "headed": Headed.of,
    "ensemble": Ensemble.of,
    "windows": Windows,
}


class Network(Predictor):
    """A module from features to outputs. `blueprint` has its name in `_NETS`, and its arguments."""

    def __init__(self, task: Task, net: nn.Module, blueprint: dict[str, Any], smooth: bool = True) -> None:
        super().__init__(task)
        self.net, self.blueprint, self.smooth = net.eval(), blueprint, smooth
        self.parameters = sum(parameter.numel() for parameter in net.parameters())
        self.device = torch.device("cpu")
        self.net.to(self.device)

    @classmethod
    def load(cls, folder: Path, spec: DataSpec, saved: dict[str, Any]) -> "Network":
        blueprint = saved["blueprint"]
        with torch.random.fork_rng([]):
            net = _NETS[blueprint["net"]](spec, **blueprint["arguments"])
        net.load_state_dict(load_tensors(folder / WEIGHTS))
        return cls(task_of(spec), net, blueprint, saved["smooth"])

    def save(self, folder: Path) -> dict[str, Any] | None:
        save_weights(self.net, folder)
        return {"kind": "network", "blueprint": self.blueprint, "smooth": self.smooth}

    def to(self, device: str) -> None:
        self.device = torch.device(usable_device(device))
        self.safely(lambda: self.net.to(self.device))

    def infer(self, features: Tensor) -> Tensor:
        return self.net(features)

    @falls_back
    @torch.no_grad()
    def __call__(self, features: np.ndarray) -> np.ndarray:
        parts = torch.from_numpy(features).split(512 if self.device.type == "cpu" else 8192)
        return torch.cat([self.infer(part.to(self.device)) for part in parts]).cpu().numpy()

    @property
    def attribution(self) -> str:
        return "gradients" if self.smooth else super().attribution

    @falls_back
    def effects(self, features: np.ndarray, typical: np.ndarray) -> np.ndarray:
        """Integrated gradients (Sundararajan, Taly and Yan, 2017) along the line from the typical row."""
        if not self.smooth:
            return super().effects(features, typical)
        assert isinstance(self.task, Supervised)
        reference, start, change = (
            torch.from_numpy(array).to(self.device) for array in (self(features), typical, features - typical)
        )
        slopes = torch.zeros_like(change)
        # cuDNN has no backward pass for a recurrent layer that is not training.
        with torch.enable_grad(), torch.backends.cudnn.flags(enabled=False):
            for point in range(_PATH_POINTS):
                between = (start + (point + 0.5) / _PATH_POINTS * change).requires_grad_()
                outcome = self.task.outcome(self.infer(between.clone()), reference)
                slopes += torch.autograd.grad(outcome.sum(), between, materialize_grads=True)[0]
        return (change * slopes / _PATH_POINTS).cpu().numpy()
