"""The figures of the grading report."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from urbanlab.reports.figures.ranked import MOST_NAMED, bars, named_rows
from urbanlab.reports.figures.style import COLOURS, new_figure
from urbanlab.tables.indicators.places import names_of

ORDERS = {
    "miv_grnn": "improved MIV, GRNN",
    "miv_bp": "improved MIV, BP",
    "classic_grnn": "classic MIV, GRNN",
    "classic_bp": "classic MIV, BP",
    "weight": "weight",
    "forward": "forward selection",
    "random": "random",
}
_GREY = "#b8c0c8"


def ranking(scores: pd.DataFrame, groups: list[str]) -> Figure:
    """`scores` is one year, best first."""
    shown = scores.head(MOST_NAMED)
    figure, (closeness, ranks, parts) = named_rows(names_of(shown), panels=3)
    rows = np.arange(len(shown))
    bars(closeness, shown["closeness"])
    closeness.set_xlabel("closeness")
    ranks.hlines(rows, shown["rank_best"], shown["rank_worst"], color=_GREY, linewidth=4)
    ranks.plot(shown["rank"], rows, "o", markersize=4)
    ranks.set_xlabel("rank and its interval")
    ranks.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    dots = [
        parts.plot(shown[group], rows, "osD^v"[number % 5], markersize=4)[0]
        for number, group in enumerate(groups)
    ]
    parts.set_xlabel("group score, 0 to 100")
    figure.legend(dots, groups, loc="outside right center")
    return figure


def cross_check(scores: pd.DataFrame) -> Figure:
    figure = new_figure(4.4, 3.8)
    axes = figure.add_subplot(xlabel="rank", ylabel="other ranks")
    axes.fill_between(
        scores["rank"], scores["rank_best"], scores["rank_worst"], color=_GREY, label="interval"
    )
    axes.plot(scores["rank"], scores["topsis_rank"], ".", label="TOPSIS", rasterized=len(scores) > 2000)
    axes.legend()
    return figure


def paths(scores: pd.DataFrame, change: pd.Series) -> Figure:
    """Every place in grey, and the three largest rises and falls of `change`, which is indexed by id."""
    wide = scores.pivot(index="time", columns="id", values="closeness")
    times = wide.index.to_numpy() if pd.api.types.is_numeric_dtype(wide.index) else np.arange(len(wide))
    figure = new_figure(8, 3.8)
    axes = figure.add_subplot(ylabel="closeness")
    lines = [np.column_stack([times, column])[~np.isnan(column)] for column in wide.to_numpy().T]
    axes.add_collection(LineCollection(lines, colors=_GREY, linewidths=0.5, rasterized=wide.size > 10_000))
    movers = change.nlargest(3).index.union(change.nsmallest(3).index, sort=False)
    marked = [axes.plot(times, wide[place], "o-", markersize=3)[0] for place in movers]
    step = -(-len(times) // 12)
    axes.set_xticks(times[::step], wide.index.astype(str)[::step])
    names = names_of(scores).groupby(scores["id"]).last()
    figure.legend(marked, list(names[movers]), loc="outside right center")
    return figure


def by_indicator(table: pd.DataFrame, column: str, groups: list[str]) -> Figure:
    """The largest values of a column, in their groups' colours."""
    shown = table.nlargest(MOST_NAMED, column)
    figure, (axes,) = named_rows(shown["indicator"], width=7)
    colours = {group: f"C{number}" for number, group in enumerate(groups)}
    bars(axes, shown[column], list(shown["group"].map(colours)))
    axes.set_xlabel(column)
    figure.legend([Patch(color=colour) for colour in colours.values()], groups, loc="outside right center")
    return figure


def impacts(table: pd.DataFrame, order: str) -> Figure:
    network = "grnn" if order.endswith("grnn") else "bp"
    shown = table.head(MOST_NAMED)
    figure, panels = named_rows(shown["indicator"], panels=2)
    for axes, column in zip(panels, (f"miv_{network}", f"classic_{network}"), strict=True):
        bars(axes, shown[column], np.where(shown["kept"], COLOURS[0], _GREY))
        axes.set_xlabel(ORDERS[column])
        axes.xaxis.set_major_locator(MaxNLocator(5))
    return figure


def screening(sizes: pd.DataFrame, kept: int) -> Figure:
    figure = new_figure(8, 3.6)
    axes = figure.add_subplot(xlabel="indicators kept", ylabel="held-out rank correlation")
    for column, label in ORDERS.items():
        style = "k:" if column == "random" else "--" if column.startswith("classic") else "-"
        axes.plot(sizes["size"], sizes[column], style, label=label)
    axes.axvline(kept, color=_GREY, zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside right center")
    return figure


def stability(sets: pd.DataFrame) -> Figure:
    figure = new_figure(8, 2.4)
    axes = figure.add_subplot(xlabel="set", ylabel="wrong draws")
    axes.plot(sets["set"], sets["errors"], ".")
    axes.set_ylim(top=1.1 * max(sets["errors"].max(), 1), bottom=-0.05 * max(sets["errors"].max(), 1))
    axes.locator_params(integer=True)
    return figure
