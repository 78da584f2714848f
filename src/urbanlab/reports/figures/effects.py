"""Which indicators matter, which way, and along what curve."""

import math

import pandas as pd
from matplotlib.figure import Figure

from urbanlab.reports.figures.style import COLOURS, logarithmic, new_figure, short, shortened, spans_widely

_TOP_INDICATORS = 15
_COLOURS = {"raises": COLOURS[0], "lowers": COLOURS[1], "unclear": "#999999"}


def importance_and_direction(importance: pd.DataFrame, unit: str | None) -> Figure:
    """Bars of size, which have no sign, and beside them the signed effects, where the run has them."""
    top = importance.head(_TOP_INDICATORS).iloc[::-1].reset_index(drop=True)
    figure = new_figure(9.2 if unit else 7, 1.2 + 0.24 * len(top))
    widths = [2, 3] if unit else [1]
    sizes, *rest = figure.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
    sizes.barh(
        top.index, top["importance"], tick_label=shortened(list(top["indicator"]), 32), color="#b5bfc8"
    )
    sizes.set(xlabel="Mean absolute effect (no sign)", ylim=(-0.6, len(top) - 0.4))
    for axes in rest:
        axes.axvline(0, color="#aaaaaa", linewidth=1)
        for direction, rows in top.groupby("direction"):
            axes.hlines(rows.index, rows["low"], rows["high"], color=_COLOURS[str(direction)])
            axes.plot(rows["effect"], rows.index, "o", color=_COLOURS[str(direction)], label=direction)
        axes.yaxis.tick_right()
        axes.set_yticks(top.index, [move(row) for _, row in top.iterrows()], size=8)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.set(xlabel=f"Change in the {unit}", ylim=sizes.get_ylim())
        figure.legend(loc="outside lower right", ncols=3)
    for axes in figure.axes:
        axes.locator_params(axis="x", nbins=4)
    return figure


def effect_curves(curves: pd.DataFrame, unit: str) -> Figure:
    by_indicator = curves.groupby("indicator", sort=False)
    lines, across = math.ceil(by_indicator.ngroups / 3), min(by_indicator.ngroups, 3)
    figure = new_figure(0.5 + 2.9 * across, 0.9 + 2 * lines)
    panels = figure.subplots(lines, across, sharey=True, squeeze=False).ravel()
    for axes, (name, rows) in zip(panels, by_indicator, strict=False):
        axes.axhline(0, color="#dddddd", linewidth=1)
        for label, own in rows.groupby("class", sort=False) if "class" in rows else [("", rows)]:
            axes.plot(own["value"], own["effect"], marker="o", markersize=3, label=short(str(label)))
        axes.set(xlabel=short(str(name), 36))
        axes.locator_params(axis="x", nbins=4)
        if spans_widely(rows["value"]):
            logarithmic(axes, "x")
    for axes in panels[by_indicator.ngroups :]:
        axes.set_visible(False)
    figure.supylabel(f"Change in the {unit}", size=9)
    if "class" in curves:
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def move(row: pd.Series) -> str:
    """The two values that an effect compares."""
    if pd.isna(row["effect"]):
        return ""
    start, end = (short(_value(row[name]), 14) for name in ("from", "to"))
    return f"{start} → {end}" + (f", for {short(str(row['class']), 14)}" if "class" in row else "")


def _value(text: object) -> str:
    """A column of numbers and categories is read as text."""
    number = pd.to_numeric(text, errors="coerce")
    return str(text) if pd.isna(number) else f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.3g}"
