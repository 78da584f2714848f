"""The grid of a self-organising map. Units count from 0, row by row, and neighbours are 1 apart."""

import re
from dataclasses import dataclass

import numpy as np

from urbanlab.core.errors import UserError, unknown

GRIDS = ("rectangular", "hexagonal")
MOST_UNITS = 40_000


@dataclass(frozen=True)
class Lattice:
    rows: int
    columns: int
    grid: str = "rectangular"

    @classmethod
    def of(cls, size: object, grid: str) -> "Lattice":
        """From a user's `[rows, columns]`, or `2x3`."""
        sides = re.split(r" *[xX×] *", size) if isinstance(size, str) else size
        if not (
            isinstance(sides, list | tuple) and len(sides) == 2 and all(str(n).isdecimal() for n in sides)
        ):
            raise UserError(f"size={size} is not a map's rows and columns, such as 2x3 or [2,3].")
        if grid not in GRIDS:
            raise unknown("grid", grid, GRIDS)
        lattice = cls(int(sides[0]), int(sides[1]), grid)
        if not 2 <= lattice.units <= MOST_UNITS:
            raise UserError(f"size={size}: a map has 2 to {MOST_UNITS:,} units.")
        return lattice

    def __str__(self) -> str:
        return f"{self.rows} × {self.columns}"

    @property
    def units(self) -> int:
        return self.rows * self.columns

    @property
    def hexagonal(self) -> bool:
        return self.grid == "hexagonal"

    @property
    def positions(self) -> np.ndarray:
        """Each unit's x and y. On a hexagonal grid, odd rows are shifted by a half."""
        row, column = np.divmod(np.arange(self.units), self.columns)
        if self.hexagonal:
            return np.column_stack([column + row % 2 / 2, row * np.sqrt(3) / 2])
        return np.column_stack([column, row]).astype(float)

    def cells(self, units: np.ndarray) -> dict[str, np.ndarray]:
        return {"row": units // self.columns, "column": units % self.columns}

    def touch(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Whether two units share an edge or a corner: 8 do around a square, and 6 around a hexagon."""
        positions = self.positions
        return np.linalg.norm(positions[first] - positions[second], axis=-1) < 1.5

    def u_matrix(self, codebook: np.ndarray) -> np.ndarray:
        """Each unit's mean distance, in the data's space, to the units that it touches (Ultsch 1990)."""
        later = np.arange(self.units)[:, None] + np.unique(
            [1, self.columns - 1, self.columns, self.columns + 1]
        )
        pairs = np.column_stack([np.arange(self.units).repeat(later.shape[1]), later.ravel()])
        pairs = pairs[(pairs[:, 0] < pairs[:, 1]) & (pairs[:, 1] < self.units)]
        pairs = pairs[self.touch(*pairs.T)]
        gaps = np.linalg.norm(codebook[pairs[:, 0]] - codebook[pairs[:, 1]], axis=1)
        return np.bincount(pairs.ravel(), gaps.repeat(2)) / np.bincount(pairs.ravel())
