"""The one batch type, and a loader that needs no workers because the rows are already tensors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import torch
from torch import Tensor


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

    @classmethod
    def of(cls, given: "Inputs") -> "Batch":
        """A Batch, from a tensor of features, or from the `(x,)` or `(x, y)` of a plain loader."""
        if isinstance(given, Batch):
            return given
        features, *rest = [given] if isinstance(given, Tensor) else given
        rows = torch.arange(len(features), device=features.device)
        target = rest[0].reshape(len(features)) if rest else torch.full_like(rows, -1)
        target = target.float() if target.is_floating_point() else target.long()
        return cls(features.flatten(1).float(), target, rows)

    @classmethod
    def joined(cls, batches: Iterable["Inputs"]) -> "Batch":
        """All of a loader's rows."""
        if isinstance(batches, Loader) and batches.whole is not None:
            return batches.whole
        return cls.of([torch.cat(part) for part in zip(*map(cls.of, batches), strict=True)])

    @property
    def places(self) -> Tensor:
        """Each row's place. Rows from a plain loader are told apart by their bits, so copies are one."""
        if self.place is not None:
            return self.place
        mixer = torch.arange(self.features.shape[1], device=self.features.device) * 2_000_006 + 1
        return (self.features.contiguous().view(torch.int32) * mixer).sum(1)

    def __iter__(self) -> Iterator[Tensor]:
        return iter((self.features, self.target))

    def __getitem__(self, position: int) -> Tensor:
        return (self.features, self.target)[position]

    def take(self, positions: Any) -> Self:
        """The rows at those positions in this batch."""
        index = torch.as_tensor(positions, device=self.row.device)
        return self._each(lambda tensor: tensor.index_select(0, index))

    def to(self, device: torch.device | str, non_blocking: bool = False) -> Self:
        if self.features.device == torch.device(device):
            return self
        return self._each(lambda tensor: tensor.to(device, non_blocking=non_blocking))

    def _each(self, change: Callable[[Tensor], Tensor]) -> Self:
        return replace(self, **{n: change(field) for n, field in vars(self).items() if field is not None})


Inputs = Batch | Tensor | Sequence[Tensor]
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
