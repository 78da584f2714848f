"""The figures of `typology`. A type has one colour in all of them."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from urbanlab.reports.figures.maps import palette
from urbanlab.reports.figures.style import new_figure, short

MOST_TYPES, MOST_SPOKES, MOST_REGIONS = 9, 16, 35


def type_colours(summary: pd.DataFrame) -> pd.Series:
    """The colours of the largest types, which are as many as one figure can tell apart."""
    colours = pd.Series(palette(len(summary)), summary["type"])
    return colours[summary.nlargest(MOST_TYPES, "places")["type"]].sort_index()


def radar(scaled: pd.DataFrame, directions: pd.Series, colours: pd.Series) -> Figure:
    figure = new_figure(8, 5.2)
    axes = figure.add_subplot(projection="polar", theta_offset=np.pi / 2, theta_direction=-1)
    angles = np.linspace(0, 2 * np.pi, len(scaled) + 1)
    closed = scaled.iloc[[*range(len(scaled)), 0]]
    for number, colour in colours.items():
        axes.plot(angles, closed[f"type_{number}"], color=colour, label=f"type {number}")
        axes.fill(angles, closed[f"type_{number}"], color=colour, alpha=0.06)
    axes.plot(angles, closed["all_typed"], color="#555555", linestyle=":", label="all typed")
    marks = directions.map({"benefit": "", "cost": " (cost)", "range": " (range)"})
    names = [short(name) + mark for name, mark in zip(scaled["indicator"], marks, strict=True)]
    axes.set_xticks(angles[:-1], names)
    for label, side in zip(axes.get_xticklabels(), np.sin(angles).round(6), strict=False):
        label.set_horizontalalignment("left" if side > 0 else "right" if side < 0 else "center")
    axes.set(ylim=(0, 1), yticks=(0.25, 0.5, 0.75))
    axes.tick_params(axis="y", labelsize=7, labelcolor="#777777")
    figure.legend(loc="outside lower center", ncols=5)
    return figure


def regions(table: pd.DataFrame, colours: pd.Series) -> Figure:
    """`table` has a row per region. The regions with the most typed places are drawn."""
    counts = table[[f"type_{number}" for number in colours.index]].set_axis(table["region"])
    counts = counts.loc[counts.sum(axis=1).nlargest(MOST_REGIONS).index]
    figure, axes = _stacked(counts.rename(columns=lambda name: name.replace("_", " ")), list(colours))
    axes.set_xlabel("places")
    return figure


def contributions(table: pd.DataFrame, colours: pd.Series) -> Figure:
    shares = table.set_index("group")[[f"type_{number}" for number in colours.index]].T.fillna(0)
    shares = shares.rename(index=lambda name: name.replace("_", " "))
    figure, axes = _stacked(shares, palette(len(table), ordered=True))
    axes.set(xlim=(0, 1), xlabel="share of the type's distance from the average")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def silhouettes(sizes: pd.DataFrame) -> Figure:
    figure = new_figure(6.4, 2.8)
    axes = figure.add_subplot(xlabel="map", ylabel="mean silhouette")
    names = sizes["map"] + np.where(sizes["chosen"], "\n(chosen)", "")
    axes.plot(names, sizes["silhouette"], marker="o", label="self-organising map")
    axes.plot(
        names, sizes["k_means_silhouette"], marker="x", linestyle="--", label="k-means, as many clusters"
    )
    axes.legend()
    return figure


def _stacked(parts: pd.DataFrame, colours: list[str]) -> tuple[Figure, Axes]:
    figure = new_figure(7.5, 1.2 + 0.24 * max(parts.shape))
    axes = figure.add_subplot()
    lefts = parts.cumsum(axis=1) - parts
    bars = [
        axes.barh(range(len(parts)), parts[name], left=lefts[name], color=colour)[0]
        for name, colour in zip(parts, colours, strict=True)
    ]
    axes.set_yticks(range(len(parts)), [short(name) for name in parts.index])
    axes.invert_yaxis()
    figure.legend(bars, [short(name) for name in parts], loc="outside right center")
    return figure, axes
