"""Figures with a row for each name."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from urbanlab.reports.figures.style import new_figure, short

MOST_NAMED = 40
_LONGEST_NAME = 30


def named_rows(names: pd.Series, panels: int = 1, width: float = 9.3) -> tuple[Figure, list[Axes]]:
    """Panels side by side, with the first name at the top."""
    figure = new_figure(width, 1 + 0.17 * len(names))
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.set(ylim=(len(names) - 0.4, -0.6), yticks=[])
    axes[0].set_yticks(np.arange(len(names)), [short(name, _LONGEST_NAME) for name in names])
    return figure, axes
