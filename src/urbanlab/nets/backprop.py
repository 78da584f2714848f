"""The eco-city study's BP network: a small MLP that is fitted to scores by backpropagation."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss
from torch.optim.adamw import adamw

from urbanlab.nets.mlp import MLP

_WIDTH, _STEPS, _RATE = 32, 300, 0.02
_ADAMW: dict[str, Any] = {
    "weight_decay": 1.0,
    "beta1": 0.9,
    "beta2": 0.999,
    "eps": 1e-8,
    "amsgrad": False,
    "maximize": False,
    "fused": True,
}


def fit_backprop(features: Tensor, values: Tensor, seed: int) -> nn.Module:
    """Both are standardised. Every step sees all rows, so their order does not matter."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        net = MLP(features.shape[1], [_WIDTH], 1)
    weights: list[Tensor] = list(net.parameters())
    means, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    counts = [torch.zeros(()) for _ in weights]
    for step in range(_STEPS):
        slopes = list(torch.autograd.grad(mse_loss(net(features).squeeze(1), values), weights))
        rate = _RATE * (1 + math.cos(math.pi * step / _STEPS)) / 2
        # The functional form, because making an Optimizer imports torch's compiler, which takes a second.
        with torch.no_grad():
            adamw(weights, slopes, means, squares, [], counts, lr=rate, **_ADAMW)
    return net.eval().requires_grad_(False)
