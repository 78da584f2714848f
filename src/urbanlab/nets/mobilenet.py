"""MobileNet-64 and its fusion with attributes (Yang and Kwon, 2023)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from urbanlab.nets.depthwise import HalvingDepthwise
from urbanlab.nets.mlp import MLP

CHANNELS = (64, 128, 128, 256, 256, 512, 512, 512, 512, 512, 512, 1024, 1024)
STRIDES = (1, 2, 1, 2, 1, 2, 1, 1, 1, 1, 1, 2, 1)


def convolution(
    inputs: int, outputs: int, kernel: int = 3, stride: int = 1, groups: int = 1
) -> nn.Sequential:
    """With batch norm and ReLU. It divides the side by `stride`."""
    padding = (kernel - stride + 1) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class MobileNet(nn.Module):
    """A stem and 13 depthwise-separable blocks, averaged to 1024 numbers, then one linear layer.

    With `features`, attributes pass the `hidden` layers, and join those 1024 before the last layer.
    """

    def __init__(
        self, planes: int, classes: int, features: int = 0, hidden: Sequence[int] = (), dropout: float = 0.0
    ) -> None:
        super().__init__()
        blocks = [convolution(planes, 32)]
        for inputs, outputs, stride in zip((32, *CHANNELS[:-1]), CHANNELS, STRIDES, strict=True):
            depthwise = convolution(inputs, inputs, groups=inputs)
            if stride == 2:
                depthwise[0] = HalvingDepthwise(inputs)
            blocks += [depthwise, convolution(inputs, outputs, 1)]
        self.trunk = nn.Sequential(*blocks)
        self.attributes = None
        if features:
            *hidden_layers, _ = MLP(features, hidden, classes, dropout)
            self.attributes = nn.Sequential(*hidden_layers)
        self.classifier = nn.Linear(CHANNELS[-1] + (features, *hidden)[-1], classes)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.kaiming_normal_(layer.weight)

    def forward(self, image: Tensor, features: Tensor) -> Tensor:
        summary = self.trunk(image).mean((2, 3))
        if self.attributes is not None:
            summary = torch.cat([summary, self.attributes(features)], dim=1)
        return self.classifier(summary)
