"""Maps of numbers and of categories, for polygons or points.

Values are a Series indexed by id, or a DataFrame with a column for each panel of small multiples.
`aside` has the same form, and says in words why a place has no value, such as "not shrinking".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path

from urbanlab.reports.figures.style import COLOURS, new_figure

if TYPE_CHECKING:
    from urbanlab.geo.basemap import Basemap

Values: TypeAlias = pd.Series | pd.DataFrame

NO_VALUE, ASIDE = "#c9c9c9", "#f3e8c8"
_EDGE = "#777777"
CLASSES = 5
MOST_IN_LEGEND = 20
# Beyond this many points, a picture of the shapes is smaller than their outlines.
_MOST_VECTOR_POINTS = 30_000


@dataclass(frozen=True)
class PlaceMap:
    basemap: "Basemap"
    label: str
    classes: list[str]
    colours: list[str]
    codes: dict[str, np.ndarray]
    """For each panel, the class of each shape, or -1 for none."""
    values: dict[str, pd.Series] = field(default_factory=dict)
    """For each panel of a map of numbers, the value of each shape."""

    def figure(self) -> Figure:
        """The still map for a paper, with one legend and a scale bar."""
        fills = [np.array([*self.colours, NO_VALUE])[codes].tolist() for codes in self.codes.values()]
        figure, axes = _grid(self.basemap, len(fills))
        _paint(axes, self.basemap, fills)
        if len(axes) > 1:
            for panel, name in zip(axes, self.codes, strict=True):
                panel.set_title(name, pad=2)
        _scale_bar(axes[0], self.basemap)
        entries = list(zip(self.classes, self.colours, strict=True))
        entries = entries[:: -(-len(entries) // MOST_IN_LEGEND) or 1]
        entries += [("no data", NO_VALUE)] * any(NO_VALUE in fill for fill in fills)
        patches = [Patch(facecolor=colour, edgecolor=_EDGE, linewidth=0.4) for _, colour in entries]
        figure.legend(patches, [name for name, _ in entries], title=self.label, loc="outside right center")
        return figure


def palette(count: int, ordered: bool = False) -> list[str]:
    """A colour for each of `count` categories."""
    if not ordered and count <= len(COLOURS):
        return list(COLOURS[:count])
    return _ramp("viridis" if ordered else "turbo", 0.05, 0.95, count)


def number_map(
    basemap: "Basemap",
    values: Values,
    label: str,
    diverging: bool = False,
    percent: bool = False,
    aside: Values | None = None,
) -> PlaceMap:
    """In natural breaks over all panels. A diverging map mirrors them about 0: red below, blue above."""
    from urbanlab.geo.breaks import natural_breaks

    panels = _panels(values).astype(float)
    known = panels.to_numpy()[panels.notna()]
    if diverging:
        sizes = np.searchsorted(natural_breaks(np.abs(known), 3), np.abs(known))
        largest = pd.Series(known).groupby(np.where(known < 0, 2 - sizes, 3 + sizes)).max()
        ramp = _ramp("RdBu", 0.08, 0.38, 3) + _ramp("RdBu", 0.62, 0.92, 3)
        tops, colours = largest.to_numpy(), [ramp[step] for step in largest.index]
    else:
        tops = natural_breaks(known, CLASSES)
        colours = palette(len(tops), ordered=True)
    names = _ranges(known, tops, percent)
    classes = panels.map(lambda value: names[np.searchsorted(tops, value)], na_action="ignore")
    exact = panels.map("{:.1%}".format, na_action="ignore") if percent else panels
    return replace(
        choropleth(basemap, classes, dict(zip(names[::-1], colours[::-1], strict=True)), label, aside),
        values={str(name): exact[name].reindex(basemap.ids) for name in exact},
    )


def category_map(
    basemap: "Basemap",
    values: Values,
    label: str,
    categories: Sequence[Any] | None = None,
    ordered: bool = False,
    aside: Values | None = None,
) -> PlaceMap:
    """`categories` fixes the order, and so the colours."""
    if categories is None:
        categories = sorted(_panels(values).stack().dropna().unique())
    colours = dict(zip(categories, palette(len(categories), ordered), strict=True))
    return choropleth(basemap, values, colours, label, aside)


def choropleth(
    basemap: "Basemap", values: Values, colours: Mapping[Any, str], label: str, aside: Values | None = None
) -> PlaceMap:
    """Each place in the colour of its value."""
    panels, reasons = _panels(values).astype(object), []
    if aside is not None:
        panels = panels.combine_first(_panels(aside).astype(object))[panels.columns]
        reasons = list(_panels(aside).stack().dropna().unique())
    every = dict(colours) | dict.fromkeys(reasons, ASIDE)
    codes = {str(name): pd.Index(every).get_indexer(panels[name].reindex(basemap.ids)) for name in panels}
    return PlaceMap(basemap, label, [str(name) for name in every], list(every.values()), codes)


def _panels(values: Values) -> pd.DataFrame:
    return values.to_frame("") if isinstance(values, pd.Series) else values


def _ramp(name: str, start: float, stop: float, count: int) -> list[str]:
    return [to_hex(colour) for colour in mpl.colormaps[name](np.linspace(start, stop, count))]


def _ranges(values: np.ndarray, tops: np.ndarray, percent: bool) -> list[str]:
    """Each class's least and greatest value, in as few decimals as tell the classes apart."""
    limits = [(values[values > below].min(), top) for below, top in pairwise([-np.inf, *tops])]
    scale = 100 if percent else 1
    decimals = max(3 - int(np.ceil(np.log10(np.abs(tops).max(initial=0) * scale or 1))), 0)
    while decimals < 20 and len(np.unique((tops * scale).round(decimals))) < len(tops):
        decimals += 1
    form = f"{{:,.{decimals}{'%' if percent else 'f'}}}".format
    return [" to ".join(dict.fromkeys(map(form, pair))) for pair in limits]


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


def _paint(axes: list[Axes], basemap: "Basemap", fills: list[list[str]]) -> None:
    count, shrink = len(basemap.shapes), min(len(axes), 3)
    if not basemap.of_polygons:
        centres = basemap.flat.centroid
        size, many = np.clip(20_000 / count, 2, 40) / shrink**2, count * len(axes) > _MOST_VECTOR_POINTS / 10
        edge = 0.25 if size > 10 else 0
        for panel, fill in zip(axes, fills, strict=True):
            panel.scatter(centres.x, centres.y, size, fill, edgecolors=_EDGE, lw=edge, rasterized=many)
        return
    paths = [Path.make_compound_path(*(Path(ring, closed=True) for ring in r)) for r in basemap.outlines]
    many = sum(map(len, paths)) * len(axes) > _MOST_VECTOR_POINTS
    edge = min(0.25, 200 / count) / shrink
    for panel, fill in zip(axes, fills, strict=True):
        shapes = PathCollection(paths, facecolors=fill, edgecolors=_EDGE, linewidths=edge, rasterized=many)
        panel.add_collection(shapes, autolim=False)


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
