"""The figures of `panel`."""

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from urbanlab.reports.figures.style import logarithmic, new_figure, short, shortened, spans_widely

MOST_COLUMNS = 60
MOST_SERIES = 9


def coverage(counts: pd.DataFrame, places: int) -> Figure:
    """`counts` has a row for each column and a column for each period: the places that have a value."""
    shown = counts.head(MOST_COLUMNS)
    rows, periods = shown.shape
    figure = new_figure(min(9.4, 4 + 0.4 * periods), max(1.8, 0.9 + 0.22 * rows))
    axes = figure.add_subplot()
    lacking, scale = 100 * (1 - shown.to_numpy() / places), PowerNorm(0.6, 0, 100)
    mesh = axes.pcolormesh(lacking, cmap="Oranges", norm=scale, ec="white", lw=0.5 * (periods < 60))
    every = 1 + (periods - 1) // 13
    axes.set_xticks(np.arange(0, periods, every) + 0.5, shown.columns[::every].astype(str))
    axes.set_yticks(np.arange(rows) + 0.5, shortened(shown.index, 24))
    axes.tick_params(length=0)
    axes.tick_params("x", labelrotation=0 if shown.columns.dtype.kind == "i" else 45)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    for (row, period), count in np.ndenumerate(shown.to_numpy()) if periods <= 25 else ():
        colour = "white" if count < 0.5 * places else "black"
        axes.text(period + 0.5, row + 0.5, count, ha="center", va="center", fontsize=7, color=colour)
    figure.colorbar(mesh, label="% of places with no value", aspect=max(10, rows))
    return figure


def suspects(frame: pd.DataFrame, found: pd.DataFrame) -> Figure:
    """Each suspect cell in its place's series, or among all places where there is no series."""
    shown = found.drop_duplicates(["id", "column"]).head(MOST_SERIES)
    rows, columns = -(-len(shown) // 3), min(len(shown), 3)
    figure = new_figure(max(4.2, 3.1 * columns), 0.3 + 2 * rows)
    for at, suspect in enumerate(shown.to_dict("records"), 1):
        axes, name = figure.add_subplot(rows, columns, at), suspect["column"]
        axes.set_title(f"{short(suspect['id'], 16)}: {short(name, 20)}", fontsize=9)
        own = frame[frame["id"] == suspect["id"]]
        if own[name].nunique() > 1:
            values = own[name]
            axes.plot(own["time"], values, ".-")
            axes.plot([suspect["time"]], [suspect["value"]], "o", color="C1")
        else:
            same = frame[frame["time"] == suspect["time"]] if "time" in frame else frame
            values = same[name].dropna().sort_values()
            axes.plot(np.arange(len(values)) + 1, values)
            axes.plot(values.searchsorted(suspect["value"]) + 1, suspect["value"], "o", color="C1")
            axes.set_xlabel("places, in rising order")
        axes.axhline(suspect["expected"], color="grey", linewidth=0.8, linestyle=":")
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        if spans_widely(values):
            logarithmic(axes, "y")
            axes.minorticks_off()
        if values.max() > 10_000:
            axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    return figure
