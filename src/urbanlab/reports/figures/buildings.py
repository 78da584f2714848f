"""Figures for models of buildings."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import shapely
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, roc_curve

from urbanlab.geo.buildings.raster import PIXEL, WINDOW, draw
from urbanlab.methods.sampling import subsample
from urbanlab.reports.figures.style import COLOURS, new_figure

_MOST_POINTS = 500


def detection_curves(rows: pd.DataFrame) -> Figure:
    truth, flagged = rows["target"].to_numpy(int) == 1, rows["prediction"].to_numpy(int) == 1
    figure = new_figure(9, 3.8)
    roc, precision_recall = figure.subplots(1, 2)
    false_alarms, recall, _ = roc_curve(truth, rows["p_1"])
    roc.plot(subsample(false_alarms, _MOST_POINTS), subsample(recall, _MOST_POINTS))
    roc.plot([0, 1], [0, 1], ":", color="grey")
    roc.set(xlabel="False positive rate", ylabel="Recall", xlim=(0, 1), ylim=(0, 1.01))
    precision, recall, _ = precision_recall_curve(truth, rows["p_1"], drop_intermediate=True)
    precision_recall.plot(subsample(recall[:-1], _MOST_POINTS), subsample(precision[:-1], _MOST_POINTS))
    precision_recall.axhline(truth.mean(), linestyle=":", color="grey")
    precision_recall.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.01))
    if flagged.any():
        roc.plot(flagged[~truth].mean(), flagged[truth].mean(), "o")
        precision_recall.plot(flagged[truth].mean(), truth[flagged].mean(), "o")
    return figure


def example_windows(buildings: pd.DataFrame, examples: Mapping[str, pd.Index]) -> Figure:
    """`buildings` is in metres and indexed from 0. Each example is outlined in its two windows."""
    shapes = buildings["geometry"].to_numpy()
    tree = shapely.STRtree(shapes)
    chosen = [(kind, row) for kind, rows in examples.items() for row in rows]
    figure = new_figure(9.4, 2.9)
    for column, (kind, row) in zip(figure.subplots(2, len(chosen), squeeze=False).T, chosen, strict=True):
        place = shapely.get_coordinates(shapes[row].centroid)
        around = shapes[tree.query(shapely.buffer(shapes[row].centroid, 2 * WINDOW * PIXEL + PIXEL))]
        around = np.append(around, shapes[row])
        (windows,) = draw(around, np.zeros(len(around), np.uint8)).windows(place)
        for axes, window, half in zip(column, windows, (WINDOW * PIXEL / 2, WINDOW * PIXEL * 2), strict=True):
            axes.imshow(
                window, cmap="Greys", vmin=0, vmax=2, extent=(-half, half, -half, half), interpolation="none"
            )
            for part in shapely.get_parts(shapes[row]):
                axes.plot(*(shapely.get_coordinates(part.exterior) - place).T, color=COLOURS[1], linewidth=1)
            axes.set(xlim=(-half, half), ylim=(-half, half), xticks=[], yticks=[])
            axes.spines[:].set(visible=True, color="lightgrey")
        column[0].set_title(f"{kind}\np = {buildings['p_1'].iloc[row]:.3f}", fontsize=8)
    return figure
