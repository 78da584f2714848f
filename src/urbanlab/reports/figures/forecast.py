"""Some places' series, with their forecasts."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, MaxNLocator

from urbanlab.reports.figures.style import COLOURS, new_figure, short
from urbanlab.tables.timeline import Timeline

_COLUMNS = 3


def series_with_forecasts(series: pd.DataFrame, line: Timeline, name: str) -> Figure:
    """A panel for each `id`. A row has a `step` and a `kind`: known, tested, or ahead from its `origin`."""
    places = list(series.groupby("id", sort=False))
    rows = -(-len(places) // _COLUMNS)
    figure = new_figure(9.2, 2.3 * rows + 0.4)
    for number, (place, own) in enumerate(places, 1):
        axes = figure.add_subplot(rows, _COLUMNS, number)
        known = own[own["kind"] == "known"].sort_values("step")
        axes.plot(known["step"], known["target"], ".-", color=COLOURS[7], lw=1, ms=3, label="Known")
        for kind, colour, label in (
            ("tested", COLOURS[1], "Tested forecast"),
            ("ahead", COLOURS[0], "Forecast"),
        ):
            if len(said := own[own["kind"] == kind]):
                reach = np.abs(said[["lower", "upper"]].T - said["prediction"]).fillna(0)
                points = said["step"].to_numpy(), said["prediction"].to_numpy()
                axes.errorbar(*points, reach, fmt="o", color=colour, ms=3.5, lw=1, capsize=2, label=label)
        if len(said) and len(last := known.dropna(subset="target").tail(1)):
            ends = [*last["step"], *said["step"]], [*last["target"], *said["prediction"]]
            axes.plot(*ends, ":", color=COLOURS[0], lw=1)
        axes.set_title(short(str(place), 30), fontsize=9)
        axes.xaxis.set_major_locator(MaxNLocator(3 if len(str(line.label(0))) > 4 else 5, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda step, _: str(line.label(round(step)))))
        if known["target"].abs().max() >= 1e5:
            axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    figure.supylabel(short(name, 50), fontsize=9)
    legends = [axes.get_legend_handles_labels() for axes in figure.axes]
    figure.legend(*max(legends, key=lambda each: len(each[0])), loc="outside lower center", ncols=3)
    return figure
