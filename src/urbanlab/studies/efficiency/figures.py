"""The figures of `efficiency`."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from urbanlab.reports.figures.ranked import MOST_NAMED, bars, named_rows
from urbanlab.reports.figures.style import new_figure
from urbanlab.studies.geography.figures import time_axis
from urbanlab.tables.indicators.places import names_of

_MOST_PATHS = 400


def ranking(scores: pd.DataFrame, returns: str) -> Figure:
    """Bars under the returns that rank the places, and dots under the other kind."""
    other = "variable" if returns == "constant" else "constant"
    shown = scores.head(MOST_NAMED)
    figure, (axes,) = named_rows(names_of(shown), width=7)
    rows = np.arange(len(shown))
    bars(axes, shown["efficiency"], label=f"{returns} returns")
    axes.plot(shown[f"{other}_returns"], rows, "o", color="C1", markersize=4, label=f"{other} returns")
    if "lower" in shown:
        axes.hlines(rows, shown["lower"], shown["upper"], "black", label="bootstrap interval")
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


def paths(table: pd.DataFrame, by_period: pd.DataFrame) -> Figure:
    """Each place's cumulative index, and the chained means of the index and its two parts."""
    figure = new_figure(9.3, 4)
    axes = figure.add_subplot(ylabel="cumulative index", yscale="log")
    table = table.assign(x=time_axis(axes, table["time"]))
    lines = [rows.to_numpy() for _, rows in table.groupby("id")[["x", "malmquist"]]]
    some = lines[:: -(-len(lines) // _MOST_PATHS)]
    axes.add_collection(LineCollection(some, colors="#999999", linewidths=0.4, alpha=0.5, label="places"))
    periods = table.drop_duplicates("time").sort_values("time")
    means = by_period.set_index("to").reindex(periods["time"].iloc[1:])
    for name in ("malmquist", "efficiency_change", "technical_change"):
        label = "mean index" if name == "malmquist" else name.replace("_", " ")
        axes.plot(periods["x"], np.r_[1, means[name]].cumprod(), linewidth=2, label=label)
    ticks, (low, high) = axes.yaxis, axes.get_ylim()
    ticks.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 8 * low else MaxNLocator(6))
    ticks.set_major_formatter("{x:g}")
    ticks.set_minor_locator(NullLocator())
    figure.legend(loc="outside right center")
    return figure
