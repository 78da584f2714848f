"""The restaurant study's two image models."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets.mobilenet import MobileNet

AUGMENTATIONS = ("turns", "published", "none")


class MobileNet64(GradientClassifier):
    """Reads only a building's two windows."""

    view = "windows"
    checks = 4

    def __init__(self, spec: DataSpec, augmentation: str, noise: float, **recipe: Any) -> None:
        branch = recipe.pop("branch", {})
        super().__init__(spec, **recipe)
        if augmentation not in AUGMENTATIONS:
            raise unknown("model.augmentation", augmentation, AUGMENTATIONS)
        check_number("model.noise", noise, 0)
        self.augmentation, self.noise = augmentation, noise
        self.net = MobileNet(spec.image_shape[0], self.head.inputs, **branch)
        self.to(memory_format=torch.channels_last)

    def forward(self, batch: Batch) -> Tensor:
        assert batch.image is not None
        image = augmented(batch.image.float(), self.augmentation if self.training else "none", self.noise)
        return self.net(image.contiguous(memory_format=torch.channels_last), batch.features)


class MobileNet64Fusion(MobileNet64):
    """Reads a building's two windows and its attributes."""

    def __init__(self, spec: DataSpec, hidden: Sequence[int], dropout: float, **options: Any) -> None:
        super().__init__(
            spec, branch={"features": spec.features, "hidden": hidden, "dropout": dropout}, **options
        )


def augmented(image: Tensor, kind: str, noise: float) -> Tensor:
    """Each window in one of its forms, at random.

    `turns` has the eight turns and mirrors of a square. `published` has the paper's four sets:
    as it is, mirrored, turned by 90 degrees, and with Gaussian noise.
    """
    if kind == "none":
        return image
    if kind == "turns":
        forms = [side.rot90(turn, (2, 3)) for side in (image, image.flip(3)) for turn in range(4)]
    else:
        forms = [image, image.flip(3), image.rot90(1, (2, 3)), image + noise * torch.randn_like(image)]
    return torch.stack(forms)[torch.randint(len(forms), (len(image),)), torch.arange(len(image))]
