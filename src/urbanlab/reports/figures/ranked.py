"""Figures with a row for each name. A tick and a patch for each row would take most of a report's time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox, offset_copy
from numpy.typing import ArrayLike

from urbanlab.reports.figures import fonts
from urbanlab.reports.figures.style import COLOURS, new_figure, shortened

MOST_NAMED = 40
_LONGEST_NAME = 30


def named_rows(names: Iterable[object], panels: int = 1, width: float = 9.3) -> tuple[Figure, list[Axes]]:
    """Panels side by side, with the first name at the top."""
    labels = shortened(names, _LONGEST_NAME)
    figure = new_figure(width, 1 + 0.17 * len(labels))
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.set_ylim(len(labels) - 0.4, -0.6)
        panel.yaxis.set_visible(False)
    axes[0].add_artist(_RowNames(figure, axes[0], labels))
    return figure, axes


def bars(axes: Axes, values: ArrayLike, colours: Any = COLOURS[0], label: str | None = None) -> None:
    """A bar from zero in each row."""
    ends = np.nan_to_num(np.asarray(values, float), posinf=0, neginf=0)[:, None]
    corners = np.dstack([ends * [0, 1, 1, 0], np.arange(len(ends))[:, None] + [-0.4, -0.4, 0.4, 0.4]])
    drawn = PolyCollection(list(corners), facecolors=colours, linewidths=0, label=label)
    drawn.sticky_edges.x.append(0)
    axes.add_collection(drawn)
    axes.autoscale(axis="x")


class _RowNames(Artist):
    """One label, moved from row to row."""

    def __init__(self, figure: Figure, axes: Axes, names: list[str]) -> None:
        super().__init__()
        self.set_clip_on(False)
        beside = offset_copy(axes.get_yaxis_transform(), figure, x=-4, units="points")
        self._names = names
        self._text = Text(ha="right", va="center_baseline", transform=beside, figure=figure)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        self._text.set(y=0, text=max(self._names, key=lambda name: sum(map(fonts.advance, name)), default=""))
        return self._text.get_window_extent(renderer)

    def draw(self, renderer: Any) -> None:
        for row, name in enumerate(self._names):
            self._text.set_y(row)
            self._text.set_text(name)
            self._text.draw(renderer)
