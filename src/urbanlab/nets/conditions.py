"""What a generator and a discriminator are told of a row's target."""

import torch
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.methods.target_scale import TargetScale

# A number lies between two of these knots, which are one standard deviation apart on its fitting scale.
_KNOTS = 7
_LEVEL_WEIGHT, _OWN_WEIGHT = 0.7, 0.3


def knots(spec: DataSpec) -> int:
    return len(spec.classes) or _KNOTS


def at_target(table: Tensor, target: Tensor, spec: DataSpec) -> Tensor:
    """Each target's row of `table`: its class's, or for a number one between those of two knots."""
    if spec.classes:
        return table[target]
    position = TargetScale(*spec.scale).encode(target.float(), torch).nan_to_num(0) + _KNOTS // 2
    lower = position.floor().clamp(0, _KNOTS - 2)
    return table[lower.long()].lerp(table[lower.long() + 1], (position - lower).clamp(0, 1)[:, None])


class ClassCode(nn.Module):
    """What a network is told of a class or a knot: a constant, its level if it has one, and its identity.

    Identity counts for little beside the level, so a rare level behaves like its neighbours unless its
    rows say otherwise.
    """

    codes: Tensor

    def __init__(self, spec: DataSpec) -> None:
        super().__init__()
        levels, ordered = torch.arange(knots(spec)), spec.ordered or not spec.classes
        if spec.classes:
            of_rows = levels.repeat_interleave(torch.tensor(spec.class_counts)).float()
            level = (levels - of_rows.mean()) / of_rows.std().clamp_min(0.5)
        else:
            level = levels - _KNOTS // 2
        identity = torch.eye(len(levels)) * (_OWN_WEIGHT if ordered else 1)
        columns = [torch.ones(len(levels)), level * (_LEVEL_WEIGHT * ordered), identity]
        self.spec, self.size = spec, len(levels) + 2
        self.register_buffer("codes", torch.column_stack(columns), False)

    def forward(self, target: Tensor) -> Tensor:
        return at_target(self.codes, target, self.spec)
