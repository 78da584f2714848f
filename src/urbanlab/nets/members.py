"""Many small perceptrons as one network of batched matrix products."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# Inputs beyond this many are scaled down, so that one learning rate suits any width of table.
_USUAL_INPUTS = 64


class Members(nn.Module):
    """`folds` x `kinds` networks, each with two hidden layers and a linear path that skips them.

    Each kind has its own weight decay for the hidden layers, and another for the linear path.
    """

    first_decay: Tensor
    hidden_decay: Tensor

    def __init__(
        self, folds: int, decays: list[tuple[float, float]], inputs: int, width: int, outputs: int
    ) -> None:
        super().__init__()
        self.folds, self.kinds, self.width = folds, len(decays), width
        self.scale = min((_USUAL_INPUTS / inputs) ** 0.5, 1)
        first = torch.randn(folds, self.kinds, width + outputs, inputs) * 0.5 / inputs**0.5 / self.scale
        first[:, :, width:] = 0
        members = folds * self.kinds
        self.first = nn.Parameter(first.flatten(1, 2))
        self.first_bias = nn.Parameter(
            torch.randn(folds, self.kinds * (width + outputs), 1) * 0.3 * (first[..., :1] != 0).flatten(1, 2)
        )
        self.second = nn.Parameter(torch.randn(members, width, width) / width**0.5)
        self.second_bias = nn.Parameter(torch.zeros(members, width, 1))
        self.last = nn.Parameter(torch.zeros(members, outputs, width))
        hidden, linear = torch.tensor(decays).T[..., None]
        by_unit = torch.cat([hidden.expand(-1, width), linear.expand(-1, outputs)], 1)
        self.register_buffer("first_decay", by_unit.view(-1, 1), persistent=False)
        self.register_buffer("hidden_decay", hidden.repeat(folds, 1)[..., None], persistent=False)

    def forward(self, inputs: Tensor) -> Tensor:
        """[rows, inputs], or [folds, rows, inputs], to [folds, kinds, rows, outputs]."""
        rows = inputs.shape[-2]
        first = torch.baddbmm(
            self.first_bias, self.first, inputs.mT.expand(self.folds, -1, -1), alpha=self.scale
        )
        first = first.view(self.folds * self.kinds, -1, rows)
        hidden, linear = first.split([self.width, first.shape[1] - self.width], dim=1)
        hidden = functional.silu(torch.baddbmm(self.second_bias, self.second, functional.silu(hidden)))
        return torch.baddbmm(linear, self.last, hidden, alpha=0.5).mT.unflatten(0, (self.folds, self.kinds))

    @torch.no_grad()
    def decay(self, rate: float) -> None:
        self.first.mul_((1 - rate * self.first_decay).clamp_min(0))
        kept = (1 - rate * self.hidden_decay).clamp_min(0)
        self.second.mul_(kept)
        self.last.mul_(kept)
