"""CNN-Custom, from Xu, Chen and Chen (2023), PLoS ONE 18(11) e0293303."""

import torch
from torch import Tensor, nn

from urbanlab.nets.dropout import Dropout
from urbanlab.nets.winograd import WinogradConv

CHANNELS = (64, 128, 256, 512)
HIDDEN = 512
_SLOPE = 0.2


class Trunk(nn.Sequential):
    """A one-channel grid to `HIDDEN` features.

    Up to three convolutions halve the grid, while it is wider than 4. That gives both published
    networks: 32 to 4 for the cities, and 7 to 3 for the counties.
    """

    def __init__(self, side: int, dropout: float, channels: tuple[int, ...] = CHANNELS) -> None:
        layers: list[nn.Module] = []
        for depth, (before, after) in enumerate(zip((1, *channels), channels, strict=False)):
            halves = side > 4 and depth < 3
            layers.append(WinogradConv(before, after, 3 + halves, 1 + halves, side))
            side //= 1 + halves
            layers += [nn.BatchNorm2d(after)] if depth else []
            layers += [nn.LeakyReLU(_SLOPE, inplace=True), Dropout(dropout)]
        super().__init__(*layers, _Flatten(), nn.Linear(channels[-1] * side**2, HIDDEN), nn.LeakyReLU(_SLOPE))
        for layer in self:
            if isinstance(layer, nn.Conv2d):
                layer.to(memory_format=torch.channels_last)


class _Flatten(nn.Module):
    """Channels last, which is how they lie in memory."""

    def forward(self, x: Tensor) -> Tensor:
        return x.permute(0, 2, 3, 1).flatten(1)
