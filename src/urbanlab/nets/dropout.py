"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.errors import UserError


class Dropout(nn.Module):
    """Takes eight decisions from each random integer, where torch draws a number for each one.

    The rate is rounded to a multiple of 1/256.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        if not 0 <= rate < 0.99:
            raise UserError(f"model.dropout is a share from 0 up to 1, not {rate}.")
        self.dropped = round(rate * 256)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.dropped:
            return x
        if not x.is_cpu:
            return functional.dropout(x, self.dropped / 256)
        words = torch.empty(x.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        # Arithmetic on bytes is vectorised, and comparison to booleans is not.
        kept = words.view(torch.uint8).clamp_(self.dropped - 1, self.dropped).sub_(self.dropped - 1)
        mask = kept.to(x.dtype).mul_(256 / (256 - self.dropped))
        return x * mask.as_strided(x.shape, torch.empty_like(x).stride())
