"""Figures on the grid of a self-organising map."""

from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from urbanlab.methods.som.lattice import Lattice
from urbanlab.reports.figures.style import NO_VALUE, new_figure, short
from urbanlab.tables.writing import cell_text

MOST_PLANES = 16
_MOST_OUTLINED = 400
_SMALLEST_FONT = 5.5
_ACROSS, _PANEL_WIDTH = 4, 2.35


def unit_figure(lattice: Lattice, values: np.ndarray, title: str, labels: Sequence[str] = ()) -> Figure:
    """One value for each unit. Labels are drawn where they fit."""
    figure = new_figure(4.4, 0.8 + 3.2 * _aspect(lattice))
    axes, cells = figure.add_subplot(), _cells(lattice)
    figure.colorbar(_tiles(axes, cells, values, "Blues"), ax=axes, shrink=0.8).ax.tick_params(labelsize=7)
    (left, top), (right, bottom) = cells.min(axis=(0, 1)), cells.max(axis=(0, 1))
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_title(title, fontsize=9)
    _label(axes, lattice, cells, labels, room=70)
    return figure


def component_planes(lattice: Lattice, planes: pd.DataFrame, labels: Sequence[str] = ()) -> Figure:
    """A panel for each of the first 16 columns, with its range above it. The rows are the units."""
    planes, cells = planes.iloc[:, :MOST_PLANES], _cells(lattice)
    cells -= cells.min(axis=(0, 1))
    cells *= (np.array([2, 1.5 * _aspect(lattice)]) / cells.max(axis=(0, 1))).min()
    wide, high = cells.max(axis=(0, 1))
    across, pitch = min(planes.shape[1], _ACROSS), np.array([_PANEL_WIDTH, high + 0.55])
    width, height = max(across, 2) * pitch[0], -(-planes.shape[1] // _ACROSS) * pitch[1] + 0.7
    figure = new_figure(width, height)
    # All panels share one frame, in inches: making axes for each takes longer than the study.
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    for position, (name, values) in enumerate(planes.items()):
        middle, top = pitch * divmod(position, _ACROSS)[::-1] + [(width - (across - 1) * pitch[0]) / 2, 0.7]
        _tiles(axes, own := cells + np.array([middle - wide / 2, top]), values.to_numpy(float), "viridis")
        span = " to ".join(map(cell_text, (values.min(), values.max())))
        axes.text(middle, top - 0.05, f"{short(str(name))}\n{span}", ha="center", va="bottom", fontsize=8)
        _label(axes, lattice, own, labels, room=24)
    ends = width / 2 - 0.9, width / 2 + 0.9
    axes.pcolormesh(np.linspace(*ends, 25), [height - 0.3, height - 0.2], [np.arange(24)], edgecolors="face")
    for end, word, side in zip(ends, ("least\xa0", "\xa0most"), ("right", "left"), strict=True):
        axes.text(end, height - 0.25, word, ha=side, va="center")
    return figure


def _label(axes: Axes, lattice: Lattice, cells: np.ndarray, labels: Sequence[str], room: float) -> None:
    size = min(9, room / max(lattice.rows, lattice.columns))
    named = {unit: label for unit, label in enumerate(labels) if label and size >= _SMALLEST_FONT}
    if not named:
        return
    centres, plate = cells.mean(axis=1), size * (0.9 + 0.5 * max(map(len, named.values())))
    axes.plot(*centres[list(named)].T, "o", color="white", alpha=0.8, markersize=plate, markeredgewidth=0)
    for unit, label in named.items():
        x, y = centres[unit]
        axes.text(x, y, label, ha="center", va="center_baseline", fontsize=size, in_layout=False)


def _aspect(lattice: Lattice) -> float:
    return float(np.clip(lattice.rows / lattice.columns, 0.4, 1.4))


def _cells(lattice: Lattice) -> np.ndarray:
    """The corners of each unit."""
    sides, reach = (6, np.sqrt(1 / 3)) if lattice.hexagonal else (4, np.sqrt(1 / 2))
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return lattice.positions[:, None] + reach * np.column_stack([np.cos(angles), np.sin(angles)])


def _tiles(axes: Axes, cells: np.ndarray, values: np.ndarray, colours: str) -> PolyCollection:
    tiles = PolyCollection(
        list(cells),
        array=np.ma.masked_invalid(values),
        cmap=mpl.colormaps[colours].with_extremes(bad=NO_VALUE),
        edgecolors="white" if len(cells) <= _MOST_OUTLINED else "face",
        linewidths=0.3,
        rasterized=len(cells) > _MOST_OUTLINED,
    )
    axes.add_collection(tiles, autolim=False)
    axes.set_axis_off()
    return tiles
