"""The eco-city study's BP network: a small MLP that is fitted to scores by backpropagation."""

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from urbanlab.nets.mlp import MLP

_WIDTH, _STEPS, _RATE, _DECAY = 32, 300, 0.02, 1.0


def fit_backprop(features: Tensor, values: Tensor, seed: int) -> nn.Module:
    """Both are standardised. Every step sees all rows, so their order does not matter."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        net = MLP(features.shape[1], [_WIDTH], 1)
    optimizer = torch.optim.AdamW(net.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _STEPS)
    for _ in range(_STEPS):
        optimizer.zero_grad()
        mse_loss(net(features).squeeze(1), values).backward()
        optimizer.step()
        schedule.step()
    return net.eval().requires_grad_(False)
