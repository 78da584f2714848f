"""A depthwise convolution of stride 2 that trains quickly on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class HalvingDepthwise(nn.Conv2d):
    """Equal to `nn.Conv2d`, whose gradient for this layer takes half of MobileNet's time in bf16 on a CPU."""

    def __init__(self, channels: int) -> None:
        super().__init__(channels, channels, 3, stride=2, padding=1, groups=channels, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        slow = x.is_cpu and x.dtype != torch.float32
        return _Halve.apply(x, self.weight.to(x.dtype)) if slow else super().forward(x)


class _Halve(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor) -> Tensor:
        context.save_for_backward(x, weight)
        return functional.conv2d(x, weight, stride=2, padding=1, groups=len(weight))

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, Tensor]:
        """The input's gradient is the output's, spread with zeros and convolved with the flipped kernel."""
        x, weight = context.saved_tensors
        spread = torch.zeros_like(x)
        spread[:, :, ::2, ::2] = slope
        _, for_weight, _ = torch.ops.aten.convolution_backward(
            slope, x, weight, None, [2, 2], [1, 1], [1, 1], False, [0, 0], len(weight), [False, True, False]
        )
        return functional.conv2d(spread, weight.flip(2, 3), padding=1, groups=len(weight)), for_weight
