"""The colours, type and labels that all figures share."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import matplotlib as mpl
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from urbanlab.reports.figures.fonts import LATIN

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#555555")
NO_VALUE = "#c9c9c9"
# Amounts that span more than this factor are drawn on logarithmic axes.
_WIDE_SPAN = 50
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "urbanlab",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": [LATIN, "Verdana"],
    # A fixed place for titles spares measuring every tick again.
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.frameon": False,
}
_in_force: list[AbstractContextManager[None]] = []


def new_figure(width: float = 6.4, height: float = 3.4) -> Figure:
    """An empty figure, sized in inches. The page is 9.5 inches wide.

    Matplotlib reads its settings at every step, so the reports' style holds until the figures are saved.
    """
    _adopt_style()
    return Figure(figsize=(width, height), layout="constrained")


@contextmanager
def report_style() -> Iterator[None]:
    """The reports' style, whatever the user's own settings. At the end they are the user's again."""
    _adopt_style()
    try:
        yield
    finally:
        while _in_force:
            _in_force.pop().__exit__(None, None, None)


def _adopt_style() -> None:
    if not _in_force:
        _in_force.append(mpl.rc_context())
        _in_force[0].__enter__()
        usual = mpl.rcParamsDefault
        mpl.rcParams.update({name: usual[name] for name in usual if name != "backend"} | _STYLE)


def logarithmic(axes: Axes, which: str) -> None:
    """With plain numbers at the ticks, since the figures typeset no mathematics."""
    for name in which:
        axes.set(**{f"{name}scale": "log"})
        axis = getattr(axes, f"{name}axis")
        axis.set_major_formatter(
            lambda value, _: f"{value:,.6g}" if value < 1e4 else EngFormatter(sep="")(value)
        )
        axis.set_minor_formatter(NullFormatter())


def spans_widely(values: pd.Series) -> bool:
    return bool(0 < values.min() < values.max() / _WIDE_SPAN)


def short(name: str, width: int = 24) -> str:
    """A long name keeps both its ends, where names tend to differ."""
    return name if len(name) <= width else f"{name[: width // 2 - 1]}…{name[-(width // 2) :]}"


def shortened(names: Iterable[object], width: int) -> list[str]:
    return [short(str(name), width) for name in names]
