"""Folding a row of features into a square picture."""

import math
from collections import Counter

import torch
from torch import Tensor, nn

from urbanlab.core.errors import unknown

ARRANGEMENTS = ("theme", "random")
_SMALLEST_SIDE = 2


def grid_side(features: int) -> int:
    return max(math.isqrt(features - 1) + 1, _SMALLEST_SIDE)


class Grid(nn.Module):
    """[rows, features] to [rows, 1, side, side], with zeros in the spare cells.

    By `theme`, a theme's features stand together, and each theme starts a line where the grid has room
    for that. Without themes, that is the table's own order.
    """

    cells: Tensor

    def __init__(self, features: int, themes: tuple[int, ...] = (), arrangement: str = "theme") -> None:
        super().__init__()
        if arrangement not in ARRANGEMENTS:
            raise unknown("model.arrangement", arrangement, ARRANGEMENTS)
        self.side = grid_side(features)
        by_theme = _cells_by_theme(themes or (0,) * features, self.side)
        self.register_buffer(
            "cells", by_theme[torch.randperm(features)] if arrangement == "random" else by_theme
        )

    def forward(self, features: Tensor) -> Tensor:
        flat = features.new_zeros(len(features), self.side**2).index_copy(1, self.cells, features)
        return flat.view(-1, 1, self.side, self.side)

    def unfold(self, grid: Tensor) -> Tensor:
        return grid.flatten(1).index_select(1, self.cells)


def _cells_by_theme(themes: tuple[int, ...], side: int) -> Tensor:
    sizes = Counter(themes)
    whole_lines = {theme: math.ceil(size / side) * side for theme, size in sizes.items()}
    room = whole_lines if sum(whole_lines.values()) <= side**2 else sizes
    free, start = {}, 0
    for theme in sorted(sizes):
        free[theme], start = start, start + room[theme]
    cells = []
    for theme in themes:
        cells.append(free[theme])
        free[theme] += 1
    return torch.tensor(cells)
