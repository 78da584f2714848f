"""A score's distribution, inequality and clustering over time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from urbanlab.reports.figures.style import COLOURS, new_figure, short


def time_axis(axes: Axes, periods: pd.Series) -> np.ndarray:
    """Label the axis with the periods, and return their positions. Numbers keep their spacing."""
    if periods.dtype != "category":
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", style="plain", useOffset=False)
        return periods.to_numpy(float)
    names = periods.cat.categories
    ticks = np.arange(len(names))[:: -(-len(names) // 5)]
    axes.set_xticks(ticks, [short(str(name), 12) for name in names[ticks]])
    return periods.cat.codes.to_numpy(float)


def densities(places: pd.DataFrame, score: str) -> Figure:
    """A kernel density for each period, as a violin with its quartiles."""
    figure = new_figure(9.3, 3)
    axes = figure.add_subplot(ylabel=score)
    periods = places[score].groupby(time_axis(axes, places["time"]))
    positions, values = zip(*((position, rows.to_numpy(float)) for position, rows in periods), strict=True)
    width = 0.85 * np.diff(positions).min()
    axes.violinplot(values, positions, widths=width, showextrema=False, facecolor=(COLOURS[0], 0.35))
    axes.vlines(positions, periods.quantile(0.25), periods.quantile(0.75), linewidth=2)
    axes.plot(positions, periods.median(), "o-", color=COLOURS[1], markersize=3, linewidth=1)
    return figure


def inequality(distribution: pd.DataFrame) -> Figure:
    figure = new_figure(4.5, 3)
    axes = figure.add_subplot(ylabel="Theil's T")
    positions = time_axis(axes, distribution["time"])
    if "between_regions" in distribution:
        parts = distribution[["between_regions", "within_regions"]].to_numpy().T
        axes.stackplot(positions, parts, labels=["between regions", "within regions"], alpha=0.8)
        figure.legend(loc="outside upper center", ncols=2)
    else:
        axes.plot(positions, distribution["theil"], "o-", markersize=3)
    axes.set_ylim(bottom=0)
    return figure


def autocorrelation(table: pd.DataFrame) -> Figure:
    figure = new_figure(4.5, 3)
    axes = figure.add_subplot(ylabel="Moran's I")
    positions, clear = time_axis(axes, table["time"]), (table["p_value"] <= 0.05).to_numpy()
    axes.plot(positions, table["morans_i"], "o-", markersize=4, markerfacecolor="white")
    axes.plot(positions[clear], table["morans_i"][clear], "o", color=COLOURS[0], markersize=4)
    axes.plot(positions, table["expected"], color="grey", linewidth=0.8)
    return figure
