"""The restaurant study's two image models."""

from collections.abc import Sequence
from typing import Any, Literal

import torch
from torch import Tensor, nn

from urbanlab.core.checks import check_choice, check_number
from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch
from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets.mobilenet import MobileNet


class MobileNet64(GradientClassifier):
    """Read a building's two windows by the MobileNet of Yang and Kwon (2023).

    A plain tensor holds the windows, as [buildings, 2, 64, 64].

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    augmentation : {"turns", "published", "none"}
        All eight turns and mirrors, the paper's four sets, or none.
    noise : float
        The standard deviation of the published augmentation's noise.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> from urbanlab.data import BuildingsDataModule
    >>> from urbanlab.geo.buildings.simulated import simulated_city
    >>> town = simulated_city(side=7)
    >>> data = BuildingsDataModule(town["buildings"], town["venues"], block=125, measures=False)
    >>> MobileNet64(data.spec).feed.view
    'windows'
    """

    view = "windows"
    checks = 4

    def __init__(
        self,
        spec: Spec,
        *,
        augmentation: Literal["turns", "published", "none"] = "turns",
        noise: float = 0.1,
        batch_size: int = 32,
        steps: int = 500,
        head: Literal["ordinal", "softmax"] = "softmax",
        **recipe: Any,
    ) -> None:
        super().__init__(spec, batch_size=batch_size, steps=steps, head=head, **recipe)
        check_choice("model.augmentation", augmentation, ("turns", "published", "none"))
        check_number("model.noise", noise, 0)
        if not self.spec.image_shape:
            raise UserError(f"{type(self).__name__} reads windows of buildings, so it needs data=buildings.")
        self.augmentation, self.noise = augmentation, noise
        self.net = self._network().to(memory_format=torch.channels_last)

    @property
    def recordable(self) -> bool:
        return self.built_in

    def outputs(self, batch: Batch) -> Tensor:
        image = batch.features.unflatten(1, self.spec.image_shape) if batch.image is None else batch.image
        image = augmented(image.float(), self.augmentation if self.training else "none", self.noise)
        return self.net(image.contiguous(memory_format=torch.channels_last), batch.features)

    def _network(self) -> nn.Module:
        return MobileNet(self.spec.image_shape[0], self.head.inputs)


class MobileNet64Fusion(MobileNet64):
    """Read a building's two windows by MobileNet, and its attributes by a perceptron.

    It takes a `Batch` with both `features` and `image`.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    hidden : list of int
        Units in each layer that the attributes pass.
    dropout : float
        The share of those units that a step leaves out.
    **recipe
        As for `MobileNet64`.

    Examples
    --------
    >>> from urbanlab.data import BuildingsDataModule
    >>> from urbanlab.geo.buildings.simulated import simulated_city
    >>> town = simulated_city(side=7)
    >>> data = BuildingsDataModule(town["buildings"], town["venues"], block=125, measures=False)
    >>> MobileNet64Fusion(data.spec).feed.view
    'windows'
    """

    def __init__(
        self, spec: Spec, *, hidden: Sequence[int] = (200, 200), dropout: float = 0.5, **recipe: Any
    ) -> None:
        self._branch = hidden, dropout
        super().__init__(spec, **recipe)

    def _network(self) -> nn.Module:
        return MobileNet(self.spec.image_shape[0], self.head.inputs, self.spec.features, *self._branch)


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
    chosen = torch.randint(len(forms), (len(image),), device=image.device)
    return torch.stack(forms)[chosen, torch.arange(len(image), device=image.device)]
