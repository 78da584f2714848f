"""The generator and discriminator of Xu, Chen and Chen (2023), after Radford, Metz and Chintala (2016)."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.nets.conditions import ClassCode
from urbanlab.nets.grid import Grid

NOISE = 100
_SLOPE = 0.2


class Generator(nn.Module):
    """Noise and a target to a row: a linear layer to a quarter of the grid's side, and three deconvolutions.

    The published `width` is 64. With `residual`, the picture is added to plain noise in every feature,
    so the rows span all directions, however many features there are. Otherwise it ends in tanh.
    """

    def __init__(self, spec: DataSpec, width: int, residual: bool) -> None:
        super().__init__()
        self.grid, self.code, self.residual = Grid(spec.features, spec.themes), ClassCode(spec), residual
        side = math.ceil(self.grid.side / 4)
        self.start = nn.Linear(NOISE + self.code.size, 4 * width * side**2)
        self.deconvolutions = nn.Sequential(
            nn.Unflatten(1, (4 * width, side, side)),
            nn.ReLU(),
            nn.BatchNorm2d(4 * width),
            *_deconvolution(4 * width, 2 * width, stride=1),
            *_deconvolution(2 * width, width, stride=2),
            nn.ConvTranspose2d(width, 1, 4, stride=2, padding=1),
        )
        if residual:
            self.picture_gain = nn.Parameter(torch.full((spec.features,), 0.3))
            self.noise_gain = nn.Parameter(torch.zeros(self.code.size, spec.features))

    def forward(self, noise: Tensor, target: Tensor) -> Tensor:
        """`noise` has a column for each feature, and at least `NOISE`."""
        code, side = self.code(target), self.grid.side
        picture = self.deconvolutions(self.start(torch.cat([noise[:, :NOISE], code], dim=1)))
        rows = self.grid.unfold(picture[..., :side, :side]).float()
        if not self.residual:
            return rows.tanh()
        return rows * self.picture_gain + noise[:, : rows.shape[1]] * (1 + code @ self.noise_gain)


class Discriminator(nn.Module):
    """Two strided convolutions, and a linear score for each class (Miyato and Koyama, 2018).

    The published `width` is 64. Batch norm would let a row's score depend on the other rows, which a
    gradient penalty does not allow for, so it comes only with `dropout`, as published.
    """

    def __init__(self, spec: DataSpec, width: int, dropout: float) -> None:
        super().__init__()
        self.grid, self.code = Grid(spec.features, spec.themes), ClassCode(spec)
        half, quarter = math.ceil(self.grid.side / 2), math.ceil(self.grid.side / 4)
        self.first = nn.Conv2d(1, width, 3, stride=2, padding=1, bias=False)
        # Each cell of the grid is another indicator, so each has its own bias.
        self.bias = nn.Parameter(torch.zeros(width, half, half))
        self.rest = nn.Sequential(
            nn.LeakyReLU(_SLOPE),
            nn.Dropout2d(dropout),
            nn.Conv2d(width, 2 * width, 3, stride=2, padding=1),
            nn.LeakyReLU(_SLOPE),
            *([nn.Dropout2d(dropout), nn.BatchNorm2d(2 * width)] if dropout else []),
            nn.Flatten(),
            nn.Linear(2 * width * quarter**2, self.code.size),
        )

    def forward(self, rows: Tensor, target: Tensor) -> Tensor:
        return (self.rest(self.first(self.grid(rows)) + self.bias).float() * self.code(target)).sum(1)


class PerClass(nn.ModuleList):
    """A network of its own for each class, called as one."""

    def __init__(self, make: Callable[[], nn.Module], classes: int) -> None:
        super().__init__(make() for _ in range(classes))

    def forward(self, inputs: Tensor, classes: Tensor) -> Tensor:
        parts = []
        for code in classes.unique().tolist():
            rows = (classes == code).nonzero().squeeze(1)
            # Batch norm needs two rows.
            padded = rows.expand(max(len(rows), 2))
            parts.append(self[code](inputs[padded], classes[padded])[: len(rows)])
        return torch.cat(parts)[classes.argsort(stable=True).argsort()]


def _deconvolution(before: int, after: int, stride: int) -> list[nn.Module]:
    convolution = nn.ConvTranspose2d(before, after, 2 + stride, stride, padding=1, bias=False)
    return [convolution, nn.BatchNorm2d(after), nn.ReLU()]
