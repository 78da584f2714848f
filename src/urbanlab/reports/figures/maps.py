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
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from urbanlab.reports.figures.still_map import still_map
from urbanlab.reports.figures.style import COLOURS

if TYPE_CHECKING:
    from urbanlab.geo.basemap import Basemap

Values: TypeAlias = pd.Series | pd.DataFrame

ASIDE = "#f3e8c8"
CLASSES = 5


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
        return still_map(self.basemap, self.label, self.classes, self.colours, self.codes)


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
