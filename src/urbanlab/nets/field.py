"""One convolutional pass over a map, read out at each building's facades."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.nets.mobilenet import convolution

CELL = 4  # pixels on the side of the finest cell


class UNet(nn.Module):
    """Halves the grid for each further width, and adds each level back to the one above."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.first = convolution(widths[0], widths[0])
        pairs = list(pairwise(widths))
        self.down = nn.ModuleList(
            nn.Sequential(convolution(fine, coarse, stride=2), convolution(coarse, coarse))
            for fine, coarse in pairs
        )
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairs)
        self.up = nn.ModuleList(convolution(fine, fine) for fine, _ in pairs)

    def forward(self, grid: Tensor) -> Tensor:
        levels = [self.first(grid)]
        for down in self.down:
            levels.append(down(levels[-1]))
        grid = levels.pop()
        for narrow, up in zip(reversed(self.narrow), reversed(self.up), strict=True):
            grid = up(levels.pop() + functional.interpolate(narrow(grid), scale_factor=2.0))
        return grid


class FieldNet(nn.Module):
    """Each facade point writes what it knows on the map, and reads back what the U-Net makes of the area."""

    def __init__(
        self,
        features: int,
        sight_lines: int,
        land_uses: int,
        widths: Sequence[int],
        hidden: int,
        classes: int,
        planes: int = 0,
    ) -> None:
        super().__init__()
        self.attributes = nn.Sequential(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, hidden))
        self.sight = nn.Sequential(nn.Linear(sight_lines, hidden), nn.ReLU(), nn.Linear(hidden, hidden))
        self.stem = convolution(4, widths[0], CELL, CELL)
        self.land = nn.Parameter(torch.zeros(land_uses, widths[0]))
        self.planes = nn.Linear(planes, widths[0], bias=False) if planes else None
        self.write = nn.Linear(hidden, widths[0])
        self.unet = UNet(widths)
        self.read = nn.Linear(widths[0], hidden)
        self.facade = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU())
        self.door = nn.Linear(hidden, 1)
        self.building = nn.Sequential(
            nn.Linear(2 * hidden + features, 2 * hidden), nn.ReLU(), nn.Linear(2 * hidden, classes)
        )

    def forward(
        self,
        image: Tensor,
        land: Tensor,
        cells: Tensor,
        sight: Tensor,
        planes: Tensor,
        scored: int,
        features: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """For the first `scored` buildings: their logits, and those of a venue at each facade point.

        `cells` is (building, point) and indexes `land`, which is (scene, row, column) in cells.
        `planes` has the further layers' channels at the same cells.
        """
        known = self.attributes(_padded(features))[:, None] + self.sight(_padded(sight))
        grid = self.stem(image).permute(0, 2, 3, 1)
        flat = grid.flatten(0, 2) + self.land.to(grid.dtype).index_select(0, land.flatten())
        if self.planes is not None:
            flat = flat + self.planes(planes.flatten(0, 2))
        flat.index_add_(0, cells.flatten(), self.write(known.relu())[: len(cells)].flatten(0, 1))
        field = self.unet(flat.view(grid.shape).permute(0, 3, 1, 2)).permute(0, 2, 3, 1).flatten(0, 2)

        cells, features = _padded(cells[:scored]), _padded(features[:scored])
        around = self.read(field.index_select(0, cells.flatten())).unflatten(0, cells.shape)
        facades = self.facade(known[: len(cells)] + around)
        pooled = torch.cat([facades.mean(1), facades.amax(1), features.to(facades.dtype)], dim=1)
        return self.building(pooled)[:scored], self.door(facades)[:scored, :, 0]


def _padded(rows: Tensor) -> Tensor:
    """To a round number of rows, because the CPU library compiles a kernel for each new shape."""
    return torch.cat([rows, rows.new_zeros(-len(rows) % 128, *rows.shape[1:])])
