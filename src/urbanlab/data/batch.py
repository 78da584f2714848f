"""The one batch type, and a loader that needs no workers because the rows are already tensors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec


@dataclass
class Batch:
    """Some rows. It unpacks as `features, target = batch`, as a pair from any DataLoader does."""

    features: Tensor
    target: Tensor
    """The class's position, or the number in the user's units. -1 or NaN where it is not known."""
    row: Tensor
    """The position in the Dataset."""
    place: Tensor | None = None
    """Equal for rows that must be held out together."""
    sublevel: Tensor | None = None
    """The level, split into `DataSpec.sublevels` steps."""
    image: Tensor | None = None
    soft: Tensor | None = None
    """[rows, classes]: probabilities to learn in place of the class. A row of zeros keeps its class."""

    @classmethod
    def of(cls, given: "Inputs", spec: DataSpec | None = None) -> "Batch":
        """A Batch, from rows of features, or from the `(x,)` or `(x, y)` of a plain loader.

        They are checked against `spec`, whose classes may come as floats or one-hot.
        """
        if isinstance(given, Batch):
            return given
        features, *rest = [torch.as_tensor(given)] if isinstance(given, Tensor | np.ndarray) else given
        if not isinstance(features, Tensor) or features.dim() < 2:
            raise UserError("A batch is a tensor with a row for each place, or a pair (x, y) of tensors.")
        features, rows = features.flatten(1).float(), torch.arange(len(features), device=features.device)
        if spec and not spec.image_shape and features.shape[1] != spec.features:
            raise UserError(f"The model takes {spec.features} features, and a row has {features.shape[1]}.")
        return cls(features, _target(rest[0], spec) if rest else torch.full_like(rows, -1), rows)

    @classmethod
    def joined(cls, batches: Iterable["Inputs"], spec: DataSpec | None = None) -> "Batch":
        """All of a loader's rows."""
        if isinstance(batches, Loader) and batches.whole is not None:
            return batches.whole
        return cls.of(
            [torch.cat(part) for part in zip(*(cls.of(each, spec) for each in batches), strict=True)]
        )

    @property
    def places(self) -> Tensor:
        """Each row's place. Rows from a plain loader are told apart by their bits, so copies are one."""
        if self.place is not None:
            return self.place
        mixer = torch.arange(self.features.shape[1], device=self.features.device) * 2_000_006 + 1
        return (self.features.contiguous().view(torch.int32) * mixer).sum(1)

    def __iter__(self) -> Iterator[Tensor]:
        return iter((self.features, self.target))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, position: int) -> Tensor:
        return (self.features, self.target)[position]

    def take(self, positions: Any) -> Self:
        """The rows at those positions in this batch."""
        index = torch.as_tensor(positions, device=self.row.device)
        return self._each(lambda tensor: tensor.index_select(0, index))

    def split(self, sizes: list[int]) -> Iterator[Self]:
        """Consecutive batches of those sizes, which copy nothing."""
        parts = {name: field.split(sizes) for name, field in vars(self).items() if field is not None}
        return (
            replace(self, **dict(zip(parts, part, strict=True))) for part in zip(*parts.values(), strict=True)
        )

    def to(self, device: torch.device | str, non_blocking: bool = False) -> Self:
        if self.features.device == torch.device(device):
            return self
        return self._each(lambda tensor: tensor.to(device, non_blocking=non_blocking))

    def _each(self, change: Callable[[Tensor], Tensor]) -> Self:
        return replace(self, **{n: change(field) for n, field in vars(self).items() if field is not None})


def _target(given: Tensor, spec: DataSpec | None) -> Tensor:
    target, classes = given.reshape(len(given), -1), len(spec.classes) if spec else 0
    if target.shape[1] == classes > 1:
        return target.long().argmax(1) if target.dtype == torch.bool else target.argmax(1)
    if target.shape[1] != 1:
        raise UserError(f"y has {target.shape[1]} values for a row, and a model predicts one.")
    target = target[:, 0]
    if classes and ((target >= classes) | (target != target.long())).any():
        raise UserError(f"The model has {classes} classes, so y holds whole numbers from 0 to {classes - 1}.")
    return target.float() if target.is_floating_point() and not classes else target.long()


Inputs = Batch | Tensor | np.ndarray | Sequence[Tensor]
"""What a model takes: our own batch, a tensor of features, or a pair of features and targets."""


@dataclass(frozen=True)
class Loader:
    """`length` batches, made anew by `batches` for each epoch."""

    length: int
    batches: Callable[[], Iterator[Batch]]
    whole: Batch | None = None
    """All the rows in their order, whichever share of them this device gets."""

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Batch]:
        yield from self.batches()
