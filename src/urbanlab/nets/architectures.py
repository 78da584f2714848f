"""The networks that read a row of features. Each is made by name, so prediction needs no LightningModule."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn

from urbanlab.core.spec import DataSpec
from urbanlab.nets.cnn import HIDDEN, Trunk
from urbanlab.nets.grid import Grid
from urbanlab.nets.mlp import MLP
from urbanlab.nets.sequence import RowLSTM

_VGG_SMALLEST = 32


def linear(spec: DataSpec, outputs: int) -> nn.Module:
    net = nn.Linear(spec.features, outputs)
    nn.init.zeros_(net.weight)
    return net


def perceptron(spec: DataSpec, outputs: int, hidden: Sequence[int], dropout: float) -> nn.Module:
    return MLP(spec.features, hidden, outputs, dropout)


def cnn(spec: DataSpec, outputs: int, arrangement: str, dropout: float) -> nn.Module:
    grid = Grid(spec.features, spec.themes, arrangement)
    return nn.Sequential(grid, Trunk(grid.side, dropout), nn.Linear(HIDDEN, outputs))


def lstm(spec: DataSpec, outputs: int, length: int | None, hidden: int, layers: int) -> nn.Module:
    return RowLSTM(spec.features, length, hidden, layers, outputs)


def vgg(
    spec: DataSpec,
    outputs: int,
    layers: str,
    width: float,
    batch_norm: bool,
    dense: bool,
    size: int,
    enlarge: str,
) -> nn.Module:
    from urbanlab.nets.backbones import Enlarge, vgg_net

    grid = Grid(spec.features, spec.themes)
    net = vgg_net(layers, width, batch_norm, dense, outputs)
    return _channels_last(grid, Enlarge(grid.side, max(size, _VGG_SMALLEST), enlarge), net)


def vit(spec: DataSpec, outputs: int, patch: int | None, width: int, depth: int, heads: int) -> nn.Module:
    from urbanlab.nets.backbones import vit_net

    grid = Grid(spec.features, spec.themes)
    return nn.Sequential(grid, vit_net(grid.side, patch, width, depth, heads, outputs))


def timm(
    spec: DataSpec, outputs: int, backbone: str, size: int, enlarge: str, normalise: str | None
) -> nn.Module:
    """`normalise` is the scaling of the features, where they are to suit pretrained weights."""
    from urbanlab.nets.backbones import Enlarge, Normalise, named_backbone

    grid = Grid(spec.features, spec.themes)
    enlarged = Enlarge(grid.side, size, enlarge)
    net: Any = named_backbone(backbone, enlarged.size, outputs, pretrained=False)
    picture = nn.Sequential(enlarged)
    if normalise:
        picture.append(Normalise(net.pretrained_cfg, standardised=normalise not in ("minmax", "none")))
    return _channels_last(grid, picture, net)


ARCHITECTURES: dict[str, Callable[..., nn.Module]] = {
    make.__name__: make for make in (linear, perceptron, cnn, lstm, vgg, vit, timm)
}


def _channels_last(*layers: nn.Module) -> nn.Module:
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)
