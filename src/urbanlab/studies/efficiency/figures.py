"""The figures of `efficiency`."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from urbanlab.reports.figures.ranked import MOST_NAMED, named_rows
from urbanlab.reports.figures.style import new_figure
from urbanlab.tables.indicators.places import names_of


def ranking(scores: pd.DataFrame, returns: str) -> Figure:
    """Bars under the returns that rank the places, and dots under the other kind."""
    other = "variable" if returns == "constant" else "constant"
    shown = scores.head(MOST_NAMED)
    figure, (axes,) = named_rows(names_of(shown), width=7)
    rows = np.arange(len(shown))
    axes.barh(rows, shown[f"{returns}_returns"], label=f"{returns} returns")
    axes.plot(shown[f"{other}_returns"], rows, "o", color="C1", markersize=4, label=f"{other} returns")
    axes.set_xlabel("efficiency")
    figure.legend(loc="outside right center")
    return figure


def change_in_parts(by_place: pd.DataFrame) -> Figure:
    figure = new_figure(6, 4)
    axes = figure.add_subplot(xlabel="efficiency change", ylabel="technical change")
    axes.plot(by_place["efficiency_change"], by_place["technical_change"], ".")
    axes.plot(1, 1, "+", color="grey")
    across = np.linspace(max(axes.get_xlim()[0], 1e-3), axes.get_xlim()[1], 100)
    axes.plot(across, 1 / across, color="grey", linewidth=0.8, scalex=False, scaley=False)
    return figure
