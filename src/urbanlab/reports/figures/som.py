"""Figures on the grid of a self-organising map."""

from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from urbanlab.methods.som.lattice import Lattice
from urbanlab.reports.figures.maps import NO_VALUE
from urbanlab.reports.figures.style import new_figure, short
from urbanlab.tables.writing import cell_text

MOST_PLANES = 16
_MOST_OUTLINED = 400
_SMALLEST_FONT = 5.5


def unit_figure(lattice: Lattice, values: np.ndarray, title: str, labels: Sequence[str] = ()) -> Figure:
    """One value for each unit. Labels are drawn where they fit."""
    figure = new_figure(4.4, 0.8 + 3.2 * _aspect(lattice))
    axes = figure.add_subplot()
    figure.colorbar(_draw(axes, lattice, values, "Blues"), ax=axes, shrink=0.8).ax.tick_params(labelsize=7)
    axes.set_title(title, fontsize=9)
    _label(axes, lattice, labels, room=70)
    return figure


def component_planes(lattice: Lattice, planes: pd.DataFrame, labels: Sequence[str] = ()) -> Figure:
    """A panel for each of the first 16 columns, with its range above it. The rows are the units."""
    planes = planes.iloc[:, :MOST_PLANES]
    rows = -(-planes.shape[1] // 4)
    height = 0.8 + rows * (0.5 + 1.5 * _aspect(lattice))
    figure = new_figure(9.4, height)
    # Fixed places and one colour bar: laying out a bar for each panel takes longer than the study.
    figure.set_layout_engine("none")
    grid = figure.add_gridspec(
        rows, 4, left=0.01, right=0.99, top=1 - 0.7 / height, bottom=0.45 / height, hspace=0.4
    )
    for position, (name, values) in enumerate(planes.items()):
        axes = figure.add_subplot(grid[position])
        _draw(axes, lattice, values.to_numpy(float), "viridis")
        span = " to ".join(map(cell_text, (values.min(), values.max())))
        axes.set_title(f"{short(str(name))}\n{span}", fontsize=8, y=1)
        _label(axes, lattice, labels, room=24)
    bar = figure.add_axes((0.4, 0.25 / height, 0.2, 0.1 / height))
    figure.colorbar(ScalarMappable(cmap="viridis"), bar, orientation="horizontal").set_ticks(
        [0, 1], labels=["least", "most"]
    )
    return figure


def _label(axes: Axes, lattice: Lattice, labels: Sequence[str], room: float) -> None:
    size = min(9, room / max(lattice.rows, lattice.columns))
    plate = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
    for (x, y), label in zip(lattice.positions, labels if size >= _SMALLEST_FONT else (), strict=False):
        axes.text(x, y, label, ha="center", va="center", fontsize=size, bbox=plate, in_layout=False)


def _aspect(lattice: Lattice) -> float:
    return float(np.clip(lattice.rows / lattice.columns, 0.4, 1.4))


def _draw(axes: Axes, lattice: Lattice, values: np.ndarray, colours: str) -> PolyCollection:
    sides, reach = (6, np.sqrt(1 / 3)) if lattice.hexagonal else (4, np.sqrt(1 / 2))
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    cells = lattice.positions[:, None] + reach * np.column_stack([np.cos(angles), np.sin(angles)])
    tiles = PolyCollection(
        list(cells),
        array=np.ma.masked_invalid(values),
        cmap=mpl.colormaps[colours].with_extremes(bad=NO_VALUE),
        edgecolors="white" if lattice.units <= _MOST_OUTLINED else "face",
        linewidths=0.3,
        rasterized=lattice.units > _MOST_OUTLINED,
    )
    axes.add_collection(tiles)
    (left, top), (right, bottom) = cells.min(axis=(0, 1)), cells.max(axis=(0, 1))
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_axis_off()
    return tiles
