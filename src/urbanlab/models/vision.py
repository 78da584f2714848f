"""The baselines that read a row as a picture, from timm."""

from typing import Any, Literal

import torch

from urbanlab.core.errors import UserError
from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets import architectures


class VGG(GradientClassifier):
    """Read a row's grid by VGG (Simonyan and Zisserman, 2015).

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    layers : str
        vgg11, vgg13, vgg16 or vgg19.
    width : float
        The share of the published channels.
    batch_norm : bool
        Normalise after each convolution.
    dense : bool
        Keep the two layers of 4096 units.
    size : int
        The side of the picture that the grid is enlarged to.
    enlarge : {"repeat", "pad"}
        Repeat each cell, or pad with zeros.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = VGG(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        layers: str = "vgg11",
        width: float = 0.25,
        batch_norm: bool = True,
        dense: bool = False,
        size: int = 32,
        enlarge: Literal["repeat", "pad"] = "repeat",
        weight_decay: float = 5.0,
        decay_rows: int | None = 2000,
        batch_size: int = 64,
        steps: int = 500,
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec,
            weight_decay=weight_decay,
            decay_rows=decay_rows,
            batch_size=batch_size,
            steps=steps,
            **recipe,
        )
        self.build(
            architectures.vgg,
            layers=layers,
            width=width,
            batch_norm=batch_norm,
            dense=dense,
            size=size,
            enlarge=enlarge,
        )


class ViT(GradientClassifier):
    """Read a row's grid by a vision transformer (Dosovitskiy et al., 2021).

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    patch : int, optional
        The side of a patch. By default the grid is cut into at most 4 x 4 patches.
    width : int
        Channels of a token.
    depth : int
        Blocks.
    heads : int
        Heads of attention.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = ViT(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        patch: int | None = None,
        width: int = 64,
        depth: int = 3,
        heads: int = 4,
        lr: float = 0.002,
        weight_decay: float = 1.0,
        decay_rows: int | None = 2000,
        batch_size: int = 64,
        steps: int = 600,
        bf16: bool = False,
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec,
            lr=lr,
            weight_decay=weight_decay,
            decay_rows=decay_rows,
            batch_size=batch_size,
            steps=steps,
            bf16=bf16,
            **recipe,
        )
        self.build(architectures.vit, patch=patch, width=width, depth=depth, heads=heads)


class Timm(GradientClassifier):
    """Read a row's grid by any network of timm.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    backbone : str
        Any of timm.list_models().
    pretrained : bool
        Start from weights that timm downloads.
    normalise : bool
        For pretrained weights, give the grid the mean and spread that they expect of a picture.
    size : int
        The side of the picture that the grid is enlarged to.
    enlarge : {"repeat", "pad"}
        Repeat each cell, or pad with zeros.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = Timm(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    def __init__(
        self,
        spec: Spec,
        *,
        backbone: str = "resnet18",
        pretrained: bool = False,
        normalise: bool = True,
        size: int = 32,
        enlarge: Literal["repeat", "pad"] = "repeat",
        weight_decay: float = 5.0,
        decay_rows: int | None = 2000,
        batch_size: int = 64,
        steps: int = 300,
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec,
            weight_decay=weight_decay,
            decay_rows=decay_rows,
            batch_size=batch_size,
            steps=steps,
            **recipe,
        )
        scaling = self.scaling if pretrained and normalise else None
        self.build(architectures.timm, backbone=backbone, size=size, enlarge=enlarge, normalise=scaling)
        self.backbone, self._to_fetch = backbone, pretrained

    @property
    def recordable(self) -> bool:
        """Some of timm's networks take another path in each step."""
        return False

    def setup(self, stage: str) -> None:
        """Weights are fetched only to train, so prediction needs no network."""
        from urbanlab.nets.backbones import named_backbone

        _, picture, backbone = self.net.children()
        size = getattr(next(picture.children()), "size", 0)
        if stage == "fit" and self._to_fetch:
            fetched = named_backbone(self.backbone, size, self.head.inputs, pretrained=True)
            backbone.load_state_dict(fetched.state_dict())
            self._to_fetch = False
        try:
            # By now `self.device` is the Trainer's, though the weights have not moved there.
            with torch.no_grad():
                self.net.eval()(next(self.parameters()).new_zeros(2, self.spec.features))
        except (RuntimeError, AssertionError, ValueError) as error:
            raise UserError(
                f"'{self.backbone}' cannot read pictures of {size} x {size}: give a larger model.size."
            ) from error
        self.net.train(self.training)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._to_fetch = False
