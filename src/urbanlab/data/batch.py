"""The one batch type, and a loader that needs no workers because the rows are already tensors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor


@dataclass
class Batch:
    features: Tensor
    target: Tensor
    """The class's position, or -1."""
    row: Tensor
    """The position in the Dataset."""
    value: Tensor | None = None
    """The number behind the level."""
    sublevel: Tensor | None = None
    """The level, split into `DataSpec.sublevels` steps."""
    image: Tensor | None = None

    def to(self, device: torch.device, non_blocking: bool = False) -> Self:
        tensors = {name: field for name, field in vars(self).items() if isinstance(field, Tensor)}
        if all(tensor.device == device for tensor in tensors.values()):
            return self
        return replace(
            self, **{name: tensor.to(device, non_blocking=non_blocking) for name, tensor in tensors.items()}
        )


@dataclass(frozen=True)
class Loader:
    """`length` batches, made anew by `batches` for each epoch."""

    length: int
    batches: Callable[[], Iterator[Batch]]

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Batch]:
        yield from self.batches()
