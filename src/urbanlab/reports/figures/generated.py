"""Figures that set generated rows beside real ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from urbanlab.reports.figures.style import COLOURS, new_figure, shortened
from urbanlab.reports.page import Page

_MOST_CLASSES, _ACROSS = 20, 5
_KINDS = {"real": COLOURS[0], "generated": COLOURS[1]}


def add_preview(page: Page, preview: dict[str, Any], name: str) -> None:
    classes = [entry for entry in preview["classes"] if len(entry["real"]["points"])]
    first = f" These are the first {_MOST_CLASSES} classes." if len(classes) > _MOST_CLASSES else ""
    classes, grouped_by = classes[:_MOST_CLASSES], preview.get("grouped_by", "class")
    page.heading("Real against generated")
    caption = "Rows as the networks see them, a cell for each indicator: red above the mean, and blue below."
    page.figure(_pictures(classes, grouped_by), f"{name}_pictures", caption + first)
    caption = f"Each {grouped_by} on the first two principal components of the real training rows."
    page.figure(_planes(classes), f"{name}_planes", caption + first)


def gains(table: pd.DataFrame, names: Mapping[str, str], scores: Sequence[str]) -> Figure:
    """`names` has the words for each method and score."""
    others = table[table["method"] != "generated"].iloc[::-1]
    figure, labels = new_figure(9.2, 0.9 + 0.3 * len(others)), "Over " + others["method"].map(names)
    for axes, score in zip(figure.subplots(1, len(scores), sharey=True), scores, strict=True):
        axes.axvline(0, color="#aaaaaa", linewidth=1)
        axes.hlines(labels, others[f"{score}_low"], others[f"{score}_high"])
        axes.plot(others[f"{score}_gain"], labels, "o")
        axes.locator_params("x", nbins=5)
        axes.set(xlabel=f"Gain in {names[score]} from generated rows", ylim=(-0.6, len(others) - 0.4))
    return figure


def nearest(distances: pd.DataFrame, classes: list[str], grouped_by: str) -> Figure:
    figure = new_figure(9.2, 3)
    overall, by_class = figure.subplots(1, 2)
    bins = np.linspace(0, distances["distance"].quantile(0.995) or 1, 50).tolist()
    for side, (kind, name) in enumerate({"unseen": "held-out real", "generated": "generated"}.items()):
        rows, colour = distances[distances["kind"] == kind], COLOURS[side]
        overall.hist(rows["distance"], bins, density=True, color=colour, alpha=0.5, label=name)
        low, middle, high = (rows.groupby("code")["distance"].quantile(share) for share in (0.05, 0.5, 0.95))
        by_class.vlines(middle.index + 0.2 * side - 0.1, low, high, color=colour)
        by_class.plot(middle.index + 0.2 * side - 0.1, middle, "o", color=colour, markersize=4)
    overall.set(xlabel="Distance to the nearest training row", ylabel="Density")
    overall.legend()
    names = shortened(classes, 24)
    by_class.set_xticks(range(len(names)), names, rotation=90 if sum(map(len, names)) > 36 else 0)
    by_class.set(xlabel=grouped_by.capitalize(), ylabel="Median, and 5% to 95%", ylim=(0, None))
    return figure


def _pictures(classes: list[dict[str, Any]], grouped_by: str) -> Figure:
    real = np.concatenate([entry["real"]["pictures"] for entry in classes])
    limit, side = np.quantile(np.abs(real), 0.98) or 1, real.shape[1]
    depth = max(len(entry[kind]["pictures"]) for entry in classes for kind in _KINDS)
    step = side + max(side // 8, 1)
    lines = (entry["name"].replace(" to ", " to\n").split("\n") for entry in classes)
    names = ["\n".join(shortened(own, 11 if len(classes) <= 10 else 5)) for own in lines]
    figure = new_figure(min(1.5 + 0.75 * len(classes), 9.2), 1.4 + 2 * depth * min(0.75, 8 / len(classes)))
    for axes, kind in zip(figure.subplots(2, sharex=True), _KINDS, strict=True):
        sheet = np.full((depth * step, len(classes) * step), np.nan)
        for column, entry in enumerate(classes):
            for row, picture in enumerate(entry[kind]["pictures"]):
                sheet[row * step : row * step + side, column * step : column * step + side] = picture
        axes.imshow(sheet, cmap="RdBu_r", vmin=-limit, vmax=limit, interpolation="nearest")
        axes.set_xticks(np.arange(len(classes)) * step + (side - 1) / 2, names)
        axes.set(title=kind.capitalize(), yticks=[], frame_on=False)
    axes.set(xlabel=grouped_by.capitalize())
    return figure


def _planes(classes: list[dict[str, Any]]) -> Figure:
    lines, across = -(-len(classes) // _ACROSS), min(len(classes), _ACROSS)
    figure = new_figure(max(1.84 * across, 5), 0.6 + 1.7 * lines)
    panels = figure.subplots(lines, across, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, entry in zip(panels, classes, strict=False):
        for kind, colour in reversed(_KINDS.items()):
            points = np.reshape(entry[kind]["points"], (-1, 2))
            axes.scatter(*points.T, s=9, color=colour, alpha=0.6, linewidths=0, label=kind)
        axes.set_title(shortened([entry["name"]], 20)[0], fontsize=9)
    for axes in panels[len(classes) :]:
        axes.remove()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, markerscale=2)
    return figure
