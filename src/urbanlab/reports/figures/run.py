"""The figures of a run's report."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from urbanlab.methods.evaluation.scores import codes_of
from urbanlab.reports.figures.style import COLOURS, logarithmic, new_figure, shortened, spans_widely

_MOST_DOTS = 2000


def learning_curves(fits: Sequence[pd.DataFrame]) -> Figure:
    measures = list(dict.fromkeys(name.partition("_")[2] for name in fits[0].columns.drop("epoch")))
    figure = new_figure(min(4.6 * len(measures), 9.2), 2.8)
    for axes, measure in zip(figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True):
        for colour, (side, name) in zip(
            COLOURS, {"train": "training", "val": "validation"}.items(), strict=False
        ):
            for number, fit in enumerate(fit for fit in fits if f"{side}_{measure}" in fit):
                points = fit.set_index("epoch")[f"{side}_{measure}"].astype(float).dropna()
                axes.plot(points, color=colour, label=None if number else name, linewidth=1.2)
        axes.set(xlabel="Epoch", ylabel=measure.replace("_", " ").capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.legend()
    return figure


def confusion(rows: pd.DataFrame, classes: list[str]) -> Figure:
    size = len(classes)
    cells = codes_of(rows["target"], classes) * size + codes_of(rows["prediction"], classes)
    counts = np.bincount(cells, minlength=size**2).reshape(size, size)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure = new_figure(max(4.6, 0.3 * size), max(3.9, 0.27 * size))
    axes = figure.subplots()
    axes.pcolormesh(np.arange(size), np.arange(size), shares, cmap="Blues", vmin=0, vmax=1)
    for true, predicted in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[true, predicted] > 0.55 else "black"
        axes.text(
            predicted, true, f"{counts[true, predicted]:,}", ha="center", va="center", size=8, color=colour
        )
    names = shortened(classes, 14)
    axes.set_xticks(range(size), names, rotation=90 if sum(map(len, names)) > 36 else 0)
    axes.set_yticks(range(size), names)
    axes.set(xlabel="Predicted", ylabel="True", ylim=(size - 0.5, -0.5))
    return figure


def calibration(rows: pd.DataFrame, classes: list[str]) -> Figure:
    if len(classes) == 2:
        chance, happened = rows[f"p_{classes[1]}"], rows["target"] == classes[1]
        words = f"Probability of {shortened(classes, 20)[1]}", "Share of that class"
    else:
        chance, happened = (
            rows[[f"p_{name}" for name in classes]].max(axis=1),
            rows["target"] == rows["prediction"],
        )
        words = "Probability of the predicted class", "Share that is right"
    bins = (chance.rank(method="first") - 1) * np.clip(len(rows) // 40, 2, 15) // len(rows)
    means = pd.DataFrame({"chance": chance, "happened": happened}).groupby(bins).mean()
    figure = new_figure(4.3, 3.9)
    axes = figure.subplots()
    # Each point's standard error, were the probabilities right.
    errors = (means["chance"] * (1 - means["chance"]) / bins.value_counts()).clip(lower=0) ** 0.5
    low, high = max(means.min().min() - 0.1, 0), min(means.max().max() + 0.1, 1)
    axes.fill_between(
        means["chance"], *((means["chance"] + side * errors).clip(0, 1) for side in (-2, 2)), color="#e6eaee"
    )
    axes.plot([low, high], [low, high], color="#aaaaaa", linewidth=1)
    axes.plot(means["chance"], means["happened"], marker="o")
    axes.set(xlabel=words[0], ylabel=words[1])
    return figure


def predicted_against_true(rows: pd.DataFrame) -> Figure:
    figure = new_figure(4.3, 3.9)
    axes, (true, predicted, wide) = figure.subplots(), _numbers(rows)
    axes.scatter(true, predicted, s=8, alpha=_opacity(rows), linewidths=0, rasterized=len(rows) > _MOST_DOTS)
    axes.plot(*[[true.min(), true.max()]] * 2, color="#888888", linewidth=1)
    axes.set(xlabel="True", ylabel="Predicted")
    if wide:
        logarithmic(axes, "xy")
    return figure


def residuals(rows: pd.DataFrame) -> Figure:
    figure = new_figure(4.3, 3.9)
    axes, (true, predicted, wide) = figure.subplots(), _numbers(rows)
    errors = 100 * np.log(true / predicted) if wide else true - predicted
    axes.scatter(
        predicted, errors, s=8, alpha=_opacity(rows), linewidths=0, rasterized=len(rows) > _MOST_DOTS
    )
    axes.axhline(0, color="#888888", linewidth=1)
    tenths = (predicted.rank(method="first") - 1) * 10 // len(rows)
    axes.plot(predicted.groupby(tenths).median(), errors.groupby(tenths).mean(), color=COLOURS[1])
    axes.set(xlabel="Predicted", ylabel="True less predicted" + ", in % (100 × the logarithm)" * wide)
    if wide:
        logarithmic(axes, "x")
    return figure


def _numbers(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series, bool]:
    true, predicted = rows["target"].astype(float), rows["prediction"].astype(float)
    return true, predicted, spans_widely(true) and bool(predicted.min() > 0)


def _opacity(rows: pd.DataFrame) -> float:
    return 0.6 if len(rows) < 1000 else 0.25
