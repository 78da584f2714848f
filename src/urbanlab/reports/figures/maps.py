"""Choropleths of numbers and of categories."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.ticker import PercentFormatter

from urbanlab.reports.figures.style import COLOURS, new_figure

if TYPE_CHECKING:
    from urbanlab.geo.boundaries import Boundaries

NO_VALUE = "#d4d4d4"
MOST_IN_LEGEND = 20
# Beyond this many points, a picture of the shapes is smaller than their outlines.
_MOST_VECTOR_POINTS = 30_000


def palette(count: int, ordered: bool = False) -> list[str]:
    """A colour for each of `count` categories."""
    if not ordered and count <= len(COLOURS):
        return list(COLOURS[:count])
    ramp = mpl.colormaps["viridis" if ordered else "turbo"]
    return [to_hex(colour) for colour in ramp(np.linspace(0.05, 0.95, count))]


def number_map(
    boundaries: "Boundaries", values: pd.Series, label: str, diverging: bool = False, percent: bool = False
) -> Figure:
    """`values` is indexed by id. A diverging scale is white at 0, and clips the most extreme 2%."""
    shown = boundaries.ids.map(values).to_numpy(dtype=float, na_value=np.nan)
    known = values.dropna().to_numpy(dtype=float) if values.notna().any() else np.zeros(1)
    if diverging:
        reach = float(np.quantile(np.abs(known), 0.98)) or 1.0
        scale = ScalarMappable(Normalize(-reach, reach), "RdBu")
    else:
        scale = ScalarMappable(Normalize(known.min(), known.max()), "viridis")
    figure = _draw(boundaries, np.where(np.isnan(shown), NO_VALUE, [to_hex(c) for c in scale.to_rgba(shown)]))
    bar = figure.colorbar(
        scale, ax=figure.axes, label=label, shrink=0.6, extend="both" if diverging else "neither"
    )
    if percent:
        bar.ax.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def category_map(
    boundaries: "Boundaries",
    values: pd.Series,
    label: str,
    categories: Sequence[Any] | None = None,
    ordered: bool = False,
    absent: str = "no data",
) -> Figure:
    """`values` is indexed by id. `categories` fixes the order, and so the colours."""
    categories = sorted(values.dropna().unique()) if categories is None else categories
    colours = dict(zip(categories, palette(len(categories), ordered), strict=True))
    fills = [colours.get(value, NO_VALUE) for value in boundaries.ids.map(values.astype(object))]
    figure = _draw(boundaries, fills)
    step = -(-len(colours) // MOST_IN_LEGEND) or 1
    entries = list(colours.items())[::step] + ([(absent, NO_VALUE)] if NO_VALUE in fills else [])
    patches = [Patch(color=colour) for _, colour in entries]
    figure.legend(patches, [str(name) for name, _ in entries], title=label, loc="outside right center")
    return figure


def _draw(boundaries: "Boundaries", fills: Any) -> Figure:
    west, south, east, north = boundaries.extent
    figure = new_figure(8.5, float(np.clip(7 * (north - south) / (east - west), 3, 7)))
    axes = figure.add_subplot(aspect="equal")
    paths = [
        Path.make_compound_path(*(Path(ring, closed=True) for ring in rings)) for rings in boundaries.outlines
    ]
    shapes = PathCollection(
        paths, facecolors=fills, edgecolors="#777777", linewidths=min(0.25, 200 / len(paths))
    )
    shapes.set_rasterized(sum(len(path) for path in paths) > _MOST_VECTOR_POINTS)
    axes.add_collection(shapes, autolim=False)
    margin = 0.02 * max(east - west, north - south)
    axes.set(xlim=(west - margin, east + margin), ylim=(south - margin, north + margin))
    axes.set_axis_off()
    return figure
