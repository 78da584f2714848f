"""Our own model of buildings, which reads the map once and not once for each building."""

import math
from collections.abc import Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.data.scenes import SceneBatch
from urbanlab.geo.buildings.facades import SIGHT_LINES
from urbanlab.geo.buildings.raster import LAND_USE, LAND_USES
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets.field import CELL, FieldNet

_PLANE_SCALES = (1.0, 1.0, 0.01, 0.0)  # land use is a code, which has an embedding of its own
_OWN_NOISE = 0.3
_DOOR_PRIOR = -4.0
_LARGE_CITY = 100_000  # training buildings


class FootprintField(GradientClassifier):
    """The mean logits of a few networks, each of which scores the map at its own quarter turns."""

    view = "map"
    checks = 5
    log_shares: Tensor

    def __init__(
        self,
        spec: DataSpec,
        widths: Sequence[int],
        hidden: int,
        members: int,
        turns: int,
        noise: float,
        most_epochs: int,
        **recipe: Any,
    ) -> None:
        super().__init__(spec, **recipe)
        for name, count in {"hidden": hidden, "members": members, "most_epochs": most_epochs}.items():
            check_number(f"model.{name}", count, 1, whole=True)
        check_number("model.turns", turns, 1, 4, whole=True)
        if not 1 <= len(widths) <= 4 or not all(isinstance(width, int) and width > 0 for width in widths):
            raise UserError(f"model.widths is a list of one to four channel counts, not {widths}.")
        self.turns, self.noise, self.most_epochs = turns, noise, most_epochs
        sizes = spec.features, SIGHT_LINES, LAND_USES, widths, hidden, self.head.inputs
        self.members = nn.ModuleList(FieldNet(*sizes) for _ in range(members))
        self.register_buffer("log_shares", torch.tensor(spec.class_counts).add(1).div(spec.rows).log())
        self.to(memory_format=torch.channels_last)

    def epochs(self, steps_per_epoch: int) -> int:
        """A town would be learned by heart in the steps that a city needs."""
        most = math.ceil(self.most_epochs * min(self.spec.rows / _LARGE_CITY, 1) ** 0.3)
        return self.recipe.epochs or min(super().epochs(steps_per_epoch), most)

    def forward(self, batch: Batch) -> Tensor:
        scenes = cast(SceneBatch, batch)
        logits = [
            net(*net_inputs(scenes, member + turn), scenes.features)[0]
            for member, net in enumerate(self.members)
            for turn in range(self.turns)
        ]
        return torch.stack(logits).mean(0) + self.log_shares

    def training_step(self, batch: Batch) -> Tensor:
        """Each member has its own loss: for the building, and for which facade its venues are at."""
        scenes = cast(SceneBatch, batch)
        inputs = net_inputs(scenes, 0)
        outputs = [net(*inputs, self._jittered(scenes)) for net in self.members]
        buildings, doors = (torch.stack(part).float() for part in zip(*outputs, strict=True))
        losses = -self.head.log_likelihood(buildings + self.log_shares, batch.target)
        door_losses = functional.binary_cross_entropy_with_logits(
            doors + _DOOR_PRIOR, scenes.doors.float().expand_as(doors), reduction="none"
        )
        # A label column says nothing of where the venue is.
        located = scenes.doors.any(1) == batch.target.bool()
        losses = losses + door_losses.sum(-1) * located
        return (losses if self.class_weights is None else losses * self.class_weights[batch.target]).mean()

    def _jittered(self, batch: SceneBatch) -> Tensor:
        """Smooth attributes, such as the stations within 2 km, would let a district be learned by heart."""
        shift = batch.regional * torch.randn_like(batch.regional)
        return batch.features + self.noise * (shift + _OWN_NOISE * torch.randn_like(batch.features))


def net_inputs(batch: SceneBatch, turns: int) -> tuple[Tensor, Tensor, Tensor, Tensor, int]:
    """What a `FieldNet` takes before the features, with the map turned by so many quarters."""
    pixels = batch.image.view(torch.int32).rot90(turns, (1, 2)).contiguous().view(torch.uint8)
    side = pixels.shape[1] // CELL
    column, row = (batch.points // CELL).unbind(-1)
    for _ in range(turns % 4):
        column, row = row, side - 1 - column
    scales = torch.tensor(_PLANE_SCALES, device=pixels.device).repeat(pixels.shape[2], 1)
    return (
        (pixels.float() * scales).permute(0, 3, 1, 2),
        pixels[:, CELL // 2 :: CELL, CELL // 2 :: CELL, LAND_USE].long(),
        (batch.scene[:, None] * side + row) * side + column,
        (batch.sight.float() - 10) / 8,
        len(batch.row),
    )
