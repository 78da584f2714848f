"""Image networks from timm, sized to read a grid of indicators."""

import math
from collections.abc import Mapping
from statistics import fmean
from typing import Any

import timm
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.models import vgg
from timm.models.vision_transformer import VisionTransformer
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.errors import UserError, unknown

_ENLARGEMENTS = ("repeat", "pad")
_PATCHES_A_SIDE = 4


class Enlarge(nn.Module):
    """Brings a grid up to `size`: by repeating each cell as often as fits, or by zeros alone."""

    def __init__(self, side: int, size: int, how: str) -> None:
        super().__init__()
        if how not in _ENLARGEMENTS:
            raise unknown("model.enlarge", how, _ENLARGEMENTS)
        self.size = max(size, side)
        self.repeats = self.size // side if how == "repeat" else 1

    def forward(self, grid: Tensor) -> Tensor:
        if self.repeats > 1:
            grid = functional.interpolate(grid, scale_factor=self.repeats)
        spare = self.size - grid.shape[-1]
        return functional.pad(grid, (spare // 2, spare - spare // 2) * 2)


class Normalise(nn.Module):
    """Gives a grid the range of the pictures that a backbone's pretrained weights have seen.

    The grid's cells are taken for grey values from 0 to 1, or, if `standardised`, for their z-scores among
    photographs. The backbone's own mean and deviation then apply, as in timm's loaders.
    """

    def __init__(self, pretrained_cfg: Mapping[str, Any], standardised: bool) -> None:
        super().__init__()
        mean, deviation = (fmean(pretrained_cfg[name]) for name in ("mean", "std"))
        grey = (fmean(IMAGENET_DEFAULT_MEAN), fmean(IMAGENET_DEFAULT_STD)) if standardised else (0, 1)
        self.offset, self.gain = (grey[0] - mean) / deviation, grey[1] / deviation

    def forward(self, grid: Tensor) -> Tensor:
        return grid * self.gain + self.offset


def vgg_net(layers: str, width: float, batch_norm: bool, dense: bool, outputs: int) -> nn.Module:
    """`width` scales every convolution. `dense` keeps the two layers of 4096 units."""
    if layers not in vgg.cfgs:
        raise unknown("model.layers", layers, vgg.cfgs)
    widths = [step if step == "M" else max(round(int(step) * width), 1) for step in vgg.cfgs[layers]]
    net = vgg.VGG(
        widths,
        num_classes=outputs,
        in_chans=1,
        mlp_ratio=1.0 if dense else 1 / 4096,
        norm_layer=nn.BatchNorm2d if batch_norm else None,
    )
    if dense:
        return net
    return nn.Sequential(
        net.features, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(net.num_features, outputs)
    )


def vit_net(side: int, patch: int | None, width: int, depth: int, heads: int, outputs: int) -> nn.Module:
    if not heads or width % heads:
        raise UserError(f"model.width={width} must be a multiple of model.heads={heads}.")
    patch = patch or math.ceil(side / _PATCHES_A_SIDE)
    padded = Enlarge(side, math.ceil(side / patch) * patch, "pad")
    transformer = VisionTransformer(
        padded.size,
        patch,
        in_chans=1,
        num_classes=outputs,
        embed_dim=width,
        depth=depth,
        num_heads=heads,
        mlp_ratio=2,
    )
    return nn.Sequential(padded, transformer)


def named_backbone(name: str, size: int, outputs: int, pretrained: bool) -> nn.Module:
    """Only timm's own names: one such as `hf-hub:...` would let a run folder choose what is fetched."""
    if ":" in name or not timm.is_model(name):
        raise unknown("model.backbone", name, timm.list_models())
    fixed = getattr(timm.models.get_pretrained_cfg(name.partition(".")[0]), "fixed_input_size", False)
    sized: dict[str, Any] = {"img_size": size} if fixed else {}
    try:
        return timm.create_model(
            name,
            pretrained=pretrained,
            in_chans=1,
            num_classes=outputs,
            **sized,
        )
    except Exception as error:
        action = "fetch the weights of" if pretrained else "build"
        raise UserError(f"timm cannot {action} '{name}': {str(error).strip().splitlines()[0]}") from error
