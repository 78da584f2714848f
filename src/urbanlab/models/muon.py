"""An optimiser for networks that get few steps."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _GAIN = 0.95, 0.2
_NARROWEST = 16
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.AdamW):
    """Weight matrices step along their orthogonalised momentum (Jordan et al., 2024), and the rest by AdamW.

    torch's own Muon takes no convolutions or biases, and works in bf16, which most CPUs only emulate.
    """

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure and closure()
        held = [
            (weight, weight.grad, group)
            for group in self.param_groups
            for weight in _matrices(group["params"])
        ]
        with torch.no_grad():
            for weight, gradient, group in held:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(gradient))
                momentum.lerp_(gradient, 1 - _MOMENTUM)
                direction = orthogonalised(gradient.lerp(momentum, _MOMENTUM).flatten(1))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(
                    direction.reshape_as(weight), alpha=group["lr"] * _GAIN * max(direction.shape) ** 0.5
                )
                self.state[weight].setdefault("step", torch.zeros(()))  # AdamW expects it in a checkpoint
                weight.grad = None
        super().step()
        for weight, gradient, _ in held:
            weight.grad = gradient
        return loss


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near 1, by five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    (a, b, c), matrix = _NEWTON_SCHULZ, matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix


def _matrices(weights: Iterable[Tensor]) -> list[Any]:
    return [
        weight
        for weight in weights
        if weight.grad is not None and weight.dim() > 1 and min(len(weight), weight[0].numel()) >= _NARROWEST
    ]
