"""Our own model of buildings, which reads the map once and not once for each building."""

import math
from collections.abc import Sequence
from typing import Any, Literal, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.checks import check_choice, check_number
from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch
from urbanlab.data.scenes import FacadeBatch, SceneBatch
from urbanlab.geo.buildings.facades import SIGHT_LINES
from urbanlab.geo.buildings.raster import LAND_USE, LAND_USES
from urbanlab.models.base import Spec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.models.muon import Muon
from urbanlab.nets.field import CELL, FieldNet

_PLANE_SCALES = (1.0, 1.0, 0.01, 0.0)  # land use is a code, which has an embedding of its own
_OWN_NOISE = 0.3
_DOOR_PRIOR, _USUAL_WALL = -4.0, 66.0  # the logit of a venue at a point of so many metres of open wall
# Widths and epochs. Layers show outright the streets that footprints only imply, so less need be learned.
_FOOTPRINTS_ALONE, _WITH_LAYERS = ((32, 48, 64, 64), 16), ((16, 32, 48, 48), 12)
_LARGE_CITY = 100_000  # training buildings


class FootprintField(GradientClassifier):
    """Read the map once by a U-Net, and score each building from its facades and its attributes.

    Its logits are the mean of a few networks', each of which scores the map at its own quarter turns. They
    are averaged with those of boosted trees on the attributes and the facades.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    widths : list of int, optional
        Channels at cells of 8, 16, 32 and 64 m. By default 32, 48, 64, 64, or with layers 16, 32, 48, 48.
    hidden : int
        Channels at a facade point.
    members : int
        Networks whose logits are averaged.
    turns : int
        Quarter turns of the map that each member scores, up to 4.
    trees : bool
        Average the networks with boosted trees, which also carry the model to a city of other footprints.
    frontage : bool
        For venues: a building's logit starts from the sum of their density along its open walls.
    optimizer : {"muon", "adamw"}
        Of the weight matrices. The default epochs suit Muon, and AdamW gains from more.
    noise : float
        On the attributes while training, in standard deviations.
    most_epochs : int, optional
        For 100,000 training buildings or more, and fewer get fewer. By default 16, or with layers 12.
    batch_size : int
        Scenes of 256 m in a step.
    **recipe
        How it is trained, as for `GradientClassifier`. The signature shows the defaults that differ.

    Examples
    --------
    >>> from urbanlab.data import BuildingsDataModule
    >>> from urbanlab.geo.buildings.simulated import simulated_city
    >>> town = simulated_city(side=7)
    >>> data = BuildingsDataModule(town["buildings"], town["venues"], block=125, measures=False)
    >>> FootprintField(data.spec).feed.view
    'map'
    """

    view = "map"
    checks = 3
    report_section = "field"
    log_shares: Tensor

    def __init__(
        self,
        spec: Spec,
        *,
        widths: Sequence[int] | None = None,
        hidden: int = 48,
        members: int = 2,
        turns: int = 1,
        trees: bool = True,
        frontage: bool = True,
        optimizer: Literal["muon", "adamw"] = "muon",
        noise: float = 0.5,
        most_epochs: int | None = None,
        scaling: str = "log",
        batch_size: int = 8,
        lr: float = 0.01,
        weight_decay: float = 0.08,
        head: Literal["ordinal", "softmax"] = "softmax",
        **recipe: Any,
    ) -> None:
        super().__init__(
            spec,
            scaling=scaling,
            batch_size=batch_size,
            lr=lr,
            weight_decay=weight_decay,
            head=head,
            **recipe,
        )
        usual_widths, usual_epochs = _WITH_LAYERS if any(self.spec.layer_shape) else _FOOTPRINTS_ALONE
        widths = usual_widths if widths is None else widths
        most_epochs = usual_epochs if most_epochs is None else most_epochs
        for name, count in {"hidden": hidden, "members": members, "most_epochs": most_epochs}.items():
            check_number(f"model.{name}", count, 1, whole=True)
        check_number("model.turns", turns, 1, 4, whole=True)
        if not 1 <= len(widths) <= 4 or not all(isinstance(width, int) and width > 0 for width in widths):
            raise UserError(f"model.widths is a list of one to four channel counts, not {widths}.")
        check_choice("model.optimizer", optimizer, ("muon", "adamw"))
        self.frontage, self.muon = frontage and self.spec.rare_event, optimizer == "muon"
        self.turns, self.noise, self.most_epochs = turns, noise, most_epochs
        planes, readings = self.spec.layer_shape
        sizes = (
            self.spec.features,
            SIGHT_LINES + readings,
            LAND_USES,
            widths,
            hidden,
            self.head.inputs,
            planes,
        )
        self.members = nn.ModuleList(FieldNet(*sizes) for _ in range(members))
        shares = torch.tensor(self.spec.class_counts).add(1).div(self.spec.rows)
        self.register_buffer(
            "log_shares", shares.log() if len(shares) == self.head.inputs else torch.zeros(1)
        )
        self.trees: Any = None
        if trees:
            # LightGBM may not load on a Mac.
            from urbanlab.models.facade_trees import FacadeTrees

            self.trees = FacadeTrees(self.spec)
        self.to(memory_format=torch.channels_last)

    def epochs(self, steps_per_epoch: int) -> int:
        """Number of epochs; fewer for a small city, which overfits sooner."""
        most = math.ceil(
            self.most_epochs * min(self.spec.rows / _LARGE_CITY, 1) ** (0.1 if self.muon else 0.3)
        )
        return self.given_epochs or min(super().epochs(steps_per_epoch), most)

    def optimizer_for(self, groups: list[dict[str, Any]]) -> torch.optim.Optimizer:
        if not self.muon:
            return super().optimizer_for(groups)
        return Muon(groups, lr=self.lr, weight_decay=self.weight_decay, foreach=True)

    def on_train_start(self) -> None:
        rows = getattr(self.trainer.train_dataloader, "whole", None)
        if self.trees is not None and not self.trees.boosters and isinstance(rows, FacadeBatch):
            self.trees.learn(rows.to("cpu"))

    def infer(self, batch: Batch) -> Tensor:
        predicted = super().infer(batch)
        return predicted if self.trees is None else self.trees.averaged(predicted, cast(SceneBatch, batch))

    def outputs(self, batch: Batch) -> Tensor:
        scenes = cast(SceneBatch, batch)
        outputs = [
            net(*net_inputs(scenes, member + turn), scenes.features)
            for member, net in enumerate(self.members)
            for turn in range(self.turns)
        ]
        return self._logits(outputs, scenes)[0].mean(0)

    def loss(self, batch: Batch) -> Tensor:
        """Each member has its own loss: for the building, and for which facade its venues are at."""
        scenes = cast(SceneBatch, batch)
        inputs = net_inputs(scenes, 0)
        buildings, doors = self._logits(
            [net(*inputs, self._jittered(scenes)) for net in self.members], scenes
        )
        losses = -self.head.log_likelihood(buildings, batch.target)
        if not self.spec.rare_event:
            return self.weighted_mean(losses, batch)
        door_losses = functional.binary_cross_entropy_with_logits(
            doors, scenes.doors.float().expand_as(doors), reduction="none"
        )
        # A label column says nothing of where the venue is.
        located = scenes.doors.any(1) == batch.target.bool()
        losses = losses + door_losses.sum(-1) * located
        return self.weighted_mean(losses, batch)

    def _logits(self, outputs: list[tuple[Tensor, Tensor]], batch: SceneBatch) -> tuple[Tensor, Tensor]:
        """(network, building, ...): for the head, and for a venue at each facade point."""
        buildings, doors = (torch.stack(part).float() for part in zip(*outputs, strict=True))
        if not self.frontage:
            return buildings + self.log_shares, doors + _DOOR_PRIOR
        doors = doors + _DOOR_PRIOR + ((batch.extents[:, 1:] + 3) / _USUAL_WALL).log()
        along = doors.logsumexp(-1, keepdim=True)
        return buildings + functional.pad(along, (self.head.inputs - 1, 0)), doors

    def _jittered(self, batch: SceneBatch) -> Tensor:
        """Smooth attributes, such as the stations within 2 km, would let a district be learned by heart."""
        assert batch.regional is not None
        shift = batch.regional * torch.randn_like(batch.regional)
        return batch.features + self.noise * (shift + _OWN_NOISE * torch.randn_like(batch.features))


def net_inputs(batch: SceneBatch, turns: int) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, int]:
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
        (torch.cat([batch.sight, batch.readings], -1).float() - 10) / 8,
        batch.planes.rot90(turns, (1, 2)).float() / 64,
        len(batch.row),
    )
