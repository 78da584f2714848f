"""A map for a paper, with one legend and a scale bar."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path

from urbanlab.reports.figures.style import NO_VALUE, new_figure

if TYPE_CHECKING:
    from urbanlab.geo.basemap import Basemap

MOST_IN_LEGEND = 20
_EDGE, _STREET = "#777777", "#b4b4b4"
# Beyond these, the shapes become a picture, so that a PDF stays at a few megabytes and opens at once.
_MOST_CORNERS, _MOST_DOTS = 200_000, 5_000
# Detail finer than this share of the map's width cannot be seen.
_RESOLUTION = 1 / 4000
_MOST_OUTLINED = 4000


def still_map(
    basemap: "Basemap",
    label: str,
    classes: Sequence[str],
    colours: Sequence[str],
    codes: Mapping[str, np.ndarray],
    streets: np.ndarray | None = None,
    credit: str | None = None,
) -> Figure:
    """`codes` has, for each panel, the class of each shape or -1. `streets` are in the map's projection."""
    figure, axes = _grid(basemap, len(codes))
    if streets is not None and len(streets):
        _streets(axes[0], streets)
    paint = _polygons if basemap.of_polygons else _dots
    paint(axes, basemap, np.array([*colours, NO_VALUE]), list(codes.values()))
    if len(axes) > 1:
        for panel, name in zip(axes, codes, strict=True):
            panel.set_title(name, pad=2)
    _scale_bar(axes[0], basemap)
    if credit:
        figure.supxlabel(credit, x=0.99, ha="right", size=7, color=_EDGE)
    entries = list(zip(classes, colours, strict=True))
    entries = entries[:: -(-len(entries) // MOST_IN_LEGEND) or 1]
    entries += [("no data", NO_VALUE)] * any((own < 0).any() for own in codes.values())
    patches = [Patch(facecolor=colour, edgecolor=_EDGE, linewidth=0.4) for _, colour in entries]
    figure.legend(patches, [name for name, _ in entries], title=label, loc="outside right center")
    return figure


def _grid(basemap: "Basemap", count: int) -> tuple[Figure, list[Axes]]:
    west, south, east, north = basemap.extent
    across = count if count <= 3 else 2 if count == 4 else 3
    down = -(-count // across)
    height = float(np.clip((north - south) / (east - west), 0.4, 1)) * 7.6 / across + 0.2
    figure = new_figure(9.3, max(min(height, 6.5) * down, 2.4))
    axes = [figure.add_subplot(down, across, number + 1, aspect="equal") for number in range(count)]
    for panel in axes:
        panel.set(xlim=(west, east), ylim=(south, north))
        panel.set_axis_off()
    return figure, axes


def _dots(axes: list[Axes], basemap: "Basemap", colours: np.ndarray, codes: list[np.ndarray]) -> None:
    count, centres = len(basemap.shapes), basemap.flat.centroid
    size, many = np.clip(20_000 / count, 2, 40) / min(len(axes), 3) ** 2, count * len(axes) > _MOST_DOTS
    edge = 0.25 if size > 10 else 0
    for panel, own in zip(axes, codes, strict=True):
        panel.scatter(
            centres.x,
            centres.y,
            size,
            to_rgba_array(colours)[own],
            edgecolors=_EDGE,
            lw=edge,
            rasterized=many,
        )


def _polygons(axes: list[Axes], basemap: "Basemap", colours: np.ndarray, codes: list[np.ndarray]) -> None:
    """One path for each class, which is quick to draw and can be recoloured as one in a drawing program."""
    import shapely

    shapes, shrink = basemap.flat.to_numpy(), min(len(axes), 3)
    if outlined := len(shapes) <= _MOST_OUTLINED:
        shapes = shapely.simplify(
            shapes, np.ptp(basemap.extent.reshape(2, 2), axis=0).max() * _RESOLUTION * shrink
        )
    parts, shape = shapely.get_parts(shapely.orient_polygons(shapes), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    corners, ring, steps = _strokes(rings)
    steps[np.diff(ring, append=-1) != 0] = Path.CLOSEPOLY
    edge = min(0.25, 200 / len(shapes)) / shrink * outlined
    for panel, own in zip(axes, codes, strict=True):
        classes = own[shape[part[ring]]]
        paths = [Path(corners[classes == code], steps[classes == code]) for code in np.unique(classes)]
        drawn = PathCollection(
            paths, facecolors=colours[np.unique(classes)], edgecolors=_EDGE, linewidths=edge
        )
        drawn.set(snap=False, rasterized=len(corners) * len(axes) > _MOST_CORNERS)
        panel.add_collection(drawn, autolim=False)


def _streets(axes: Axes, lines: np.ndarray) -> None:
    import shapely

    corners, _, steps = _strokes(shapely.get_parts(lines))
    drawn = PathCollection([Path(corners, steps)], facecolors="none", edgecolors=_STREET, linewidths=0.15)
    drawn.set(snap=False, rasterized=len(corners) > _MOST_CORNERS / 4)
    axes.add_collection(drawn, autolim=False)


def _strokes(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The corners of lines or rings, the line that each is on, and the pen's step to it."""
    import shapely

    corners, line = shapely.get_coordinates(lines, return_index=True)
    return corners, line, np.where(np.diff(line, prepend=-1), Path.MOVETO, Path.LINETO)


def _scale_bar(axes: Axes, basemap: "Basemap") -> None:
    """A round length of at most a quarter of the map's width, under its corner."""
    width = (basemap.extent[2] - basemap.extent[0]) * basemap.metres_per_unit
    if not 0 < width < np.inf:
        return
    power = 10 ** np.floor(np.log10(width / 4))
    metres = max(step * power for step in (1, 2, 5) if step * power <= width / 4)
    text = f"{metres / 1000:,g} km" if metres >= 1000 else f"{metres:g} m"
    ends = [0.02, 0.02 + metres / width]
    axes.plot(ends, [0, 0], "k", lw=2, solid_capstyle="butt", transform=axes.transAxes, clip_on=False)
    axes.annotate(text, (0.02, 0), (0, -4), "axes fraction", "offset points", va="top", fontsize=8)
